"""The one encoder, from a raw table to rows of the embedding table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.encoding.cells import count_values
from ctrviz.encoding.fields import FIELD_TYPES, Field, Scaled
from ctrviz.encoding.kinds import KINDS, guess_kind
from ctrviz.encoding.layout import PADDING, UNKNOWN, Sizes
from ctrviz.encoding.tables import find_name
from ctrviz.io.conventions import TEXT, Convention, conform, convention_of, read_text


class Encoder:
    """Turn a table of m columns into (rows, slots) codes, laid out as `Sizes` says."""

    conventions: dict[str, Convention]  # of every column in training, ignored ones too
    fields: list[Field]
    counts: np.ndarray  # (n,) training rows that hold each feature

    def __init__(
        self, min_count: int = 1, kinds: Mapping[Any, str] | None = None
    ) -> None:
        self.min_count = min_count
        self.kinds = {str(name): kind for name, kind in (kinds or {}).items()}

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    @property
    def sizes(self) -> Sizes:
        return Sizes(
            tuple(field.size for field in self.fields),
            tuple(n for n, field in enumerate(self.fields) if field.holds_several),
            tuple(self.names),
            tuple(
                n for n, field in enumerate(self.fields) if isinstance(field, Scaled)
            ),
        )

    def fit_transform(
        self, X: pd.DataFrame, rows: Any = slice(None), clicks: np.ndarray | None = None
    ) -> np.ndarray:
        """Learn from the training `rows` alone, and encode every row.

        Their labels help to tell amounts from ids, and to find row counters.
        """
        self.conventions, self.fields = dict.fromkeys(map(str, X.columns), TEXT), []
        kinds = {find_name(n, self.conventions): kind for n, kind in self.kinds.items()}
        if wrong := [kind for kind in kinds.values() if kind not in KINDS]:
            raise ValueError(
                f"A column's kind must be one of {KINDS}; got {wrong[0]!r}."
            )
        clicks = (np.zeros(len(X), bool) if clicks is None else clicks)[rows]
        encoded, totals = [], []
        for name, (_, column) in zip(self.conventions, X.items(), strict=True):
            if column.dtype.kind == "c":
                raise ValueError(f"Complex data not supported, in column {name!r}.")
            counted = count_values(column, rows)
            kind = kinds.get(name) or guess_kind(column, counted.seen, rows, clicks)
            if kind == "ignored":
                continue
            convention, needed = convention_of(column), FIELD_TYPES[kind].needs
            if convention == TEXT and needed != "text":
                convention, column = read_text(column, Convention(needed))
                counted = count_values(column, rows)
            field = FIELD_TYPES[kind].fit(name, counted.seen, self.min_count)
            codes = field.encode(counted.cells)
            features = codes if field.holds_several else codes[:, :1]
            is_held = features != PADDING
            weights = counted.counts.repeat(is_held.sum(1))
            totals.append(np.bincount(features[is_held], weights, field.size))
            encoded.append((counted.positions, codes))
            self.fields.append(field)
            self.conventions[name] = convention
        if not self.fields:
            raise ValueError(
                "Every column is ignored, as a row id or by request. To use one, name "
                f"its kind, as in kinds={{{X.columns[0]!r}: 'numeric'}}."
            )
        self.counts = np.concatenate(totals)
        return self.sizes.join(encoded, len(X))

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        """Encode new rows. Columns are found by name, and others are ignored."""
        columns = zip(self.fields, self.read(X), strict=True)
        return self.sizes.join(
            (field.read(column) for field, column in columns), len(X)
        )

    def read(self, X: pd.DataFrame) -> list[pd.Series]:
        """Return the fields' columns of X, read as those of training were."""
        columns = {str(name): column for name, column in X.items()}
        return [
            conform(columns[find_name(name, columns)], self.conventions[name])
            for name in self.names
        ]

    def select(self, X: pd.DataFrame) -> pd.DataFrame:
        """Return the fields' columns of X as they are, in the fields' order."""
        X = X.rename(columns=str)
        return X[[find_name(name, X.columns) for name in self.names]]

    def describe(self) -> pd.DataFrame:
        """Return what each column was taken for."""
        rows = dict.fromkeys(self.conventions, ("ignored", 0, 0))
        rows |= {f.name: (f.kind, len(f.values), f.bins) for f in self.fields}
        return pd.DataFrame(rows.values(), list(rows), ["kind", "values", "bins"])

    def codes_of(self, name: str, values: Iterable[Any]) -> np.ndarray:
        """Return the rows of the embedding table for some values of one field."""
        number = self.names.index(name)
        codes = self.fields[number].encode(pd.Index(list(values)))[:-1, 0]
        return codes + self.sizes.offsets[number]

    def count_unknown(self, X: pd.DataFrame) -> pd.Series:
        """Count, for each field, the values that were unseen or rare in training."""
        codes, sizes = self.transform(X), self.sizes
        codes = codes[:, : sizes.feature_slots(codes.shape[1])]
        totals = np.bincount(codes[codes != PADDING], minlength=sizes.n_features)
        return pd.Series(totals[sizes.offsets + UNKNOWN], self.names, name="unknown")
