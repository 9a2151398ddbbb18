"""Logistic regression, on single features and on crosses of them."""

from collections.abc import Sequence
from itertools import combinations

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import CrossTable, FieldTable
from ctrviz.models.base import Model


class LR(Model):
    """z = b + Σ w_i + Σ_k w_k φ_k(x), where each φ_k is a hand-made cross."""

    def __init__(
        self, sizes: Sizes, crosses: Sequence[Sequence[str | int]] = ()
    ) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim=0)
        groups = [sizes.find_fields(cross) for cross in crosses]
        self.crosses = CrossTable(sizes, groups) if groups else None

    def forward(self, codes: Tensor) -> Tensor:
        _, linear = self.table(codes)
        return self.logit(
            linear if self.crosses is None else linear + self.crosses(codes)
        )


class Poly2(LR):
    """z = b + Σ w_i + Σ_{i<j} w_ij: every pair of fields is crossed."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__(sizes)
        if pairs := list(combinations(range(sizes.n_fields), 2)):
            self.crosses = CrossTable(sizes, pairs, gated=True)
