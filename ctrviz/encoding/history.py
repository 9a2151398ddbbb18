"""Read the items that someone new has met."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.encoding.pairs import find_ids

MAX_NAMED = 5
MAX_SEARCHED = 50_000  # in a larger catalogue, a suggestion would take seconds


def encode_history(history: Any, items: pd.Index) -> np.ndarray:
    """Return the distinct positions among `items` of the ids in a history."""
    if isinstance(history, pd.DataFrame):
        raise ValueError("history is a table; pass only its column of items.")
    if isinstance(history, str | bytes) or not isinstance(history, Iterable):
        raise ValueError(f"history must be a list of items, such as [{history!r}].")
    ids = pd.Series(list(history), dtype=object)
    if ids.empty:
        raise ValueError(
            "history is empty. Give at least one item or, for someone who has met "
            "none, recommend the most popular."
        )
    codes = find_ids(ids, items)
    if (codes < 0).any():
        unknown = list({repr(own): own for own in ids[codes < 0]}.values())
        named = "; ".join(_with_suggestion(own, items) for own in unknown[:MAX_NAMED])
        rest = "; …" if len(unknown) > MAX_NAMED else ""
        raise ValueError(
            f"history has {len(unknown)} item(s) that the model was not fitted on: "
            f"{named}{rest}. Its items are in `items_`."
        )
    return np.unique(codes)


def _with_suggestion(item: Any, items: pd.Index) -> str:
    if not isinstance(item, str) or not item or len(items) > MAX_SEARCHED:
        return repr(item)
    spellings = {str(own).casefold(): own for own in items}
    wanted = item.casefold()
    containing = sorted((own for own in spellings if wanted in own), key=len)
    close = containing or get_close_matches(wanted, spellings, n=1)
    return f"{item!r} (did you mean {spellings[close[0]]!r}?)" if close else repr(item)
