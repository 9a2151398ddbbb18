"""Xue et al. 2017, "Deep Matrix Factorization Models for Recommender Systems"."""

from collections.abc import Sequence

from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import HistoryEmbedding, Tower, note
from ctrviz.layers.history import Users

LEAST = 1e-6  # the cosine is used as a probability


class TwoTowers(nn.Module):
    """One network reads the user's row of Y, and another the item's column."""

    takes_newcomers = True

    def __init__(
        self,
        interactions: Interactions,
        embedding_dim: int,
        hidden: Sequence[int],
        mask_target: bool,
        normalise: bool,
    ) -> None:
        super().__init__()
        self.embedding = HistoryEmbedding(
            interactions, embedding_dim, mask_target, normalise
        )
        self.user_tower = Tower(embedding_dim, hidden, name="user")
        self.item_tower = Tower(embedding_dim, hidden, name="item")

    def towers(self, users: Users, items: Tensor) -> tuple[Tensor, Tensor]:
        p, q = self.embedding(users, items)  # (B, K)
        p = note("user.p", p, "K", weights=[self.embedding.P])
        q = note("item.q", q, "K", weights=[self.embedding.Q])
        return self.user_tower(p).to(p.dtype), self.item_tower(q).to(q.dtype)  # (B, H)


class DMF(TwoTowers):
    """σ(z) = max(cos(p, q), 10⁻⁶). Y is binary here, where the paper's holds ratings."""

    def forward(self, users: Users, items: Tensor) -> Tensor:
        p, q = self.towers(users, items)
        lengths = (p.square().sum(1) * q.square().sum(1) + LEAST**2).sqrt()
        cosine = note("cosine", (p * q).sum(1) / lengths)
        return note("logit", cosine.logit(LEAST))
