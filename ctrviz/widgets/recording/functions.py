"""Turn a function of tensors into a program."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from ctrviz.layers.tracing import Trace, tracing
from ctrviz.widgets.recording.program import Program


def record(
    function: Callable[..., Mapping[str, Tensor]], **inputs: Tensor
) -> dict[str, Any]:
    """Return a program that computes `function(**inputs)` for any inputs of these shapes.

    The function returns named tensors, and may take gradients or change an input in
    place. Whatever does not depend on an input is worked out now, and stored.
    """
    # Imported late: it needs private parts of PyTorch, and other widgets do not.
    from ctrviz.widgets.recording.recorder import Recorder, Unread

    own = {
        name: tensor.detach()
        .to("cpu", copy=True, memory_format=torch.contiguous_format)
        .requires_grad_(tensor.requires_grad)
        for name, tensor in inputs.items()
    }
    program = Program(own)
    # While tensors are being named, layers run their spelled-out forms.
    with named_tensors(), Unread(program), Recorder(program):
        outputs = function(**own)
    return program.to_json(outputs)


@contextmanager
def named_tensors() -> Iterator[Trace]:
    """Collect what `note` sees inside a recorded function, for it to return."""
    with tracing(_Uncopied) as trace:
        yield trace


class _Uncopied(Trace):
    def add(self, name: str, tensor: Tensor) -> Tensor:
        self[name] = tensor
        return tensor
