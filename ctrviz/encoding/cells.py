"""Read a column as its distinct cells, so that later work is per value, not per row."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ctrviz.io.conventions import FLAGS, MISSING, STORED_KINDS
from ctrviz.io.dates import is_date

SEPARATOR = "|"
ANSWERS = {"yes", "no", "y", "n", *FLAGS, *MISSING}
COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def distinct(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each row's position in a list of cells (-1 if blank), and that list.

    The list has no repeats, but may have categories that no row holds.
    """
    values: Any = column.array
    if isinstance(values, pd.Categorical):
        if len(values) > len(values.categories):
            return values.codes, values.categories
        with_blank = np.append(values.codes, np.int8(-1))
        used, positions = np.unique(with_blank, return_inverse=True)
        return positions[:-1] - 1, values.categories[used[1:]]
    if is_plain_integer(column) and len(column):
        numbers = column.to_numpy(dtype=np.int64)
        low, high = int(numbers.min()), int(numbers.max())
        if high - low < len(numbers):  # counting is faster than hashing
            is_used = np.bincount(positions := numbers - low) > 0
            return (is_used.cumsum() - 1)[positions], pd.Index(
                low + is_used.nonzero()[0]
            )
    if column.dtype == object and infer_dtype(column).startswith("mixed"):
        values = np.fromiter(map(_hashable, column), object, len(column))
    if type(values) is pd.arrays.NumpyExtensionArray:  # of which pandas 2 would warn
        values = np.asarray(values)
    positions, cells = pd.factorize(values)
    dtype = (
        object if column.dtype == object else None
    )  # inferring could round a long id
    return positions, pd.Index(cells, dtype=dtype, tupleize_cols=False)


class Counted(NamedTuple):
    positions: np.ndarray
    cells: pd.Index
    counts: np.ndarray  # for each cell, and last for the blank
    seen: pd.Series  # the counts above 0, by cell


def count_values(column: pd.Series, rows: Any = slice(None)) -> Counted:
    """Count the distinct cells in some rows."""
    positions, cells = distinct(column)
    found = np.bincount(np.add(positions[rows], 1, dtype=np.intp), None, len(cells) + 1)
    blanks, counts = found[0], found[1:]
    seen = pd.Series(counts[counts > 0], cells[counts > 0])
    compact = positions.astype(np.min_scalar_type(-len(cells) - 1), copy=False)
    return Counted(compact, cells, np.append(counts, blanks), seen)


def is_plain_integer(values: pd.Series | pd.Index) -> bool:
    return isinstance(values.dtype, np.dtype) and values.dtype.kind == "i"


def as_keys(values: pd.Index) -> pd.Index:
    """Spell values one way: as int64 if all are whole numbers, else as text.

    A blank cell turns a column of integers into floats, and 10.0 must still be 10.
    """
    if is_plain_integer(values):
        return values.astype(np.int64) if values.dtype != np.int64 else values
    kind = infer_dtype(values)
    if kind == "string":
        return pd.Index(values.to_numpy(object), dtype=object, copy=False)
    if kind in ("integer", "floating", "mixed-integer-float"):
        numbers = values.to_numpy(dtype=float)
        if np.all((numbers == np.floor(numbers)) & (np.abs(numbers) < 2**63)):
            return values.astype(np.int64)
    return pd.Index([_text(value) for value in values], dtype=object)


def find(keys: pd.Index, vocabulary: pd.Index) -> np.ndarray:
    """Return each key's position in the vocabulary, or -1. The key 10 matches "10"."""
    if keys.dtype != vocabulary.dtype:  # a vocabulary of text keeps its hash table
        keys, vocabulary = (
            own if own.dtype == object else own.astype(str).astype(object)
            for own in (keys, vocabulary)
        )
    return vocabulary.get_indexer(keys)


def match_answers(keys: pd.Index, vocabulary: pd.Index) -> pd.Index:
    """Where the vocabulary is all yes and no, spell new keys as it does, in any case."""
    if not all(str(value).lower() in ANSWERS for value in vocabulary):
        return keys
    spelling = {str(value).lower(): value for value in vocabulary[::-1]}
    return pd.Index(
        [k if k in vocabulary else spelling.get(str(k).lower(), k) for k in keys],
        dtype=object,
    )


def merge_answers(keys: pd.Index) -> pd.Index:
    """Give Yes, YES and yes the first one's spelling, among nothing but such answers."""
    if keys.dtype != object or not all(str(key).lower() in ANSWERS for key in keys):
        return keys
    return match_answers(keys, keys[~keys.astype(str).str.lower().duplicated()])


def holds_dates(cells: pd.Index) -> bool:
    """Tell whether a column has datetimes, or dates written as text."""
    if (kind := infer_dtype(cells)) == "string":
        return all(is_date(cell) for cell in cells if cell) and any(cells)
    return STORED_KINDS.get(kind) == "date"


def split(cell: Any) -> list[str]:
    """Return the distinct values in one multi-valued cell, sorted."""
    parts: Iterable[Any] = (
        cell if isinstance(cell, tuple) else _text(cell).split(SEPARATOR)
    )
    return sorted({_text(part).strip() for part in parts if not pd.isna(part)} - {""})


def _hashable(cell: Any) -> Any:
    if isinstance(cell, dict):
        return tuple(f"{key}={value}" for key, value in cell.items())
    return tuple(map(_hashable, cell)) if isinstance(cell, COLLECTIONS) else cell


def _text(value: Any) -> str:
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if is_whole else value)
