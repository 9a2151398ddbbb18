"""What the models of this book share."""

import torch
from torch import Tensor, nn

from ctrviz.layers import note
from ctrviz.layers.history import Users


class Model(nn.Module):
    """A sum of branches and one bias."""

    def __init__(self) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(()))

    def logit(self, branches: Tensor) -> Tensor:
        return note("logit", branches + self.bias, weights=[self.bias])


class Fusion(nn.ModuleDict):
    """Two recommenders under one head, z = wᵀ[h₁; h₂] + b with w = ½[w₁; w₂].

    That is the mean of their logits, so each can keep its own head.
    """

    def branches(self) -> dict[str, nn.Module]:
        """The models that are pre-trained alone before the whole is fine-tuned."""
        return dict(self.items())

    def forward(self, users: Users, items: Tensor) -> Tensor:
        first, second = (branch(users, items) for branch in self.values())
        return note("logit", (first + second) / 2)
