"""Lesson 05: ReLU units, set by hand, that approximate a square."""

import numpy as np

from ctrviz.plots import charts, palette, svg
from ctrviz.widgets import Explorer, Slider

PRODUCT, NETWORK = palette.PARTS["fm"], palette.PARTS["deep"]
FOLDS = (1, 2, 3, 4)  # hinges on each side of the square


def hinges(t: np.ndarray, folds: int) -> np.ndarray:
    """Return the weighted ReLUs whose sum meets t² at even steps between −2 and 2."""
    step = 2 / folds
    starts = step * np.arange(folds)[:, None]
    slopes = np.where(starts > 0, 2 * step, step)
    return np.concatenate(
        [slopes * np.maximum(side * t - starts, 0) for side in (1, -1)]
    )


def folded_square() -> Explorer:
    """Show each weighted ReLU, and their sum beside t²."""
    t = np.linspace(-2, 2, 49)

    def draw(folds: int) -> list[str]:
        units, whole = (charts.Chart((-2, 2), (-0.2, 4.2), "t", "") for _ in range(2))
        parts = hinges(t, folds)
        for number, part in enumerate(parts):
            bend = svg.brief(2 * number / folds)
            key = f"bends at {'±' * (number > 0)}{bend}" if number < folds else ""
            units.line(t, part, palette.SERIES[number % folds], key)
        whole.line(t, t**2, PRODUCT, "t²", stroke_width=4, opacity=0.6)
        whole.line(t, parts.sum(0), NETWORK, "sum of the units")
        joints = np.linspace(-2, 2, 2 * folds + 1)
        whole.dots(joints, joints**2, NETWORK, 7)
        return [
            units.panel(f"{2 * folds} units, each times its weight"),
            whole.panel("Their sum"),
        ]

    units = Slider("folds", "units", FOLDS, start=2, show=lambda f: str(2 * f))
    return Explorer([units], draw)
