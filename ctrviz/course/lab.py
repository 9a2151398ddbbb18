"""The set-up that lessons share: fixed splits, and scores over several seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ctrviz.analysis.noise import Estimate, auc_influence
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.models import Builder
from ctrviz.studies.clicks import CLICKS, load_table, split_rows
from ctrviz.studies.contests import NAMES


@dataclass(frozen=True)
class Split:
    """Four fifths of a table to train on, and the last fifth to test on."""

    X: pd.DataFrame
    y: Any
    X_test: pd.DataFrame
    y_test: Any
    ceiling: float | None = None  # the AUC of the true probabilities, if they are known

    def fit(
        self, model: str | Builder, seed: int = 0, **settings: Any
    ) -> CTRClassifier:
        """Train on the CPU in float32, so that a lesson reads alike on any machine."""
        estimator = CTRClassifier(
            model, random_state=seed, device="cpu", precision="float32", **settings
        )
        return estimator.fit(self.X, self.y)

    def estimate(self, scores: Iterable[Any]) -> Estimate:
        """Return the test AUC and its noise, from each seed's scores of the test rows."""
        clicks, runs = np.asarray(self.y_test) == 1, [np.asarray(s) for s in scores]
        return Estimate(
            np.array([roc_auc_score(clicks, run) for run in runs]),
            np.mean([auc_influence(clicks, run) for run in runs], axis=0),
        )

    def auc(self, model: CTRClassifier) -> float:
        return float(roc_auc_score(self.y_test, model.decision_function(self.X_test)))


def split(data: str, order: int | None = None, noise_fields: int = 1) -> Split:
    """Return "movies", "flights" or "planted", split as in the recorded studies."""
    return split_table(*load_table(data, order, noise_fields))


def split_table(X: pd.DataFrame, y: Any, truth: Any = None) -> Split:
    return Split(*split_rows(X, y, truth))


def recorded_auc(data: str, models: list[str], **settings: Any) -> pd.DataFrame:
    """Return each model's mean, lowest and highest test AUC over five recorded seeds."""
    runs = {
        NAMES[m]: CLICKS.rows(CLICKS.trials(data, m, settings))["auc"] for m in models
    }
    return spread(runs)


def differences(found: Mapping[str, Estimate]) -> pd.DataFrame:
    """Return each named difference, its 95% margin, and whether it is real."""
    rows = {
        name: (round(e.mean, 4) + 0.0, round(e.margin, 4), "yes" if e.is_real else "no")
        for name, e in found.items()
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["difference", "±", "real?"])


def spread(scores: Mapping[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(scores).agg(["mean", "min", "max"]).T
    return table.set_axis(["mean AUC", "lowest", "highest"], axis=1).round(4)


def extent(scores: pd.Series) -> tuple[float, float, float]:
    return scores.min(), scores.mean(), scores.max()
