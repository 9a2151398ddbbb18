"""Lesson 14: DDFL."""

from collections.abc import Mapping
from copy import copy, deepcopy
from typing import Any

import pandas as pd

from ctrviz.analysis.noise import margin
from ctrviz.analysis.space import Space, nearest
from ctrviz.course import lab
from ctrviz.course.figures.rows import FILMS
from ctrviz.data import datasets
from ctrviz.encoding.pairs import leave_one_out
from ctrviz.estimators.recommender import Recommender
from ctrviz.plots import charts, palette, svg, tensors
from ctrviz.studies import rankings
from ctrviz.widgets import Explorer, Menu, Picture, neighbours
from ctrviz.widgets.markup import Scene

SETTINGS: dict[str, Any] = rankings.SMALL | {"device": "cpu", "random_state": 0}
PERIODS = ["before 1990", "1990s", "2000 on"]


class Run:
    """One DDFL trained on the movies, with what it looked like along the way."""

    def __init__(self) -> None:
        self.train, self.test = leave_one_out(datasets.load_ratings())
        self.spaces: dict[int, Space] = {}  # by epoch of MeFL's pre-training
        self.branches: dict[str, Recommender] = {}  # as pre-training left them
        self.ddfl = Recommender("ddfl", **SETTINGS).fit(self.train, self._look)

    def _look(self, model: Recommender, stage: str, epoch: int) -> None:
        if stage == "mefl":
            self.spaces[epoch] = Space.of(model)
        if (stage, epoch) == ("ddfl", 0):
            for name in ("mefl", "mafl"):
                self.branches[name] = copy(model).set_params(model=name)
                self.branches[name].module_ = deepcopy(
                    model.module_.get_submodule(name)
                )


def films_in_motion(run: Run) -> Scene:
    years = run.train.groupby("item")["year"].first()
    return neighbours(
        run.spaces, 400, pd.cut(years, [0, 1989, 1999, 3000], labels=PERIODS)
    )


def one_pair(run: Run) -> Explorer:
    """Show a user and their nearest users, and one pair's way through both branches."""
    histories = run.train.sort_values("time").groupby("user")["item"].agg(list)
    places = Space.of(run.ddfl).users
    closest, gaps = nearest(places, 5)
    years = run.train.groupby("user")["year"].mean()[histories.map(len).between(30, 90)]
    users = years.sort_values().index[[0, len(years) // 2, -1]]

    def about(user: int) -> list[str]:
        row, near = places.index.get_loc(user), []
        for other, gap in zip(places.index[closest[row]], gaps[row], strict=True):
            films = histories[other]
            shared = len({*films} & {*histories[user]})
            near.append(
                (f"user {other}: {shared} of {len(films)} films shared", f"{gap:.2f}")
            )
        latest = [(film, "") for film in histories[user][-5:]]
        return [
            charts.listing(
                latest, f"The latest of user {user}'s {len(histories[user])} films"
            ),
            charts.listing(near, "The nearest users in MeFL's space"),
        ]

    def draw(user: int, film: str) -> list[str]:
        trace = run.ddfl.trace(pd.DataFrame({"user": [user], "item": [film]}))
        branches = []
        for branch, title in {"mefl": "MeFL", "mafl": "MaFL"}.items():
            parts, y = [], 0
            for name in (n for n in trace if n.startswith(branch) and trace.axes[n]):
                strip, *_ = tensors.block(trace[name][0].numpy(), cell=8)
                parts += [
                    svg.text(56, y + 8, name[5:], "end"),
                    svg.moved(62, y + 4, strip),
                ]
                y += 18
            score = tensors.number(trace[f"{branch}.score"].item())
            branches.append(svg.panel(f"{title}'s logit: {score}", parts, y))
        fused = f"DDFL's logit is their mean, {tensors.number(trace['logit'].item())}."
        return [*about(user), *branches, svg.banner(fused)]

    return Explorer(
        [Menu("user", "user", list(users)), Menu("film", "film", FILMS)], draw
    )


def factors() -> Explorer:
    domain = charts.padded(
        pd.concat(map(rankings.factor_ndcg, rankings.FACTORS), axis=1)
    )

    def draw(factor: str) -> list[str]:
        rows = {
            level: lab.extent(own)
            for level, own in rankings.factor_ndcg(factor).items()
        }
        note = "Test NDCG@10 on the movies. Lines span three seeds."
        return [charts.intervals(rows, f"DDFL: {factor}", note, domain=domain)]

    return Explorer([Menu("factor", "what moves", list(rankings.FACTORS))], draw)


def interval(values: pd.Series) -> tuple[float, float, float]:
    """Return the mean over users, between the ends of its 95% interval."""
    return values.mean() - margin(values), values.mean(), values.mean() + margin(values)


def scoreboard(results: Mapping[str, pd.DataFrame]) -> Picture:
    note = "Lines are 95% intervals over users."
    return Picture(
        *(
            charts.intervals(
                {name: interval(table[metric]) for name, table in results.items()},
                metric,
                note,
            )
            for metric in ("HR@10", "NDCG@10")
        )
    )


def learning_curves(histories: Mapping[str, pd.DataFrame]) -> Picture:
    epochs = max(history["epoch"].max() for history in histories.values())
    top = max(history["validation"].max() for history in histories.values())
    chart = charts.Chart((1, epochs), (0, 1.1 * top), "epoch", "validation NDCG@10")
    for (name, history), colour in zip(histories.items(), palette.SERIES, strict=False):
        history = history.dropna()
        chart.line(history["epoch"], history["validation"], colour, name)
    return Picture(chart.panel("Three ways to feed MeFL"))
