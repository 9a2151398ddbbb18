"""Watch PyTorch run a function, and write each operation as a step for the player."""

from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from ctrviz.widgets.recording.program import Program
from ctrviz.widgets.recording.rewrites import find_rewrite

# The kernels of scripts/kernels.js, by kind.
ELEMENTWISE = {
    *("clone", "neg", "abs", "sign", "floor", "trunc", "sqrt", "rsqrt", "reciprocal"),
    *("exp", "expm1", "log", "log1p", "sin", "cos", "tanh", "sigmoid", "relu"),
    *("add", "sub", "mul", "div", "pow", "maximum", "minimum", "where"),
    *("eq", "ne", "lt", "le", "gt", "ge", "logical_not", "logical_and", "logical_or"),
}
REDUCTIONS = {"sum", "prod", "amax", "amin"}
SCANS = {"cumsum", "cumprod"}
# These read a tensor's shape, and none of its numbers.
SHAPE_ONLY = {"empty_like", "zeros_like", "ones_like", "full_like"} | {
    f"new_{fill}" for fill in ("empty", "empty_strided", "zeros", "ones", "full")
}
READ = "Python code cannot read a tensor's value."


class Unread(TorchFunctionMode):
    """Refuses the ways to read a tensor that are no operation, and so pass the recorder."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program = program

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        is_read = function in (Tensor.tolist, Tensor.numpy, Tensor.__array__)
        if is_read and self.program.is_live(args[0]):
            raise NotImplementedError(
                f"The page's player lacks {function.__name__}. {READ}"
            )
        return function(*args, **kwargs or {})


class Recorder(TorchDispatchMode):
    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program = program
        self.rewriting: list[Any] = []  # the operations under way, outermost first

    def __torch_dispatch__(
        self, operation: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        name, kwargs = operation.overloadpacket.__name__, kwargs or {}
        if torch.Tag.nondeterministic_seeded in operation.tags:
            raise self._lacks(operation, "A recording cannot draw random numbers.")
        if name in SHAPE_ONLY or not self._any_live([*args, *kwargs.values()]):
            out = operation(*args, **kwargs)
            return out.zero_() if "empty" in name else out
        if torch.Tag.data_dependent_output in operation.tags:
            raise self._lacks(operation, READ)
        for attempt in (self._composite, self._view, self._step, self._rewrite):
            if (out := attempt(operation, *args, **kwargs)) is not NotImplemented:
                return out
        raise self._lacks(operation)

    def _composite(self, operation: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Record the parts of an operation that has no kernel in PyTorch either."""
        with self:
            return operation.decompose(*args, **kwargs)

    def _view(self, operation: Any, /, *args: Any, **kwargs: Any) -> Any:
        is_view = operation.is_view or torch.Tag.inplace_view in operation.tags
        if is_view or operation is torch.ops.aten._unsafe_view.default:
            return operation(*args, **kwargs)
        return NotImplemented

    def _rewrite(self, operation: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not (rewrite := find_rewrite(operation)) or operation in self.rewriting:
            return NotImplemented
        self.rewriting.append(operation)
        try:
            with self:
                return rewrite(*args, **kwargs)
        finally:
            self.rewriting.pop()

    def _step(self, operation: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Run and record an operation for which the player has a kernel."""
        name, x = operation.overloadpacket.__name__, args[0]
        add_step = self.program.add_step
        if name == "copy_":
            self.program.make_writable(x)
            add_step(_cast(args[1], x), x, args[1].expand_as(x))
            return operation(*args, **kwargs)
        if name == "_to_copy":
            out = operation(*args, **kwargs)
            add_step(_cast(x, out), out, x)
        elif name in ELEMENTWISE and set(kwargs) <= {"alpha", "memory_format"}:
            out = operation(*args, **kwargs)
            name = "logical_or" if (name, out.dtype) == ("add", torch.bool) else name
            operands = [*args, *([kwargs["alpha"]] if "alpha" in kwargs else [])]
            add_step(name, out, *(torch.as_tensor(a).expand_as(out) for a in operands))
        elif name in REDUCTIONS:
            out = operation(*args, **kwargs)
            add_step(name, out, _axes_last(x, args[1] if args[1:] else None))
        elif name in SCANS:
            out = operation(*args, **kwargs)
            add_step(name, _axes_last(out, args[1]), _axes_last(x, args[1]))
        elif name == "bmm":
            add_step(name, out := operation(*args), *args)
        elif name == "index_select":
            out, (_, axis, index) = operation(*args), args
            add_step(name, out.movedim(axis, 0), x.movedim(axis, 0), index)
        elif name == "index_add" and not kwargs:
            out, (_, axis, index, rows) = operation(*args), args
            first = [tensor.movedim(axis, 0) for tensor in (out, x, rows)]
            add_step(name, *first, index)
        else:
            return NotImplemented
        return out

    def _any_live(self, values: Any) -> bool:
        if isinstance(values, list | tuple):
            return any(map(self._any_live, values))
        return self.program.is_live(values)

    def _lacks(self, operation: Any, advice: str = "") -> NotImplementedError:
        outermost = [*self.rewriting, operation][0]
        return NotImplementedError(
            f"The page's player lacks the operation {outermost.overloadpacket}. "
            + (advice or "Write that step with others.")
        )


def _axes_last(tensor: Tensor, axes: int | list[int] | None) -> Tensor:
    """Move axes to the end. To name none is to name them all."""
    listed = [axes] if isinstance(axes, int) else axes or []
    return tensor.movedim(listed, list(range(-len(listed), 0)))


def _cast(source: Tensor, target: Tensor) -> str:
    """Name the kernel that copies between these types. The player has only floats."""
    if target.dtype == torch.bool:
        return "to_bool"
    return "clone" if target.is_floating_point() else "trunc"
