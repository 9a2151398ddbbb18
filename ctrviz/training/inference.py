"""Run a module without training it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from ctrviz.layers.tracing import Trace, Wiring, note, tracing

MAX_TRACED_ROWS = 20_000


def predict_logits(
    module: nn.Module, inputs: Sequence[Tensor], batch_size: int = 4096
) -> Tensor:
    """Return the module's logits (rows,) on the CPU, without changing its mode."""
    device = device_of(module)
    with evaluating(module):
        batches = zip(*(tensor.split(batch_size) for tensor in inputs), strict=True)
        logits = [call(module, [t.to(device).long() for t in b]) for b in batches]
        return torch.cat(logits).cpu()


def trace_module(
    module: nn.Module, inputs: Sequence[Tensor], kind: type[Trace] = Trace
) -> Trace:
    """Return every named tensor of one forward pass. The last is always "logit"."""
    if len(inputs[0]) > MAX_TRACED_ROWS:
        raise ValueError(
            f"A trace keeps every tensor of every row, so it takes at most "
            f"{MAX_TRACED_ROWS:,} rows; got {len(inputs[0]):,}."
        )
    with (
        evaluating(module),
        tracing(kind) as trace,
        torch.set_grad_enabled(kind is Wiring),
    ):
        logits = call(module, [t.to(device_of(module)).long() for t in inputs])
        if "logit" not in trace:
            note("logit", logits)
    return trace


@contextmanager
def evaluating(module: nn.Module) -> Iterator[None]:
    """Switch dropout and gradients off for a while."""
    was_training = module.training
    try:
        with torch.no_grad():
            module.eval()
            yield
    finally:
        module.train(was_training)


def device_of(module: nn.Module) -> torch.device:
    tensor = next(module.parameters(), next(module.buffers(), None))
    return torch.device("cpu") if tensor is None else tensor.device


def call(module: Callable[..., Tensor], inputs: Sequence[Tensor]) -> Tensor:
    """Return logits (B,), whether the module gives (B,) or (B, 1)."""
    logits, rows = module(*inputs), len(inputs[0])
    if logits.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"A model must return one logit a row, ({rows},), not "
            f"{tuple(logits.shape)}."
        )
    return logits if logits.ndim == 1 else logits[:, 0]
