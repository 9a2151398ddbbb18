"""Find events that were logged more than once, which no split may separate."""

import re

import numpy as np
import pandas as pd

from ctrviz.encoding.cells import distinct
from ctrviz.encoding.kinds import MIN_ID_ROWS
from ctrviz.encoding.tables import words_of

EVENT_ID = re.compile(
    r"(row|event|impression|request|record)? ?(id|uuid|index)?|unnamed.*"
)
SAMPLE_ROWS = 1000
MANY_REPEATS = 6  # a value with this many rows is a thing, such as a product
TOLERANCE = 0.1  # the share of repeats that may differ


def find_originals(table: pd.DataFrame, clicks: np.ndarray) -> np.ndarray:
    """Return the position of each row's first copy, which is usually its own.

    Equal rows may be separate events. They are copies only where a column is an event's
    id: it is named so or seldom repeats, and nearly every repeat is of the whole row,
    label and all.
    """
    own = np.arange(len(table))
    values = [len(pd.unique(distinct(c)[0])) for _, c in table[:SAMPLE_ROWS].items()]
    is_named = [bool(EVENT_ID.fullmatch(words_of(name))) for name in table]
    best = np.argmax(np.multiply(values, 1 + np.array(is_named)))
    ids, cells = distinct(table.iloc[:, best])
    firsts = np.full(len(cells) + 1, len(table))
    np.minimum.at(firsts, ids, own)
    first = np.where(ids < 0, own, firsts[ids])
    repeats = own[first != own]
    is_event_id = is_named[best] or len(table) < MANY_REPEATS * len(cells)
    if not (is_event_id and len(repeats) and len(cells) >= MIN_ID_ROWS):
        return own
    # Rare clicks agree by chance, so labels must do far better than that.
    if (clicks != clicks[first])[repeats].mean() > TOLERANCE * 2 * clicks.var():
        return own
    differs = np.zeros(len(repeats), bool)
    for _, column in table.items():
        positions = distinct(column)[0]
        differs |= positions[repeats] != positions[first[repeats]]
    return own if differs.mean() > TOLERANCE else first
