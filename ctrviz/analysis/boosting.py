"""scikit-learn's gradient boosting on raw columns, as a baseline from outside."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

from ctrviz.encoding.cells import distinct
from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.fields import Date, MultiValued, Numeric, Scaled, as_numbers
from ctrviz.encoding.labels import encode_labels
from ctrviz.encoding.tables import as_table
from ctrviz.io.dates import as_times
from ctrviz.training.splits import validation_rows

MAX_CATEGORIES = 255  # scikit-learn's limit
MAX_FLAGS = 64  # the commonest values of a multi-valued field each get a column
VALIDATION_FRACTION = 0.1
ROUNDS, PATIENCE = (60, 120, 200, 300, 400, 500), 10  # in trees


@dataclass(eq=False, repr=False)
class Boosting(ClassifierMixin, BaseEstimator):
    """Boosted trees, stopped early on the same kind of split as the networks.

    They get numbers as they are, and not in bins. Fields with too many values for the
    trees are replaced by each value's click rate, taken from other folds.
    """

    max_leaf_nodes: int = 31
    kinds: Mapping[Any, str] | None = None
    random_state: int | None = None

    def fit(self, X: Any, y: Any, *, time: Any = None, groups: Any = None) -> Self:
        table, rng = as_table(X), np.random.default_rng(self.random_state)
        self.classes_, clicks = encode_labels(y, len(table))
        seed, rows = int(rng.integers(2**31)), np.arange(len(table))
        is_held = validation_rows(clicks, rows, VALIDATION_FRACTION, rng, time, groups)
        kept = rows[~is_held]
        self.encoder_ = Encoder(2, self.kinds)
        codes = self.encoder_.fit_transform(table, kept, clicks)
        first = codes[:, : len(self.encoder_.fields)]
        self.rates_ = TargetEncoder(target_type="binary")
        rates = np.empty(first.shape)
        for others, own in KFold(shuffle=True, random_state=seed).split(kept):
            self.rates_.fit(first[kept[others]], clicks[kept[others]])
            rates[kept[own]] = self.rates_.transform(first[kept[own]])
        self.rates_.fit(first[kept], clicks[kept])
        held = rows[is_held] if is_held.any() else kept
        rates[held] = self.rates_.transform(first[held])

        features, is_category = self._features(table, codes, rates)
        self.trees_ = HistGradientBoostingClassifier(
            max_leaf_nodes=self.max_leaf_nodes,
            categorical_features=is_category,
            early_stopping=False,
            warm_start=True,
            random_state=seed,
        )
        features[:, np.isnan(features[kept]).all(0)] = (
            0  # scikit-learn cannot bin those
        )
        signs = np.where(clicks[held], -1, 1)
        for count in ROUNDS:  # before 1.7, scikit-learn takes no validation rows
            self.trees_.set_params(max_iter=count).fit(features[kept], clicks[kept])
            stages = self.trees_.staged_decision_function(features[held])
            losses = [np.logaddexp(0, signs * z.ravel()).mean() for z in stages]
            self.n_trees_, self.validation_loss_ = (
                int(np.argmin(losses)) + 1,
                min(losses),
            )
            if self.n_trees_ + PATIENCE <= count:
                break
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        codes = self.encoder_.transform(table := as_table(X))
        rates = self.rates_.transform(codes[:, : len(self.encoder_.fields)])
        stages = self.trees_.staged_decision_function(
            self._features(table, codes, rates)[0]
        )
        logits = next(islice(stages, self.n_trees_ - 1, None)).ravel()
        return expit(np.column_stack([-logits, logits]))

    @property
    def n_parameters_(self) -> float:
        """The number of nodes in use, or NaN if scikit-learn's private trees have moved."""
        trees, count = self.trees_, self.n_trees_
        try:
            return sum(len(tree.nodes) for (tree,) in trees._predictors[:count])
        except (AttributeError, LookupError, TypeError, ValueError):
            return np.nan

    def _features(
        self, table: pd.DataFrame, codes: np.ndarray, rates: np.ndarray
    ) -> tuple[np.ndarray, list[bool]]:
        encoder, numbers, categories = self.encoder_, [], []
        offsets = encoder.sizes.offsets
        codes = codes[:, : encoder.sizes.feature_slots(codes.shape[1])]
        for n, (field, column) in enumerate(
            zip(encoder.fields, encoder.read(table), strict=True)
        ):
            positions, cells = distinct(column)
            raw = []
            if isinstance(field, MultiValued):
                counts = encoder.counts[offsets[n] :][: field.size]
                common = offsets[n] + np.argsort(-counts)[:MAX_FLAGS]
                numbers += [(codes == code).any(axis=1) for code in common]
            elif isinstance(field, Date):
                times = as_times(cells, field.name)
                raw = [as_numbers(times, field.name), times.day_of_week, times.hour]
            elif isinstance(field, Numeric | Scaled):
                raw = [as_numbers(cells, field.name, allow_words=True)]
            elif field.size > MAX_CATEGORIES:
                numbers.append(rates[:, n])
            else:
                categories.append(codes[:, n] - offsets[n])
            numbers += [np.append(own, np.nan)[positions] for own in raw]
        is_category = [False] * len(numbers) + [True] * len(categories)
        return np.column_stack(numbers + categories).astype(float), is_category
