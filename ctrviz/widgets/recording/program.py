"""A program: flat buffers of numbers, and steps that read and write views of them.

A view is [buffer, offset, shape, strides], as in PyTorch. So a transpose, a slice or a
broadcast takes no step, and a write in place is seen by every view of its buffer.
"""

from collections.abc import Mapping
from typing import Any

from torch import Tensor

View = list[Any]
Buffer = int | list[float | str]  # the length of one that steps fill, or its numbers
SPECIAL = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}  # JSON has none


class Program:
    """A tensor is live if it depends on an input. Any other is stored as a constant."""

    def __init__(self, inputs: Mapping[str, Tensor]) -> None:
        self.buffers: list[Buffer] = []
        self.steps: list[list[Any]] = []  # a kernel, the view it writes, those it reads
        # Each entry holds a tensor too, so that its memory is not given to another.
        self._live: dict[int, tuple[int, Tensor]] = {}
        self._constants: dict[tuple[float | str, ...], int] = {}
        self.inputs = {
            name: self._add(tensor, _numbers(tensor)) for name, tensor in inputs.items()
        }

    def is_live(self, tensor: Any) -> bool:
        return isinstance(tensor, Tensor) and _address(tensor) in self._live

    def add_step(self, kernel: str, out: Tensor, *operands: Tensor) -> None:
        if out.numel():
            reads = [self._view(operand) for operand in operands]
            if not self.is_live(out):
                self._add(out, len(_memory(out)))
            self.steps.append([kernel, self._view(out), *reads])

    def make_writable(self, tensor: Tensor) -> None:
        """Prepare a constant to be written in place: each run starts from a fresh copy."""
        if not self.is_live(tensor):
            self.add_step("clone", _memory(tensor), _memory(tensor))

    def to_json(self, outputs: Mapping[str, Tensor]) -> dict[str, Any]:
        """Return the steps that the outputs need, or that change an input."""
        views = {name: self._view(tensor) for name, tensor in outputs.items()}
        needed = {*self.inputs.values(), *(view[0] for view in views.values())}
        steps = []
        for step in reversed(self.steps):
            if step[1][0] in needed:
                needed.update(view[0] for view in step[2:])
                steps.append(step)
        return {
            "buffers": [
                own if n in needed else 0 for n, own in enumerate(self.buffers)
            ],
            "inputs": self.inputs,
            "outputs": views,
            "steps": steps[::-1],
        }

    def _add(self, tensor: Tensor, buffer: Buffer) -> int:
        self.buffers.append(buffer)
        if tensor.numel():
            self._live[_address(tensor)] = len(self.buffers) - 1, tensor
        return len(self.buffers) - 1

    def _view(self, tensor: Tensor) -> View:
        shape, strides = list(tensor.shape), list(tensor.stride())
        if self.is_live(tensor):
            buffer, _ = self._live[_address(tensor)]
            return [buffer, tensor.storage_offset(), shape, strides]
        tensor = _without_repeats(tensor)
        numbers = _numbers(tensor)
        buffer = self._constants.setdefault(tuple(numbers), len(self.buffers))
        if buffer == len(self.buffers):
            self.buffers.append(numbers)
        return [buffer, 0, shape, list(tensor.expand(shape).stride())]


def _address(tensor: Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


def _memory(tensor: Tensor) -> Tensor:
    """Return the whole buffer that a tensor is a view of."""
    length = tensor.untyped_storage().nbytes() // tensor.element_size()
    return tensor.as_strided([length], [1], 0)


def _without_repeats(tensor: Tensor) -> Tensor:
    """Shorten to 1 each axis along which nothing changes."""
    for axis, size in enumerate(tensor.shape):
        if size > 1 and (tensor == tensor.narrow(axis, 0, 1)).all():
            tensor = tensor.narrow(axis, 0, 1)
    return tensor.contiguous()


def _numbers(tensor: Tensor) -> list[float | str]:
    """Return the shortest decimals that give the same numbers back."""
    values = tensor.detach().flatten()
    if not values.is_floating_point():
        return values.long().tolist()
    return [SPECIAL.get(text) or float(text) for text in values.numpy().astype(str)]
