"""What a comparison asks of each model: to predict clicks, or to rank items."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss

from ctrviz.analysis.boosting import Boosting
from ctrviz.analysis.evaluation import evaluate_ranking
from ctrviz.analysis.leaks import decisive_columns, find_log_time
from ctrviz.analysis.noise import auc_influence
from ctrviz.analysis.scoring import fit_and_score
from ctrviz.encoding.cells import distinct
from ctrviz.encoding.copies import find_originals
from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.kinds import holds_times
from ctrviz.encoding.labels import encode_labels, find_event
from ctrviz.encoding.pairs import IDS, describe_items, leave_one_out, timed
from ctrviz.encoding.tables import as_table, column_or_values
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.estimators.settings import check_settings
from ctrviz.training.ranking import ndcg
from ctrviz.training.splits import hold_out

SAMPLE_ROWS = 20_000
SPLITS = ("auto", "random", "time", "group")


class Outcome(NamedTuple):
    scores: dict[str, float]
    predictions: np.ndarray  # for each test row: a probability, or a rank
    influence: np.ndarray  # of each test row on the task's metric
    baseline: dict[str, float]  # the scores of knowing nothing


@dataclass(frozen=True)
class ClickTask:
    X: pd.DataFrame
    y: pd.Series
    event: Any  # the label that counts as a click
    clicks: np.ndarray
    is_test: np.ndarray
    split: str
    by: pd.Series | None  # each row's time or group
    copies: int  # repeated rows that were left out

    metric: ClassVar[str] = "auc"
    baseline_name: ClassVar[str] = "a constant"
    columns: ClassVar[dict[str, str]] = {
        "auc": "AUC",
        "log_loss": "log loss",
        "calibration": "calibration error",
    }

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        split: str = "auto",
        by: Any = None,
        fraction: float = 0.2,
        seed: int | None = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> Self:
        """Leave out the copies of rows, and choose the test rows among the rest."""
        if not 0 < fraction < 1:
            raise ValueError(
                f"test_fraction must be between 0 and 1; got {fraction!r}."
            )
        table, settings = as_table(X), settings or {}
        check_settings(settings)
        kinds = Encoder(kinds=settings.get("kinds")).kinds
        classes, second = encode_labels(y, len(table))
        event = find_event(classes, second, settings.get("positive"))
        clicks = second if event else ~second
        labels = pd.Series(
            classes[second * 1], table.index, name=getattr(y, "name", None)
        )
        split, keys = choose_split(table, split, by, kinds)
        is_first = find_originals(table, clicks) == np.arange(len(table))
        if copies := int((~is_first).sum()):
            table, labels, clicks = table[is_first], labels[is_first], clicks[is_first]
            keys = None if keys is None else keys[is_first]
        is_test = hold_out(clicks, fraction, np.random.default_rng(seed), split, keys)
        task = cls(table, labels, classes[event], clicks, is_test, split, keys, copies)
        for name, part in (("training", clicks[~is_test]), ("test", clicks[is_test])):
            if min(part.sum(), (~part).sum()) < 2:
                raise ValueError(
                    f"The split {task.how} leaves the {name} rows fewer than two of one "
                    "class."
                    + " Give split as 'random' to mix them."
                    * (keys is not None)
                )
        return task

    @property
    def groups(self) -> np.ndarray | None:
        """Those of the test rows, if whole groups were held out."""
        return np.asarray(self.by)[self.is_test] if self.split == "group" else None

    @property
    def how(self) -> str:
        if self.by is None:
            return "at random"
        column = "as given" if self.by.name is None else f"in {self.by.name!r}"
        return f"by {self.split} {column}"

    @property
    def summary(self) -> list[str]:
        name = "the label" if self.y.name is None else self.y.name
        lines = [
            f"Split {self.how}: trained on {(~self.is_test).sum():,} rows and tested on "
            f"{self.is_test.sum():,}.",
            f"Positive means that {name} is {self.event}: {self.clicks.sum():,} rows "
            f"({self.clicks.mean():.1%}), {self.clicks[self.is_test].sum():,} of them in "
            "the test.",
        ]
        if self.copies:
            lines.append(
                f"Left out {self.copies:,} rows that repeat another, id and all."
            )
        return lines

    @property
    def truth(self) -> pd.DataFrame:
        """The test rows' index and labels."""
        return self.y[self.is_test].to_frame(
            "label" if self.y.name is None else self.y.name
        )

    def validate(self, estimators: Iterable[Any]) -> None:
        """Refuse bad settings now, and not after the other models have trained."""
        rows = np.flatnonzero(~self.is_test)
        sample, clicks = (
            self.X.iloc[rows[:SAMPLE_ROWS]],
            self.clicks[rows[:SAMPLE_ROWS]],
        )
        for estimator in estimators:
            if isinstance(estimator, CTRClassifier):
                check_settings(estimator.get_params())
                encoder = Encoder(kinds=estimator.kinds)
                encoder.fit_transform(sample, clicks=clicks)
                estimator.plan_batches(encoder.sizes, len(rows))

    def leaks(self, models: Iterable[Any]) -> dict[str, float]:
        """Return the AUC of each field of these fitted models that nearly fixes the label."""
        ours = [m for m in models if isinstance(m, CTRClassifier | Boosting)]
        found: dict[str, float] = {}
        for encoder in {tuple(m.encoder_.names): m.encoder_ for m in ours}.values():
            codes = encoder.transform(self.X)
            found |= decisive_columns(encoder, codes, self.clicks, self.is_test)
        return found

    def fit(self, estimator: Any) -> Any:
        """Train, and stop early on the same kind of split as the test."""
        split, is_ours = {}, isinstance(estimator, CTRClassifier | Boosting)
        if (
            is_ours
            and self.by is not None
            and (by := self.by[~self.is_test]).nunique() > 1
        ):
            split["time" if self.split == "time" else "groups"] = by
        if isinstance(estimator, CTRClassifier):
            estimator.set_params(positive=None)  # it gets the event as True
        return estimator.fit(self.X[~self.is_test], self.clicks[~self.is_test], **split)

    def run(self, estimator: Any) -> Outcome:
        truth, rate = self.clicks[self.is_test], self.clicks[~self.is_test].mean()
        scores, probability = fit_and_score(
            self.fit, estimator, self.X[self.is_test], truth
        )
        constant = {"auc": 0.5, "log_loss": log_loss(truth, np.full(len(truth), rate))}
        return Outcome(scores, probability, auc_influence(truth, probability), constant)


