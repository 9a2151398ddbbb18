"""Lesson 09: the case that is worked by hand, followed through two layers."""

from itertools import combinations_with_replacement, permutations, product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.func import functional_call

from ctrviz.layers import CIN
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import named_tensors, record

# Each field's embedding belongs to its first value. The second value has the opposite.
FIELDS = ["gender", "age", "genre"]
EMBEDDINGS = np.array([[1, 2], [3, -1], [2, 1]])
VALUES = [("female", "male"), ("teens", "60+"), ("Shooter", "Cards")]
FILTERS = np.array(
    [[[0, 1, 0], [0, 0, 0], [0, 0, 0]], [[0, 0, 2], [0, 0, -1], [0, 0, 0]]]
)
SECOND_FILTER = np.array([[0, 0, 1], [0, 0, 0]])  # map 1 × genre
TRIPLES = list(combinations_with_replacement(range(len(FIELDS)), 3))


def follow_a_triple() -> Scene:
    """Let the reader choose both layers' weights, and see which triples come out."""
    first, second = torch.tensor(FILTERS).float(), torch.tensor(SECOND_FILTER).float()
    with torch.random.fork_rng([]):
        cin = CIN(len(FIELDS), maps=(len(FILTERS), 1))
    data = {
        "program": record(
            lambda first, second: every_row(cin, first, second),
            first=first,
            second=second,
        ),
        "fields": FIELDS,
        "values": VALUES,
        "triples": [" ∘ ".join(FIELDS[i] for i in three) for three in TRIPLES],
    }
    return Scene(Path(__file__).with_name("scripts") / "cin_triple.js", data)


def every_row(cin: CIN, first: Tensor, second: Tensor) -> dict[str, Tensor]:
    """Send all eight rows through filters `first` (H, m, m) and `second` (H, m)."""
    signs = torch.tensor(list(product([1.0, -1.0], repeat=len(FIELDS))))  # (8, m)
    X0 = signs[:, :, None] * torch.tensor(EMBEDDINGS)  # (8, m, D)
    with named_tensors() as trace:
        functional_call(cin, {"filters.0": first, "filters.1": second[None]}, X0)

    ordered = torch.einsum("gl,gij->ijl", second, first)  # (m, m, m)
    coefficients = [
        torch.stack([ordered[order] for order in set(permutations(three))]).sum()
        for three in TRIPLES
    ]
    return {
        "fields": X0,
        "maps": trace["cin.maps1"],  # (8, H, D)
        "slices": trace["cin.products2"].movedim(3, 1),  # (8, D, H, m)
        "map": trace["cin.maps2"],  # (8, 1, D)
        "pooled": trace["cin.pooled"][:, -1],  # (8,)
        "coefficients": torch.stack(coefficients),  # one for each of TRIPLES
    }
