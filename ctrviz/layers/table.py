"""A table of weights of which each batch reads only a few rows."""

from torch import Tensor, nn


class Table(nn.Module):
    """Training gives such tables an optimiser that moves only the rows in a batch."""

    def __init__(
        self, weight: Tensor, *, is_linear: bool, lr_scale: float = 1.0
    ) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.is_linear = is_linear  # whether its rows go straight into the logit
        self.lr_scale = lr_scale  # multiplies the learning rate
        self.sparse = False  # whether gradients are sparse; training chooses

    def rows_of(self, codes: Tensor) -> Tensor:
        """Return the rows that each example reads, with -1 for padding."""
        return codes

    def lookup(self, rows: Tensor) -> Tensor:
        if self.sparse:
            return nn.functional.embedding(rows, self.weight, sparse=True)
        # The same lookup, but on a CPU its backward pass is five times faster.
        return self.weight.index_select(0, rows.flatten()).unflatten(0, rows.shape)
