"""Split a text file into named columns, with every cell as it was written."""

import csv
import glob
import gzip
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from ctrviz.io.database import connect

SEPARATORS = (",", ";", "\t", "|", "::")
SAMPLE_LINES = 300
MAX_COLUMNS = 5000
MAX_LINE = 2_000_000  # DuckDB's limit


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


@dataclass
class TextFile:
    """Where a file is, and how it is laid out. `split` finds what was not given."""

    path: Path
    encoding: str = "utf-8-sig"
    separator: str = ""
    quote: str | None = None
    skip: int = 0  # lines before the data, the header too once it is found
    header: bool = False  # whether it surely has one

    def split(self, names: Sequence[str] | None, rows: int | None) -> pd.DataFrame:
        """Return columns of categories, without blank rows and repeated headers."""
        with self._open() as source:
            sample = list(islice(source, self.skip, self.skip + SAMPLE_LINES))
        self._check_lines(sample, self.skip)
        self.separator = self.separator or max(
            SEPARATORS, key=lambda separator: self._evidence(sample, separator)
        )
        if not (records := self._records(sample, self.separator)):
            raise ValueError("It is empty.")
        if self.header or names is None:
            found, width = self._find_header(records)
        names, width = (
            (found, width) if names is None else ([*map(str, names)], len(names))
        )
        if any(names[width:]):
            raise ValueError(
                f"The header has {len(names)} names, but the rows have {width} cells."
            )
        columns = self._parse(width, rows)
        self._check_quotes(columns)
        return self._named(list(islice(chain(names, repeat("")), width)), columns)

    def line_of(self, words: str, after: int = 0) -> int | None:
        """Return the number of the first line of data that holds these words."""
        with self._open() as source:
            lines = islice(enumerate(source, 1), self.skip + after, None)
            return next((number for number, line in lines if words in line), None)

    def _open(self) -> TextIO:
        opener: Any = gzip.open if self.path.suffix.lower() == ".gz" else open
        return opener(self.path, "rt", encoding=self.encoding)

    def _check_lines(self, lines: list[str], above: int) -> None:
        if max(map(len, lines), default=0) < MAX_LINE and "\0" not in "".join(lines):
            return
        for number, line in enumerate(lines, above + 1):
            if len(line) >= MAX_LINE:
                raise ValueError(
                    f"Line {number} has {len(line):,} characters; the limit is {MAX_LINE:,}."
                )
            if "\0" in line:
                raise ValueError(
                    f"Line {number} has a NUL byte. Remove it or, if the file is "
                    "UTF-16, give its encoding."
                )

    def _records(self, lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
        """Return the rows that are not blank, each with the line on which it ends."""
        reader = csv.reader(
            (line.replace(separator, "\x1f") for line in lines),
            delimiter="\x1f",
            skipinitialspace=True,
            quoting=csv.QUOTE_NONE if self.quote == "" else csv.QUOTE_MINIMAL,
            quotechar=self.quote or '"',
        )
        rows = []
        with suppress(csv.Error):  # the sample ends at a very long cell
            for row in reader:
                cells = [tidy(cell.replace("\x1f", separator)) for cell in row]
                rows.append((reader.line_num, cells))
        return [(line, row) for line, row in rows if any(row)]

    def _evidence(self, lines: list[str], separator: str) -> tuple[float, int]:
        """Rate a separator by the share of rows that it cuts to one width, then by that."""
        widths = Counter(len(row) for _, row in self._records(lines, separator))
        shares = ((count / widths.total(), width) for width, count in widths.items())
        return max((share for share in shares if share[1] > 1), default=(0, 0))

    def _find_header(
        self, records: list[tuple[int, list[str]]]
    ) -> tuple[Sequence[str], int]:
        """Return the names and the data's width. Sparser lines above are a title."""
        widths = Counter(len(row) for _, row in (records[1:] or records)[::-1])
        if (width := widths.most_common(1)[0][0]) > MAX_COLUMNS:
            raise ValueError(f"It has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
        if re.fullmatch(r"\S+( +\d+:\S+)+", records[0][1][0]):
            raise ValueError(
                "It is in libfm's one-hot format. Save a table with a column a field."
            )
        filled = [sum(map(bool, row)) for _, row in records]
        fullest = min(max(filled), width)
        for (line, row), count in zip(records, filled, strict=True):
            if 2 * count > fullest or (row[:1] == [""] and count == fullest - 1):
                self.skip += line
                return row, width
        raise ValueError("It has no header.")

    def _blocks(self, rows: int | None) -> Iterator[list[str]]:
        with self._open() as source:
            above = self.skip
            lines = islice(source, above, None if rows is None else above + rows)
            while block := list(islice(lines, 10_000)):
                self._check_lines(block, above)
                above += len(block)
                yield block

    def _parse(self, width: int, rows: int | None) -> list[pd.Categorical]:
        with connect() as (database, folder):
            # The rows alone, as UTF-8 with one kind of line end, are what DuckDB reads best.
            with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as body:
                body.writelines(map("".join, self._blocks(rows)))
            kinds = {f"c{number}": "VARCHAR" for number in range(width)}
            quote = '"' if self.quote is None else self.quote
            database.execute(
                """CREATE TABLE cells AS FROM read_csv($1, columns = $2, delim = $3,
                quote = $4, escape = $4, header = false, auto_detect = false,
                store_rejects = true)""",
                [glob.escape(body.name), kinds, self.separator, quote],
            )
            faults = database.execute(
                """SELECT line, lower(error_type::VARCHAR), trim(csv_line, chr(10))
                FROM reject_errors WHERE trim(csv_line, ?) != ''
                OR error_type::VARCHAR NOT LIKE '%COLUMNS' ORDER BY line LIMIT 1""",
                [f"{self.separator} \t\n\x1a"],
            ).fetchall()
            for row, fault, words in faults:
                # DuckDB counts a row as one line, even if its cells have line breaks.
                words = words.partition("\n")[0][:60]
                raise ValueError(
                    f"Line {self.line_of(words, row - 1) or self.skip + row} does not "
                    f"split into {width} cells ({fault}): {words!r}."
                    + " If quotes are ordinary characters here, give quote as ''."
                    * ("quote" in fault)
                )
            select = "SELECT coalesce({}, '') AS c FROM cells"
            found = (database.sql(select.format(c)).fetchnumpy()["c"] for c in kinds)
            return [_categories(*pd.factorize(cells)) for cells in found]

    def _check_quotes(self, columns: list[pd.Categorical]) -> None:
        """Two stray quotes make one cell of all the rows between them."""
        for place, column in enumerate(columns if self.quote is None else ()):
            cells = [cell for cell in column.categories.to_numpy() if "\n" in cell]
            suspects = [c for c in cells if self._holds_rows(c, place, len(columns))]
            for cell in suspects:
                if 4 * len(suspects) >= len(cells) or cell.count("\n") > 3:
                    start = self.line_of('"' + re.split('["\n]', cell)[0])
                    raise ValueError(
                        f"Line {start} opens a quote that takes in the next "
                        f"{cell.count(chr(10)):,} line(s), which look like rows. Give "
                        "quote as '' if they are, or as '\"' if they are one cell."
                    )

    def _holds_rows(self, cell: str, place: int, width: int) -> bool:
        whole = self.separator * place + cell + self.separator * (width - 1 - place)
        counts = [line.count(self.separator) for line in whole.split("\n") if line]
        return counts.count(width - 1) > 0.9 * len(counts)

    def _named(self, names: list[str], columns: list[pd.Categorical]) -> pd.DataFrame:
        def rows_of(cells: list[str]) -> np.ndarray:
            found = np.arange(len(columns[0]))
            simplest_first = sorted(
                zip(cells, columns, strict=True),
                key=lambda pair: len(pair[1].categories),
            )
            for wanted, column in simplest_first:
                positions, used = pd.factorize(column.codes[found])
                written = column.categories.to_numpy()[used]
                found = found[
                    np.array([tidy(c) == wanted for c in written], bool)[positions]
                ]
            return found

        # In a file of one column, a cell like its name is a value.
        repeats = rows_of(names if len(names) > 1 else [""])
        kept = np.ones(len(columns[0]), bool)
        kept[rows_of([""] * len(names))] = kept[repeats] = False
        table = {}
        for number, (name, column) in enumerate(zip(names, columns, strict=True)):
            if not name and not any(map(tidy, column.categories)):
                continue
            if not name and number:  # the first is often a row number, with no name
                raise ValueError(
                    f"Line {self.skip} gives column {number + 1} no name. Name it, give "
                    f"names if there is no header, or if it is a title skip {self.skip}."
                )
            if name in table:
                raise ValueError(
                    f"Line {self.skip} names two columns {name!r}. Rename one, or give "
                    "names if there is no header."
                )
            whole = column if kept.all() else column[kept].remove_unused_categories()
            table[name or "Unnamed: 0"] = whole
        return pd.DataFrame(table, copy=False)


def _categories(positions: np.ndarray, cells: np.ndarray) -> pd.Categorical:
    return pd.Categorical.from_codes(positions, pd.Index(cells, dtype=object))
