"""Cosine neighbours among the rows of a sparse matrix."""

from typing import Any

import torch
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors
from torch import Tensor, nn


class Neighbours(nn.Module):
    """Maps rows (B,) to their nearest other rows (B, k) and those cosines (B, k)."""

    nearest: Tensor
    cosines: Tensor

    def __init__(self, matrix: Any, count: int) -> None:
        super().__init__()
        count = min(count, matrix.shape[0] - 1)
        shape = matrix.shape[0], count
        self.register_buffer("nearest", torch.empty(shape, dtype=torch.long))
        self.register_buffer("cosines", torch.empty(shape))
        if count:
            search = NearestNeighbors(n_neighbors=count, metric="cosine")
            with config_context(working_memory=128):  # megabytes of cosines at a time
                distances, nearest = search.fit(matrix).kneighbors()
            self.nearest.copy_(torch.from_numpy(nearest))
            self.cosines.copy_(torch.from_numpy(1 - distances))

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        return self.nearest[rows], self.cosines[rows]
