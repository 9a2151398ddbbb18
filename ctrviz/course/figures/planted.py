"""The front page's figure, and the true tables of a planted world."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ctrviz.course import lab
from ctrviz.data.planted import PLANTED_FIELDS, VALUES, PlantedClicks
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.plots import svg
from ctrviz.plots.tensors import heatmap
from ctrviz.studies.clicks import PLANTED
from ctrviz.widgets import Explorer, Slider, Switch

KEY = "Orange means more clicks than the fields alone would suggest, and blue fewer."


def true_table(world: PlantedClicks, order: int) -> pd.DataFrame:
    """Return a planted effect, laid out as `CTRClassifier.effects` lays one out."""
    *first, last = (VALUES[name] for name in PLANTED_FIELDS[order])
    rows = [", ".join(names) for names in pd.MultiIndex.from_product(first)]
    return pd.DataFrame(world.effects[order].reshape(len(rows), -1), rows, last)


def learned_table(model: CTRClassifier, X: pd.DataFrame, order: int) -> pd.DataFrame:
    table = model.effects(X[:24], *PLANTED_FIELDS[order])
    return table if order == 2 else table.set_axis(table.index.map(", ".join))


def race() -> Explorer:
    """Watch four models look for one planted pair and one planted triple."""
    world, data, epochs = PlantedClicks(PLANTED), lab.split("planted"), 8
    patterns = {2: "app × hour", 3: "gender × age × genre"}
    truth = {order: true_table(world, order) for order in patterns}
    seen: dict[tuple[Any, int], tuple[float, dict[int, pd.DataFrame]]] = {}

    def look(model: CTRClassifier, epoch: int) -> None:
        tables = {order: learned_table(model, data.X, order) for order in patterns}
        auc = roc_auc_score(data.y_test, model.decision_function(data.X_test))
        seen[model.model, epoch] = auc, tables

    models = ["lr", "fm", "deepfm", "xdeepfm"]
    for name in models:
        model = CTRClassifier(
            name, epochs=epochs, validation_fraction=0, random_state=0
        )
        model.fit(data.X, data.y, on_epoch=look)

    def draw(order: int, name: str, epoch: int) -> list[str]:
        auc, tables = seen[name, epoch]
        limit = float(np.quantile(truth[order].abs(), 0.98))
        title = f"What {lab.NAMES[name]} has learned"
        return [
            heatmap(tables[order], title, limit=limit),
            heatmap(truth[order], "What is really there", KEY, limit=limit),
            svg.banner(
                f"Test AUC {auc:.3f}. A model that knew the truth would score "
                f"{data.ceiling:.3f}."
            ),
        ]

    controls = [
        Switch("order", "pattern", [2, 3], show=patterns.__getitem__),
        Switch("name", "model", models, start="fm", show=lab.NAMES.__getitem__),
        Slider("epoch", "passes over the data", range(epochs + 1), start=4),
    ]
    return Explorer(controls, draw)
