"""The true tables of a planted world, and what a model has learned of them."""

import pandas as pd

from ctrviz.data.planted import PLANTED_FIELDS, VALUES, PlantedClicks
from ctrviz.estimators.classifier import CTRClassifier

KEY = "Orange means more clicks than the fields alone would suggest, and blue fewer."


def true_table(world: PlantedClicks, order: int) -> pd.DataFrame:
    """Return a planted effect, laid out as `CTRClassifier.effects` lays one out."""
    *first, last = (VALUES[name] for name in PLANTED_FIELDS[order])
    rows = [", ".join(names) for names in pd.MultiIndex.from_product(first)]
    return pd.DataFrame(world.effects[order].reshape(len(rows), -1), rows, last)


def learned_table(model: CTRClassifier, X: pd.DataFrame, order: int) -> pd.DataFrame:
    table = model.effects(X[:24], *PLANTED_FIELDS[order])
    return table if order == 2 else table.set_axis(table.index.map(", ".join))
