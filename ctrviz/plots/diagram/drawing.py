"""Draw boxes and wires as a CSS grid, so that the text keeps its size at any width."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ctrviz.plots import svg
from ctrviz.plots.diagram.layout import Layout, Place, lay_out
from ctrviz.plots.diagram.words import Words
from ctrviz.plots.tensors import block, number

CELL, LONGEST = 15, 420  # pixels


@dataclass(frozen=True)
class Box:
    """A step of the model, with what it gives for one row."""

    words: Words
    sources: Sequence[str] = ()
    values: np.ndarray | None = None
    axes: Sequence[Sequence[str]] = ()  # the names along each axis, where it has any
    shape: str = ""  # of what it sends on, such as "(B, 7, 8)"
    symbols: str = ""  # the same, such as "(B, m, D)"
    weights: int = 0
    chips: Sequence[str] = ()  # an input's values


def draw(boxes: Mapping[str, Box], label: str) -> str:
    layout = lay_out({name: box.sources for name, box in boxes.items()})
    parts = [_box(name, boxes[name], place) for name, place in layout.places.items()]
    parts += [_arrow(boxes, layout, *edge) for edge in layout.arrows]
    parts += [_skip(boxes, layout, *edge) for edge in layout.skips]
    # A lane is three columns, the outer two for skips. A step is three rows: the halves
    # of its box, and the space below it.
    columns = " ".join(["auto minmax(0,1fr) auto"] * layout.n_lanes)
    style = f"grid-template-columns:{columns};max-width:{200 + 250 * layout.n_lanes}px"
    grid = svg.tag(
        "div",
        "".join(parts),
        class_="cv-diagram",
        style=style,
        role="group",
        aria_label=label,
    )
    return svg.tag("div", grid, class_="cv-whole")


def key(words: str) -> str:
    """Return the scale that the boxes share, as shares of each one's largest size."""
    scale = svg.tag(
        "svg", svg.colour_scale(-1, 1), width=130, height=28, aria_hidden="true"
    )
    return svg.tag("div", scale + svg.tag("span", escape(words)), class_="cv-key")


def _box(name: str, box: Box, place: Place) -> str:
    title, step, colour = box.words
    facts = [f"{box.weights:,} weight{'s' * (box.weights > 1)}"] * bool(box.weights)
    lines = [svg.tag("b", _scripts(title)), svg.tag("span", _scripts(step))]
    if box.chips:
        chips = "".join(svg.tag("span", escape(chip)) for chip in box.chips)
        lines.append(svg.tag("div", chips, class_="cv-chips"))
    elif box.values is not None and box.values.ndim:
        lines.append(_tensor(box.values, box.axes))
        facts.append(f"scale ±{np.abs(box.values).max(initial=0):.2g}")
    elif box.values is not None:
        lines.append(svg.tag("big", number(float(box.values), 3)))
    lines.append(svg.tag("small", "".join(svg.tag("span", fact) for fact in facts)))
    row = 3 * place.row + 1
    area = _area(row, row + 2, place.first, place.last)
    return svg.tag(
        "div",
        "".join(lines),
        class_="cv-box",
        style=f"{area};--c:{colour}",
        data_name=name,
    )


def _tensor(values: np.ndarray, axes: Sequence[Sequence[str]]) -> str:
    values = values.reshape(-1, *values.shape[-2:]) if values.ndim > 3 else values
    cell = min(CELL if values.ndim < 3 else 10, LONGEST / max(*values.shape, 1))
    if values.ndim == 3:
        markup, width, height = block(values, cell)
    else:
        table, names = np.atleast_2d(values), [["the vector"], *axes][-2:]
        width, height = cell * table.shape[1], min(CELL * len(table), LONGEST)
        limit = float(np.abs(table).max(initial=0))
        markup = svg.cells(table, width, height, limit, names=(names[0], names[1]))
    picture = svg.tag(
        "svg",
        markup,
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        width=width,
        height=height,
        preserveAspectRatio="none" if values.ndim < 3 else None,
    )
    if values.ndim != 2 or not axes[0] or axes[1] or height == LONGEST:
        return picture
    labels = svg.tag("div", "".join(svg.tag("div", escape(name)) for name in axes[0]))
    return svg.tag("div", labels + picture, class_="cv-labelled")


def _arrow(boxes: Mapping[str, Box], layout: Layout, start: str, end: str) -> str:
    top, bottom, box = layout.places[start], layout.places[end], boxes[start]
    lanes = max(top.first, bottom.first), min(top.last, bottom.last)
    area = _area(3 * top.row + 3, 3 * bottom.row + 1, *lanes)
    symbols = f"{escape(box.symbols)} = " * (box.symbols not in ("", box.shape))
    shape = svg.tag("span", svg.tag("i", symbols) + box.shape)
    return svg.tag(
        "div", shape, class_="cv-arrow", style=f"{area};--c:{box.words.colour}"
    )


def _skip(boxes: Mapping[str, Box], layout: Layout, start: str, end: str) -> str:
    """The first tensor that is reused runs down the left, and any other down the right."""
    top, bottom = layout.places[start], layout.places[end]
    is_left = start == layout.skips[0][0]
    column = 3 * bottom.first + 1 if is_left else 3 * bottom.last + 3
    area = f"grid-area:{3 * top.row + 2}/{column}/{3 * bottom.row + 2}"
    return svg.tag(
        "div",
        class_=f"cv-skip cv-{'left' if is_left else 'right'}",
        style=f"{area};--c:{boxes[end].words.colour}",
    )


def _area(top: int, bottom: int, first: int, last: int) -> str:
    return f"grid-area:{top}/{3 * first + 2}/{bottom}/{3 * last + 3}"


def _scripts(words: str) -> str:
    lowered = re.sub(r"_\{(.*?)\}", r"<sub>\1</sub>", escape(words))
    return re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", lowered)
