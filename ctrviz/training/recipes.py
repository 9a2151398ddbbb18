"""Which optimiser each weight of a click model gets, and with what penalty."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ctrviz.layers import FieldTable
from ctrviz.layers.table import Table
from ctrviz.training.loop import Examples
from ctrviz.training.optimizers import AdaGrad, Adam, Optimizer
from ctrviz.training.row_optimizers import FTRL, RowAdaGrad

TABLE_RATE = 15  # a table's learning rate, as a multiple of the dense weights'
DENSE_L2 = 0.1  # the share of l2 that weights outside the tables pay


@contextmanager
def click_optimizers(
    examples: Examples,
    feature_counts: np.ndarray,
    batch_size: int,
    settings: Mapping[str, Any],
    module: nn.Module,
) -> Iterator[list[Optimizer]]:
    """Yield the optimisers. On a CPU, tables have sparse gradients for that long."""
    (codes,), rows = examples.inputs, examples.rows
    learning_rate, l1, l2 = (settings[name] for name in ("learning_rate", "l1", "l2"))
    tables = [
        m for m in module.modules() if isinstance(m, Table) and m.weight.requires_grad
    ]
    dense = [w for w in module.parameters() if all(w is not t.weight for t in tables)]
    uses_ftrl = settings["optimizer"] == "ftrl" and any(
        table.is_linear for table in tables
    )
    kind = AdaGrad if uses_ftrl else Adam
    optimizers: list[Optimizer] = [
        kind(dense, learning_rate, DENSE_L2 * l2 / len(rows))
    ]
    for table in tables:
        table.sparse = codes.is_cpu
        rate = TABLE_RATE * table.lr_scale * learning_rate
        if uses_ftrl and table.is_linear:
            optimizers.append(FTRL(table, rate, l1, l2, min(batch_size, len(rows))))
            continue
        # A row pays its penalty only in the batches that hold it, so the rarer it is,
        # the more it pays each time.
        is_fields = isinstance(table, FieldTable)
        counts = (
            torch.tensor(feature_counts) if is_fields else _count(table, codes, rows)
        )
        share = min(batch_size / len(rows), 1)
        chance_in_batch = 1 - (1 - share) ** counts.float().clamp(min=1)
        penalty = (l2 / len(rows) / chance_in_batch).to(table.weight)
        optimizers.append(RowAdaGrad(table, rate, penalty))
    try:
        yield optimizers
    finally:
        for table in tables:
            table.sparse = False  # so that any optimiser can carry on with the module


def _count(table: Table, codes: Tensor, rows: Tensor) -> Tensor:
    counts = table.weight.new_zeros(len(table.weight))
    for batch in rows.split(4096):
        read = table.rows_of(codes[batch].long()).flatten()
        counts.index_add_(0, read.clamp(min=0), (read >= 0).to(counts))
    return counts
