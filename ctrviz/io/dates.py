"""The one date parser."""

import re
from datetime import datetime, timedelta, timezone
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

ORDERS = ("DMY", "MDY", "YMD")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAYS = [
    r"\d{4}[-/.년] ?\d\d?[-/.월] ?\d\d?[.일]?",
    r"\d\d?[-/.]\d\d?[-/.]\d{4}",
    r"\d\d?[-/]\d\d?[-/]\d\d|\d\d\. ?\d\d\. ?\d\d\.?",  # 1.2.10 is a version
    rf"(?:\w+day, |\w{{3}}, )?(?:\d\d?[ -]{MONTH}|{MONTH} \d\d?)[ ,-]+(?:\d{{4}}|\d\d)",
]
CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"
ZONE = r" ?(?:z|[a-z]{3,4})? ?([+-]\d\d?(?::?\d\d)?)?(?: [a-z]{3,4})?"
DATE = re.compile(rf"({'|'.join(DAYS)})(?:,?[ t]({CLOCK}){ZONE})?", re.I)
UNIX_UNITS = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
UNIX_RANGE = 10**8, 4 * 10**9  # in seconds: from 1973 to 2096


def is_date(cell: Any) -> bool:
    return isinstance(cell, str) and bool(DATE.fullmatch(cell))


def read_dates(cells: Any) -> tuple[dict[str, pd.Series], pd.Series]:
    """Return local times under each order, blank where invalid, and offsets from UTC."""
    found = map(DATE.fullmatch, cells)
    parts = [match.groups("") if match else ("", "", "") for match in found]
    columns = pd.DataFrame(parts, columns=["day", "clock", "zone"], dtype=object)
    days, clocks, zones = (pd.factorize(part) for _, part in columns.items())
    clock = _clocks(clocks[1])[clocks[0]]
    readings = {
        order: np.array([_day(d, order) for d in days[1]], "M8[us]")[days[0]] + clock
        for order in ORDERS
    }
    offsets = np.array([*map(_offset, zones[1])], "m8[us]")[zones[0]]
    return {order: pd.Series(r) for order, r in readings.items()}, pd.Series(offsets)


def with_zones(local: pd.Series, offsets: pd.Series) -> pd.Series:
    """Keep both the local time and the instant. Mixed offsets need a column of objects."""
    if (offsets == timedelta(0)).all():
        return local
    zoned = [own.dt.tz_localize(timezone(o)) for o, own in local.groupby(offsets)]
    return pd.concat(zoned).sort_index()


def usual_order(cells: Any) -> str | None:
    """With dots and the year in full, the day comes first wherever it is written so."""
    dotted = (re.match(r"\d\d?\.\d\d?\.\d{4}", cell) for cell in cells)
    return "DMY" if all(dotted) else None


def as_times(values: pd.Index, name: Any, *, utc: bool = False) -> pd.DatetimeIndex:
    """Return the local times, or those in UTC, of datetimes, dates or Unix times."""
    if isinstance(values, pd.DatetimeIndex):
        return (
            values.tz_convert(None) if utc and values.tz else values.tz_localize(None)
        )
    filled = values.notna() & (values != "")
    times = np.full(len(values), np.datetime64("NaT", "us"))
    if infer_dtype(cells := values[filled]) in ("integer", "floating"):
        times[filled] = from_numbers(cells.to_numpy(float))
    else:
        text = cells.astype(str)
        readings, offsets = read_dates(text)
        agreed = readings["DMY"].where(readings["DMY"] == readings["YMD"])
        times[filled] = (agreed - offsets * int(utc)).fillna(
            pd.Series(_iso(text.where(agreed.isna())))
        )
    if len(wrong := values[filled & np.isnat(times)]):
        raise ValueError(
            f"Column {name!r} must hold dates like 2016-10-31; it has {wrong.tolist()[0]!r}."
        )
    return pd.DatetimeIndex(times)


def from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Read 20161031, or a Unix time in any unit. Other numbers give blanks."""
    times = np.full(len(numbers), np.datetime64("NaT", "us"))
    for per_second in UNIX_UNITS.values():
        seconds = numbers / per_second
        is_unix = (seconds >= UNIX_RANGE[0]) & (seconds < UNIX_RANGE[1])
        times[is_unix] = (seconds[is_unix] * 1e6).round().astype("M8[us]")
    rest = np.isnat(times) & (numbers >= 1000) & (numbers < 10**14)
    times[rest] = _iso(numbers[rest].astype(np.int64).astype(str))
    return times


def _iso(text: Any) -> pd.DatetimeIndex:
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    return times.tz_localize(None).as_unit("us")


def _day(text: str, order: str) -> datetime | None:
    try:
        if re.search("[a-z]", text, re.I):
            return pd.Timestamp(text)
        numbers = re.findall(r"\d+", text)
        is_year_first = bool(numbers) and len(numbers[0]) == 4
        part = dict(zip("YMD" if is_year_first else order, numbers, strict=True))
        year = "%Y" if len(part["Y"]) == 4 else "%y"
        return datetime.strptime("{Y} {M} {D}".format(**part), f"{year} %m %d")
    except ValueError:
        return None


def _clocks(clocks: pd.Index) -> np.ndarray:
    text = "1970-01-01 " + clocks.where(clocks != "", "0:00").str.replace(",", ".")
    times = pd.to_datetime(text, format="mixed", errors="coerce")
    return times.to_numpy("M8[us]") - np.datetime64(0, "us")


def _offset(zone: str) -> timedelta:
    hours, minutes = re.findall(r"(\d\d?):?(\d\d)?$", zone or "0")[0]
    return timedelta(minutes=60 * int(hours) + int(minutes or 0)) * (-1) ** (
        "-" in zone
    )
