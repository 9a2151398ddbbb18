"""Rendle 2010, "Factorization Machines"."""

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import FieldTable, pair_term
from ctrviz.models.base import Model


class FM(Model):
    """z = b + Σ w_i + Σ_{i<j} ⟨e_i, e_j⟩"""

    def __init__(self, sizes: Sizes, embedding_dim: int) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)  # (B, m, D), (B,)
        return self.logit(linear + pair_term(embeddings))
