"""Take a table in any usual form, and find its columns by name."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import sparse


def words_of(name: Any) -> str:
    """Spell userId, User ID and user_id alike, as "user id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", str(name))
    return spaced.lower().strip()


def has_names(X: Any) -> bool:
    """Tell a table, a dict of columns, or one dict a row, from a bare array."""
    first = X[0] if isinstance(X, list | tuple) and X else X
    return hasattr(X, "columns") or isinstance(first, Mapping)


def find_name(name: str, columns: Collection[str]) -> str:
    """Return the column of that name, or else the only one that differs just in case."""
    if name in columns:
        return name
    alike = [column for column in columns if column.casefold() == name.casefold()]
    if len(alike) != 1:
        shown = ", ".join(map(repr, list(columns)[:40])) + ", …" * (len(columns) > 40)
        raise ValueError(f"There is no column {name!r}. The columns are {shown}.")
    return alike[0]


def as_table(X: Any) -> pd.DataFrame:
    """Return X as a DataFrame, or say why it is not a table."""
    if sparse.issparse(X):
        raise TypeError("X is a sparse matrix. Pass the raw columns, not one-hot ones.")
    if has_names(X) and not isinstance(X, pd.DataFrame):
        if hasattr(X, "columns"):  # another library's table
            X = {name: np.asarray(X[name]) for name in X.columns}
        is_row = isinstance(X, Mapping) and not all(map(is_list_like, X.values()))
        X = pd.DataFrame([X] if is_row else X)
    elif not has_names(X):
        array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
        if array.ndim != 2:
            raise ValueError(
                f"X must be a table of rows and columns, but has {array.ndim} "
                "dimension(s). Reshape your data; for one row of a table, pass X[:1]."
            )
        X = pd.DataFrame(array).infer_objects()
    if not X.shape[1]:
        raise ValueError(
            f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required."
        )
    names = [str(name) for name in X.columns.tolist()]
    if len(set(names)) < len(names):
        repeated = sorted({name for name in names if names.count(name) > 1})
        raise ValueError(f"X has more than one column named {repeated}.")
    return X


def column_or_values(X: pd.DataFrame, by: Any) -> pd.Series | None:
    """Return the column of X that `by` names, or else `by` itself as a column."""
    if by is None:
        return None
    if np.ndim(by) == 0:
        columns = {str(name): column for name, column in X.items()}
        return columns[find_name(str(by), columns)]
    if len(by) != len(X):
        raise ValueError(f"There are {len(by)} values to split by, for {len(X)} rows.")
    return pd.Series(by)
