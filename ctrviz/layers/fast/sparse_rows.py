"""Multiply by a sparse matrix of ones."""

from typing import Any

import torch
from torch import Tensor, nn


class SparseRows(nn.Module):
    """A sparse matrix of ones, which multiplies the table that it is called with."""

    columns: Tensor
    starts: Tensor

    def __init__(self, rows: Tensor, columns: Tensor, n_rows: int) -> None:
        super().__init__()
        rows, order = rows.sort(stable=True)
        starts = torch.searchsorted(rows, torch.arange(n_rows + 1))
        self.register_buffer("columns", columns[order], persistent=False)
        self.register_buffer("starts", starts, persistent=False)

    @property
    def lengths(self) -> Tensor:
        return self.starts.diff()

    def forward(self, table: Tensor, rows: Tensor | None = None) -> Tensor:
        """Return the product, or only some of its rows."""
        columns, starts = self.columns, self.starts[:-1]
        if rows is not None:
            lengths = self.lengths[rows]
            starts = lengths.cumsum(0) - lengths
            shifts = (self.starts[rows] - starts).repeat_interleave(lengths)
            columns = columns[shifts + torch.arange(len(shifts), device=rows.device)]
        return nn.functional.embedding_bag(columns, table, starts, mode="sum")


class SparseProduct(torch.autograd.Function):
    """matrix @ table. Holding the transpose spares a sort in every backward pass."""

    @staticmethod
    def forward(
        ctx: Any, table: Tensor, matrix: SparseRows, transpose: SparseRows
    ) -> Tensor:
        ctx.matrices = transpose, matrix
        return matrix(table.detach())

    @staticmethod
    def backward(ctx: Any, *outputs: Tensor) -> tuple[Tensor, None, None]:
        return SparseProduct.apply(outputs[0].contiguous(), *ctx.matrices), None, None
