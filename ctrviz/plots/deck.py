"""A row's embeddings, and their outer products as a deck of slices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ctrviz.plots import palette, svg
from ctrviz.plots.tensors import number

LEAN = 24  # degrees by which a slice turns into the page
SLOPE = float(np.tan(np.radians(LEAN)))
STACK_ROW, TABLE_ROW = 20, 28  # pixels for each field


def leaning(*parts: str) -> str:
    """Turn a flat drawing into the page, about its left edge."""
    return svg.tag("g", "".join(parts), transform=f"skewY(-{LEAN})")


def threaded(
    cards: Sequence[str], pitch: float, hole: tuple[float, float], tip: float
) -> list[str]:
    """Stand cards in a row, on a pin that goes in behind each and comes out in front.

    The pin ends `tip` pixels past the left edge of the last card.
    """
    x, y = hole
    head = (-tip / 10 - 8, y)
    parts = [
        svg.line([head, hole], stroke_width=2.2),
        svg.dots([head], "currentColor", 9),
    ]
    for t, card in enumerate(cards):
        end = x + pitch if t < len(cards) - 1 else tip
        pin = svg.line([hole, (end, y)], stroke_width=2.2, stroke_linecap="round")
        parts.append(
            svg.moved(t * pitch, 0, card, pin, svg.dots([hole], "currentColor"))
        )
    return parts


def arrow(x: float, top: float, bottom: float) -> str:
    """Return an arrow that points down."""
    barbs = [(x - 4, bottom - 5), (x, bottom), (x + 4, bottom - 5)]
    return svg.line([(x, top), (x, bottom)]) + svg.line(barbs)


@dataclass(frozen=True)
class Deck:
    """Panels of one width, in which each slice stands under its own column.

    Args:
        embeddings: A row for each field, and a column for each coordinate.
        at: The coordinate whose slice is drawn out.
        pair: The two fields whose products a pin passes through.
    """

    embeddings: pd.DataFrame
    at: int
    pair: tuple[int, int]
    room: float

    def columns(self, title: str) -> str:
        """Draw the embeddings, with one column marked."""
        E, height = self._values, len(self._values) * STACK_ROW
        limit = float(np.abs(E).max())
        labels = list(self.embeddings.index), self._coordinates
        parts = [
            svg.cells(E, E.shape[1] * self._pitch, height, limit, names=labels),
            _written(E, self._pitch, STACK_ROW),
            *self._row_names(0, STACK_ROW),
            *self._column_names(-10),
            svg.box(self.at * self._pitch, 0, self._pitch, height, class_="cv-mark"),
            svg.moved(0, height + 8, svg.colour_scale(-limit, limit)),
        ]
        drawing = svg.moved(self._margin, 20, *parts)
        return svg.panel(title, [drawing], height + 56, width=self.room)

    def image(self, title: str) -> str:
        """Draw every slice in a box, above the chosen one as a multiplication table."""
        m, dim = self._values.shape
        width, height, rise = self._card_size
        floor = rise + height

        free = self.room - self._margin - 1
        cell = min(free / (m + 1), 52)
        left = (free - (m + 1) * cell) * self.at / max(dim - 1, 1)
        foot, top = (self.at + 0.1) * self._pitch, floor + 34
        beam = [(foot, floor), (foot + width, height)]
        beam += [(foot + width, floor), (left + (m + 1) * cell, top), (left, top)]
        points = " ".join(f"{x:.0f},{y:.0f}" for x, y in beam)
        bottom = top + (m + 1) * TABLE_ROW + 16 + 0.64 * self._margin

        parts = [
            svg.tag("polygon", points=points, fill=palette.NEUTRAL, opacity=0.25),
            *self._column_names(-10),
            svg.text(-5, floor / 2, f"{m} × {m} × {dim}", "end", class_="cv-soft"),
            svg.moved(0.1 * self._pitch, rise, *self._box(), *self._pinned()),
            svg.moved(left + cell, top + TABLE_ROW, *self._table(cell)),
            svg.moved(0, bottom, *self._scale()),
            svg.moved(0, bottom + 62, *self._picked()),
        ]
        note = (
            "Colour follows the square root of a product's size, so that small "
            "products show beside large ones."
        )
        drawing = svg.moved(self._margin, 20, *parts)
        return svg.panel(title, [drawing], bottom + 88 + 3 * STACK_ROW, note, self.room)

    def _box(self) -> list[str]:
        """Draw the four long edges of the block that the slices stand in."""
        width, height, rise = self._card_size
        length = (len(self._slices) - 1) * self._pitch
        return [
            svg.line([(x, y), (x + length, y)], opacity=0.35)
            for x, top in ((0, 0), (width, -rise))
            for y in (top, top + height)
        ]

    def _card(self, t: int, marked: bool) -> str:
        width, height, _ = self._card_size
        edge = "cv-mark" if marked else "cv-frame"
        return leaning(
            svg.box(0, 0, width, height, class_="cv-paper"),
            self._shaded(self._slices[t], width, height),
            svg.box(0, 0, width, height, class_=edge),
        )

    def _pinned(self) -> list[str]:
        (m, dim), (i, j) = self._values.shape, self.pair
        width, height, rise = self._card_size
        across, down = (j + 0.5) / m, (i + 0.5) / m
        hole = across * width, down * height - across * rise
        cards = [self._card(t, t == self.at) for t in range(dim)]
        return threaded(cards, self._pitch, hole, 0.88 * self._pitch)

    def _picked(self) -> list[str]:
        """Write the pin's vector under the two embeddings whose product it is."""
        factors = self._values[list(self.pair)]
        product, width = factors.prod(0)[None], factors.shape[1] * self._pitch
        names = [*(self._names[field] for field in self.pair), "the pin"]
        return [
            svg.text(
                0, -12, "The pin holds one embedding ∘ another:", class_="cv-soft"
            ),
            svg.cells(factors, width, 2 * STACK_ROW, np.abs(self._values).max()),
            svg.moved(
                0,
                2 * STACK_ROW,
                self._shaded(product, width, STACK_ROW),
                svg.box(0, 0, width, STACK_ROW, class_="cv-mark"),
            ),
            _written(np.vstack([factors, product]), self._pitch, STACK_ROW),
            *(
                svg.text(-5, (row + 0.5) * STACK_ROW, name, "end")
                for row, name in enumerate(names)
            ),
        ]

    def _shaded(self, products: np.ndarray, width: float, height: float) -> str:
        roots = np.sign(products) * np.sqrt(np.abs(products))
        return svg.cells(roots, width, height, np.abs(self._values).max())

    def _scale(self, width: float = 200) -> list[str]:
        largest = np.abs(self._slices).max()
        return [
            svg.cells(np.linspace(-1, 1, 35)[None], width, 9, 1),
            *(
                svg.text(
                    (root + 1) * width / 2,
                    19,
                    number(root * abs(root) * largest),
                    "middle",
                )
                for root in np.linspace(-1, 1, 5)
            ),
        ]

    def _table(self, cell: float) -> list[str]:
        """Draw the chosen slice, with its factors along two edges and its own labels."""
        factors, values = self._values[:, [self.at]], self._slices[self.at]
        m, (i, j), labels = len(factors), self.pair, list(self.embeddings.index)
        edges = [
            svg.text(-cell / 2, -TABLE_ROW / 2, "×", "middle"),
            svg.moved(-cell, 0, _written(factors, cell, TABLE_ROW)),
            svg.moved(0, -TABLE_ROW, _written(factors.T, cell, TABLE_ROW)),
        ]
        slanted = [
            svg.moved(
                (place + 0.6) * cell,
                m * TABLE_ROW + 9,
                svg.text(0, 0, name, "end", transform="rotate(-40)"),
            )
            for place, name in enumerate(self._names)
        ]
        size = (m + 1) * cell, (m + 1) * TABLE_ROW
        return [
            svg.box(-cell, -TABLE_ROW, *size, class_="cv-frame"),
            self._shaded(values, m * cell, m * TABLE_ROW),
            # A clear layer, so that pointing at a cell gives its product and not the root.
            svg.cells(values, m * cell, m * TABLE_ROW, np.inf, names=(labels, labels)),
            _written(values, cell, TABLE_ROW),
            svg.tag("g", "".join(edges), font_weight="bold"),
            svg.box(j * cell, i * TABLE_ROW, cell, TABLE_ROW, class_="cv-mark"),
            *self._row_names(-cell, TABLE_ROW),
            *slanted,
        ]

    def _row_names(self, x: float, height: float) -> list[str]:
        return [
            svg.text(x - 5, (row + 0.5) * height, name, "end")
            for row, name in enumerate(self._names)
        ]

    def _column_names(self, y: float) -> list[str]:
        return [
            svg.text((t + 0.5) * self._pitch, y, name, "middle")
            for t, name in enumerate(self._coordinates)
        ]

    @cached_property
    def _values(self) -> np.ndarray:
        return self.embeddings.to_numpy(dtype=float)

    @cached_property
    def _slices(self) -> np.ndarray:
        return np.einsum("it,jt->tij", self._values, self._values)

    @property
    def _card_size(self) -> tuple[float, float, float]:
        """A leaning slice's width and height, and how far its back edge rises."""
        width = 0.8 * self._pitch
        return width, max(1.4 * width, 70), SLOPE * width

    @cached_property
    def _names(self) -> list[str]:
        length = 17 if self.room > svg.WIDTH else 11
        return [svg.shorten(name, length) for name in self.embeddings.index]

    @property
    def _coordinates(self) -> list[str]:
        return [f"t = {t + 1}" for t in range(self._values.shape[1])]

    @property
    def _margin(self) -> float:
        return 6 + svg.CHARACTER * max(map(svg.span, self._names))

    @property
    def _pitch(self) -> float:
        return (self.room - self._margin - 1) / self._values.shape[1]


def _written(values: np.ndarray, width: float, height: float) -> str:
    """Write each value in its cell, without the leading zero if the cell is narrow."""
    words = [
        svg.text(
            round((column + 0.5) * width),
            round((row + 0.5) * height),
            number(value) if width > 40 else number(value).replace("0.", "."),
        )
        for (row, column), value in np.ndenumerate(values)
    ]
    return svg.tag("g", "".join(words), text_anchor="middle")
