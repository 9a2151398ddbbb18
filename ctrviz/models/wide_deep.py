"""Cheng et al. 2016, "Wide & Deep Learning for Recommender Systems"."""

from collections.abc import Sequence

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import MLP, CrossTable, FieldTable, pair_term
from ctrviz.models.base import Model


class WideDeep(Model):
    """z = b + wᵀ[x, φ(x)] + MLP(E). Each half has its own table.

    With `wide="fm"` the wide half also has a pair term, on its own embeddings.
    """

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        hidden: Sequence[int],
        crosses: Sequence[Sequence[str | int]] = (),
        wide: str = "lr",
        dropout: float = 0.0,
        activation: str | None = None,
    ) -> None:
        super().__init__()
        self.wide = FieldTable(
            sizes, embedding_dim * (wide == "fm"), name="wide.embeddings"
        )
        groups = [sizes.find_fields(cross) for cross in crosses]
        self.crosses = CrossTable(sizes, groups) if groups else None
        self.table = FieldTable(sizes, embedding_dim, linear=False)
        self.deep = MLP(sizes.n_fields * embedding_dim, hidden, dropout, activation)

    def forward(self, codes: Tensor) -> Tensor:
        wide_embeddings, wide = self.wide(codes)
        if self.wide.dim:
            wide = wide + pair_term(wide_embeddings)
        if self.crosses is not None:
            wide = wide + self.crosses(codes)
        embeddings, _ = self.table(codes)  # (B, m, D)
        return self.logit(wide + self.deep(embeddings))
