"""Two-valued labels, and which of the two is the event."""

import re
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from ctrviz.encoding.cells import match_answers, merge_answers
from ctrviz.encoding.tables import words_of

AFFIRMATIVE = re.compile(r"1|true|t|yes|y|ja|oui|예|pos(itive)?|click(s|ed)?|like[sd]?")
NEGATIVE = re.compile(
    r"0|false|f|n|nein|아니[오요]|none|neg(ative)?|impression|shown|skip(ped)?"
    r"|(no|not|non)\b.*|(no|not|non|un|dis)(click|like).*"
)


def encode_labels(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the two labels, sorted, and whether each row has the second."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    y = np.asarray(y, dtype=object if isinstance(y, list) else None)
    if y.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"y needs one label for each of {rows} rows; got {y.shape}.")
    if y.ndim == 2:
        y = column_or_1d(y, warn=True)
    y = pd.Series(y).infer_objects()
    positions, found = pd.factorize(y.to_numpy(), use_na_sentinel=False)
    if blanks := y.isna().sum():
        raise ValueError(f"The label is blank in {blanks} row(s); it has {found[:6]}.")
    if len(found) > 2:
        merged, spellings = pd.factorize(merge_answers(pd.Index(found, dtype=object)))
        positions, found = merged[positions], spellings.to_numpy()
    shown = ", ".join(map(repr, found[:6].tolist())) + (", …" * (len(found) > 6))
    if len(found) < 2:
        raise ValueError(
            f"The label needs two values, but has {len(found)} class: [{shown}]."
        )
    if len(found) > 2:
        is_continuous = y.dtype.kind == "f" and (y % 1 != 0).any()
        has = "is continuous, with" if is_continuous else "has"
        raise ValueError(
            "Only binary classification is supported. "
            f"The label {has} {len(found):,} values: [{shown}]."
        )
    order = np.argsort(found.astype(str) if len(set(map(type, found))) > 1 else found)
    return found[order], positions == order[1]


def find_event(classes: np.ndarray, clicks: np.ndarray, positive: Any = None) -> int:
    """Return which class is the event, given which rows have the second.

    Of numbers it is the greater. Of words it is the one that says yes, or else the rarer.
    """
    numbers = pd.to_numeric(
        np.append(classes.astype(object), positive), errors="coerce"
    )
    if positive is not None:
        for n, label in enumerate(classes):
            if numbers[n] == numbers[2] or str(label).lower() == str(positive).lower():
                return n
        raise ValueError(
            f"positive must be one of {classes.tolist()}; got {positive!r}."
        )
    if not np.isnan(numbers[:2]).any():
        return int(numbers[1] > numbers[0])
    first, second = (
        bool(AFFIRMATIVE.fullmatch(words)) - bool(NEGATIVE.fullmatch(words))
        for words in map(words_of, classes)
    )
    return int(second > first if first != second else clicks.mean() <= 0.5)


def match_labels(y: Any, classes: np.ndarray, rows: int) -> np.ndarray:
    """Tell which of some further labels are the second class."""
    known = pd.Index(classes, dtype=object)
    found = known.get_indexer(match_answers(pd.Index(np.ravel(y), dtype=object), known))
    if len(found) != rows or (found < 0).any():
        raise ValueError(f"Each of the {rows} rows needs one of {classes.tolist()}.")
    return found == 1


def check_weights(sample_weight: Any, clicks: np.ndarray) -> np.ndarray:
    """Return each row's weight, with a mean of 1."""
    weights = (
        np.ones(len(clicks))
        if sample_weight is None
        else np.asarray(sample_weight, float)
    )
    if weights.shape != clicks.shape or not np.all(
        np.isfinite(weights) & (weights >= 0)
    ):
        raise ValueError(
            f"sample_weight needs {len(clicks)} finite numbers, none below 0."
        )
    if not (weights[clicks].any() and weights[~clicks].any()):
        raise ValueError("sample_weight is zero for a whole class.")
    return weights / weights.mean()
