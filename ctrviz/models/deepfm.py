"""Guo et al. 2017, "DeepFM: A Factorization-Machine based Neural Network"."""

from collections.abc import Sequence

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import MLP, FieldTable, pair_term
from ctrviz.models.base import Model


class DNN(Model):
    """z = b + MLP(E): the deep branch alone."""

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        hidden: Sequence[int],
        dropout: float = 0.0,
        activation: str | None = None,
    ) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim, linear=False)
        self.deep = MLP(sizes.n_fields * embedding_dim, hidden, dropout, activation)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, _ = self.table(codes)  # (B, m, D)
        return self.logit(self.deep(embeddings))


class DeepFM(Model):
    """z = b + Σ w_i + Σ_{i<j} ⟨e_i, e_j⟩ + MLP(E), on one table."""

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        hidden: Sequence[int],
        dropout: float = 0.0,
        activation: str | None = None,
    ) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim)
        self.deep = MLP(sizes.n_fields * embedding_dim, hidden, dropout, activation)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)  # (B, m, D), (B,)
        return self.logit(linear + pair_term(embeddings) + self.deep(embeddings))
