"""Lesson 09: one planted triple, in the data and as models learn it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from ctrviz.plots import svg
from ctrviz.plots.tensors import heatmap
from ctrviz.widgets import Explorer, Picture, Switch

THIRD = 214  # three panels to a row
LIMIT = 60  # percentage points at full colour


def observed(X: pd.DataFrame, clicks: ArrayLike) -> Picture:
    """Draw the click rate by age and genre, for each gender and for both."""
    words = "Click rate, in percentage points above or below the average."
    return Picture(svg.banner(words), *_rates(X, clicks))


def learned(X: pd.DataFrame, logits: Mapping[str, ArrayLike]) -> Explorer:
    """Draw the same tables from each model's predictions."""

    def draw(model: str) -> list[str]:
        words = f"{model}: predicted click rate, in points above or below its average."
        return [svg.banner(words), *_rates(X, expit(np.asarray(logits[model])))]

    names = list(logits)
    return Explorer([Switch("model", "model", names, start=names[-1])], draw)


def _rates(X: pd.DataFrame, clicks: ArrayLike) -> list[str]:
    rate = np.asarray(clicks, dtype=float)
    rows = X.assign(points=100 * (rate - rate.mean()))
    groups = {str(name): own for name, own in rows.groupby("gender", observed=True)}
    return [
        heatmap(
            own.pivot_table("points", "age", "genre", observed=True).rename_axis(
                columns=None
            ),
            name.capitalize(),
            limit=LIMIT,
            digits=0,
            room=THIRD,
        )
        for name, own in (groups | {"both together": rows}).items()
    ]
