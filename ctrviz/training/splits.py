"""Hold out rows at random, by time or by group: for the test and for early stopping."""

import numpy as np
import pandas as pd

from ctrviz.encoding.pairs import in_time_order


def hold_out(
    clicks: np.ndarray,
    fraction: float,
    rng: np.random.Generator,
    split: str = "random",
    by: pd.Series | None = None,
) -> np.ndarray:
    """Return which rows are held out. No time and no group falls on both sides."""
    if by is None or not fraction:
        # Rounding down leaves each class some rows, where scikit-learn would refuse.
        is_held = np.zeros(len(clicks), bool)
        for members in map(np.flatnonzero, (clicks, ~clicks)):
            is_held[
                rng.choice(members, int(fraction * len(members)), replace=False)
            ] = True
        return is_held
    if blanks := by.isna().sum():
        raise ValueError(f"The {split} to split by is blank in {blanks} row(s).")
    is_time = split == "time"
    order, values = pd.factorize(in_time_order(by) if is_time else by, sort=is_time)
    order = order if is_time else rng.permutation(len(values))[order]
    rows_before = np.bincount(order).cumsum()[:-1]  # each possible cut
    gaps = np.abs(rows_before - (1 - fraction) * len(order))
    return order > (gaps.argmin() if len(gaps) else -1)


def validation_rows(
    clicks: np.ndarray,
    originals: np.ndarray,
    fraction: float,
    rng: np.random.Generator,
    time: pd.Series | None = None,
    groups: pd.Series | None = None,
) -> np.ndarray:
    """Like `hold_out`, but a copy of a row goes where its original does."""
    split, by = ("time", time) if groups is None else ("group", groups)
    is_held, is_first = np.zeros(len(clicks), bool), originals == np.arange(len(clicks))
    keys = None if by is None else by[is_first]
    is_held[is_first] = hold_out(clicks[is_first], fraction, rng, split, keys)
    if by is not None and len(set(clicks[is_first & ~is_held].tolist())) < 2:
        raise ValueError(
            f"Holding out rows by {split} leaves training without a class: there are "
            f"{by.nunique()} different value(s) to split by."
        )
    return is_held[originals]
