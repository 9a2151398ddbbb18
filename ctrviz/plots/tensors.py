"""Panels that draw a matrix or a tensor."""

import numpy as np
import pandas as pd

from ctrviz.plots import svg

DEPTH = 0.5  # how far a step into the page moves a cell right and up


def heatmap(
    table: pd.DataFrame,
    title: str,
    note: str = "",
    *,
    limit: float | None = None,
    weights: bool = False,
    digits: int | None = None,
    outline: tuple[int | None, int | None] | None = None,
    crossed: np.ndarray | None = None,
    room: float = svg.WIDTH,
) -> str:
    """Draw a table with its labels and its colour scale.

    Args:
        limit: The size at which the colour is full; by default the largest.
        weights: Use the colours of weights, not those of activations.
        digits: Write each value in its cell, if they all fit.
        outline: The (row, column) to mark, with None for a whole row or column.
        crossed: Which cells to mark with a dot.
        room: The panel's width.
    """
    values, (rows, columns) = table.to_numpy(dtype=float), table.shape
    row_names = [svg.shorten(name, 19) for name in table.index]
    names = [svg.shorten(name, 15) for name in table.columns]
    left = 8 + svg.CHARACTER * max(map(svg.span, row_names))
    name_width = svg.CHARACTER * max(map(svg.span, names))
    zoom = room / svg.WIDTH
    width = min((room - left - 2) / columns, zoom * (26 if digits is None else 48))
    height = float(np.clip(width, 13 if rows <= 30 else 390 / rows, 24 * zoom**0.5))
    bottom = rows * height
    limit = limit or float(np.nan_to_num(np.abs(values)).max())

    labels = table.index, table.columns
    parts = [svg.cells(values, columns * width, bottom, limit, weights, names=labels)]
    for row in range(0, rows, int(np.ceil(12 / height))):
        parts.append(svg.text(-5, (row + 0.5) * height, row_names[row], "end"))
    is_upright = name_width < width or (columns > 12 and name_width < 36)
    step = int(np.ceil((name_width + 10) / width)) if is_upright and columns > 12 else 1
    for column in range(0, columns, step):
        x = (column + 0.5) * width
        label = (
            svg.text(0, 2, names[column], "middle")
            if is_upright
            else svg.text(0, 0, names[column], "end", transform="rotate(-55)")
        )
        parts.append(svg.moved(x, bottom + 8, label))
    if digits is not None:
        parts += _written(values, digits, width, height)
    if crossed is not None:
        centres = (np.argwhere(crossed)[:, ::-1] + 0.5) * (width, height)
        parts.append(svg.dots(centres, "currentColor", 2.2, opacity=0.7))
    if outline:
        (y, h), (x, w) = (
            (0, count * size) if at is None else (at * size, size)
            for at, count, size in zip(
                outline, table.shape, (height, width), strict=True
            )
        )
        parts.append(svg.box(x, y, w, h, class_="cv-mark"))

    bottom += 20 if is_upright else 14 + 0.82 * name_width
    if table.columns.name:
        parts.append(
            svg.text(
                columns * width / 2,
                bottom + 5,
                table.columns.name,
                "middle",
                class_="cv-soft",
            )
        )
        bottom += 14
    low = -limit if (values < 0).any() else 0
    scale = svg.colour_scale(low, limit or 1, weights)
    if np.isin(values, (0, 1)).all():  # two colours, and nothing between them
        scale = svg.cells(np.array([[0, 1]]), 60, 9, limit, weights)
        scale += svg.text(15, 19, 0, "middle") + svg.text(45, 19, 1, "middle")
    parts.append(svg.moved(0, bottom + 4, scale))
    return svg.panel(title, [svg.moved(left, 2, *parts)], bottom + 34, note, room)


def _written(values: np.ndarray, digits: int, width: float, height: float) -> list[str]:
    words = {
        place: number(value, digits)
        for place, value in np.ndenumerate(values)
        if not np.isnan(value)
    }
    if max(map(len, words.values()), default=0) * svg.CHARACTER > width + 2:
        return []
    return [
        svg.text((column + 0.5) * width, (row + 0.5) * height, text, "middle")
        for (row, column), text in words.items()
    ]


def block(values: np.ndarray, cell: float) -> tuple[str, float, float]:
    """Draw up to three axes, the third into the page. Returns markup, width, height."""
    limit = float(np.abs(values).max()) if values.size > 1 else 1.0
    if values.ndim < 3:
        values = np.atleast_2d(values)
        height, width = np.multiply(values.shape, cell)
        return svg.cells(values, width, height, limit), width, height
    height, width, depth = np.multiply(values.shape, (cell, cell, cell * DEPTH))
    front_cells, top_cells, side_cells = faces(values)
    top = svg.cells(top_cells, width, depth, limit)
    side = svg.cells(side_cells, depth, height, limit)
    parts = [
        svg.moved(
            0, depth, svg.cells(front_cells, width, height, limit, names=([], []))
        ),
        svg.moved(depth, 0, svg.tag("g", top, transform="skewX(-45)")),
        svg.moved(width, depth, svg.tag("g", side, transform="skewY(-45)")),
    ]
    return "".join(parts), width + depth, height + depth


def faces(values: np.ndarray) -> list[np.ndarray]:
    """Return the matrices that show a tensor: itself, or a block's front, top and side."""
    if values.ndim < 3:
        return [np.atleast_2d(values)]
    values = values.reshape(-1, *values.shape[-2:])
    return [values[..., 0], values[0].T[::-1], values[:, -1]]


def number(value: float, digits: int = 2, sign: str = "") -> str:
    return f"{value:{sign}z.{digits}f}".replace("-", "−")
