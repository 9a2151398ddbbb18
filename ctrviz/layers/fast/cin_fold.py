"""CIN's logit, exactly, without its (B, H, m, D) tensors.

With no activation, a CIN is linear in each layer's maps. So the head's weights can be
pushed down through the last two layers before any data is touched. What remains is to
multiply each map of the layer below them by a quadratic in x, the m field values at one
embedding coordinate. The first layer's maps are quadratics in x too, and one matrix
product evaluates them all.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from ctrviz.layers.fast.products import for_product, product

CPU_BLOCK = 2**22  # products in one block of rows, so that it stays in the cache


def folded_logit(embeddings: Tensor, filters: Sequence[Tensor], head: Tensor) -> Tensor:
    """Map embeddings (B, m, D) to the logit (B,)."""
    _, m, dim = embeddings.shape
    heads = head.split([len(layer) for layer in filters])
    kept = max(len(filters) - 2, 1)  # how many layers' maps are computed
    readout = _fold(filters[kept:], heads[kept - 1 :], m)
    quadratics = _pair_weights(torch.cat([pad(filters[0], (0, 1, 0, 1)), readout]))

    first, last = quadratics.split([len(filters[0]), len(readout)])  # (H, P) each
    # With few fields, Σ_h (first q)_h (last q)_h is cheaper as one form qᵀSq.
    is_small = kept == 1 and first.shape[1] < 3 * len(first)
    weights = for_product(first.T @ last + last.T @ first if is_small else quadratics)

    def block_logit(block: Tensor) -> Tensor:
        x = for_product(block).transpose(0, 1).flatten(1)  # (m, N), N = rows × D
        x = pad(x, (0, 0, 0, 1), value=1)
        logits = _Quartic.apply(weights, x) if is_small else through_maps(x)  # (N,)
        return logits.to(head.dtype).view(len(block), dim).sum(1)

    def through_maps(x: Tensor) -> Tensor:
        both = product(weights, _PairProducts.apply(x))
        maps, coefficients = both.split([len(first), len(last)])  # (H, N) each
        terms = []
        for layer, pooling in zip(filters[1:kept], heads, strict=False):
            terms.append(for_product(pooling) @ maps)
            maps = product(layer.flatten(1), (maps[:, None] * x[:m]).flatten(0, 1))
        return sum(terms, start=(maps * coefficients).sum(0))

    if not embeddings.is_cpu:
        return block_logit(embeddings)
    rows = max(CPU_BLOCK // (dim * sum(quadratics.shape)), 64)
    return torch.cat([block_logit(block) for block in embeddings.split(rows)])


def _fold(filters: Sequence[Tensor], heads: Sequence[Tensor], m: int) -> Tensor:
    """Return, for each map below the given layers, what multiplies it in the logit.

    That is a quadratic in x, written as an (m + 1, m + 1) form in [x; 1].
    """
    form = heads[-1][:, None]  # (H, terms); each layer multiplies the terms by m + 1
    for layer, pooling in zip(filters[::-1], heads[-2::-1], strict=True):
        pushed = (form.T @ layer.flatten(1)).view(-1, *layer.shape[1:])  # (terms, H, m)
        constants = pad(pooling[None, :, None], (0, 0, 0, 0, len(pushed) - 1, 0))
        form = torch.cat([pushed, constants], dim=2).transpose(0, 1).flatten(1)
    return pad(form, ((m + 1) ** 2 - form.shape[1], 0)).view(-1, m + 1, m + 1)


def _pair_weights(forms: Tensor) -> Tensor:
    """Turn (H, n, n) quadratic forms into weights on `_PairProducts`."""
    cells, shares = _pair_cells(forms.shape[1], forms.device)
    return (forms + forms.mT).flatten(1).index_select(1, cells) * shares


@cache
@torch.inference_mode(False)  # cached tensors must serve training too
def _pair_cells(n: int, device: torch.device) -> tuple[Tensor, Tensor]:
    field = torch.arange(n, device=device)
    shift = torch.arange(n // 2 + 1, device=device)[:, None]
    counted_twice = (shift == 0) | (2 * shift == n)
    shares = torch.where(counted_twice, 0.5, 1.0).expand(-1, n)
    return (field * n + (field + shift) % n).flatten(), shares.flatten()


def _pair_products(x: Tensor) -> Tensor:
    """Multiply each of n rows by itself and by the next n // 2, wrapping around.

    That meets every pair in half of n² products, and needs no gather.
    """
    n, columns = x.shape
    ring = torch.cat([x, x[: n // 2]])
    shifted = ring.as_strided((n // 2 + 1, n, columns), (columns, columns, 1))
    return torch.mul(shifted, x, out=x.new_empty(shifted.shape)).flatten(0, 1)


def _pull_back(x: Tensor, by_products: Tensor) -> Tensor:
    """Turn a gradient by `_pair_products(x)`, (P, N), into one by x, (n, N)."""
    n = len(x)
    ring = torch.cat([x, x[: n // 2]])
    total = torch.zeros_like(ring)
    for shift, gradient in enumerate(by_products.split(n)):
        total[:n].addcmul_(gradient, ring[shift : shift + n])
        total[shift : shift + n].addcmul_(gradient, x)
    return total[:n] + pad(total[n:], (0, 0, 0, n - n // 2))


class _PairProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        ctx.save_for_backward(x)
        return _pair_products(x)

    @staticmethod
    def backward(ctx: Any, *outputs: Tensor) -> Tensor:
        return _pull_back(ctx.saved_tensors[0], outputs[0])


class _Quartic(torch.autograd.Function):
    """½ qᵀSq for each column x, where q is its pair products and S is symmetric.

    Every term has degree four in x, so by Euler's theorem the value is x · gradient / 4.
    That sum runs over n rows and not P, and the gradient is then already there.
    """

    @staticmethod
    def forward(ctx: Any, form: Tensor, x: Tensor) -> Tensor:
        q = _pair_products(x)  # (P, N)
        slope = _pull_back(x, product(form, q))  # (n, N)
        ctx.save_for_backward(form, x, q, slope)
        return (x * slope).sum(0) / 4

    @staticmethod
    def backward(ctx: Any, *outputs: Tensor) -> tuple[Tensor, Tensor]:
        form, x, q, slope = ctx.saved_tensors
        if torch.is_grad_enabled():  # a second derivative needs both in its graph
            q = _PairProducts.apply(x)
            slope = _pull_back(x, product(form, q))
        return product(q * outputs[0], q.T) / 2, slope * outputs[0]
