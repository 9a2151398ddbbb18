"""How a column is written: found once from its cells, then applied to later ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ctrviz.io import dates, numbers

# Among numbers and dates these are blanks. Among words they stay: NA is also Namibia.
MISSING = {
    *("", "na", "n/a", "nan", "nat", "null", "none", "<na>", "\\n", "-", "?"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),  # formulas
}
SLIPS = 2  # a later file with more cells in another style was written another way
FLAGS = {"true": True, "false": False}
LOOKS: dict[str, Callable[[str], bool]] = {
    "number": numbers.is_number,
    "date": dates.is_date,
    "flag": lambda cell: cell.lower() in FLAGS,
}
OPTIONS = {
    "number": "decimal mark (decimal, '.' or ',')",
    "date": "date order (dayfirst, true or false, or yearfirst)",
}
STORED_KINDS = {
    **dict.fromkeys(
        ["integer", "floating", "mixed-integer-float", "decimal"], "number"
    ),
    **dict.fromkeys(["datetime64", "datetime", "date"], "date"),
    "boolean": "flag",
}


class Convention(NamedTuple):
    kind: str  # "text", "number", "date" or "flag"
    style: str | None = None  # the decimal mark or date order, if anything showed it


TEXT = Convention("text")


@dataclass(frozen=True)
class Readings:
    """What a column's distinct cells mean as one kind, under each style."""

    kind: str
    cells: np.ndarray  # those that are filled
    is_filled: np.ndarray  # over all the cells
    by_style: Mapping[Any, pd.Series]  # blank where the style cannot read a cell
    finish: Callable[[pd.Series], pd.Series]

    @classmethod
    def of(cls, cells: np.ndarray, kind: str) -> Self:
        is_filled = np.array([cell.lower() not in MISSING for cell in cells], bool)
        cells = cells[is_filled]
        if kind == "number":
            by_mark = numbers.read_numbers(cells)
            return cls(kind, cells, is_filled, by_mark, numbers.as_column)
        if kind == "date":
            by_order, offsets = dates.read_dates(cells)
            finish = partial(_zoned, offsets=offsets)
            return cls(kind, cells, is_filled, by_order, finish)
        flags = pd.Series([FLAGS.get(cell.lower()) for cell in cells], dtype=object)
        return cls(kind, cells, is_filled, {None: flags}, lambda f: f.astype(bool))

    @classmethod
    def find(cls, cells: np.ndarray) -> Self | None:
        """Return the readings of the kind that all the cells have. Text has none."""
        for kind, looks in LOOKS.items():
            if all(looks(cell) or cell.lower() in MISSING for cell in cells[:200]):
                found = cls.of(cells, kind)
                is_whole = any(v.notna().all() for v in found.by_style.values())
                has_codes = kind == "number" and len(found.cells)
                if is_whole and not (has_codes and numbers.are_codes(found.cells)):
                    return found
        return None

    @cached_property
    def fitting(self) -> list[Any]:
        """The styles that read every cell that any style reads."""
        known = np.any([values.notna() for values in self.by_style.values()], axis=0)
        return [s for s, values in self.by_style.items() if values[known].notna().all()]

    @property
    def usual(self) -> str | None:
        """The style that such cells have when nothing says otherwise."""
        if self.kind == "date":
            return dates.usual_order(self.doubtful(list(self.by_style)))
        return None if "," in "".join(self.cells) else "."

    def read(
        self, name: str, style: str | None, default: str | None = None, slips: int = 0
    ) -> tuple[Convention, pd.Series]:
        """Return the convention and each cell's value. A word stays a word.

        A cell with one meaning has it whatever the style. One with two takes `style`,
        unless more than `slips` others contradict that. With no style it takes the only
        one that fits, or else `default`.
        """
        styles = self.fitting or list(self.by_style)
        if style is None and default in self.fitting and len(self.doubtful(styles)):
            style = default
        values, doubtful = self._merged(styles), self.doubtful(styles)
        if style is not None:
            own = self.by_style[style]
            against = self.cells[own.isna() & values.notna()]
            if len(against) > slips and len(self.doubtful([style, *styles])):
                raise ValueError(
                    f"Column {name!r} should be read with {style!r}, but {against[0]!r} "
                    f"contradicts that. Give the {OPTIONS[self.kind]}."
                )
            doubtful = doubtful[pd.Index(doubtful).isin(against)]
            values = self._merged([style, *styles])
            styles = [style] if len(against) <= slips else styles
        if len(doubtful):
            raise ValueError(
                f"Column {name!r} has {doubtful[0]!r}, which can be read in two ways. "
                f"Give the {OPTIONS[self.kind]}."
            )
        column = self.finish(values.dropna())
        if (is_word := values.isna()).any():
            words = pd.Series(self.cells, dtype=object)[is_word]
            column = pd.concat([column.astype(object), words]).sort_index()
        if not self.is_filled.all():
            nullable = {"i": "Int64", "b": "boolean"}.get(column.dtype.kind)
            column = column.astype(
                nullable if len(column) and nullable else column.dtype
            )
            column = column.set_axis(self.is_filled.nonzero()[0])
            column = column.reindex(range(len(self.is_filled)))
        return Convention(self.kind, styles[0] if len(styles) == 1 else None), column

    def _merged(self, styles: list[Any]) -> pd.Series:
        readings = (self.by_style[style] for style in styles)
        return reduce(lambda own, other: own.where(own.notna(), other), readings)

    def doubtful(self, styles: list[Any]) -> np.ndarray:
        """Return the cells that those styles read differently."""
        merged, readings = self._merged(styles), map(self.by_style.__getitem__, styles)
        return self.cells[np.any([v.notna() & (v != merged) for v in readings], axis=0)]


