"""Hsieh et al. 2017, "Collaborative Metric Learning"."""

import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import IdEmbedding, note

MARGIN = 1.0


class CML(nn.Module):
    """z = −‖p − q‖², with every vector inside the unit ball."""

    is_pairwise = True  # so `loss` gets each positive's unmet items, not labels

    def __init__(self, interactions: Interactions, embedding_dim: int) -> None:
        super().__init__()
        self.embedding = IdEmbedding(interactions, embedding_dim)

    def positions(self) -> tuple[Tensor, Tensor]:
        """Return every user's (M, K) and item's (N, K) place."""
        return _in_ball(self.embedding.P), _in_ball(self.embedding.Q)

    def forward(self, users: Tensor, items: Tensor) -> Tensor:
        p, q = map(_in_ball, self.embedding(users, items))  # (B, K)
        return note("logit", -(p - q).square().sum(1))

    def loss(self, users: Tensor, items: Tensor, rivals: Tensor) -> Tensor:
        """Push the nearest of the rivals (B, n) a margin beyond the user's item."""
        P, Q = self.positions()
        p, q = P.index_select(0, users), Q.index_select(0, items)  # (B, K)
        others = Q.index_select(0, rivals.flatten()).unflatten(0, rivals.shape)
        distances = (p[:, None] - others).square().sum(2)  # (B, n)
        intrusions = (MARGIN + (p - q).square().sum(1)[:, None] - distances).relu()
        rank = len(Q) * (intrusions > 0).to(p.dtype).mean(1)  # estimated, (B,)
        covariance = torch.cat([p, q]).T.cov(correction=0).view(p.shape[1], -1)
        redundancy = 2 * covariance.triu(1).square().sum()
        return (rank.log1p() * intrusions.amax(1)).mean() + redundancy


def _in_ball(vectors: Tensor) -> Tensor:
    return vectors / vectors.norm(dim=1, keepdim=True).clamp(min=1)
