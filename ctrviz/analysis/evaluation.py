"""Judge a recommender by where it ranks each user's held-out item."""

from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.encoding.interactions import Interactions
from ctrviz.encoding.pairs import check_likes, find_ids
from ctrviz.estimators.recommender import Recommender
from ctrviz.estimators.settings import check_settings
from ctrviz.training.ranking import CANDIDATES, hit, ndcg, rank_targets

PAIRS_AT_ONCE = 2_000_000


def evaluate_ranking(
    recommender: Recommender,
    test: pd.DataFrame,
    *,
    k: int = 10,
    candidates: int | str | Iterable[Iterable[Any]] = CANDIDATES,
    random_state: int = 0,
) -> pd.DataFrame:
    """Rank each test pair's item among rivals. It loses ties.

    Returns one row a pair: user, item, rank, `HR@k`, `NDCG@k`, and how many rivals there
    were. A user or item that the model does not know is a miss, with an infinite rank.

    Args:
        candidates: A number of items to sample from those that the user never met,
            which are the same for all models fitted on the same pairs; "all" for
            every such item; or a list of item ids for each test pair. In a list,
            repeats count once and the pair's own item is left out.
    """
    check_settings({"k": k})
    ids = recommender.read_ids(test := check_likes(test))
    users, targets = map(find_ids, ids, (recommender.users_, recommender.items_))
    known = np.flatnonzero((users >= 0) & (targets >= 0))
    seen = recommender.interactions_
    keys = (users * seen.shape[1] + targets)[known]
    if len(repeats := known[np.isin(keys, seen.keys)]):
        user, item = (own.tolist()[repeats[0]] for own in ids)
        raise ValueError(
            f"{len(repeats)} test pair(s) were also given to fit, such as user {user!r} "
            f"with item {item!r}. A test ranks only items that are new to the user, so "
            "drop the repeats from it, or split with leave_one_out."
        )

    if isinstance(candidates, Iterable) and not isinstance(candidates, str):
        blocks: Any = [(known, _given(candidates, targets, recommender.items_)[known])]
    else:
        both = np.r_[seen.users, users[known]], np.r_[seen.items, targets[known]]
        met = Interactions(*both, seen.shape)
        blocks = _unmet(met, users, known, candidates, random_state)
    ranks, counts = np.full(len(test), np.inf), np.zeros(len(test), dtype=int)
    for rows, rivals in blocks:
        score = recommender.score_codes
        ranks[rows] = rank_targets(score, users[rows], targets[rows], rivals)
        counts[rows] = (rivals >= 0).sum(axis=1)
    metrics = {f"HR@{k}": hit(ranks, k), f"NDCG@{k}": ndcg(ranks, k)}
    return test[["user", "item"]].assign(rank=ranks, **metrics, candidates=counts)


def _unmet(
    met: Interactions, users: np.ndarray, rows: np.ndarray, count: Any, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield some rows at a time, with their rivals (rows, count), padded with -1."""
    if count != "all" and not (isinstance(count, Integral) and int(count) > 0):
        raise ValueError(
            f"candidates must be a number above 0, 'all' or lists of items; got {count!r}."
        )
    count = met.shape[1] if count == "all" else min(count, met.shape[1])
    rng, step = np.random.default_rng(seed), max(PAIRS_AT_ONCE // count, 1)
    for some in np.split(rows, range(step, len(rows), step)):
        yield some, met.draw_candidates(users[some], count, rng)


def _given(lists: Any, targets: np.ndarray, items: pd.Index) -> np.ndarray:
    """Return the listed rivals' codes (rows, longest list), padded with -1."""
    rows = lists.to_numpy() if isinstance(lists, pd.DataFrame) else lists
    lists = pd.Series([list(row) for row in rows], dtype=object)
    if len(lists) != len(targets):
        raise ValueError(f"candidates has {len(lists)} lists for {len(targets)} pairs.")
    flat = lists.explode().dropna()
    if ((codes := find_ids(flat, items)) < 0).any():
        raise ValueError(
            f"The model does not know the candidate {flat[codes < 0].iloc[0]!r}. "
            "List the whole catalogue with fit(pairs, items=...)."
        )
    found = pd.DataFrame({"row": flat.index, "item": codes}).drop_duplicates()
    found = found[found["item"] != targets[found["row"]]]
    slots = found.groupby("row").cumcount().to_numpy()
    rivals = np.full((len(lists), slots.max(initial=0) + 1), -1)
    rivals[found["row"], slots] = found["item"]
    return rivals
