"""Shah et al. 2020, "DDFL: A Deep Dual Function Learning-Based Model".

This is a reconstruction. book/reference/ddfl.md lists what we had to choose.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import MLP, HistoryEmbedding, note
from ctrviz.layers.history import Newcomer, Users
from ctrviz.models.base import Fusion


class MeFL(nn.Module):
    """Metric function learning: z = b − MLP((p − q)²). The MLP predicts a distance.

    The inputs are distances Δ = α(1 − Y), so p = PᵀΔ_u = α(Pᵀ1 − PᵀY_u), and likewise
    q. The constant Pᵀ1 is a sum over the whole catalogue and swamps the history, so it
    is dropped unless `constant_term` is set.
    """

    takes_newcomers = True

    def __init__(
        self,
        interactions: Interactions,
        embedding_dim: int,
        hidden: Sequence[int],
        alpha: float,
        constant_term: bool,
        mask_target: bool,
        normalise: bool,
    ) -> None:
        super().__init__()
        self.alpha, self.constant_term = alpha, constant_term
        self.embedding = HistoryEmbedding(
            interactions, embedding_dim, mask_target, normalise
        )
        self.mlp = MLP(embedding_dim, hidden, name="mefl")
        self.bias = nn.Parameter(torch.zeros(()))

    def positions(self, new: Newcomer | None = None) -> tuple[Tensor, Tensor]:
        """Return every user's (M, K) place, or else the newcomer's, and every item's."""
        return self._place(*self.embedding.everyone(new))

    def forward(self, users: Users, items: Tensor) -> Tensor:
        p, q = self._place(*self.embedding(users, items))  # (B, K)
        p = note("mefl.p", p, "K", weights=[self.embedding.P])
        q = note("mefl.q", q, "K", weights=[self.embedding.Q])
        gaps = note("mefl.gaps", (p - q).square(), "K")  # not summed
        return note("mefl.score", self.bias - self.mlp(gaps), weights=[self.bias])

    def _place(self, p: Tensor, q: Tensor) -> tuple[Tensor, Tensor]:
        if self.constant_term:
            p, q = p - self.embedding.P.sum(0), q - self.embedding.Q.sum(0)
        return -self.alpha * p, -self.alpha * q


class MaFL(nn.Module):
    """Matching function learning: z = b + MLP([p; q])."""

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
        self.mlp = MLP(2 * embedding_dim, hidden, name="mafl")
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, users: Users, items: Tensor) -> Tensor:
        p, q = self.embedding(users, items)  # (B, K)
        p = note("mafl.p", p, "K", weights=[self.embedding.P])
        q = note("mafl.q", q, "K", weights=[self.embedding.Q])
        match = self.mlp(note("mafl.joined", torch.cat([p, q], dim=1), "2K"))
        return note("mafl.score", self.bias + match, weights=[self.bias])


class DDFL(Fusion):
    """z = wᵀ[d_X; h_Y] + b, with w = ½[−w_MeFL; w_MaFL]: the mean of both logits."""

    takes_newcomers = True

    def __init__(
        self,
        interactions: Interactions,
        embedding_dim: int,
        hidden: Sequence[int],
        alpha: float,
        constant_term: bool,
        mask_target: bool,
        normalise: bool,
    ) -> None:
        sizes = interactions, embedding_dim, hidden
        mefl = MeFL(*sizes, alpha, constant_term, mask_target, normalise)
        super().__init__({"mefl": mefl, "mafl": MaFL(*sizes, mask_target, normalise)})
