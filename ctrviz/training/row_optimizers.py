"""Optimisers for tables.

A row that is not in the batch does not move. So a step costs the same however large the
table is, and dense and sparse gradients give the same result.
"""

from abc import ABC, abstractmethod

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from ctrviz.layers.table import Table


class RowOptimizer(ABC):
    def __init__(self, table: Table, learning_rate: float, state: Tensor) -> None:
        self.weight, self.learning_rate, self.state = table.weight, learning_rate, state

    def step(self) -> None:
        gradient, self.weight.grad = self.weight.grad, None
        if gradient is None:
            return
        if not gradient.is_sparse:
            return self.update(self.weight, gradient, self.state)
        rows, values = _entries(gradient)
        if len(self.weight) <= 2 * len(rows):  # too small to be worth picking rows from
            gradient = _sum_into_table(rows, values, len(self.weight))
            return self.update(self.weight, gradient, self.state)
        rows, gradient = _sum_by_row(rows, values)
        weight, state = (
            self.weight.index_select(0, rows),
            self.state.index_select(0, rows),
        )
        self.update(weight, gradient, state)
        self.weight.index_copy_(0, rows, weight)
        self.state.index_copy_(0, rows, state)

    @abstractmethod
    def update(self, weight: Tensor, gradient: Tensor, state: Tensor) -> None:
        """Change some rows' weights and state in place."""


class RowAdaGrad(RowOptimizer):
    """AdaGrad with one accumulator a row. A row pays `l2[row]` in each batch it is in."""

    def __init__(self, table: Table, learning_rate: float, l2: Tensor) -> None:
        state = torch.stack([torch.full_like(l2, 1e-12), l2], dim=1)  # (n, 2)
        super().__init__(table, learning_rate, state)

    def update(self, weight: Tensor, gradient: Tensor, state: Tensor) -> None:
        squares, l2 = state.unbind(1)
        mean = gradient.new_full(gradient.shape[1:], 1 / gradient.shape[1])
        in_batch = (gradient.abs() @ mean).sign_()
        gradient.addcmul_(weight, (l2 * in_batch)[:, None])
        squares.addmv_(gradient * gradient, mean)
        weight.addcmul_(gradient, squares.rsqrt()[:, None], value=-self.learning_rate)


class FTRL(RowOptimizer):
    """FTRL-Proximal (McMahan et al. 2013) for a table of one column, with β = 1.

    The gradient is summed over the batch, so that `l1` is in units of one row's.
    """

    def __init__(
        self, table: Table, learning_rate: float, l1: float, l2: float, batch_size: int
    ) -> None:
        super().__init__(
            table, learning_rate, table.weight.new_zeros(len(table.weight), 2)
        )
        self.l1, self.l2, self.batch_size = l1, l2, batch_size

    def update(self, weight: Tensor, gradient: Tensor, state: Tensor) -> None:
        zeta, nu = state.split(1, dim=1)
        gradient, old_root = gradient * self.batch_size, nu.sqrt()
        root = nu.addcmul_(gradient, gradient).sqrt()
        zeta += gradient - (root - old_root) / self.learning_rate * weight
        beyond_l1 = nn.functional.softshrink(zeta, self.l1)  # exactly 0 within ±l1
        weight.copy_(-beyond_l1 / ((1 + root) / self.learning_rate + self.l2))


def _entries(gradient: Tensor) -> tuple[Tensor, Tensor]:
    """Return a sparse gradient's rows and values. Only private methods spare a sort."""
    try:
        return gradient._indices()[0], gradient._values()
    except (AttributeError, RuntimeError, TypeError):
        gradient = gradient.coalesce()
        return gradient.indices()[0], gradient.values()


def _sum_into_table(rows: Tensor, values: Tensor, n: int) -> Tensor:
    """Do what `to_dense` does, as a product with the one-hot rows, which needs no sort."""
    count, terms = len(rows), values.numpy()
    parts = np.ones(count, terms.dtype), rows.numpy(), np.arange(count + 1)
    return torch.from_numpy(sparse.csc_array(parts, (n, count)) @ terms)


def _sum_by_row(rows: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
    """Do what `coalesce` does, several times faster on a CPU."""
    rows, order = rows.sort()
    rows, counts = rows.unique_consecutive(return_counts=True)
    starts = counts.cumsum(0) - counts
    return rows, nn.functional.embedding_bag(order, values, starts, mode="sum")
