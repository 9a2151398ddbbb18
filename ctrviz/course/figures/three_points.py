"""Lesson 13: a user and two films to drag, with their dot products and distances."""

from pathlib import Path

import torch
from torch import Tensor

from ctrviz.layers import pair_term
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import record

SCRIPT = Path(__file__).with_name("scripts") / "three_points.js"
NAMES = ["user", "Alien", "Clueless"]
SIDES = [(0, 1), (0, 2), (1, 2)]
LAYOUTS = {  # the figure opens on the last
    "In a line": [(0.7, 0.7), (1.2, 0.2), (0.2, 1.2)],
    "Alien far out": [(0.5, 1.1), (2.1, 0.4), (0.0, 1.0)],
    "As in the text": [(1.0, 1.0), (1.0, 0.0), (0.0, 1.0)],
}


def measure(points: Tensor) -> dict[str, Tensor]:
    """Compare the two ends of each side, given the (3, K) points."""
    ends = points[torch.tensor(SIDES)]  # (sides, 2, K)
    distances = (ends[:, 0] - ends[:, 1]).square().sum(1).sqrt()
    detour = distances[:2].sum()  # from film to film, by way of the user
    return {"dots": pair_term(ends), "distances": distances, "detour": detour}


def three_points() -> Scene:
    program = record(measure, points=torch.zeros(3, 2))
    data = {"program": program, "names": NAMES, "sides": SIDES, "layouts": LAYOUTS}
    return Scene(SCRIPT, data)
