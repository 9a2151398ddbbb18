"""The baselines for a recommender: popularity, and matrix factorization."""

import numpy as np
import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import IdEmbedding, note
from ctrviz.layers.history import Users


class Popularity(nn.Module):
    """z = log(1 + the item's number of users)."""

    takes_newcomers = True  # everyone gets the same scores
    counts: Tensor

    def __init__(self, interactions: Interactions) -> None:
        super().__init__()
        counts = np.bincount(interactions.items, minlength=interactions.shape[1])
        self.register_buffer("counts", torch.tensor(counts, dtype=torch.float32))

    def forward(self, users: Users, items: Tensor) -> Tensor:
        return note("logit", self.counts[items].log1p())


class MF(nn.Module):
    """z = p_uᵀq_i"""

    def __init__(self, interactions: Interactions, embedding_dim: int) -> None:
        super().__init__()
        self.embedding = IdEmbedding(interactions, embedding_dim)

    def forward(self, users: Tensor, items: Tensor) -> Tensor:
        p, q = self.embedding(users, items)  # (B, K)
        return note("logit", note("mf.product", p * q, "K").sum(1))
