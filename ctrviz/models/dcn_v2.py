"""Wang et al. 2021, "DCN V2: Improved Deep & Cross Network"."""

from collections.abc import Sequence

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import MLP, CrossNetV2, FieldTable
from ctrviz.models.base import Model


class DCNV2(Model):
    """z = b + wᵀ[x_T; aᴸ], with a matrix in each cross layer and the MLP beside them."""

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        cross_layers: int,
        hidden: Sequence[int],
        cross_rank: int | None = None,
        dropout: float = 0.0,
        activation: str | None = None,
    ) -> None:
        super().__init__()
        width = sizes.n_fields * embedding_dim
        self.table = FieldTable(sizes, embedding_dim, linear=False)
        self.cross = CrossNetV2(width, cross_layers, cross_rank)
        self.deep = MLP(width, hidden, dropout, activation)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, _ = self.table(codes)  # (B, m, D)
        return self.logit(self.cross(embeddings) + self.deep(embeddings))
