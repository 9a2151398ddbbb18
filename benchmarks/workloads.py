"""The tables that the benchmark trains on, and the layer sizes for each."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.peers import Sizes
from ctrviz import datasets

NARROW = Sizes(16, (128, 128), (48, 48, 48), cross_layers=3, batch_size=1024)
SHAPES = {
    "movies": NARROW,
    "small": NARROW,
    "wide": Sizes(10, (400, 400), (100, 100, 100), cross_layers=3, batch_size=2048),
}
CARDINALITIES = {
    "small": [4, 7, 12, 24, 30, 50, 100, 200, 500, 1000, 2000],
    "wide": [*np.geomspace(4, 3000, 27).astype(int), *[130_000] * 12],
}


@dataclass(frozen=True)
class Part:
    """Some rows: raw for ctrviz, and already coded for the peers."""

    X: pd.DataFrame
    codes: np.ndarray
    y: np.ndarray


@dataclass(frozen=True)
class Workload:
    train: Part
    validation: Part
    test: Part
    cardinalities: list[int]


def generate(cardinalities: list[int], rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Return skewed integer ids, and clicks from an FM on the first six fields."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            f"field {number} id": (rng.random(rows) ** 2 * size).astype(np.int64)
            for number, size in enumerate(cardinalities)
        },
        copy=False,
    )
    total, logit = np.zeros((rows, 4)), np.full(rows, -1.0)
    for name, size in zip(X.columns[:6], cardinalities, strict=False):
        vectors = rng.normal(0, 0.4, (size, 4))[X[name]]
        logit += (total * vectors).sum(1) + rng.normal(0, 0.3, size)[X[name]]
        total += vectors
    return X, rng.random(rows) < expit(logit)


def load(name: str, coupon: Path | None = None) -> Workload:
    """Split a table 8:1:1. Every column is one category, as the peers need."""
    if name in CARDINALITIES:
        X, y = generate(CARDINALITIES[name], rows=256_000)
    elif name == "coupon":
        X = pd.read_csv(coupon, sep=";").astype("category")
        y = X.pop("Y").astype(int)
    else:
        X, y = datasets.load_movies() if name == "movies" else datasets.load_flights()
    if "genres" in X:
        X["genres"] = X["genres"].cat.rename_categories(lambda g: g.replace("|", "/"))

    order = np.random.default_rng(0).permutation(len(X))
    X, y = X.iloc[order], np.asarray(y, dtype=np.float32)[order]
    cuts = [0, *(2 * int(share * len(X) / 2) for share in (0.8, 0.9, 1.0))]
    known = [pd.Index(X[column][: cuts[1]].unique()) for column in X]
    codes = np.column_stack(  # 0 is for values that training never saw
        [
            values.get_indexer(X[column]) + 1
            for column, values in zip(X, known, strict=True)
        ]
    )
    parts = [Part(X[a:b], codes[a:b], y[a:b]) for a, b in pairwise(cuts)]
    return Workload(*parts, [len(values) + 1 for values in known])
