"""A table of user-item pairs: its ids, its time, its items, and its split."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.encoding.cells import as_keys, count_values, distinct, find, holds_dates
from ctrviz.encoding.kinds import ID_NAME, TIME_NAME, holds_times
from ctrviz.encoding.labels import AFFIRMATIVE, NEGATIVE
from ctrviz.encoding.tables import as_table, column_or_values, has_names, words_of
from ctrviz.io.conventions import Convention, conform, convention_of, read_text
from ctrviz.io.dates import as_times

IDS = ["user", "item"]
CLOCK_NAME = re.compile(r"time ?stamp|(date ?)?time|date|ts|t|when|step|seq(uence)?")
CLICK_NAME = re.compile(
    r"\b(click|like|purchase|convert|conversion|bought|클릭)(s|e?d)?\b"
)
MAX_OUTCOMES = 6
OUTCOME_NAME = re.compile(
    r"label|target|y|vote|feedback|response|outcome|watched|viewed"
)


def check_pairs(pairs: Any) -> pd.DataFrame:
    """Return the pairs, or say why they are not a table of users and items."""
    table = as_table(pairs) if has_names(pairs) else None
    if table is None or not set(IDS) <= set(table.columns):
        found = type(pairs) if table is None else list(table.columns)
        raise ValueError(f"pairs needs the columns 'user' and 'item'; got {found}.")
    for name in IDS:
        if blanks := table[name].isna().sum():
            raise ValueError(f"Column {name!r} is blank in {blanks} row(s).")
    return table


def check_likes(pairs: Any) -> pd.DataFrame:
    """Return the pairs, unless some column may mark rows as not clicked."""
    pairs = check_pairs(pairs)
    for name, column in pairs.drop(columns=IDS).items():
        if not CLOCK_NAME.fullmatch(words_of(name)) and _is_outcome(pairs, column):
            raise ValueError(
                f"Column {name!r} seems to mark some pairs as not clicked, and a "
                "recommender takes every pair for a like. Keep only the liked rows or, "
                "if the column means something else, drop it."
            )
    return pairs


def marks_event(column: pd.Series) -> np.ndarray:
    """Tell which cells are neither blank, nor 0 or less, nor a word for no."""
    positions, cells = distinct(column)
    numbers = pd.to_numeric(cells.astype(object), errors="coerce").to_numpy(float)
    says_no = np.array([bool(NEGATIVE.fullmatch(words_of(c))) for c in cells], bool)
    return np.append(np.where(np.isnan(numbers), ~says_no, numbers > 0), False)[
        positions
    ]


def find_time(pairs: pd.DataFrame) -> Any:
    """Name the column that says when each pair happened, if there is one."""
    if "time" in pairs:
        return "time"
    sure: list[Any] = []
    maybe: list[Any] = []
    for name, column in pairs.drop(columns=IDS).items():
        words, cells = words_of(name), distinct(column)[1]
        is_count = words in ("day", "week") and len(cells) > 7  # and no weekday
        is_named = CLOCK_NAME.fullmatch(words) or is_count
        is_date = holds_dates(cells) or holds_times(column, cells)
        # A film's release date is not the time of a pair.
        if is_named or (
            (is_date or TIME_NAME.search(words)) and _varies_by_pair(pairs, column)
        ):
            is_sure = is_date or (is_named and column.dtype.kind in "iuf")
            (sure if is_sure else maybe).append(name)
    if len(sure) > 1 or (maybe and not sure):
        raise ValueError(
            f"Which column, if any, is the time of a pair: {sure or maybe}? Name it "
            "'time', or drop those that are not."
        )
    return sure[0] if sure else None


def timed(pairs: Any, by: Any = None) -> tuple[pd.DataFrame, Any]:
    """Copy the pairs' time, or `by`, into the column `time`. Return its own name too."""
    pairs = check_pairs(pairs)
    times = column_or_values(pairs, find_time(pairs) if by is None else by)
    if times is None:
        return pairs, None
    return pairs.assign(time=times.array), times.name or "by"


def in_time_order(column: pd.Series) -> pd.Series:
    """Return numbers as they are, and dates as instants."""
    if convention_of(column).kind == "number":
        return pd.to_numeric(
            column.astype(object) if column.dtype == "category" else column
        )
    positions, cells = distinct(read_text(column, Convention("date"))[1])
    times = as_times(cells, column.name, utc=True)
    return pd.Series(times.take(positions, fill_value=pd.NaT), column.index)


