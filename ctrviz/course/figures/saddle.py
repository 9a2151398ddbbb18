"""Lesson 05: ReLU units that the reader adds and moves, to copy the product p × q.

A unit is set by one point, its pin. Its crease passes through the pin, at right angles
to the line from the origin, and it is zero on the origin's side.
"""

from pathlib import Path

import torch
from torch import Tensor
from torch.func import functional_call

from ctrviz.layers.mlp import MLP
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import named_tensors, record

SCRIPT = Path(__file__).with_name("scripts") / "saddle.js"
CORNERS = torch.tensor([[1, 1], [1, -1], [-1, -1], [-1, 1]]).double()
# New units go round the diagonals, four at a time: (units, 2).
PINS = torch.cat([reach * CORNERS for reach in (0.15, 0.55, 0.35, 0.75)])
STEPS = torch.arange(-10, 11).double() / 10
POINTS = torch.cartesian_prod(-STEPS, STEPS).flip(1)  # (p, q), row by row from the top
RIDGE = 1e-6  # a unit that is unused, or repeats another, must not make a fit singular
with torch.device("meta"):  # its weights always come from the pins
    LAYERS = MLP(2, [len(PINS)])


def network(points: Tensor, pins: Tensor, head: Tensor) -> tuple[Tensor, Tensor]:
    """Return an MLP's output (B,) and its units (B, H), for points (B, 2)."""
    reach = pins.square().sum(1).sqrt()
    weights = {
        "layers.0.weight": pins / reach[:, None],
        "layers.0.bias": -reach,
        "head": head,
    }
    with named_tensors() as trace:
        heights = functional_call(LAYERS, weights, points)
    return heights, trace["deep.hidden1"]


def fit(pins: Tensor, count: Tensor) -> dict[str, Tensor]:
    """Give the first `count` units the weights that make the squared error least."""
    truth = POINTS.prod(1)
    _, units = network(POINTS, pins, pins.new_zeros(len(pins)))
    head = _least_squares(units * (torch.arange(len(pins)) < count), truth)
    heights, _ = network(POINTS, pins, head)
    errors = heights - truth
    return {
        "head": head,
        "heights": heights,
        "truth": truth,
        "errors": errors,
        "error": errors.square().mean().sqrt(),
    }


def folded_product() -> Scene:
    def surface(points: Tensor, pins: Tensor, head: Tensor) -> dict[str, Tensor]:
        return {"heights": network(points, pins, head)[0]}

    corners = torch.zeros(len(CORNERS) + len(PINS), 2).double()  # a piece has no more
    data = {
        "fit": record(fit, pins=PINS, count=torch.tensor(0.0)),
        "surface": record(surface, points=corners, pins=PINS, head=PINS[:, 0]),
        "pins": PINS.round(decimals=2).tolist(),
        "steps": STEPS.tolist(),
    }
    return Scene(SCRIPT, data)


def _least_squares(A: Tensor, y: Tensor) -> Tensor:
    """Solve AᵀAw = Aᵀy by elimination, since the page's player has no solver."""
    identity = torch.eye(A.shape[1], dtype=A.dtype)
    left, right = A.T @ A / len(A) + RIDGE * identity, A.T @ y / len(A)
    rows = torch.cat([left, right[:, None]], dim=1)  # (H, H + 1)
    for k, one in enumerate(identity):
        rows = rows - (rows[:, k] - one)[:, None] * (rows[k] / rows[k, k])
    return rows[:, -1]
