"""Embed users and items by what they have met, without a dense user × item matrix."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers.fast.sparse_rows import SparseProduct, SparseRows

INITIAL_DEVIATION = 0.03
USERS_AT_ONCE = 512


@dataclass(frozen=True)
class Newcomer:
    """Someone with a history but no code, who stands in for a whole batch of users.

    Layers read `y` where they would have read a user's row of Y. Nothing is added to Y,
    so the items stay as they were fitted.
    """

    y: Tensor  # (1, N), of ones and zeros. `HistoryEmbedding.everyone` takes more rows.


Users = Tensor | Newcomer


class History(nn.Module):
    """The binary training matrix Y (M users, N items), by rows and by columns."""

    keys: Tensor

    def __init__(self, interactions: Interactions) -> None:
        super().__init__()
        self.read(interactions)

    def read(self, interactions: Interactions) -> None:
        self.n_users, self.n_items = interactions.shape
        self.register_buffer("keys", torch.tensor(interactions.keys), persistent=False)
        users, items = self.keys // self.n_items, self.keys % self.n_items
        self.by_user = SparseRows(users, items, self.n_users)
        self.by_item = SparseRows(items, users, self.n_items)

    def forward(self, users: Users, items: Tensor) -> Tensor:
        """Return Y_ui for each pair. A user may have a row of items, (B, k)."""
        if isinstance(users, Newcomer):
            return users.y[0, items] > 0
        if users.ndim < items.ndim:
            users = users[:, None]
        wanted = users * self.n_items + items
        found = torch.searchsorted(self.keys, wanted).clamp(max=len(self.keys) - 1)
        return self.keys[found] == wanted

    def times(self, W: Tensor, users: Users, items: Tensor) -> Tensor:
        """Return (YW)_ui for each pair, holding only a few rows of YW at a time."""
        if isinstance(users, Newcomer):
            return (users.y @ W)[0, items]
        distinct, rows = users.unique(return_inverse=True)
        entries = W.new_empty(len(users))
        for start in range(0, len(distinct), USERS_AT_ONCE):
            sums = self.by_user(W, distinct[start:][:USERS_AT_ONCE])
            own = (rows >= start) & (rows < start + len(sums))
            entries[own] = sums[rows[own] - start, items[own]]
        return entries

    def dense(self) -> Tensor:
        """Return Y itself, for small examples."""
        flat = torch.zeros(self.n_users * self.n_items, device=self.keys.device)
        return flat.index_fill(0, self.keys, 1).view(self.n_users, self.n_items)


def give_histories(module: nn.Module, interactions: Interactions) -> bool:
    """Hand these pairs to every layer that reads histories. Tell if there is one."""
    layers = [part for part in module.modules() if isinstance(part, History)]
    for layer in layers:
        device = layer.keys.device
        layer.read(interactions)
        layer.to(device)
    return bool(layers)


class HistoryEmbedding(nn.Module):
    """p = PᵀY_u and q = QᵀY_:i: the sum of a user's items, and of an item's users.

    For a training positive Y_ui is 1 in both inputs, and at test time it never is, so
    a network could read its label. With `mask_target`, that entry counts as 0, unless
    it is the only one: else an empty history would come to mean a positive, and items
    that nobody has met would rank first. A `Newcomer` was not trained on, and has
    nothing masked.

    With `normalise`, a sum of n vectors is divided by √n, so that a long history does not
    make a long vector.
    """

    def __init__(
        self, interactions: Interactions, dim: int, mask_target: bool, normalise: bool
    ) -> None:
        super().__init__()
        self.history = History(interactions)
        self.mask_target, self.normalise = mask_target, normalise
        n_users, n_items = interactions.shape
        self.P = nn.Parameter(INITIAL_DEVIATION * torch.randn(n_items, dim))
        self.Q = nn.Parameter(INITIAL_DEVIATION * torch.randn(n_users, dim))

    def everyone(self, new: Newcomer | None = None) -> tuple[Tensor, Tensor]:
        """Return every user's p (M, K), or else the newcomer's, and every q (N, K)."""
        rows, columns = self.history.by_user, self.history.by_item
        if new is None:
            p = self._scaled(rows(self.P), rows.lengths)
        else:
            p = self._scaled(new.y @ self.P, new.y.sum(1))
        return p, self._scaled(columns(self.Q), columns.lengths)

    def forward(self, users: Users, items: Tensor) -> tuple[Tensor, Tensor]:
        if isinstance(users, Newcomer):
            p, q = self.everyone(users)  # (1, K), (N, K)
            return p.expand(len(items), -1), q.index_select(0, items)
        rows, columns = self.history.by_user, self.history.by_item
        met = self.history(users, items) & self.mask_target  # (B,)
        return (
            self._sums(self.P, rows, columns, users, items, met),
            self._sums(self.Q, columns, rows, items, users, met),
        )

    def _sums(
        self,
        table: Tensor,
        matrix: SparseRows,
        transpose: SparseRows,
        rows: Tensor,
        partners: Tensor,
        met: Tensor,
    ) -> Tensor:
        sums = SparseProduct.apply(table, matrix, transpose).index_select(
            0, rows
        )  # (B, K)
        counts = matrix.lengths.index_select(0, rows)
        own = (met & (counts > 1)).to(sums)
        if self.mask_target:
            sums = torch.addcmul(sums, -own[:, None], table.index_select(0, partners))
        return self._scaled(sums, counts - own)

    def _scaled(self, sums: Tensor, counts: Tensor) -> Tensor:
        return (
            sums * counts.clamp(min=1).to(sums).rsqrt()[:, None]
            if self.normalise
            else sums
        )
