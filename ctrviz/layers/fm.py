"""The factorization machine's pair term (Rendle 2010)."""

from torch import Tensor
from torch.linalg import vecdot

from ctrviz.layers.tracing import is_tracing, note


def pair_term(embeddings: Tensor) -> Tensor:
    """Return Σ_{i<j} ⟨e_i, e_j⟩, mapping (B, m, D) to (B,).

    It equals ½(‖Σe_i‖² − Σ‖e_i‖²), which costs O(mD) instead of O(m²D).
    """
    if is_tracing():
        pairs = (embeddings @ embeddings.mT).triu(1)  # (B, m, m)
        return note("fm.logit", note("fm.pairs", pairs, "field", "field").sum((1, 2)))
    total, flat = embeddings.sum(1), embeddings.flatten(1)  # (B, D), (B, mD)
    return (vecdot(total, total) - vecdot(flat, flat)) / 2
