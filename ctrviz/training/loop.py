"""The one training loop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from ctrviz.layers.fast.products import bfloat16_products
from ctrviz.models.hooks import find_hook
from ctrviz.training.inference import call
from ctrviz.training.optimizers import Optimizer
from ctrviz.training.progress import progress_bar

HISTORY = ["stage", "epoch", "loss", "validation", "seconds"]
TOLERANCE = 1e-4  # a smaller gain on validation data does not postpone the stop
# An interaction often stays hidden for a while, with the validation loss flat. So
# training never stops before it has made this many steps or met this many examples.
MIN_STEPS, MIN_EXAMPLES = 800, 500_000
# The points of an epoch whose weights are averaged.
SNAPSHOTS = (0.625, 0.75, 0.875, 1.0)


@dataclass(frozen=True)
class Examples:
    """One epoch's data, already on the device."""

    inputs: Sequence[Tensor]  # the module's arguments
    targets: Tensor  # their labels, or what else the module's own loss takes
    rows: Tensor  # which of them to train on
    sample_weight: Tensor | None = None

    def loss(self, module: nn.Module, own_loss: Any, batch: Tensor) -> Tensor:
        inputs = [tensor.index_select(0, batch).long() for tensor in self.inputs]
        targets = self.targets.index_select(0, batch)
        if own_loss:
            return own_loss(*inputs, targets)
        weight = None if self.sample_weight is None else self.sample_weight[batch]
        return log_loss(call(module, inputs), targets, weight)


def train(
    module: nn.Module,
    optimizers: Sequence[Optimizer],
    examples: Callable[[], Examples],
    *,
    epochs: int,
    batch_size: int,
    validate: Callable[[], float] | None,
    patience: int,
    bfloat16: bool,
    stage: str,
    pretrained: bool = False,
    on_epoch: Callable[[int], None] | None = None,
) -> pd.DataFrame:
    """Minimise log loss, or the module's `loss`. Return each epoch's losses and seconds.

    An epoch's result is the mean of a few snapshots of the weights, which cancels much
    of the noise of the last steps. `validate` gives that result a loss. Training stops
    after `patience` epochs without a gain, and the module ends with the best result;
    `pretrained` weights compete too. `on_epoch` sees each result, from 0.
    """
    weights = [w for w in module.state_dict().values() if w.is_floating_point()]
    started, history, steps = perf_counter(), [], 0
    best_loss, last_gain = math.inf, 0
    best = latest = None
    with progress_bar(range(epochs + 1), stage, "epoch") as bar:
        for epoch in bar:
            loss = validation_loss = math.nan
            with bfloat16_products(bfloat16):
                if epoch:
                    _assign(weights, latest)
                    data = examples()
                    loss, mean = _train_epoch(
                        module, optimizers, data, batch_size, weights
                    )
                    latest = _copy(weights) if epoch < epochs else None
                    _assign(weights, mean)
                    steps += math.ceil(len(data.rows) / batch_size)
                if validate and (epoch or pretrained):
                    validation_loss = validate()
            history.append(
                (stage, epoch, loss, validation_loss, perf_counter() - started)
            )
            if on_epoch:
                on_epoch(epoch)
            if validation_loss < best_loss - TOLERANCE:
                last_gain = epoch
            if validation_loss < best_loss:
                best_loss, best = validation_loss, _copy(weights)
            has_waited = steps >= MIN_STEPS or steps * batch_size >= MIN_EXAMPLES
            if validate and epoch - last_gain >= patience and has_waited:
                break
    _assign(weights, best)
    module.eval()
    return pd.DataFrame(history, columns=HISTORY)


def _train_epoch(
    module: nn.Module,
    optimizers: Sequence[Optimizer],
    data: Examples,
    batch_size: int,
    weights: Sequence[Tensor],
) -> tuple[float, list[Tensor]]:
    """Return the mean loss, and the mean of the snapshots of the weights."""
    module.train()
    if (own_loss := find_hook(module, "loss")) and data.sample_weight is not None:
        raise ValueError("A model with its own loss cannot take sample_weight.")
    rows = data.rows[torch.randperm(len(data.rows)).to(data.rows.device)]
    batches = rows.tensor_split(math.ceil(len(rows) / batch_size))  # none is tiny
    snapshots = sorted({math.ceil(share * len(batches)) for share in SNAPSHOTS})
    total_loss, mean = torch.zeros((), device=rows.device), []
    for step, batch in enumerate(batches, 1):
        with torch.enable_grad():
            loss = data.loss(module, own_loss, batch)
            loss.backward()
        with torch.no_grad():
            for optimizer in optimizers:
                optimizer.step()
            total_loss += loss
        if step == snapshots[0]:
            mean = _copy(weights)
        elif step in snapshots:
            for average, weight in zip(mean, weights, strict=True):
                average.lerp_(weight, 1 / (snapshots.index(step) + 1))
    mean_loss = total_loss.item() / len(batches)  # the epoch's one synchronisation
    if not math.isfinite(mean_loss):
        raise FloatingPointError(
            f"Training diverged: the loss is {mean_loss}. Lower learning_rate."
        )
    return mean_loss, mean


def _copy(weights: Sequence[Tensor]) -> list[Tensor]:
    return [weight.clone() for weight in weights]


def _assign(weights: Sequence[Tensor], values: Sequence[Tensor] | None) -> None:
    if values is not None:
        for weight, value in zip(weights, values, strict=True):
            weight.copy_(value)
