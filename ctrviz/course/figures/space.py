"""Lesson 14: the space in which a plain model places users and films."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import torch

from ctrviz.analysis.space import Space, nearest
from ctrviz.course.plain import predict
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.shared_space import shared_space

STEPS = (0, 12, 50)
FILMS, USERS = 500, 150
PERIODS = ["before 1990", "1990s", "2000 on"]


class Recorder:
    """Takes snapshots of the lesson's `MeFL` or `FixedDistance` while it trains."""

    def __init__(self, model: Any, users: pd.Index, films: pd.Index) -> None:
        self.model, self.users, self.films = model, users, films
        self.step, self.earlier = 0, dict[str, Space]()
        model.register_forward_pre_hook(self._count)

    def now(self) -> Space:
        histories = self.model.embedding
        Y, normalise = histories.Y, torch.nn.functional.normalize
        p = normalise(Y) @ histories.P.weight.detach()
        q = normalise(Y.T) @ histories.Q.weight.detach()
        order = Y.sum(0).argsort(descending=True, stable=True).numpy()
        items = pd.DataFrame(q.numpy(), self.films).iloc[order]
        return Space(pd.DataFrame(p.numpy(), self.users), items)

    def logits(self, users: pd.Index, films: pd.Index) -> pd.DataFrame:
        codes = self.users.get_indexer(users), self.films.get_indexer(films)
        pairs = torch.cartesian_prod(*map(torch.tensor, codes))
        table = predict(self.model, pairs).view(len(users), len(films))
        return pd.DataFrame(table.numpy(), users, films)

    def _count(self, module: Any, _: Any) -> None:
        if module.training:
            if self.step in STEPS:
                self.earlier[str(self.step)] = self.now()
            self.step += 1


def periods(watched: pd.DataFrame) -> pd.Series:
    """Return when each film was released, to colour it by."""
    released = watched.groupby("item")["year"].first()
    return pd.cut(released, [0, 1989, 1999, 3000], labels=PERIODS)


def users_and_films(recorder: Recorder, watched: pd.DataFrame) -> Scene:
    """Draw a sample of users, opening on one with a short history of recent films."""
    is_drawn = watched["item"].isin(watched["item"].value_counts().index[:FILMS])
    years = watched[is_drawn].groupby("user")["year"].agg(["median", "size"])
    sample = years.sample(USERS, random_state=0)
    first = sample["median"][sample["size"].between(30, 50)].nlargest(1).index
    users = first.append(sample.index.drop(first))
    films = recorder.now().items.index[:FILMS]
    return shared_space(
        recorder.earlier | {"last": recorder.now()},
        recorder.logits(users, films),
        watched.sort_values("time"),
        periods(watched),
    )


def likeness(recorders: Mapping[str, Recorder], watched: pd.DataFrame) -> pd.DataFrame:
    """Return how alike a popular film is to its five nearest, and to any other."""
    spaces = {name: own.now().items[:FILMS] for name, own in recorders.items()}
    about = watched.groupby("item").agg(
        year=("year", "first"), viewers=("user", "size"), genres=("genres", "first")
    )
    about = about.loc[next(iter(spaces.values())).index]
    year, viewers = about["year"].to_numpy(float), np.log(about["viewers"].to_numpy())
    genres = about["genres"].str.get_dummies("|").to_numpy()
    measures: dict[str, tuple[np.ndarray, Any]] = {
        "years apart (median)": (np.abs(year[:, None] - year), np.nanmedian),
        "ratio of viewers (median)": (
            np.exp(np.abs(viewers[:, None] - viewers)),
            np.median,
        ),
        "share with a genre in common": (genres @ genres.T > 0, np.mean),
    }
    nears = [nearest(places, 5)[0] for places in spaces.values()]
    others = ~np.eye(FILMS, dtype=bool)
    rows = {
        name: [average(np.take_along_axis(table, near, 1)) for near in nears]
        + [average(table[others])]
        for name, (table, average) in measures.items()
    }
    return pd.DataFrame(rows, [*spaces, "any two films"]).T
