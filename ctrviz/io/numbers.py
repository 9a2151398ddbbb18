"""Read numbers as people write them, under either decimal mark."""

import re

import numpy as np
import pandas as pd

FULL_WIDTH = {ord(mark) + 0xFEE0: mark for mark in "0123456789.,+-%"}
NUMBER = re.compile(
    r"([-−+($€£¥₩ ]*)(\.?\d[\d.,'’ \xa0\u202f]*?|inf|infinity)(e[+-]?\d+)?([-)$€£¥₩% ]*)",
    re.I,
)
# Whole part and fraction, by decimal mark. 007 is a code, and fits neither.
DIGITS = {
    mark: re.compile(
        rf"(0?|[1-9]\d*|[1-9]\d?\d?(?:[{other}'’ \xa0\u202f]\d{{3}})+)(?:[{mark}](\d*))?"
    )
    for mark, other in (".,", ",.")
}
WHOLE = re.compile(r"-?(0|[1-9]\d{0,17})", re.ASCII)
PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[+-]?\d+)?", re.ASCII)
FEW_VALUES = 32
PHONE = re.compile(r"\+\d{9,}")
ADDRESS = re.compile(r"([12]?\d?\d\.){3}[12]?\d?\d")
# Two whole numbers side by side may be a version (1.10) or two tags (1,2).
TWO_NUMBERS = re.compile(r"\d+([.,](0|[1-9]\d*))?")


def is_number(cell: str) -> bool:
    return bool(
        NUMBER.fullmatch(cell if cell.isascii() else cell.translate(FULL_WIDTH))
    )


def read_numbers(cells: np.ndarray) -> dict[str, pd.Series]:
    """Return the cells' values under each decimal mark, blank where they have none."""
    if all(map(WHOLE.fullmatch, cells)):
        return dict.fromkeys(".,", pd.Series(cells.astype(np.int64)))
    if all(map(PLAIN.fullmatch, cells)):  # the same result, several times sooner
        values = pd.Series(cells.astype(float))
        by_comma = values.mask(["." in cell for cell in cells])
        grouped = [n for n, cell in enumerate(cells) if cell[-4:-3] == "."]
        by_comma[grouped] = np.array([_value(c, ",") for c in cells[grouped]], float)
        return {".": values, ",": by_comma}
    return {
        mark: pd.Series([_value(cell, mark) for cell in cells], dtype=object)
        for mark in ".,"
    }


def as_column(values: pd.Series) -> pd.Series:
    """Store numbers as integers where all are, since a float would round a long id."""
    if values.dtype != object:
        return values
    if all(isinstance(value, int) for value in values):
        return values.astype(np.int64)
    if not any(isinstance(value, int) and abs(value) >= 2**53 for value in values):
        return values.astype(float)
    floats = values.astype(float)
    fit = (floats % 1 == 0).all() and floats.abs().max() < 2**63
    return values.astype(np.int64) if fit else values


def are_codes(cells: np.ndarray) -> bool:
    """Tell IP addresses from numbers. A few versions lose nothing as text, either."""
    are_few = len(cells) <= FEW_VALUES
    return all(map(ADDRESS.fullmatch, cells)) or (are_few and bool(find_version(cells)))


def find_version(cells: np.ndarray) -> str | None:
    """Return a cell such as 1.10 that stands beside 1.1, and could follow 1.9."""
    if not shows_amounts(cells):
        known = set(cells)
        for cell in sorted(known):
            major, _, minor = cell.partition(".")
            if (
                minor[1:].endswith("0")
                and cell.rstrip("0") in known
                and (minor == "10" or f"{major}.{int(minor) - 1}" in known)
            ):
                return cell
    return None


def shows_amounts(cells: np.ndarray) -> bool:
    """Tell whether cells such as 3,05 or €5, or many of one precision, are amounts."""
    if not all(map(TWO_NUMBERS.fullmatch, cells)):
        return True
    return len(cells) > 4 and len({len(c.lstrip("0123456789")) for c in cells}) == 1


def _value(cell: str, mark: str) -> int | float | None:
    parts = NUMBER.fullmatch(cell.translate(FULL_WIDTH))
    if not parts or PHONE.fullmatch(cell):
        return None
    before, digits, exponent, after = parts.groups("")
    sign = -1 if set(before + after) & set("-−(") else 1
    if digits.isalpha():
        return sign * np.inf
    if not (found := DIGITS[mark].fullmatch(digits)):
        return None
    whole, fraction = re.sub(r"\D", "", found[1]) or "0", found[2]
    is_long = len(whole) > 15 and not (fraction or "").strip("0")
    if (fraction is None or is_long) and not exponent and "%" not in after:
        return sign * int(whole) if len(whole) < 20 and int(whole) < 2**63 else None
    value = sign * float(f"{whole}.{fraction or 0}{exponent}")
    return value / 100 if "%" in after else value
