"""Zhang et al. 2018, "Metric Factorization", which DDFL's authors call FML."""

from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import IdEmbedding, note

CONFIDENCE = 0.1  # c, the extra weight of a pair that was met


class FML(nn.Module):
    """z = −‖p − q‖², where that squared distance is fitted to α(1 − y)."""

    def __init__(
        self, interactions: Interactions, embedding_dim: int, alpha: float
    ) -> None:
        super().__init__()
        self.embedding, self.alpha = IdEmbedding(interactions, embedding_dim), alpha

    def positions(self) -> tuple[Tensor, Tensor]:
        """Return every user's (M, K) and item's (N, K) place."""
        return self.embedding.P, self.embedding.Q

    def forward(self, users: Tensor, items: Tensor) -> Tensor:
        p, q = self.embedding(users, items)  # (B, K)
        return note("logit", -(p - q).square().sum(1))

    def loss(self, users: Tensor, items: Tensor, met: Tensor) -> Tensor:
        errors = self.alpha * (1 - met) + self(users, items)
        return ((1 + CONFIDENCE * met) * errors.square()).mean()
