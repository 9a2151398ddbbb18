"""Fit one model and score it: the step that studies and comparisons share."""

from collections.abc import Callable, Mapping
from time import perf_counter
from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
from sklearn.calibration import calibration_curve
from sklearn.metrics import log_loss, roc_auc_score

from ctrviz.analysis.boosting import Boosting
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.models import CLICK_MODELS, Builder, find_builder

REQUEST_ROWS = 500  # latency is the time to score this many candidates


def make_estimator(model: str | Builder, settings: Mapping[str, Any]) -> Any:
    """Return the estimator for a name, "boosting" or a builder."""
    if model == "boosting":
        own = Boosting().get_params()
        return Boosting(**{name: settings[name] for name in own if name in settings})
    # Refuse a wrong name now, not after the other models have trained.
    find_builder(model, CLICK_MODELS | {"boosting": Boosting})
    return CTRClassifier(model, **settings)


def fit_and_score(
    fit: Callable[[Any], Any], estimator: Any, X_test: pd.DataFrame, y_test: Any
) -> tuple[dict[str, float], np.ndarray]:
    """Call `fit(estimator)`. Return the scores, and the test rows' click probabilities."""
    started = perf_counter()
    fit(estimator)
    seconds = perf_counter() - started
    probability = estimator.predict_proba(X_test)[:, 1].astype(float)
    observed, predicted = calibration_curve(
        y_test, probability, n_bins=10, strategy="quantile"
    )
    request = X_test[:REQUEST_ROWS]
    scores = {
        "auc": roc_auc_score(y_test, probability),
        "log_loss": log_loss(y_test, probability),
        "calibration": np.abs(observed - predicted).mean(),
        "validation": getattr(estimator, "validation_loss_", np.nan),
        "parameters": getattr(estimator, "n_parameters_", np.nan),
        "seconds": seconds,
        "latency": 1000
        * min(repeat(lambda: estimator.predict_proba(request), number=1, repeat=3)),
    }
    return scores, probability
