"""The large matrix products, and the precision in which they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor

from ctrviz.layers.tracing import is_tracing

# Without AVX-512, oneDNN is no faster than PyTorch's default.
HAS_ONEDNN = (
    torch.backends.mkl.is_available()
    and torch.backends.mkldnn.is_available()
    and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
ONEDNN_MIN_WORK = 2**22  # fewer multiplications do not repay its set-up

_reduced: ContextVar[bool] = ContextVar("reduced", default=False)


@contextmanager
def bfloat16_products(enabled: bool = True) -> Iterator[None]:
    """Run the MLP's and CIN's products in bfloat16. Weights stay as they are."""
    token = _reduced.set(enabled)
    try:
        yield
    finally:
        _reduced.reset(token)


def for_product(tensor: Tensor) -> Tensor:
    return tensor.bfloat16() if _reduced.get() else tensor


def product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """Return left (R, I) @ right (I, O) + bias (O,), by the fastest route."""
    left, right = for_product(left), for_product(right)
    bias = None if bias is None else for_product(bias)
    is_large = left.numel() * right.shape[1] >= ONEDNN_MIN_WORK and right.shape[1] > 1
    is_float = left.is_cpu and left.dtype == torch.float32
    if is_large and HAS_ONEDNN and is_float and not is_tracing():
        return _OneDNNProduct.apply(left, right, bias)
    return _plain_product(left, right, bias)


def _plain_product(left: Tensor, right: Tensor, bias: Tensor | None) -> Tensor:
    return left @ right if bias is None else torch.addmm(bias, left, right)


class _OneDNNProduct(torch.autograd.Function):
    """PyTorch sends float32 to MKL, which on AMD runs at half the speed of oneDNN.

    This is the operator that `torch.compile` emits for a linear layer on a CPU. It is
    private, so the plain product stands in if it has gone or changed.
    """

    @staticmethod
    def forward(ctx: Any, left: Tensor, right: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(left, right)
        weight = right.T if right.is_contiguous() else right.T.contiguous()
        try:
            linear = torch.ops.mkldnn._linear_pointwise
            return linear(left, weight, bias, "none", [], "")
        except (AttributeError, RuntimeError, TypeError):
            return _plain_product(left, right, bias)

    @staticmethod
    def backward(ctx: Any, *outputs: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        (left, right), (gradient,) = ctx.saved_tensors, outputs
        by_bias = gradient.sum(0) if ctx.needs_input_grad[2] else None
        if right.is_contiguous():  # give the gradient the layout of its tensor
            return product(gradient, right.T), product(left.T, gradient), by_bias
        return product(gradient, right.T), product(gradient.T, left).T, by_bias
