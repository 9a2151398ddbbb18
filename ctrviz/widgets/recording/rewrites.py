"""Operations that the player lacks, written with those that it has.

PyTorch's own decompositions cover most. These are the ones that it treats as basic.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import torch
from torch import Tensor
from torch._decomp import decomposition_table

Indices = Sequence[Tensor | None]


def find_rewrite(operation: Any) -> Callable[..., Any] | None:
    name = operation.overloadpacket.__name__
    if name.endswith("_") and hasattr(torch.ops.aten, name[:-1]):
        return partial(_in_place, getattr(torch.ops.aten, name[:-1]))
    return REWRITES.get(name) or decomposition_table.get(operation)


def _in_place(operation: Any, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return x.copy_(operation(x, *args, **kwargs))


def _cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    lengths, shape = [tensor.shape[dim] for tensor in tensors], [*tensors[0].shape]
    shape[dim] = sum(lengths)
    dtype = reduce(torch.promote_types, (tensor.dtype for tensor in tensors))
    out = torch.zeros(shape, dtype=dtype)
    for part, tensor in zip(out.split(lengths, dim), tensors, strict=True):
        part.copy_(tensor)
    return out


def _mean(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    total = x.sum(*args, **kwargs)
    return total / (x.numel() // total.numel())


def _var_mean(
    x: Tensor,
    dim: Any = None,
    *,
    correction: float | None = None,
    keepdim: bool = False,
) -> tuple[Tensor, Tensor]:
    squares = (x - x.mean(dim, keepdim=True)).square().sum(dim, keepdim)
    count = x.numel() // squares.numel() - (1 if correction is None else correction)
    return squares / count, x.mean(dim, keepdim)


def _clamp(x: Tensor, min: Any = None, max: Any = None) -> Tensor:
    x = x if min is None else x.maximum(torch.as_tensor(min))
    return x if max is None else x.minimum(torch.as_tensor(max))


def _positions(x: Tensor) -> Tensor:
    """Number x's cells. An operation that moves these shows where it moves x's."""
    return torch.arange(x.numel()).view(x.shape)


def _take(x: Tensor, positions: Tensor) -> Tensor:
    return x.flatten().index_select(0, positions.flatten()).view(positions.shape)


def _add_at(x: Tensor, positions: Tensor, values: Tensor) -> Tensor:
    values = values.expand_as(positions).flatten()
    return x.flatten().index_add(0, positions.flatten(), values).view(x.shape)


def _index(x: Tensor, indices: Indices) -> Tensor:
    *before, last = indices
    if last is not None and last.dtype != torch.bool and before == [None] * len(before):
        axis, shape = len(before), x.shape
        rows = x.index_select(axis, last.flatten())
        return rows.view(*shape[:axis], *last.shape, *shape[axis + 1 :])
    return _take(x, torch.ops.aten.index(_positions(x), indices))


def _index_put(
    x: Tensor, indices: Indices, values: Tensor, accumulate: bool = False
) -> Tensor:
    positions = torch.ops.aten.index(_positions(x), indices)
    if not accumulate:
        x = x.where(_add_at(torch.zeros_like(x), positions, x.new_ones(())) == 0, 0)
    return _add_at(x, positions, values)


def _placed(part: Tensor, shape: list[int], view: Callable[[Tensor], Tensor]) -> Tensor:
    """Return zeros, with `part` in one view of them."""
    out = part.new_zeros(shape)
    view(out).copy_(part)
    return out


REWRITES: dict[str, Callable[..., Any]] = {
    "cat": _cat,
    "mean": _mean,
    "var_mean": _var_mean,
    "var": lambda *args, **kwargs: _var_mean(*args, **kwargs)[0],
    "clamp": _clamp,
    "index": _index,
    "index_put": _index_put,
    "_unsafe_index_put": _index_put,
    "mm": lambda a, b: torch.bmm(a[None], b[None])[0],
    "mv": lambda a, b: (a @ b[:, None])[:, 0],
    "dot": lambda a, b: (a * b).sum(),
    "addmm": lambda c, a, b, beta=1, alpha=1: torch.add(beta * c, a @ b, alpha=alpha),
    "fill": lambda x, value: torch.zeros_like(x) + value,
    "any": lambda x, *args: (x != 0).sum(*args) > 0,
    "bitwise_and": lambda a, b: a * b if a.dtype == torch.bool else NotImplemented,
    "bitwise_or": lambda a, b: (
        a.logical_or(b) if a.dtype == torch.bool else NotImplemented
    ),
    "bitwise_not": lambda a: a == 0 if a.dtype == torch.bool else NotImplemented,
    "flip": lambda x, dims: _take(x, _positions(x).flip(dims)),
    "repeat": lambda x, counts: _take(x, _positions(x).repeat(counts)),
    "gather": lambda x, dim, index: _take(x, _positions(x).gather(dim, index)),
    "scatter_add": lambda x, dim, index, values: _add_at(
        x, _positions(x).gather(dim, index), values
    ),
    "select_backward": lambda part, shape, dim, index: _placed(
        part, shape, lambda out: out.select(dim, index)
    ),
    "slice_backward": lambda part, shape, *where: _placed(
        part, shape, lambda out: torch.ops.aten.slice(out, *where)
    ),
}
