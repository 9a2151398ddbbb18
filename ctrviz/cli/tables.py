"""Read the file that a command names, as its options say."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ctrviz.encoding.pairs import check_likes, find_time, marks_event
from ctrviz.encoding.tables import find_name
from ctrviz.estimators.recommender import Recommender
from ctrviz.io.conventions import Convention
from ctrviz.io.delimited import TextFile
from ctrviz.io.reading import interpret, read_written, styles


def training_data(options: Namespace) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return X and y, or pairs and None."""
    if options.time:
        if options.by or options.split not in ("auto", "time"):
            raise ValueError("--time splits by time, so give no other --split or --by.")
        options.split = "time"
    options.text += [
        n for n, kind in options.kind if kind in ("categorical", "ignored")
    ]
    table = _read(options, {})[1]
    if options.label:
        if options.event:
            raise ValueError("--event is for pairs, so give it without --label.")
        y = table.pop(find_name(options.label, table.columns))
        return table, y
    with _advising("Give --label, or --user and --item."):
        pairs = _as_pairs(table, options)
    if options.split == "group" or any(kind != "ignored" for _, kind in options.kind):
        raise ValueError("Pairs take no --split group, and no --kind but ignored.")
    pairs = pairs.drop(columns=[find_name(n, pairs.columns) for n, _ in options.kind])
    if options.event:
        marks = pairs.pop(find_name(options.event, pairs.columns))
        is_event = marks_event(marks)
        if options.positive:
            is_event = marks.astype(str) == options.positive
        elif is_event.all() and marks.nunique() > 1 and marks.dtype == "category":
            raise ValueError(
                f"Cannot tell which of {marks.unique().tolist()[:6]} is the event. "
                "Give --positive VALUE."
            )
        pairs = pairs[is_event]
    with _advising(
        "Give --label COLUMN to predict it, --event COLUMN to keep its rows, or "
        "--kind COLUMN=ignored to drop it."
    ):
        check_likes(pairs)
    if not (options.by or options.time):
        with _advising("Give --time COLUMN, or --kind COLUMN=ignored."):
            find_time(pairs)
    return pairs, None


def scoring_data(options: Namespace, model: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the file as it was written, and as the model reads it."""
    if not isinstance(model, Recommender):
        return _read(options, model.conventions_)
    known = {vars(options)[role]: own for role, own in model.conventions_.items()}
    written, table = _read(options, known)
    return written, _as_pairs(table, options)


def _read(
    options: Namespace, known: Mapping[str, Convention]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    separator = {"\\t": "\t", "tab": "\t"}.get(options.separator, options.separator)
    layout = options.encoding, separator or "", options.quote, options.skip
    file = TextFile(options.file.expanduser(), *layout, options.header)
    names = options.names and [name.strip() for name in options.names.split(",")]
    written = read_written(file, names or None, None, known)
    told = styles(options.decimal, options.dayfirst, options.yearfirst)
    return written, interpret(written, file, known, options.text, told)


def _as_pairs(table: pd.DataFrame, options: Namespace) -> pd.DataFrame:
    names = {find_name(vars(options)[r], table.columns): r for r in ("user", "item")}
    clashing = [role for role in names.values() if role not in names]
    return table.drop(columns=clashing, errors="ignore").rename(columns=names)


@contextmanager
def _advising(advice: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{error} {advice}") from None
