"""How far a cross network's outputs are from multiples of its input."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.layers import CrossNet
from ctrviz.training.inference import trace_module


@dataclass(frozen=True)
class CrossLayers:
    """The terms of x_k = α_k x₀ + c_k, for k from 0 to T."""

    outputs: np.ndarray  # x_k, (T + 1, B, d), from the spelled-out layers
    alphas: np.ndarray  # α_k, (T + 1, B), from its own formula
    shifts: np.ndarray  # c_k, (T + 1, d), the summed biases

    def residuals(self, *, minus_shift: bool = False) -> np.ndarray:
        """Return (T + 1, B): the share of x_k's length that α_k x₀ leaves unexplained."""
        gap = self.outputs - self.alphas[..., None] * self.outputs[0]
        gap = gap - minus_shift * self.shifts[:, None]
        return np.linalg.norm(gap, axis=2) / np.linalg.norm(self.outputs, axis=2)


def cross_layers(model: CTRClassifier, X: Any) -> CrossLayers:
    """Run a fitted model's cross network on X, in float64."""
    codes = model.encode(X)
    module = deepcopy(model.module_).cpu().double()
    cross = next(
        (part for part in module.modules() if isinstance(part, CrossNet)), None
    )
    if cross is None:
        raise ValueError(f"{model.model!r} has no CrossNet. Fit 'crossnet' or 'dcn'.")
    trace, weights = trace_module(module, [codes]), cross.weight.detach()
    outputs = torch.stack([trace[f"cross.x{k}"] for k in range(len(weights) + 1)])
    biases = torch.zeros_like(weights) if cross.bias is None else cross.bias.detach()
    shifts = torch.cat([weights.new_zeros(1, weights.shape[1]), biases.cumsum(0)])
    alphas = [outputs.new_ones(len(codes))]
    for w, shift in zip(weights, shifts, strict=False):
        alphas.append(alphas[-1] * (1 + outputs[0] @ w) + shift @ w)
    return CrossLayers(outputs.numpy(), torch.stack(alphas).numpy(), shifts.numpy())
