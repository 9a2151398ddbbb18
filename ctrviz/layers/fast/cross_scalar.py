"""A cross network's logit, from the one scalar that each layer changes."""

import torch
from torch import Tensor


def scalar_logit(
    x0: Tensor, weight: Tensor, bias: Tensor | None, head: Tensor
) -> Tensor:
    """Follow only α in x_k = α_k x₀ + c_k, where c_k = b₁ + … + b_k: (B, d) to (B,).

    A layer sets α_k = α_{k−1}(1 + x₀ᵀw_k) + c_{k−1}ᵀw_k, and the head takes the same
    step without the 1. So one product serves them all.
    """
    readers = torch.cat([weight, head[None]])  # (T + 1, d)
    carried = readers.new_ones(len(readers), 1)
    carried[-1] = 0
    alpha, *factors = torch.addmm(carried, readers, x0.T)  # (B,) each
    sums = torch.zeros_like(weight) if bias is None else bias.cumsum(0)  # each c_k
    for factor, shift in zip(factors, (sums * readers[1:]).sum(1), strict=True):
        alpha = torch.addcmul(shift, alpha, factor)
    return alpha
