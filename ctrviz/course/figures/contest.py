"""Lesson 12: the contest's results, its settings and its costs."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ctrviz.analysis.noise import Estimate
from ctrviz.course import lab
from ctrviz.plots import charts, palette, svg
from ctrviz.studies import contests, timings
from ctrviz.widgets import Explorer, Menu, Switch
from ctrviz.widgets.markup import Picture

DATA_NAMES = {"flights": "flights, shuffled"}
YARDSTICKS = ["the leader", "LR", "FM", "DNN", "CIN", "DeepFM", "xDeepFM"]
NEAR_THE_LEAD = 0.015  # in AUC
COSTS = {
    "step time": (
        "Milliseconds for a training step",
        "At the papers' sizes, with CIN computed as its paper writes it.",
    ),
    "parameters": ("Parameters", "Of seed 0's model on this table."),
}


def leaderboard() -> Explorer:
    results = {data: contests.contest_estimates(data) for data in contests.DATA}

    def draw(data: str, yardstick: str, zoom: bool) -> list[str]:
        auc = dict(sorted(results[data].items(), key=lambda item: -item[1].mean))
        leader = next(iter(auc))
        yardstick = yardstick if yardstick in auc else leader
        lowest = auc[leader].mean - NEAR_THE_LEAD if zoom else 0
        shown = {name: own for name, own in auc.items() if own.mean > lowest}
        return [
            charts.intervals(
                {name: lab.extent(pd.Series(e.by_seed)) for name, e in shown.items()},
                "Test AUC, tuned",
                "A line runs from the worst of five seeds to the best.",
                colours=["currentColor"] * len(shown),
            ),
            _differences(
                {name: own - auc[yardstick] for name, own in shown.items()},
                f"Difference from {yardstick}",
            ),
        ]

    controls = [
        _data_switch(),
        Menu("yardstick", "set against", YARDSTICKS),
        Switch(
            "zoom", "show", [False, True], show=lambda on: "leaders" if on else "all"
        ),
    ]
    return Explorer(controls, draw)


def two_splits(auc: Mapping[str, Mapping[str, Estimate]]) -> Picture:
    """Draw each model's gain over LR under each split, on one scale."""
    gains = {
        split: {
            name: own - scores["LR"] for name, own in scores.items() if name != "LR"
        }
        for split, scores in auc.items()
    }
    ends = [
        end for found in gains.values() for e in found.values() for end in e.interval
    ]
    return Picture(
        *(
            _differences(found, f"Gain over LR, {split}", charts.padded(ends))
            for split, found in gains.items()
        )
    )


def factors() -> Explorer:
    scores = {factor: contests.factor_auc(factor) for factor in contests.FACTORS}
    common = charts.padded(pd.concat(scores, axis=1))

    def draw(factor: str, zoom: bool) -> list[str]:
        auc, model = scores[factor], contests.NAMES[contests.FACTORS[factor][0]]
        domain = charts.padded(auc, 0.2) if zoom else common
        title = f"{model} on the movies: {factor}"
        note = "Small dots are five seeds, and the large one is their mean."
        wide, narrow = (
            _levels(auc, factor, domain, width).panel(title, note)
            for width in (svg.FULL_WIDTH, svg.WIDTH)
        )
        return [svg.by_room(wide, narrow)]

    controls = [
        Menu("factor", "what moves", list(scores), start="embedding size"),
        Switch(
            "zoom", "axis", [False, True], show=lambda on: "zoomed" if on else "fixed"
        ),
    ]
    return Explorer(controls, draw)


def value_for_money() -> Explorer:
    """List the models from the cheapest down, and mark each new record in AUC."""

    step = timings.milliseconds().median()

    def draw(data: str, cost: str) -> list[str]:
        auc, runs = contests.contest_auc(data), contests.contest(data)
        sizes = runs[runs["seed"] == 0].set_index("name")["parameters"]
        table = pd.DataFrame(
            {"auc": auc.mean(), "parameters": sizes, "step time": step}
        )
        table = table.dropna().sort_values([cost, "auc"], ascending=[True, False])
        is_record = table["auc"] > table["auc"].cummax().shift(fill_value=0)
        colours = [palette.POSITIVE if own else palette.NEUTRAL for own in is_record]
        return [
            _costs(table[cost], *COSTS[cost], colours),
            charts.intervals(
                {name: lab.extent(auc[name]) for name in table.index},
                "Test AUC, tuned",
                "Orange: its mean is above that of every cheaper model.",
                colours=colours,
            ),
        ]

    return Explorer([_data_switch(), Switch("cost", "cost", list(COSTS))], draw)


def _data_switch() -> Switch:
    return Switch("data", "data", contests.DATA, show=lambda d: DATA_NAMES.get(d, d))


def _differences(
    found: Mapping[str, Estimate], title: str, domain: charts.Range | None = None
) -> str:
    def colour(difference: Estimate) -> str:
        if not difference.is_real:
            return palette.NEUTRAL
        return palette.POSITIVE if difference.mean > 0 else palette.NEGATIVE

    return charts.intervals(
        {name: difference.interval for name, difference in found.items()},
        title,
        "Lines are 95% intervals. Orange is a real gain, blue a real loss, and grey "
        "could be noise.",
        domain=domain,
        reference=0,
        colours=[colour(difference) for difference in found.values()],
    )


def _costs(costs: pd.Series, title: str, note: str, colours: list[str]) -> str:
    """Draw a named bar for each cost, on a logarithmic scale."""
    left, logs, parts = 96, np.log(costs), []
    lengths = svg.scale((logs.min(), logs.max()), (4, svg.WIDTH - left - 56))(logs)
    for row, (name, cost) in enumerate(costs.items()):
        y, words = (row + 0.5) * charts.ROW, f"{cost:,.{int(cost < 50)}f}"
        parts += [
            svg.text(left - 6, y, name, "end"),
            svg.box(left, y - 7, lengths[row], 14, fill=colours[row], rx=2),
            svg.text(left + lengths[row] + 5, y, words),
        ]
    height = len(costs) * charts.ROW + 18
    return svg.panel(title, parts, height, f"{note} The scale is logarithmic.")


def _levels(
    auc: pd.DataFrame, factor: str, domain: charts.Range, width: int
) -> charts.Chart:
    x, means = np.arange(auc.shape[1]), auc.mean()
    chart = charts.Chart(
        (-0.5, x[-1] + 0.5),
        domain,
        factor,
        "test AUC",
        x_ticks={float(place): str(level) for place, level in enumerate(auc)},
        height=260,
        width=width,
    )
    chart.line(x, means, palette.SERIES[0], stroke_width=1)
    for _, seed in auc.iterrows():
        chart.dots(x, seed, palette.SERIES[0], 5, opacity=0.45)
    chart.dots(x, means, palette.SERIES[0], 9)
    for place, level in enumerate(auc):
        at = float(chart.x(place)), float(chart.y(auc[level].max())) - 12
        chart.parts.append(svg.text(*at, f"{means[level]:.3f}", "middle"))
    return chart
