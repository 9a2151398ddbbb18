"""Refuse what would silently be taken for data, or for a header."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from ctrviz.io.conventions import LOOKS, MISSING, Readings
from ctrviz.io.delimited import TextFile, tidy
from ctrviz.io.numbers import find_version

# So few words among so many amounts or dates may be slips, and not categories.
MAX_STRAYS, MIN_AMOUNTS = 3, 20
TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|합계|총계|合計|合计):?",
    re.I,
)
LAST_ROWS = 3  # where totals stand


def check_header(table: pd.DataFrame, file: TextFile) -> None:
    """A line is data if as many of its cells are like those below as are unlike."""
    numbers = [int(name) for name in table if name.isdecimal()]
    are_labels = numbers == list(range(len(numbers)))  # as pandas numbers columns
    votes = [
        _is_like(n, c) for n, c in table.items() if not (are_labels and n.isdecimal())
    ]
    if votes.count(True) >= max(votes.count(False), 1):
        raise ValueError(
            f"Line {file.skip} looks like data, not a header. Give the columns' names "
            "or, if it is the header, give header as true."
        )


def check_versions(name: str, cells: np.ndarray) -> None:
    if version := find_version(cells):
        raise ValueError(
            f"Column {name!r} has both {version.rstrip('0')!r} and {version!r}. If they "
            "differ, read the column as text; if not, give decimal as '.'."
        )


def check_words(
    name: str, cells: np.ndarray, positions: np.ndarray, file: TextFile
) -> None:
    """In a column that is about to be text, find a row of totals or a stray word.

    One slip would turn amounts or dates into text that never repeats, and is useless.
    Whole numbers that repeat may have words among them, since they work as categories.
    """
    suspects = {
        "text": [p for p in positions[-LAST_ROWS:] if (positions == p).sum() == 1]
    }
    for kind in ("number", "date"):
        odd = (
            n
            for n, c in enumerate(cells)
            if not (LOOKS[kind](c) or c.lower() in MISSING)
        )
        strays = list(islice(odd, MAX_STRAYS + 1))
        if not 0 < len(strays) <= min(MAX_STRAYS, len(cells) - MIN_AMOUNTS):
            continue
        suspects[kind] = strays
        if not (rest := Readings.find(np.delete(cells, strays))):
            continue
        values = rest.read(name, rest.fitting[0])[1].dropna()
        are_ids = kind == "number" and (values % 1 == 0).all()
        if not (are_ids and 2 * len(rest.cells) <= len(positions)):
            raise ValueError(
                f"Column {name!r} holds {kind}s, but also {cells[strays[0]][:60]!r}, in "
                f"line {file.line_of(cells[strays[0]])}. Mend that cell, remove its row "
                "if it gives units or totals, or read the column as text."
            )
    for cell in cells[np.concatenate([*suspects.values()]).astype(int)]:
        if TOTAL.fullmatch(cell) and len(positions) > LAST_ROWS:
            raise ValueError(
                f"Line {file.line_of(cell)} looks like a row of totals: column {name!r} "
                f"has {cell!r}. Remove it, or read the column as text."
            )


def _is_like(name: str, column: pd.Series) -> bool | None:
    """Tell whether a name could be one of its column's cells, if the cells show it."""
    cells = [tidy(cell) for cell in column.cat.categories[:100]]
    cells = [cell for cell in cells if cell.lower() not in MISSING]
    if name == "Unnamed: 0" or name.lower() in MISSING or not cells:
        return None
    for looks in LOOKS.values():
        if all(map(looks, cells)):
            return looks(name)
    if name in column.cat.categories:
        return True
    if all(re.search(r"\d", cell) for cell in cells):  # ids, such as u17
        shapes = {re.sub(r"\d+", "0", cell) for cell in cells}
        if re.sub(r"\d+", "0", name) in shapes:
            return True
        if len(name) >= 8 and {len(name)} == set(map(len, cells)):  # hashes
            return bool(re.search(r"\d", name))
        return None if re.search(r"\d", name) else False
    # Where nearly every value repeats, a first row's value would too.
    return False if (column.value_counts() == 1).sum() < len(column) // 100 else None
