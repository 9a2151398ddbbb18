"""Cosine neighbours among the rows of a sparse matrix."""

from typing import Any

import torch
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors
from torch import Tensor, nn

from ctrviz.layers.history import Newcomer


class Neighbours(nn.Module):
    """Maps rows (B,) to their nearest other rows (B, k) and those cosines (B, k).

    A `Newcomer` is none of the rows, so any of them may be a neighbour.
    """

    nearest: Tensor
    cosines: Tensor

    def __init__(self, matrix: Any, count: int) -> None:
        super().__init__()
        self.search = NearestNeighbors(
            n_neighbors=min(count, matrix.shape[0]), metric="cosine"
        ).fit(matrix)
        count = min(count, matrix.shape[0] - 1)
        shape = matrix.shape[0], count
        self.register_buffer("nearest", torch.empty(shape, dtype=torch.long))
        self.register_buffer("cosines", torch.empty(shape))
        if count:
            self.nearest, self.cosines = self._find(n_neighbors=count)

    def forward(self, rows: Tensor | Newcomer) -> tuple[Tensor, Tensor]:
        if isinstance(rows, Newcomer):
            return self._find(X=rows.y.cpu().double().numpy())  # (1, k)
        return self.nearest[rows], self.cosines[rows]

    def _find(self, **query: Any) -> tuple[Tensor, Tensor]:
        with config_context(working_memory=128):  # megabytes of cosines at a time
            distances, nearest = self.search.kneighbors(**query)
        return self.nearest.new_tensor(nearest), self.cosines.new_tensor(1 - distances)
