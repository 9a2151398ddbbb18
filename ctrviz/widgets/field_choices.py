"""The values from which a reader can compose a row, and which fields follow which."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.encoding.cells import SEPARATOR, distinct
from ctrviz.plots.svg import shorten

MAX_VALUES, MAX_LETTERS = 3000, 100
MIN_REPEATS = 30  # the rows that must bear out that one field fixes another


@dataclass(frozen=True)
class Choices:
    """What one field offers. A value is known by its position in `labels`."""

    name: str
    labels: list[str]
    rows: np.ndarray  # for each value, a row of the table that holds it
    starts: list[int]  # the values of the table's first rows
    brings: dict[int, list[int]]  # by field that follows, its value for each of ours


def find_choices(table: pd.DataFrame, listed: int, budget: int) -> list[Choices]:
    """Offer the values of the first `listed` rows, then the commonest: `budget` in all."""
    columns = [distinct(column) for _, column in table.items()]
    codes = [pd.factorize(positions)[0] for positions, _ in columns]  # each (rows,)
    holders = [np.unique(own, return_index=True)[1] for own in codes]  # each (values,)
    leaders = _find_leaders(codes, holders)
    limit = max(_share([len(own) for own in holders], budget), listed)

    offered = [_commonest(own, listed)[:limit] for own in codes]
    for follower, leader in leaders.items():  # it needs whatever its leader brings
        offered[follower] = pd.unique(codes[follower][holders[leader][offered[leader]]])

    def values_in(field: int, rows: np.ndarray) -> list[int]:
        return pd.Index(offered[field]).get_indexer(codes[field][rows]).tolist()

    fields = []
    for j, (positions, cells) in enumerate(columns):
        rows = holders[j][offered[j]]
        labels = [_label(cells[n] if n >= 0 else "") for n in positions[rows]]
        brings = {f: values_in(f, rows) for f in leaders if leaders[f] == j}
        starts = values_in(j, np.arange(listed))
        fields.append(Choices(str(table.columns[j]), labels, rows, starts, brings))
    return fields


def _find_leaders(codes: list[np.ndarray], holders: list[np.ndarray]) -> dict[int, int]:
    """Map each field that another fixes to that other, the one with most values."""
    leaders: dict[int, int] = {}
    order = sorted(range(len(codes)), key=lambda j: -len(holders[j]))
    for place, leader in enumerate(order):
        # A field whose values seldom repeat would seem to fix every other.
        repeats = len(codes[leader]) - len(holders[leader])
        if leader in leaders or repeats < max(len(holders[leader]), MIN_REPEATS):
            continue
        first_alike = holders[leader][codes[leader]]  # (rows,)
        for j in order[place + 1 :]:
            if len(holders[j]) > 1 and np.array_equal(codes[j][first_alike], codes[j]):
                leaders.setdefault(j, leader)
    return leaders


def _share(counts: list[int], budget: int) -> int:
    """Return the most values that a field may offer, if all must fit in the budget."""
    totals = np.minimum.outer(np.arange(1, MAX_VALUES + 1), counts).sum(1)
    return int((totals <= budget).sum())


def _commonest(codes: np.ndarray, listed: int) -> np.ndarray:
    by_count = np.argsort(-np.bincount(codes), kind="stable")
    return pd.unique(np.concatenate([codes[:listed], by_count]))


def _label(cell: Any) -> str:
    if isinstance(cell, tuple):
        cell = SEPARATOR.join(map(str, cell))
    elif isinstance(cell, float | np.floating):
        cell = int(cell) if float(cell).is_integer() else f"{cell:g}"
    return shorten(cell, MAX_LETTERS) or "(blank)"
