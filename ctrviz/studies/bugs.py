"""A DeepFM with the usual mistakes, one at a time, for lesson 07's bug hunt."""

from collections.abc import Collection, Sequence

from torch import Tensor, nn

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import pair_term
from ctrviz.models.deepfm import DeepFM

BUGS = {
    "unit_variance": "embeddings from N(0, 1)",
    "no_activation": "no activations",
    "no_head": "hidden units summed",
    "flattened": "FM on flattened input",
    "two_sigmoids": "sigmoid applied twice",
    "stuck_in_eval": "stuck in eval mode",
}
VARIANTS = {"none": [], **{bug: [bug] for bug in BUGS}, "all": list(BUGS)}
DROPOUT = 0.2


class BuggyDeepFM(DeepFM):
    def __init__(
        self,
        sizes: Sizes,
        embedding_dim: int,
        hidden: Sequence[int],
        *,
        bugs: Collection[str],
    ) -> None:
        activation = "identity" if "no_activation" in bugs else "relu"
        dropout = 0.0 if "stuck_in_eval" in bugs else DROPOUT  # eval mode turns it off
        super().__init__(sizes, embedding_dim, hidden, dropout, activation)
        self.bugs = bugs
        if "unit_variance" in bugs:
            nn.init.normal_(self.table.weight)
        if "no_head" in bugs:
            nn.init.ones_(self.deep.head).requires_grad_(False)

    def forward(self, codes: Tensor) -> Tensor:
        embeddings, linear = self.table(codes)
        paired = (
            embeddings.flatten(1)[..., None] if "flattened" in self.bugs else embeddings
        )
        logit = self.logit(linear + pair_term(paired) + self.deep(embeddings))
        return logit.sigmoid() if "two_sigmoids" in self.bugs else logit
