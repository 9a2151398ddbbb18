"""Find what would flatter a comparison: a time to respect, or a column that tells all."""

import re
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ctrviz.encoding.cells import distinct
from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.kinds import holds_times
from ctrviz.encoding.layout import PADDING
from ctrviz.encoding.pairs import in_time_order
from ctrviz.encoding.tables import words_of

NOT_THE_LOG = re.compile(r"birth|\b(born|dob)\b|release|expir")
MIN_DATED = 0.5  # a date in fewer of the rows is not the time of the log
DECISIVE_AUC = 0.95


def find_log_time(table: pd.DataFrame, kinds: dict[str, str]) -> pd.Series | None:
    """Return the time of each row, if a column has it. A blank counts as the earliest."""
    found = []
    for name, column in table.items():
        if NOT_THE_LOG.search(words_of(name)):
            continue
        is_date = kinds.get(str(name)) == "date" or holds_times(
            column, distinct(column)[1]
        )
        if is_date and column.notna().mean() > MIN_DATED and column.nunique() > 1:
            times = in_time_order(column)
            found.append(times.fillna(times.min()).rename(name))
    found = [own for own in found if kinds.get(str(own.name)) != "ignored"] or found
    finest: Any = max(found, key=pd.Series.nunique, default=None)
    if any(other.rank().corr(finest.rank()) < 0.9 for other in found):
        raise ValueError(
            f"Which column is the time of a row: {[own.name for own in found]}? Give it "
            "as `by`, or give split as 'random'."
        )
    return finest


def decisive_columns(
    encoder: Encoder, codes: np.ndarray, clicks: np.ndarray, is_test: np.ndarray
) -> dict[str, float]:
    """Return the test AUC of each field whose click rates alone nearly fix the label."""
    sizes = encoder.sizes
    owners = np.array(sizes.slot_fields(codes.shape[1]))[
        : sizes.feature_slots(codes.shape[1])
    ]
    residuals, found = clicks[~is_test] - clicks[~is_test].mean(), {}
    for number, name in enumerate(encoder.names):
        own = codes[:, np.flatnonzero(owners == number)]
        own = np.where(
            own == PADDING, 0, own - sizes.offsets[number] + 1
        )  # (rows, slots)
        seen, size = own[~is_test].ravel(), sizes.field_sizes[number] + 1
        sums = np.bincount(seen, residuals.repeat(own.shape[1]), size)
        lifts = np.append(0, (sums / (1 + np.bincount(seen, minlength=size)))[1:])
        auc = roc_auc_score(clicks[is_test], lifts[own[is_test]].sum(1))
        if auc >= DECISIVE_AUC:
            found[name] = float(auc)
    return found
