"""Deng et al. 2019, "DeepCF", whose network is called CFNet."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import note
from ctrviz.layers.history import Users
from ctrviz.models.base import Fusion
from ctrviz.models.ddfl import MaFL
from ctrviz.models.dmf import TwoTowers


class Representation(TwoTowers):
    """CFNet-rl: z = b + hᵀ(p ∘ q), where each tower has one hidden layer."""

    def __init__(
        self,
        interactions: Interactions,
        embedding_dim: int,
        hidden: Sequence[int],
        mask_target: bool,
        normalise: bool,
    ) -> None:
        super().__init__(
            interactions, embedding_dim, hidden[:1], mask_target, normalise
        )
        width = self.user_tower.width
        self.head = nn.Parameter(torch.randn(width) / width**0.5)
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, users: Users, items: Tensor) -> Tensor:
        p, q = self.towers(users, items)  # (B, H)
        score = self.bias + note("rl.product", p * q, "unit") @ self.head
        return note("rl.score", score, weights=[self.head, self.bias])


class DeepCF(Fusion):
    """CFNet-rl and CFNet-ml. The second is the network that DDFL calls MaFL."""

    takes_newcomers = True

    def __init__(
        self,
        interactions: Interactions,
        embedding_dim: int,
        hidden: Sequence[int],
        mask_target: bool,
        normalise: bool,
    ) -> None:
        sizes = interactions, embedding_dim, hidden, mask_target, normalise
        super().__init__({"rl": Representation(*sizes), "ml": MaFL(*sizes)})
