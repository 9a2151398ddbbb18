"""What to take a column for, when nobody has said."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ctrviz.encoding.cells import SEPARATOR, holds_dates
from ctrviz.encoding.fields import FIELD_TYPES, MAX_BINS
from ctrviz.encoding.tables import words_of
from ctrviz.io.conventions import STORED_KINDS, Readings
from ctrviz.io.dates import UNIX_UNITS, from_numbers

KINDS = (*FIELD_TYPES, "ignored")
ID_NAME = re.compile(
    r"\b(id|key|code|zip|sku|row)$|^((user|item)(id)?|index)$|^unnamed"
)
TIME_NAME = re.compile(r"\b(time|timestamp|ts|date|datetime)\b| at$")
MIN_ID_ROWS = 100  # fewer values may all differ by chance
FEW_ROWS = 5  # a value with fewer can hardly be learned alone
SIGNIFICANT = 4  # standard deviations
CLEAR_LEAD = 1.5
LONG_TAIL = 4  # in interquartile ranges; evenly spread values span 2


def guess_kind(
    column: pd.Series, counts: pd.Series, rows: Any, clicks: np.ndarray
) -> str:
    """Choose from the training rows: the count of each of their cells, and their labels."""
    cells = counts.index
    if _holds_several(cells):
        return "multi-valued"
    if holds_times(column, cells):
        return "date"
    is_unique = len(cells) >= max(MIN_ID_ROWS, 0.95 * counts.sum())
    if infer_dtype(cells).startswith("timedelta"):
        return "numeric"
    if (numbers := _numbers(column, cells)) is None:
        return "ignored" if is_unique else "categorical"
    is_id = ID_NAME.search(words_of(column.name))
    if not _are_whole(numbers):
        return "ignored" if is_id and is_unique else "numeric"
    if len(cells) <= MAX_BINS and not is_id:  # bins, too, would give each its own code
        return "categorical"
    values = column.to_numpy(float, na_value=np.nan)[rows]
    values, clicks = values[is_filled := ~np.isnan(values)], clicks[is_filled]
    if (is_id and is_unique) or _counts_rows(values, clicks, is_unique):
        return "ignored"
    return "categorical" if is_id or _are_ids(values, clicks) else "numeric"


def holds_times(column: pd.Series, cells: pd.Index) -> bool:
    """Tell whether a column has clear dates, numbers such as 20161031, or Unix times."""
    if holds_dates(cells):
        if infer_dtype(cells) != "string":
            return True
        found = Readings.find(cells.to_numpy(object))
        return bool(found and (len(found.fitting) == 1 or found.usual))
    name, numbers = words_of(column.name), _numbers(column, cells)
    if numbers is None or ID_NAME.search(name):
        return False
    low, high = numbers.min(), numbers.max()
    if any(
        19e6 < low / day <= high / day < 21e6 for day in (1, 1e6)
    ):  # with seconds too
        return _are_whole(numbers) and not np.isnat(from_numbers(numbers)).any()
    for unit in UNIX_UNITS.values():
        if TIME_NAME.search(name) and 1e8 <= low / unit <= high / unit < 4e9:
            return True
        if 9e8 <= low / unit <= high / unit < 2.2e9:  # so can ids be, but they repeat
            is_spread = (high - low) / unit > max(86_400, 10 * len(cells))
            are_minutes = not ((numbers - low) % (60 * unit)).any()
            differ = 2 * len(cells) > len(column) and "number" not in name
            return is_spread and _are_whole(numbers) and (are_minutes or differ)
    return False


def _holds_several(cells: pd.Index) -> bool:
    """Tell whether a column has lists, or `a|b` in over 1% of its first 1,000 cells."""
    kind = infer_dtype(cells)
    if kind.startswith("mixed") and any(isinstance(cell, tuple) for cell in cells):
        return True
    joined = [isinstance(c, str) and SEPARATOR in c for c in cells[:1000].tolist()]
    return sum(joined) > 0.01 * len(joined)


def _numbers(column: pd.Series, cells: pd.Index) -> np.ndarray | None:
    is_number = STORED_KINDS.get(infer_dtype(cells)) == "number" and len(cells)
    return cells.to_numpy(float) if is_number and column.dtype != "category" else None


def _are_whole(numbers: np.ndarray) -> bool:
    return bool(np.all(np.isfinite(numbers) & (numbers == np.floor(numbers))))


def _counts_rows(numbers: np.ndarray, clicks: np.ndarray, is_unique: bool) -> bool:
    """A counter moves in step with the rows, so it gives away a label that they follow.

    Once the rows are shuffled it looks like a rank, except that it sorts the label.
    """
    steps = np.diff(numbers[:10_000])
    if _are_even(steps) and (is_unique or _is_sorted(clicks, len(clicks))):
        return True
    one_way = min((steps > 0).sum(), (steps < 0).sum()) < 0.05 * np.count_nonzero(steps)
    if not (one_way or is_unique):
        return False
    values = np.unique(numbers)
    is_run = _are_even(np.diff(values)) or np.ptp(values) < 4 * len(values)
    by_value = clicks[numbers.argsort(kind="stable")]
    return bool(one_way or is_run) and _is_sorted(by_value, len(values))


def _are_even(steps: np.ndarray) -> bool:
    return bool((usual := np.median(steps)) and (steps == usual).mean() >= 0.5)


def _is_sorted(clicks: np.ndarray, values: int) -> bool:
    by_chance = 2 * clicks.var() * len(clicks)
    return bool(np.diff(clicks).sum() < 0.1 * min(by_chance, values))


def _are_ids(values: np.ndarray, clicks: np.ndarray) -> bool:
    """Among ids, the label goes with the value. Among amounts, with its neighbours too.

    Ids can drift with their order, so where both hold, amounts need a clear lead or a
    long tail. Where neither does, values that repeat are ids.
    """
    ranks, numbers = pd.factorize(values, sort=True)
    rows, hits = np.bincount(ranks), np.bincount(ranks, clicks)  # of each value
    blocks = np.arange(len(rows)) * min(MAX_BINS, len(rows) // 4) // len(rows)
    block_rates = np.bincount(blocks, hits) / np.bincount(blocks, rows)
    own = _agreement(ranks, clicks - block_rates[blocks][ranks])
    lifts = (hits - rows * clicks.mean()) / np.sqrt(rows)
    shared = _agreement(blocks, lifts - lifts.mean())
    low, first, third, high = np.percentile(numbers, [1, 25, 75, 99])
    has_tail = high - low > LONG_TAIL * (third - first)
    if shared > SIGNIFICANT * lifts.var() and (has_tail or shared > CLEAR_LEAD * own):
        return False
    repeats = rows[rows >= FEW_ROWS].sum() > len(ranks) / 2
    return bool(repeats or own > SIGNIFICANT * clicks.var())


def _agreement(groups: np.ndarray, residuals: np.ndarray) -> float:
    """Add up the products within groups. By chance, that is 0 ± the residuals' variance."""
    sizes, sums = np.bincount(groups), np.bincount(groups, residuals)
    products = (sums**2 - np.bincount(groups, residuals**2)) / sizes
    return products.sum() / np.sqrt(1 + 2 * (1 - 1 / sizes).sum())