@dataclass(frozen=True)
class RankingTask:
    train: pd.DataFrame
    test: pd.DataFrame
    candidates: Any
    time: Any  # the name of the column that ordered the pairs

    groups: ClassVar[None] = None
    metric: ClassVar[str] = "ndcg"
    baseline_name: ClassVar[str] = "a random order"
    columns: ClassVar[dict[str, str]] = {"ndcg": "NDCG@10", "hr": "HR@10"}

    @classmethod
    def of(cls, pairs: Any, by: Any, candidates: Any, seed: int | None) -> Self:
        pairs, time = timed(pairs, by)
        train, test = leave_one_out(pairs, seed)
        if len(test) < 2:
            raise ValueError(
                "A comparison needs two users who have each met two items."
            )
        return cls(train, test, candidates, time)

    @property
    def summary(self) -> list[str]:
        how = (
            "at random, with no time"
            if self.time is None
            else f"by time in {self.time!r}"
        )
        return [
            f"Split {how}: trained on {len(self.train):,} pairs. For each of "
            f"{len(self.test):,} users, one held-out item is ranked against "
            f"{self.candidates} unmet items."
        ]

    @property
    def truth(self) -> pd.DataFrame:
        return self.test[IDS]

    def validate(self, estimators: Iterable[Any]) -> None:
        for estimator in estimators:
            check_settings(estimator.get_params())

    @cached_property
    def catalogue(self) -> pd.DataFrame:
        return describe_items(pd.concat([self.train, self.test]))

    def run(self, estimator: Any) -> Outcome:
        catalogue, started = self.catalogue, perf_counter()
        estimator.fit(self.train, items=catalogue)
        seconds = perf_counter() - started
        results = evaluate_ranking(estimator, self.truth, candidates=self.candidates)
        gains = results["NDCG@10"].to_numpy()
        scores = {
            "ndcg": gains.mean(),
            "hr": results["HR@10"].mean(),
            "parameters": estimator.n_parameters_,
            "seconds": seconds,
        }
        ranks, places = np.arange(1, 11), results[["candidates"]].to_numpy() + 1
        chances = ((ranks <= places) / places).mean(0)  # of each rank in the top ten
        chance = {"ndcg": chances @ ndcg(ranks), "hr": chances.sum()}
        own = (gains - gains.mean()) / len(gains)
        return Outcome(scores, results["rank"].to_numpy(), own, chance)


Task = ClickTask | RankingTask


def choose_split(
    table: pd.DataFrame, split: str, by: Any, kinds: dict[str, str]
) -> tuple[str, pd.Series | None]:
    """Resolve "auto", and return the split with each row's time or group."""
    by = column_or_values(table, by)
    if split not in SPLITS:
        raise ValueError(f"split must be one of {SPLITS}; got {split!r}.")
    if by is None and split in ("auto", "time"):
        by = find_log_time(table, kinds)
        split = "time" if by is not None else "random" if split == "auto" else split
    elif by is not None and split == "auto":
        split = "time" if holds_times(by, distinct(by)[1]) else "random"
    if (by is None) != (split == "random"):
        raise ValueError("Pass `by` with split='time' or 'group', and only then.")
    return split, by
