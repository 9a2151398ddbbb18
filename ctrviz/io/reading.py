"""Read a table from a file, as people really save them."""

import gzip
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.io.conventions import SLIPS, TEXT, Convention, Readings, Source
from ctrviz.io.database import read_parquet
from ctrviz.io.delimited import TextFile, tidy
from ctrviz.io.numbers import shows_amounts
from ctrviz.io.strays import check_header, check_versions, check_words

OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".json", ".jsonl", ".zip", ".xz", ".bz2")


def read_table(
    path: str | PathLike[str],
    *,
    like: Any = None,
    encoding: str = "utf-8-sig",
    separator: str | None = None,
    quote: str | None = None,
    skip: int = 0,
    header: bool = False,
    names: Sequence[str] | None = None,
    rows: int | None = None,
    text: Collection[str] = (),
    decimal: str | None = None,
    dayfirst: bool | None = None,
    yearfirst: bool = False,
) -> pd.DataFrame:
    """Read a CSV or TSV file, gzipped or not, or a Parquet file.

    Text comes back as `category`. Where a file could mean two things, the error names
    the argument that settles it. Only `rows` applies to Parquet.

    Args:
        like: A fitted model, whose columns are then read as its training file's were.
        encoding: Such as "cp949" or "utf-16". The default is UTF-8.
        quote: The character around cells, or "" if there is none.
        skip: Lines to pass over first.
        header: Take the first full line for the header, even if it looks like data.
        names: The columns' names, for a file with no header.
        rows: Read at most this many lines of data.
        text: Columns to keep as text, even if they look like numbers.
        decimal: The decimal mark, "." or ",".
        dayfirst: Whether 01/02/2024 is in February.
        yearfirst: Whether 24.01.15 is in 2024.
    """
    layout = encoding, separator or "", quote, skip, header
    file = TextFile(Path(path).expanduser(), *layout)
    known = {} if like is None else like.conventions_
    written = read_written(file, names, rows, known)
    return interpret(written, file, known, text, styles(decimal, dayfirst, yearfirst))


def styles(decimal: str | None, dayfirst: bool | None, yearfirst: bool) -> list[str]:
    """Return the styles that the options ask for, in order of preference."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    order = None if dayfirst is None else "DMY" if dayfirst else "MDY"
    return [style for style in (decimal, "YMD" * yearfirst, order) if style]


def read_written(
    file: TextFile,
    names: Sequence[str] | None,
    rows: int | None,
    known: Collection[str],
) -> pd.DataFrame:
    """Return a text file's cells as they were written, or Parquet's as they were stored."""
    if not file.path.is_file():
        raise FileNotFoundError(f"There is no file {file.path}.")
    with _naming(file):
        if file.path.suffix.lower() in OTHER_FORMATS:
            raise ValueError("Save it as CSV, TSV or Parquet first.")
        table = (
            read_parquet(file.path, rows)
            if _is_parquet(file)
            else file.split(names, rows)
        )
        if not len(table):
            raise ValueError("It has no rows of data.")
        if names is None and not (_is_parquet(file) or file.header or known):
            check_header(table, file)
    return table


def interpret(
    written: pd.DataFrame,
    file: TextFile,
    known: Mapping[str, Convention],
    text: Collection[str],
    told: Sequence[str],
) -> pd.DataFrame:
    """Read each column by its known convention, or else by what its cells show.

    Beside known columns, one that is unclear stays text, since no model will read it.
    """
    if _is_parquet(file):
        return written
    is_strict, known = not known, {**known, **dict.fromkeys(text, TEXT)}
    folded = {n.casefold(): own for n, own in known.items() if n not in written}
    given = {name: known.get(name, folded.get(name.casefold())) for name in written}
    cells = {
        name: np.array([*map(tidy, column.cat.categories.to_numpy())], dtype=object)
        for name, column in written.items()
    }
    readings = {
        name: Readings.of(cells[name], own.kind) if own else Readings.find(cells[name])
        for name, own in given.items()
        if own != TEXT
    }
    numbers = [own for own in readings.values() if own and own.kind == "number"]
    shown = [(own.fitting[0], own.cells) for own in numbers if len(own.fitting) == 1]
    marks = {(mark, shows_amounts(own)) for mark, own in shown}

    table, source = {}, Source()
    for name, column in written.items():
        positions, values = column.cat.codes.to_numpy(), None
        with _naming(file):
            if own := readings.get(name):
                asked = [s for s in told if s in own.by_style]
                asked.sort(key=lambda style: style not in own.fitting)
                if asked:
                    source.told.add(name)
                elif own.kind == "number" and is_strict:
                    check_versions(name, own.cells)
                style = asked[0] if asked else (given[name] or TEXT).style
                default = _default_style(own, marks, file.separator)
                try:
                    source[name], values = own.read(
                        name, style, default, SLIPS * (not asked)
                    )
                except ValueError:
                    if is_strict or given[name]:
                        raise
            elif is_strict and not given[name]:
                check_words(name, cells[name], positions, file)
        if values is None:
            words = pd.Index(cells[name]).where(cells[name] != "")
            table[name] = pd.Categorical.from_codes(*pd.factorize(words)).take(
                positions
            )
        else:
            table[name] = values.take(positions).reset_index(drop=True)
            source.cells[name] = cells[name].astype(np.dtypes.StringDType())
    result = pd.DataFrame(table, copy=False)
    result.attrs["ctrviz"] = source
    return result


def _default_style(
    readings: Readings, marks: set[tuple[str, bool]], separator: str
) -> str | None:
    """Return what the file says of a column whose own cells, such as 1.250, do not.

    `marks` are those of the other columns, and whether each surely marks an amount.
    One that may not (1,2 can be tags, and 1.2 a version) settles nothing unless it is
    a point outside semicolons, where a point is the rule anyway.
    """
    if readings.kind != "number":
        return readings.usual
    shown, trusted = {m for m, _ in marks}, {m for m, is_sure in marks if is_sure}
    if separator != ";":
        trusted |= {"."} & {*shown, readings.usual}
    is_agreed = len(trusted) == 1 and (separator == "," or shown <= trusted)
    return trusted.pop() if is_agreed else None


def _is_parquet(file: TextFile) -> bool:
    return file.path.suffix.lower() in (".parquet", ".pq")


@contextmanager
def _naming(file: TextFile) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise ValueError(
            f"Cannot read {file.path.name}. It is not {file.encoding.removesuffix('-sig')} "
            "text: give its encoding, such as cp1252, cp949 or utf-16."
        ) from None
    except (ValueError, LookupError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"Cannot read {file.path.name}. {error}") from None
