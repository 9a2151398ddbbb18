"""Embed users and items by what they have met, without a dense user × item matrix."""

import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers.fast.sparse_rows import SparseProduct, SparseRows

INITIAL_DEVIATION = 0.03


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

    def forward(self, users: Tensor, items: Tensor) -> Tensor:
        """Return Y_ui for each pair."""
        wanted = users * self.n_items + items
        found = torch.searchsorted(self.keys, wanted).clamp(max=len(self.keys) - 1)
        return self.keys[found] == wanted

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
    that nobody has met would rank first.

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

    def everyone(self) -> tuple[Tensor, Tensor]:
        """Return every user's p (M, K) and every item's q (N, K)."""
        rows, columns = self.history.by_user, self.history.by_item
        p, q = rows(self.P), columns(self.Q)
        return self._scaled(p, rows.lengths), self._scaled(q, columns.lengths)

    def forward(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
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
