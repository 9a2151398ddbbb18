"""Lesson 12: which model wins."""

import numpy as np
import pandas as pd

from ctrviz.analysis.noise import margin
from ctrviz.course import lab
from ctrviz.plots import charts, palette
from ctrviz.studies import contests
from ctrviz.widgets import Explorer, Menu, Switch


def leaderboard() -> Explorer:
    def draw(data: str, zoom: bool) -> list[str]:
        auc = contests.contest_auc(data)
        auc = auc[auc.mean().sort_values(ascending=False).index]
        auc = auc.loc[:, auc.mean() > auc.mean().max() - (0.015 if zoom else 1)]
        gaps = auc.sub(auc.iloc[:, 0], axis=0)
        rows = {
            name: (g.mean() - margin(g), g.mean(), g.mean() + margin(g))
            for name, g in gaps.items()
        }
        colours = [
            palette.NEUTRAL if high >= 0 else palette.NEGATIVE
            for *_, high in rows.values()
        ]
        return [
            charts.intervals(
                {n: lab.extent(s) for n, s in auc.items()},
                "Test AUC",
                "Lines span five seeds.",
                colours=colours,
            ),
            charts.intervals(
                rows,
                f"Gap to {auc.columns[0]}",
                "Lines are 95% intervals over the seeds. A grey gap could be only "
                "noise.",
                reference=0,
                colours=colours,
            ),
        ]

    controls = [
        Switch("data", "data", contests.DATA),
        Switch(
            "zoom",
            "show",
            [False, True],
            show=lambda on: "the leaders" if on else "all",
        ),
    ]
    return Explorer(controls, draw)


def factors() -> Explorer:
    def draw(factor: str) -> list[str]:
        auc, model = contests.factor_auc(factor), lab.NAMES[contests.FACTORS[factor][0]]
        rows = {level: lab.extent(scores) for level, scores in auc.items()}
        note = "Test AUC on the movies. Lines span five seeds."
        return [
            charts.intervals(
                rows, f"{model}: {factor}", note, domain=charts.padded(auc, least=0.03)
            )
        ]

    return Explorer([Menu("factor", "what moves", list(contests.FACTORS))], draw)


def value_for_money(table: pd.DataFrame) -> Explorer:
    """Plot AUC against one cost, and name the models that no cheaper model beats."""

    def draw(cost: str) -> list[str]:
        ordered = table.sort_values(cost)
        x, y = np.log10(ordered[cost]), ordered["AUC"]
        domain = charts.padded(x, 0.12)
        marks = [m * 10.0**p for p in range(-1, 7) for m in (1, 3)]
        names = {
            float(np.log10(v)): f"{v:,g}"
            for v in marks
            if domain[0] <= np.log10(v) <= domain[1]
        }
        chart = charts.Chart(
            domain, charts.padded(y, 0.12), cost, "mean AUC", x_ticks=names, height=210
        )
        best = y >= y.cummax()
        chart.dots(x[~best], y[~best], palette.NEUTRAL, 6)
        chart.line(x[best], y[best], palette.POSITIVE, stroke_width=1)
        chart.dots(x[best], y[best], palette.POSITIVE, 7)
        rows = [
            (str(n), f"{y[n]:.3f} at {ordered.loc[n, cost]:,.6g}")
            for n in y.index[best]
        ]
        return [
            chart.panel("Every model, on movies and flights"),
            charts.listing(rows, "Orange: no cheaper model is better"),
        ]

    return Explorer([Switch("cost", "cost", list(table.columns.drop("AUC")))], draw)
