"""How one column's cells map to codes: one class for each kind of field."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ctrviz.encoding.cells import (
    as_keys,
    distinct,
    find,
    holds_dates,
    is_plain_integer,
    match_answers,
    merge_answers,
    split,
)
from ctrviz.encoding.layout import BLANK, FIRST_VALUE, PADDING, UNKNOWN, pack
from ctrviz.io.dates import as_times

MAX_BINS, ROWS_PER_BIN = 32, 50
MAX_VALUES_PER_CELL = 256
MAX_SPAN = 4  # whole numbers this dense are found by position, and not by hashing
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
HOURS = [f"{hour:02}:00" for hour in range(24)]


@dataclass(eq=False)
class Field(ABC):
    """A field's codes are: unknown, blank, its `values`, then the bins between `edges`."""

    name: str
    values: pd.Index
    edges: np.ndarray

    kind: ClassVar[str]
    needs: ClassVar[str] = "text"  # what to read its strings as
    holds_several: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def fit(cls, name: str, counts: pd.Series, min_count: int) -> Self:
        """Learn from the number of training rows that hold each distinct cell."""

    @abstractmethod
    def encode(self, cells: pd.Index) -> np.ndarray:
        """Return (cells + 1, slots) codes. The last row is for a blank cell."""

    def read(self, column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's position in a list of cells, and those cells' codes."""
        positions, cells = distinct(column)
        return positions, self.encode(cells)

    @property
    def bins(self) -> int:
        return len(self.edges) + 1 if len(self.edges) else 0

    @property
    def first_bin(self) -> int:
        return FIRST_VALUE + len(self.values)

    @property
    def size(self) -> int:
        return self.first_bin + self.bins

    @property
    def labels(self) -> list[str]:
        """A readable name for each code."""
        bins = [self.span(number, number) for number in range(self.bins)]
        return ["(unknown)", "(blank)", *map(str, self.values), *bins]

    def span(self, first: int, last: int) -> str:
        """Name a run of bins by its upper edge, or the top run by its lower one."""
        if last < len(self.edges):
            return f"≤ {self.show(self.edges[last])}"
        return f"> {self.show(self.edges[first - 1])}" if first else "any"

    def show(self, edge: float) -> str:
        return f"{edge:g}"


class Categorical(Field):
    """One code for each value with at least `min_count` rows."""

    kind = "categorical"

    @classmethod
    def fit(cls, name: str, counts: pd.Series, min_count: int) -> Self:
        values = merge_answers(as_keys(counts.index))
        return cls(name, _common(counts.set_axis(values), min_count), np.empty(0))

    def encode(self, cells: pd.Index) -> np.ndarray:
        spelled = match_answers(as_keys(cells), self.values)
        codes = _codes(find(spelled, self.values))
        if cells.dtype.kind == "O":
            codes[cells.to_numpy() == ""] = BLANK
        return np.append(codes, BLANK)[:, None]

    def read(self, column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        if not is_plain_integer(column) or self._dense is None:
            return super().read(column)
        low, high, codes = self._dense
        positions = np.minimum(np.maximum(column.to_numpy(np.int64), low), high) - low
        return np.arange(len(column)), codes.take(positions, axis=0)

    @cached_property
    def _dense(self) -> tuple[int, int, np.ndarray] | None:
        """The numbers just beyond the values, and the codes from one to the other."""
        if not is_plain_integer(self.values) or not len(self.values):
            return None
        low, high = int(self.values.min()) - 1, int(self.values.max()) + 1
        if high - low > MAX_SPAN * len(self.values) or max(-low, high) > 2**62:
            return None
        return (
            low,
            high,
            self.encode(pd.Index(np.arange(low, high + 1))).astype(np.int32),
        )


class MultiValued(Field):
    """One code for each value in a list, or in a string such as a|b."""

    kind, holds_several = "multi-valued", True

    @classmethod
    def fit(cls, name: str, counts: pd.Series, min_count: int) -> Self:
        parts = pd.Series(map(split, counts.index), counts, object).explode()
        values = pd.Index(parts, dtype=object)
        return cls(
            name, _common(pd.Series(parts.index, values), min_count), np.empty(0)
        )

    def encode(self, cells: pd.Index) -> np.ndarray:
        parts = [split(cell) for cell in cells]
        lengths = np.array([*map(len, parts), 0])
        if lengths.max() > MAX_VALUES_PER_CELL:
            raise ValueError(
                f"Column {self.name!r} has a cell with {lengths.max()} values; "
                f"the limit is {MAX_VALUES_PER_CELL}."
            )
        flat = pd.Index([value for part in parts for value in part], dtype=object)
        codes = np.full((len(lengths), max(lengths.max(), 1)), PADDING)
        is_filled = np.arange(codes.shape[1]) < lengths[:, None]
        codes[is_filled] = _codes(find(flat, self.values))
        codes[lengths == 0, 0] = BLANK
        return codes


class Numeric(Field):
    """Equally filled bins. A value that would fill a bin alone, such as 0, has its own."""

    kind, needs = "numeric", "number"

    @classmethod
    def fit(cls, name: str, counts: pd.Series, min_count: int) -> Self:
        numbers = _finite(counts, as_numbers(counts.index, name))
        is_heavy = (numbers >= numbers.sum() / _bins(numbers)) & (
            len(numbers) > MAX_BINS
        )
        heavy = numbers.index[is_heavy] if len(numbers) > 1 else numbers.index
        heavy = heavy.astype(np.int64) if is_plain_integer(counts.index) else heavy
        return cls(name, heavy, _edges(numbers[~is_heavy]))

    def encode(self, cells: pd.Index) -> np.ndarray:
        # Whole numbers may have been ids after all, so a word among them is only unknown.
        numbers = as_numbers(cells, self.name, allow_words=not (self.edges % 1).any())
        codes = self.first_bin + self.edges.searchsorted(numbers)
        codes[np.isnan(numbers) | (not self.bins)] = UNKNOWN
        own = self.values.get_indexer(cells if is_plain_integer(cells) else numbers)
        codes = np.where(own < 0, codes, FIRST_VALUE + own)
        codes[np.asarray(cells == "", bool)] = BLANK
        return np.append(codes, BLANK)[:, None]


@dataclass(eq=False)
class Scaled(Field):
    """One code, and in a second slot the standardised number. A blank's number is 1."""

    mean: float = 0.0
    deviation: float = 1.0

    kind, needs = "scaled", "number"

    @classmethod
    def fit(cls, name: str, counts: pd.Series, min_count: int) -> Self:
        numbers = _finite(counts, as_numbers(counts.index, name))
        rows = np.repeat(numbers.index.to_numpy(), numbers)
        scale = (rows.mean(), rows.std() or 1.0) if len(rows) else ()
        return cls(name, pd.Index(["(amount)"], dtype=object), np.empty(0), *scale)

    def encode(self, cells: pd.Index) -> np.ndarray:
        x = (
            np.append(as_numbers(cells, self.name), np.nan) - self.mean
        ) / self.deviation
        codes = np.where(np.isnan(x), BLANK, FIRST_VALUE)
        return np.column_stack([codes, pack(np.nan_to_num(x, nan=1))]).astype(int)


@dataclass(eq=False)
class Date(Field):
    """Three codes: a bin, the weekday and the hour."""

    utc: bool = False  # whether those are of UTC, or of the place where it happened

    kind, needs, holds_several = "date", "date", True

    @classmethod
    def fit(cls, name: str, counts: pd.Series, min_count: int) -> Self:
        seconds = _finite(counts, _seconds(as_times(counts.index, name)))
        return cls(name, pd.Index(WEEKDAYS + HOURS, dtype=object), _edges(seconds))

    def encode(self, cells: pd.Index) -> np.ndarray:
        times = as_times(cells, self.name, utc=self.utc)
        bins = len(self.values) + self.edges.searchsorted(_seconds(times))
        parts = np.column_stack([bins, times.day_of_week, len(WEEKDAYS) + times.hour])
        blank = [[BLANK, PADDING, PADDING]]
        codes = np.where(times.isna()[:, None], blank, FIRST_VALUE + parts)
        return np.vstack([codes, blank]).astype(int)

    @property
    def bins(self) -> int:
        return len(self.edges) + 1

    def show(self, edge: float) -> str:
        return str(np.datetime64(int(edge), "s"))[:16]


FIELD_TYPES: dict[str, Any] = {
    each.kind: each for each in (Categorical, Numeric, Scaled, Date, MultiValued)
}


def _codes(positions: np.ndarray) -> np.ndarray:
    return np.where(positions < 0, UNKNOWN, FIRST_VALUE + positions)


def _common(counts: pd.Series, min_count: int) -> pd.Index:
    if (values := counts.index).has_duplicates or values.hasnans:
        counts = counts.groupby(values.to_numpy()).sum()
    values = counts.index.astype(values.dtype)[counts.to_numpy() >= min_count]
    return values[values != ""] if values.dtype == object else values


def as_numbers(cells: pd.Index, name: str, allow_words: bool = False) -> np.ndarray:
    if cells.dtype.kind in "iufb":
        return cells.to_numpy(float)
    if holds_dates(cells):
        return _seconds(as_times(cells, name, utc=True))
    if infer_dtype(cells).startswith("timedelta"):
        return _seconds(pd.to_timedelta(cells))
    numbers = pd.to_numeric(cells.astype(object), errors="coerce").to_numpy(float)
    if len(words := cells[np.isnan(numbers) & (cells != "")]) and not allow_words:
        raise ValueError(f"Column {name!r} must hold numbers; it has {words[0]!r}.")
    return numbers


def _seconds(times: pd.Index) -> np.ndarray:
    return np.where(times.isna(), np.nan, times.as_unit("s").asi8)


def _finite(counts: pd.Series, numbers: np.ndarray) -> pd.Series:
    """Count by number, in order. Infinities will join the outer bins."""
    is_finite = np.isfinite(numbers)
    return counts[is_finite].groupby(numbers[is_finite]).sum()


def _bins(counts: pd.Series) -> int:
    return int(np.clip(counts.sum() // ROWS_PER_BIN, 2, MAX_BINS))


def _edges(counts: pd.Series) -> np.ndarray:
    numbers, bins = counts.index.to_numpy(float), _bins(counts)
    if len(numbers) <= bins:
        return numbers[:-1]
    levels = np.linspace(0, 1, bins + 1)[1:-1]
    edges = np.quantile(numbers, levels, weights=counts, method="inverted_cdf")
    return np.unique(edges.clip(max=numbers[-2]))  # the top bin is never empty
