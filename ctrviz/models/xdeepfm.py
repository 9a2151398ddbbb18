"""Lian et al. 2018, "xDeepFM: Combining Explicit and Implicit Feature Interactions"."""

from collections.abc import Sequence

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import CIN, MLP, FieldTable
from ctrviz.models.base import Model


class CINModel(Model):
    """z = b + Σ w_i + wᵀp⁺: xDeepFM without its MLP.

    The linear term stays, because a CIN's lowest degree is two.
    """

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        cin_maps: Sequence[int],
        cin_rank: int | None = None,
        cin_activation: str = "identity",
        cin_split_half: bool = False,
    ) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim)
        self.cin = CIN(
            sizes.n_fields, cin_maps, cin_rank, cin_activation, cin_split_half
        )

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)  # (B, m, D), (B,)
        return self.logit(linear + self.cin(embeddings))


class XDeepFM(CINModel):
    """z = b + Σ w_i + wᵀp⁺ + MLP(E), on one table."""

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        cin_maps: Sequence[int],
        hidden: Sequence[int],
        dropout: float = 0.0,
        activation: str | None = None,
        cin_rank: int | None = None,
        cin_activation: str = "identity",
        cin_split_half: bool = False,
    ) -> None:
        super().__init__(
            sizes, embedding_dim, cin_maps, cin_rank, cin_activation, cin_split_half
        )
        self.deep = MLP(sizes.n_fields * embedding_dim, hidden, dropout, activation)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)  # (B, m, D), (B,)
        return self.logit(linear + self.cin(embeddings) + self.deep(embeddings))
