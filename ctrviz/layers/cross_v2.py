"""The cross network of DCN-V2 (Wang et al. 2021)."""

import torch
from torch import Tensor, nn

from ctrviz.layers.fast.products import product
from ctrviz.layers.tracing import note


class CrossNetV2(nn.Module):
    """x_k = x₀ ∘ (W_k x_{k−1} + b_k) + x_{k−1} under a linear head: (B, ...) to (B,).

    With a rank r, W = UVᵀ, where U and V are (d, r).
    """

    def __init__(self, width: int, depth: int, rank: int | None = None) -> None:
        super().__init__()
        shapes = [(width, width)] if rank is None else [(width, rank), (rank, width)]
        self.factors = nn.ParameterList(  # W, or U and Vᵀ; each with a layer axis
            torch.randn(depth, *shape) / shape[1] ** 0.5 for shape in shapes
        )
        self.bias = nn.Parameter(torch.zeros(depth, width))
        self.head = nn.Parameter(torch.randn(width) / width**0.5)

    def forward(self, inputs: Tensor) -> Tensor:
        x = x0 = note("cross.x0", inputs.flatten(1), "d")  # (B, d)
        for k, (bias, *factors) in enumerate(
            zip(self.bias, *self.factors, strict=True), 1
        ):
            mixed = x
            for factor in reversed(factors):
                mixed = product(mixed, factor.T)
            x = note(
                f"cross.x{k}",
                torch.addcmul(x, x0, mixed + bias),
                "d",
                weights=[bias, *factors],
            )
        return note("cross.logit", x @ self.head, weights=[self.head])
