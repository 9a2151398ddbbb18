"""Which pairs of fields a model uses, and how, over several seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.estimators.effects import SAMPLE_ROWS, Probe

CENTRING_ROUNDS = 50


def pair_strengths(models: Sequence[CTRClassifier], X: pd.DataFrame) -> pd.DataFrame:
    """Return each pair's lowest, mean and highest strength, strongest on average first."""
    size, found = min(len(X), max(SAMPLE_ROWS // len(models), 200)), []
    for seed, model in enumerate(models):
        table = model.interactions(X.sample(size, random_state=seed))
        found.append(
            table.where(np.triu(np.ones(table.shape, bool), 1)).stack().dropna()
        )
    spread = pd.concat(found, axis=1).fillna(0).agg(["min", "mean", "max"], axis=1)
    return spread[spread["mean"] > 0].sort_values("mean", ascending=False)


def pair_map(
    model: CTRClassifier, X: pd.DataFrame, pair: Sequence[str], top: int
) -> pd.DataFrame:
    """Return a pair's effects, blank for the combinations that X never has."""
    probe, codes = Probe(model, X), model.encode(X).numpy()
    codes = codes[:, : probe.sizes.feature_slots(codes.shape[1])]
    axes = [probe.levels(field, top) for field in probe.sizes.find_fields(pair)]
    rows, columns = (
        np.array([np.isin(codes, level).any(1) for level in axis], np.float32)
        for axis in axes
    )
    table = probe.effects(pair, top).where(rows @ columns.T > 0)
    for _ in range(CENTRING_ROUNDS):  # what is left must again average zero both ways
        table = table - table.mean()
        table = table.sub(table.mean(axis=1), axis=0)
    return table
