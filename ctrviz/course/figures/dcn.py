"""Lesson 08: try to move a cross network's output off the line through its input."""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.func import functional_call

from ctrviz.layers import CrossNet, CrossNetV2
from ctrviz.plots import palette
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import named_tensors, record

COLOUR = palette.PARTS["cross"]
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
POINTS = 96  # around the circle
# Where the figure opens. A layer's W is DCN-V2's matrix, and its first row is DCN's w.
START: dict[str, Any] = {
    "x0": [0.9, 0.6],
    "W": [[[0.8, 0.1], [-0.6, -0.2]], [[-0.4, 0.6], [-0.6, -0.4]]],
    "b": [[0.4, -0.4], [0.2, -0.5]],
}


def off_the_line() -> Scene:
    """Let the reader drag the input and the weights of two cross layers in a plane."""
    start = {name: torch.tensor(values) for name, values in START.items()}
    with torch.random.fork_rng([]):
        original, sequel = CrossNet(2, depth=2), CrossNetV2(2, depth=2)
    programs = {
        "DCN": record(partial(send_circle, original), **start),
        "DCN-V2": record(partial(send_circle, sequel), **start),
    }
    script = Path(__file__).with_name("scripts") / "cross_line.js"
    return Scene(script, {"programs": programs, "start": START})


def send_circle(
    network: CrossNet | CrossNetV2, x0: Tensor, W: Tensor, b: Tensor
) -> dict[str, Tensor]:
    """Send the circle through x0 (2,) into layers with W (T, 2, 2) and b (T, 2).

    The circle begins at x0. The measures say where each layer puts that first point.
    """
    angles = torch.arange(POINTS)[:, None] * 2 * torch.pi / POINTS
    across = torch.stack([-x0[1], x0[0]])  # x0, turned by a right angle
    circle = angles.cos() * x0 + angles.sin() * across  # (POINTS, 2)

    if isinstance(network, CrossNet):
        weights, shift = {"weight": W[:, 0]}, b.cumsum(0)  # (T, 2)
    else:  # its bias is multiplied by x0, and so shifts nothing
        weights, shift = {"factors.0": W}, 0 * b
    with named_tensors() as trace:
        functional_call(network, weights | {"bias": b}, circle)
    moved = torch.stack([trace[f"cross.x{k + 1}"] for k in range(len(b))])

    x, squared_length = moved[:, 0], x0 @ x0  # (T, 2), ()
    return {
        "circle": circle,
        "moved": moved,  # (T, POINTS, 2)
        "shift": shift,
        "alpha": (x - shift) @ x0 / squared_length,  # (T,)
        "nearest": (x @ x0 / squared_length)[:, None] * x0,  # (T, 2), on the line
        "distance": (x @ across).abs() / squared_length.sqrt(),  # (T,), from it
    }
