"""Wang et al. 2017, "Deep & Cross Network for Ad Click Predictions"."""

from collections.abc import Sequence

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import MLP, CrossNet, FieldTable
from ctrviz.models.base import Model


class CrossNetModel(Model):
    """z = b + wᵀx_T: the cross branch alone."""

    def __init__(
        self, sizes: Sizes, embedding_dim: int, cross_layers: int, cross_bias: bool
    ) -> None:
        super().__init__()
        self.table = FieldTable(sizes, embedding_dim, linear=False)
        self.cross = CrossNet(
            sizes.n_fields * embedding_dim, cross_layers, bias=cross_bias
        )

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, _ = self.table(codes)  # (B, m, D)
        return self.logit(self.cross(embeddings))


class DCN(CrossNetModel):
    """z = b + wᵀ[x_T; aᴸ]. A linear head over both is the sum of a head over each."""

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        cross_layers: int,
        cross_bias: bool,
        hidden: Sequence[int],
        dropout: float = 0.0,
        activation: str | None = None,
    ) -> None:
        super().__init__(sizes, embedding_dim, cross_layers, cross_bias)
        self.deep = MLP(sizes.n_fields * embedding_dim, hidden, dropout, activation)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, _ = self.table(codes)  # (B, m, D)
        return self.logit(self.cross(embeddings) + self.deep(embeddings))
