"""Steck 2019, "Embarrassingly Shallow Autoencoders for Sparse Data"."""

import numpy as np
import torch
from torch import Tensor, nn

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import note
from ctrviz.layers.history import History, Users

MAX_ITEMS = 20_000  # an item × item matrix is then 1.6 GB, and the fit holds two


class EASE(nn.Module):
    """z = Σ_j Y_uj W_ji. W minimises ‖Y − YW‖² + λ‖W‖², with a zero diagonal."""

    takes_newcomers = True
    W: Tensor

    def __init__(self, interactions: Interactions, ridge: float) -> None:
        super().__init__()
        if (n_items := interactions.shape[1]) > MAX_ITEMS:
            raise ValueError(
                f"EASE needs an item × item matrix, so it takes at most {MAX_ITEMS:,} "
                f"items; got {n_items:,}. Drop rare items, or use 'mf'."
            )
        self.history = History(interactions)
        Y = interactions.matrix().astype(np.float32)
        matrix = torch.zeros(n_items, n_items, dtype=torch.float32)
        (Y.T @ Y).tocsr().toarray(out=matrix.numpy())
        matrix.diagonal().add_(ridge)
        matrix = torch.linalg.cholesky(matrix)
        matrix = torch.cholesky_inverse(matrix).T  # symmetric; now it is row by row
        matrix /= -matrix.diagonal()
        self.register_buffer("W", matrix.fill_diagonal_(0).contiguous())

    def forward(self, users: Users, items: Tensor) -> Tensor:
        return note("logit", self.history.times(self.W, users, items))
