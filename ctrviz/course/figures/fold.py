"""Lesson 11: a CIN's filters, before and after the fold."""

from collections.abc import Mapping

import numpy as np

from ctrviz.plots import svg
from ctrviz.plots.tensors import number
from ctrviz.widgets import Explorer, Switch

FIELDS, MAPS = 3, 12
CELL, LIMIT = 7, 1.0
PITCH = (FIELDS + 1) * CELL
STEPS = {1: "1: merge layer 3", 2: "2: push it into layer 2"}


def fold() -> Explorer:
    """Draw every weight that a slice is multiplied by, as written and after each step."""
    rng = np.random.RandomState(0)
    W1, W2, W3 = (
        rng.normal(0, 0.5, (MAPS, old, FIELDS)) for old in (FIELDS, MAPS, MAPS)
    )
    (w1, w2, w3), x = rng.normal(0, 0.3, (3, MAPS)), rng.normal(size=FIELDS)
    Q2, Q3 = np.tensordot(w2, W2, 1), np.tensordot(w3, W3, 1)
    R = np.einsum("gl,ghj->hjl", Q3, W2)
    a1 = W1 @ x @ x
    a2 = W2 @ x @ a1
    a3 = W3 @ x @ a2

    first = {f"Layer 1: {MAPS} filters W¹ make the maps a": W1}
    second = {f"Layer 2: {MAPS} filters W² make the maps a′": W2}
    written = _panel(
        "As written",
        first | second | {f"Layer 3: {MAPS} filters W³ make the maps a″": W3},
        w1 @ a1 + w2 @ a2 + w3 @ a3,
    )
    after = {
        1: _panel(
            "After step 1",
            first | second | {"Layer 3: merged into one filter, Q³": Q3[None]},
            w1 @ a1 + w2 @ a2 + a2 @ Q3 @ x,
        ),
        2: _panel(
            "After step 2",
            first
            | {"Layer 2: merged into one filter, Q²": Q2[None]}
            | {f"Layer 3: Q³ pushed through W², {MAPS} small filters R": R},
            a1 @ (w1 + Q2 @ x + R @ x @ x),
        ),
    }
    control = Switch("step", "step", list(STEPS), show=STEPS.__getitem__)
    return Explorer([control], lambda step: [written, after[step]])


def _panel(title: str, layers: Mapping[str, np.ndarray], share: float) -> str:
    """Draw each layer's filters in a row, over the outlines of those that it began with."""
    parts, top = [], 0.0
    for (name, filters), rows in zip(layers.items(), (FIELDS, MAPS, MAPS), strict=True):
        parts.append(svg.text(0, top + 8, name))
        for h in range(MAPS):
            card = svg.box(
                0, 0, FIELDS * CELL, rows * CELL, class_="cv-frame", stroke_dasharray=2
            )
            if h < len(filters):
                size = FIELDS * CELL, len(filters[h]) * CELL
                card += svg.cells(filters[h], *size, LIMIT, True)
            parts.append(svg.moved(1 + h * PITCH, top + 19, card))
        parts.append(svg.moved(1, top + 19, _readout(filters)))
        top += rows * CELL + 30
    parts.append(svg.moved(0, top, svg.colour_scale(-LIMIT, LIMIT, weights=True)))
    count = sum(filters.size for filters in layers.values())
    note = f"One slice's share of the logit is {number(share, 6)}."
    return svg.panel(f"{title}: {count} weights for each slice", parts, top + 30, note)


def _readout(filters: np.ndarray) -> str:
    """Give a row of filters one tab stop. An empty column lies between each two."""
    spaced = np.pad(filters, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    table = np.hstack(list(spaced))[:, :-1]
    columns = [
        f"filter {h + 1}, column {j + 1}" if j < FIELDS else "between filters"
        for h in range(len(filters))
        for j in range(FIELDS + 1)
    ]
    height, width = np.multiply(table.shape, CELL)
    return svg.readout(table, width, height, ((), columns[:-1]))