def describe_items(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return, by item, the further columns of the pairs that never vary within an item."""
    extra = pairs.drop(columns=[*IDS, "time"], errors="ignore")
    fixed = [name for name, own in extra.items() if _is_fixed(own, pairs["item"])]
    return extra[fixed].set_axis(pairs["item"])[~pairs["item"].duplicated().to_numpy()]


def check_items(items: Any, used: pd.Series) -> pd.DataFrame:
    """Return a table of items by id, which is its column `item` or else its index."""
    items = items if isinstance(items, pd.DataFrame) else as_table(items)
    for name in items:
        if words_of(name) == "item":
            ids = conform(items[name], convention_of(used))
            return items.drop(columns=name).set_axis(pd.Index(ids))
    if items.index.name is None and items.index.dtype.kind == "i":  # row numbers?

        def share(ids: pd.Series) -> float:
            return (find_ids(used, list_ids(ids)) >= 0).mean()

        least = share(pd.Series(items.index))
        has_ids = any(
            share(own) > least
            or (share(own) == least and ID_NAME.search(words_of(name)))
            for name, own in items.items()
            if own.dtype.kind in "iu" and own.is_unique and (own != items.index).any()
        )
        if has_ids or (items.shape[1] and least < 0.5):
            raise ValueError(
                "items must have the items' ids as its index, or in a column 'item'; "
                f"it has row numbers, and the columns {list(items)}."
            )
    return items


def list_ids(column: pd.Series) -> pd.Index:
    """Return the distinct ids in a column, sorted."""
    positions, cells = distinct(column.dropna())
    return as_keys(cells[np.unique(positions)]).unique().sort_values()


def find_ids(column: pd.Series, ids: pd.Index) -> np.ndarray:
    """Return each row's position among the ids, or -1."""
    positions, cells = distinct(column)
    return np.append(find(as_keys(cells), ids), -1)[positions]


def leave_one_out(
    pairs: pd.DataFrame, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the pairs into each user's earlier ones and their last one.

    A repeated pair counts once, at its first time. Equal times, or all the pairs if
    there is no time column, are ordered at random. A user with one pair keeps it.
    """
    pairs = check_likes(pairs)
    coded = pd.DataFrame({n: find_ids(pairs[n], list_ids(pairs[n])) for n in IDS})
    coded = coded.iloc[np.random.default_rng(random_state).permutation(len(pairs))]
    if (time := find_time(pairs)) is not None:
        coded["time"] = in_time_order(pairs[time]).reset_index(drop=True)
        coded = coded.sort_values("time", kind="stable", na_position="first")
    coded = coded.drop_duplicates(IDS)
    is_last = ~coded.duplicated("user", keep="last") & coded.duplicated("user")
    earlier, last = (pairs.iloc[coded.index[own]] for own in (~is_last, is_last))
    return earlier.sort_index(), last.sort_index()


def _is_outcome(pairs: pd.DataFrame, column: pd.Series) -> bool:
    """Tell whether a column says yes to some pairs and no to others, or is named so."""
    name, values = words_of(column.name), count_values(column).seen.index
    is_click = bool(CLICK_NAME.search(name))
    is_named = is_click or bool(OUTCOME_NAME.fullmatch(name))
    if not len(values) or not (is_named or len(values) <= MAX_OUTCOMES):
        return False
    says_no = not marks_event(pd.Series(values)).all()
    if is_named:
        are_words = len(values) == 2 and convention_of(column).kind == "text"
        is_blank_for_no = column.hasnans and (is_click or len(values) == 1)
        has_no = says_no or are_words or is_blank_for_no
    else:
        words = [words_of(key) for key in as_keys(values)]
        is_flag = convention_of(column).kind != "number" or set(words) <= {"0", "1"}
        has_no = says_no and is_flag and any(map(AFFIRMATIVE.fullmatch, words))
    return has_no and (
        (is_click and len(values) <= 2) or _varies_by_pair(pairs, column)
    )


def _varies_by_pair(pairs: pd.DataFrame, column: pd.Series) -> bool:
    """Tell whether a column describes the pair, and not just its user or its item."""
    repeating = [pairs[name] for name in IDS if pairs[name].duplicated().any()]
    return not any(_is_fixed(column, ids) for ids in repeating)


def _is_fixed(column: pd.Series, ids: pd.Series) -> bool:
    _, first, own = np.unique(distinct(ids)[0], return_index=True, return_inverse=True)
    cells = distinct(column)[0]
    return np.array_equal(cells, cells[first][own])
