"""Lesson 09: the image of the case that is worked by hand, with every number in it."""

import numpy as np

from ctrviz.course.figures.two_layers import EMBEDDINGS, FIELDS
from ctrviz.plots import svg
from ctrviz.plots.deck import SLOPE, arrow, leaning, threaded
from ctrviz.plots.tensors import number
from ctrviz.widgets import Explorer, Switch

MARGIN, ROW, LIMIT = 54, 24, 12


def pinned() -> Explorer:
    """Turn each column into a slice, and push a pin through a pair of fields."""

    pairs = {f"{FIELDS[i]} × {FIELDS[j]}": (i, j) for i, j in ((0, 1), (1, 2), (1, 1))}

    def draw(pair: str) -> list[str]:
        i, j = pairs[pair]
        return [svg.by_room(_panel(i, j, 600, 54), _panel(i, j, svg.WIDTH, 33))]

    return Explorer([Switch("pair", "pin", list(pairs))], draw)


def _panel(i: int, j: int, room: float, cell: float) -> str:
    m, dim = EMBEDDINGS.shape
    pitch, side = (room - MARGIN - 2) / dim, m * cell
    inset, product = (pitch - side) / 2, EMBEDDINGS[i] * EMBEDDINGS[j]
    top = m * ROW + 62 + SLOPE * side
    foot = top + side + 26

    parts = []
    for t, column in enumerate(EMBEDDINGS.T):
        middle = (t + 0.5) * pitch
        working = f"{_factor(column[i])} × {_factor(column[j])} = "
        parts += [
            svg.text(middle, -12, f"column t = {t + 1}", "middle"),
            svg.moved(middle - 22, 0, *_column(column, {i, j})),
            arrow(middle, m * ROW + 6, m * ROW + 34),
            svg.text(middle + 8, m * ROW + 17, "× itself", class_="cv-soft"),
            arrow(middle, top + side - SLOPE * side / 2 + 8, foot - 4),
            svg.moved(
                t * pitch,
                foot,
                svg.cells(product[None, [t]], pitch, 30, LIMIT),
                svg.text(pitch / 2, 15, working + number(product[t], 0), "middle"),
            ),
        ]
    for row, name in enumerate(FIELDS):
        parts += [
            svg.text(pitch / 2 - 28, (row + 0.5) * ROW, name, "end"),
            svg.text(inset - 20 - cell / 4, top + (row + 0.5) * cell, name, "end"),
        ]
    if room > svg.WIDTH:
        parts += [
            svg.moved(
                t * pitch + inset,
                top,
                svg.text(x, -30 - SLOPE * x, name, "middle", class_="cv-soft"),
            )
            for t in range(dim)
            for x, name in zip((np.arange(m) + 0.5) * cell, FIELDS, strict=True)
        ]
    cards = [_card(column, cell, i, j) for column in EMBEDDINGS.T]
    hole = (j + 0.5) * cell, (i + 0.7 - SLOPE * (j + 0.5)) * cell
    numbers = [
        svg.moved(t * pitch, 0, *_numbers(column, cell))
        for t, column in enumerate(EMBEDDINGS.T)
    ]
    parts += [
        svg.moved(inset, top, *threaded(cards, pitch, hole, side + 16), *numbers),
        svg.box(0, foot, dim * pitch, 30, class_="cv-mark"),
        svg.text(-6, foot + 15, "the pin", "end"),
        svg.moved(0, foot + 40, svg.colour_scale(-LIMIT, LIMIT)),
    ]
    first, second, both = (
        "(" + ", ".join(number(value, 0) for value in vector) + ")"
        for vector in (EMBEDDINGS[i], EMBEDDINGS[j], product)
    )
    return svg.panel(
        "A column makes a slice, and a pin picks up a vector",
        [svg.moved(MARGIN, 22, *parts)],
        foot + 92,
        f"{FIELDS[i]} ∘ {FIELDS[j]} = {first} ∘ {second} = {both}. "
        "A slice's columns are the same fields as its rows.",
        room,
    )


def _column(values: np.ndarray, marked: set[int]) -> list[str]:
    return [
        svg.cells(values[:, None], 44, len(values) * ROW, LIMIT),
        *(
            svg.text(22, (row + 0.5) * ROW, number(value, 0), "middle")
            for row, value in enumerate(values)
        ),
        *(svg.box(0, row * ROW, 44, ROW, class_="cv-mark") for row in sorted(marked)),
    ]


def _card(column: np.ndarray, cell: float, i: int, j: int) -> str:
    side = len(column) * cell
    return leaning(
        svg.box(0, 0, side, side, class_="cv-paper"),
        svg.cells(np.outer(column, column), side, side, LIMIT),
        svg.box(j * cell, i * cell, cell, cell, class_="cv-mark"),
    )


def _numbers(column: np.ndarray, cell: float) -> list[str]:
    """Write a leaning slice's products upright, with their factors along two edges."""

    def upright(x: float, y: float, value: float, **style: object) -> str:
        return svg.text(x, y - SLOPE * x, number(value, 0), "middle", **style)

    centres = [(place + 0.5) * cell for place in range(len(column))]
    return [
        upright(centres[j], centres[i] - 2, value)
        for (i, j), value in np.ndenumerate(np.outer(column, column))
    ] + [
        upright(x, y, value, font_weight="bold", class_="cv-halo")
        for centre, value in zip(centres, column, strict=True)
        for x, y in ((centre, -12), (-11, centre - 11 * SLOPE))
    ]


def _factor(value: float) -> str:
    return f"({number(value, 0)})" if value < 0 else number(value, 0)
