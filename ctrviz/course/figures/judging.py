"""Lesson 15: judging a recommender."""

import numpy as np
import pandas as pd

from ctrviz.course import lab
from ctrviz.plots import charts, palette, svg
from ctrviz.studies import rankings
from ctrviz.widgets import Explorer, Slider, Switch

SIMPLE = ["Popularity", "Item KNN", "EASE"]


def protocols() -> Explorer:
    """Show the same trained models under each protocol, and how their order moves."""
    recorded = {
        metric: {p: rankings.contest(f"{metric}, {p}") for p in rankings.PROTOCOLS}
        for metric in ("HR@10", "NDCG@10")
    }

    def draw(protocol: str, metric: str) -> list[str]:
        scores = recorded[metric]
        means = pd.DataFrame({p: table.mean() for p, table in scores.items()})
        order = means[protocol].sort_values(ascending=False).index
        return [
            charts.intervals(
                {name: lab.extent(scores[protocol][name]) for name in order},
                f"{metric} against {protocol}",
                "Lines span three seeds. Orange models need no gradient descent.",
                colours=[_colour(name) for name in order],
            ),
            _places(means.rank(ascending=False, method="first"), protocol),
        ]

    controls = [
        Slider("protocol", "rivals", rankings.PROTOCOLS, start="100 random"),
        Switch("metric", "metric", list(recorded)),
    ]
    return Explorer(controls, draw)


def _colour(name: object) -> str:
    return palette.POSITIVE if name in SIMPLE else palette.NEGATIVE


def _places(places: pd.DataFrame, protocol: str) -> str:
    x, bottom = (
        np.linspace(68, svg.WIDTH - 68, places.shape[1]),
        charts.ROW * len(places),
    )
    chosen = x[places.columns.get_loc(protocol)]
    parts = [svg.box(chosen - 9, 0, 18, bottom, rx=9, fill="currentColor", opacity=0.1)]
    for name, own in places.iterrows():
        y = charts.ROW * (own.to_numpy() - 0.5)
        points = np.column_stack([x, y])
        parts += [
            svg.line(points, _colour(name), stroke_width=1.5, opacity=0.8),
            svg.dots(points, _colour(name), 6),
            svg.text(x[0] - 11, y[0], name, "end"),
            svg.text(x[-1] + 11, y[-1], name),
        ]
    for at, name in zip(x, places, strict=True):
        for row, word in enumerate(str(name).split()):
            parts.append(svg.text(at, bottom + 9 + 13 * row, word, "middle"))
    return svg.panel(
        "The order under each protocol", parts, bottom + 30, "The best is on top."
    )
