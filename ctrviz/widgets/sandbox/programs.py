"""What the playground computes, recorded for the page to play.

Rows in one cell have the same codes, and so the same logit. A batch of the cells, each
counted as often as it was clicked and missed, thus has the gradient of all the rows.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import softplus
from torch.optim.adam import adam

from ctrviz.training.inference import call
from ctrviz.widgets.recording import named_tensors, record
from ctrviz.widgets.sandbox.world import CODES

L2 = 1.0  # L2/2 × the squared weights is added to the loss summed over the rows
DIGITS = 3  # of the first weights, which the page carries


def record_model(module: nn.Module) -> dict[str, Any]:
    """Record one forward and backward pass, from a flat vector of the weights."""
    trained = {name: w for name, w in module.named_parameters() if w.requires_grad}

    def evaluate(weights: Tensor, clicks: Tensor, misses: Tensor) -> dict[str, Tensor]:
        parts = weights.split([w.numel() for w in trained.values()])
        own = {
            name: part.view(trained[name].shape)
            for name, part in zip(trained, parts, strict=True)
        }
        with named_tensors() as trace:
            logits = call(lambda codes: functional_call(module, own, codes), [CODES])
        losses = clicks * softplus(-logits) + misses * softplus(logits)  # (cells,)
        loss = losses.sum() / (clicks + misses).sum().clamp(min=1)
        (gradient,) = torch.autograd.grad(loss, weights)
        chances = logits.sigmoid()
        return {
            **trace,
            "logit": logits,
            " probability": chances,
            " gradient": gradient,
        }

    first = torch.cat([w.detach().flatten() for w in trained.values()])
    first = first.round(decimals=DIGITS).requires_grad_()
    counts = torch.zeros(len(CODES))
    return record(evaluate, weights=first, clicks=counts, misses=counts)


@cache
def record_adam(n_weights: int) -> dict[str, Any]:
    """Record one step of PyTorch's Adam, which changes its inputs in place."""

    def update(
        weights: Tensor,
        gradient: Tensor,
        mean: Tensor,
        square: Tensor,
        step: Tensor,
        rate: Tensor,
        rows: Tensor,
    ) -> dict[str, Tensor]:
        gradient = gradient + L2 / rows.clamp(min=1) * weights
        adam(
            *([weights], [gradient], [mean], [square], [], [step]),
            foreach=False,
            differentiable=True,  # this form keeps the step count in a tensor
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=rate,
            weight_decay=0,
            eps=1e-8,
            maximize=False,
        )
        return {"weights": weights, "mean": mean, "square": square, "step": step}

    vectors = dict.fromkeys(["weights", "gradient", "mean", "square"], n_weights)
    shapes = vectors | dict.fromkeys(["step", "rate", "rows"], ())
    return record(update, **{name: torch.zeros(size) for name, size in shapes.items()})


def record_auc() -> dict[str, Any]:
    """Record how often a click scores above a miss, with a tie as half."""

    def auc(scores: Tensor, clicks: Tensor, misses: Tensor) -> dict[str, Tensor]:
        order = (scores[:, None] - scores).sign()  # (cells, cells)
        lead = clicks @ order @ misses / (clicks.sum() * misses.sum())
        return {"auc": (1 + lead) / 2}

    zeros = torch.zeros(len(CODES))
    return record(auc, scores=zeros, clicks=zeros, misses=zeros)