class Source(dict[str, Convention]):
    """What `read_table` leaves in a table's `attrs`: each column's convention.

    It also keeps the distinct cells that were converted, so that a model can read them
    again by the conventions of its own training file.
    """

    def __init__(self) -> None:
        super().__init__()
        self.cells: dict[str, np.ndarray] = {}
        self.told: set[str] = set()  # the columns whose style the caller gave

    def __deepcopy__(self, _: Any) -> Self:  # pandas copies `attrs` at every step
        return self

    def __reduce__(self) -> tuple[Any, ...]:  # a pickle holds no dropped column's cells
        return dict, ({name: tuple(own) for name, own in self.items()},)


def convention_of(column: pd.Series) -> Convention:
    """Return what a column holds, with the style of the file that it came from."""
    values = column.cat.categories if column.dtype == "category" else column
    kind = STORED_KINDS.get(infer_dtype(values), "text")
    found = Convention(*column.attrs.get("ctrviz", {}).get(column.name, [kind]))
    return found if found.kind == kind else Convention(kind)


def read_text(
    column: pd.Series, convention: Convention
) -> tuple[Convention, pd.Series]:
    """Read the strings in a column as the convention says, and leave its other cells."""
    if convention.kind == "text" or convention_of(column).kind != "text":
        return convention, column
    positions, cells = pd.factorize(column.to_numpy(object), use_na_sentinel=False)
    is_text = np.array([isinstance(cell, str) for cell in cells], bool)
    readings = Readings.of(cells[is_text], convention.kind)
    convention, values = readings.read(
        column.name, convention.style, readings.usual, SLIPS
    )
    values = values.set_axis(is_text.nonzero()[0])
    if len(others := pd.Series(cells, dtype=object)[~is_text].dropna()):
        values = pd.concat([values.astype(object), others])
    return convention, values.reindex(positions).rename(column.name)


def conform(column: pd.Series, convention: Convention) -> pd.Series:
    """Return a column as if its file had been read by this convention."""
    source = column.attrs.get("ctrviz")
    if isinstance(source, Source) and column.name in source.cells:
        own = source[column.name]
        is_settled = convention.style in (None, own.style) or column.name in source.told
        agrees = own.kind == convention.kind and is_settled
        if not agrees and convention_of(column) == own:
            return _read_again(column, source.cells[column.name], own, convention)
    return read_text(column, convention)[1]


def _read_again(
    column: pd.Series, cells: np.ndarray, old: Convention, new: Convention
) -> pd.Series:
    written = pd.Series(cells.astype(object), dtype=object, name=column.name)
    before, after = (_objects(read_text(written, each)[1]) for each in (old, new))
    meanings = dict(zip(before, after, strict=True))
    for cell, value, meaning in zip(written, before, after, strict=True):
        if meanings[value] != meaning:
            raise ValueError(
                f"Column {column.name!r} has {cell!r} and another cell that read_table "
                "took for the same, though training did not. Use "
                "read_table(path, like=model)."
            )
    values = [meanings.get(value, value) for value in _objects(column)]
    return pd.Series(values, dtype=object, name=column.name)


def _objects(column: pd.Series) -> np.ndarray:
    return column.to_numpy(object, na_value=None, copy=True)


def _zoned(local: pd.Series, offsets: pd.Series) -> pd.Series:
    return dates.with_zones(local, offsets[local.index])
