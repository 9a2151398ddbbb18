"""Any choice of five parts on one table. Most named click models are such a choice."""

from collections.abc import Sequence
from itertools import combinations

from torch import Tensor

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import CIN, MLP, CrossNet, FieldTable, pair_term
from ctrviz.models.base import Model

PARTS = ("linear", "fm", "deep", "cross", "cin")
CHOICES = [parts for n in range(1, 6) for parts in combinations(PARTS, n)]


class Hybrid(Model):
    """z = b + the sum of the chosen parts."""

    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        hidden: Sequence[int],
        cross_layers: int,
        cin_maps: Sequence[int],
        parts: Sequence[str],
    ) -> None:
        super().__init__()
        dim = embedding_dim if set(parts) != {"linear"} else 0
        self.table = FieldTable(sizes, dim, linear="linear" in parts)
        self.has_pairs, width = "fm" in parts, sizes.n_fields * dim
        self.cross = CrossNet(width, cross_layers) if "cross" in parts else None
        self.cin = CIN(sizes.n_fields, cin_maps) if "cin" in parts else None
        self.deep = MLP(width, hidden) if "deep" in parts else None

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)  # (B, m, D), (B,)
        parts = pair_term if self.has_pairs else None, self.deep, self.cross, self.cin
        return self.logit(sum((f(embeddings) for f in parts if f is not None), linear))
