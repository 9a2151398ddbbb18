"""Who met which item, and draws of the items that a user did not meet."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.layout import BLANK, PADDING, UNKNOWN

MAX_ATTRIBUTES = 2000


class Interactions:
    """A binary user × item matrix, held as the sorted positions of its ones."""

    def __init__(
        self,
        users: np.ndarray,
        items: np.ndarray,
        shape: tuple[int, int],
        attributes: pd.DataFrame | None = None,
    ) -> None:
        self.shape, self.attributes = shape, attributes  # the latter has a row an item
        self.flags: np.ndarray | None = None  # those attributes, once a model has asked
        self.keys = np.unique(users.astype(np.int64) * shape[1] + items)
        self.users, self.items = np.divmod(self.keys, shape[1])
        self.starts = self.users.searchsorted(np.arange(shape[0] + 1))
        self.n_unseen = shape[1] - np.diff(self.starts)  # (users,)

    def of(self, users: Any, items: Any) -> "Interactions":
        """Return other pairs of the same users and items."""
        return Interactions(
            np.asarray(users), np.asarray(items), self.shape, self.attributes
        )

    def matrix(self) -> sparse.csr_matrix:
        return sparse.csr_matrix(
            (np.ones(len(self.keys)), self.items, self.starts), self.shape
        )

    def item_attributes(self) -> np.ndarray:
        """Return (items, values): 1 where an item has a value that others have too."""
        if self.flags is not None:
            return self.flags
        if self.attributes is None or not self.attributes.shape[1]:
            raise ValueError(
                "This model needs items' attributes: pass fit(pairs, items=table), or "
                "give pairs columns, such as a genre, that are fixed for each item."
            )
        encoder = Encoder(min_count=2)
        codes = encoder.fit_transform(self.attributes)
        offsets = encoder.sizes.offsets
        known = np.setdiff1d(codes, [PADDING, *offsets + UNKNOWN, *offsets + BLANK])
        if len(known) > MAX_ATTRIBUTES:
            raise ValueError(
                f"The items have {len(known):,} attribute values; the limit is "
                f"{MAX_ATTRIBUTES:,}."
            )
        flags = np.zeros((len(codes), len(known)), dtype=np.float32)
        rows, slots = np.isin(codes, known).nonzero()
        flags[rows, known.searchsorted(codes[rows, slots])] = 1
        self.flags = flags
        return flags

    def seen(self, user: int) -> np.ndarray:
        return self.items[self.starts[user] : self.starts[user + 1]]

    def unseen(self, users: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """Return the rank-th item that each user has not met.

        Drawing ranks instead of items means that no draw is ever rejected.
        """
        unseen_before = self.keys - (
            np.arange(len(self.keys)) - self.starts[self.users]
        )
        ends = unseen_before.searchsorted(users * self.shape[1] + ranks, side="right")
        return ranks + ends - self.starts[users]

    def draw_negatives(
        self, per_positive: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return users and unmet items for one epoch. Who has met them all gets none."""
        users = self.users[self.n_unseen[self.users] > 0].repeat(per_positive)
        return users, self.unseen(users, rng.integers(self.n_unseen[users]))

    def draw_candidates(
        self, users: np.ndarray, count: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Return (users, count) distinct unmet items, with -1 where there are no more."""
        ranks = np.full((len(users), count), -1)
        for row, available in zip(ranks, self.n_unseen[users], strict=True):
            row[:available] = (
                rng.choice(available, count, replace=False)
                if count < available
                else np.arange(available)
            )
        return np.where(ranks < 0, -1, self.unseen(users[:, None], ranks.clip(min=0)))
