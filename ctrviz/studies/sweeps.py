"""The settings that are moved one at a time, and the models that they are moved in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ctrviz.models import CLICK_MODELS
from ctrviz.studies.clicks import CLICKS
from ctrviz.studies.hybrids import CHOICES
from ctrviz.studies.study import Study, Trial

SWEPT_DATA = ("planted", "movies")


@dataclass(frozen=True)
class Sweep:
    label: str
    recorded: Sequence[Any]  # the values in the recorded table
    offered: Sequence[Any]  # the values that a reader with a kernel can train
    settings: Callable[[Any], dict[str, Any]]

    def trials(self, data: str, model: str, value: Any) -> list[Trial]:
        return CLICKS.trials(data, model, self.settings(value))


EMBEDDING = Sweep(
    "embedding size D", (1, 2, 4, 8, 16), range(1, 33), lambda d: {"embedding_dim": d}
)
ROWS = Sweep(
    "% of training rows",
    (5, 15, 40, 100),
    range(5, 101, 5),
    lambda p: {"share": p / 100},
)
MLP_WIDTH = Sweep(
    "MLP width", (4, 8, 32, 128), range(4, 257, 4), lambda w: {"hidden": (w, w // 2)}
)
CROSS_DEPTH = Sweep(
    "cross layers", (0, 1, 3, 6), range(9), lambda t: {"cross_layers": t}
)
CIN_DEPTH = Sweep(
    "CIN layers", (1, 2, 3, 4), range(1, 6), lambda t: {"cin_maps": (16,) * t}
)
CIN_MAPS = Sweep(
    "CIN maps", (1, 4, 16, 48), range(1, 65), lambda h: {"cin_maps": (h,) * 3}
)

SWEEPS = {model: [EMBEDDING, ROWS] for model in CLICK_MODELS} | {
    "lr": [ROWS],
    "poly2": [ROWS],
    "dnn": [MLP_WIDTH, EMBEDDING, ROWS],
    # These two find the planted triple only with some seeds, which hides D's effect.
    "fnn": [ROWS, EMBEDDING],
    "deep_crossing": [ROWS, EMBEDDING],
    "crossnet": [CROSS_DEPTH, EMBEDDING, ROWS],
    "cin": [CIN_DEPTH, CIN_MAPS, EMBEDDING, ROWS],
    "xdeepfm": [EMBEDDING, CIN_DEPTH, ROWS],
}


def family_trials(data: str, parts: Sequence[str]) -> list[Trial]:
    model = f"hybrid {'+'.join(parts)}"
    return CLICKS.trials(data, model, {}, range(3))


def sweep_trials(_: Study) -> list[Trial]:
    family = [t for data in SWEPT_DATA for p in CHOICES for t in family_trials(data, p)]
    return family + [
        trial
        for data in SWEPT_DATA
        for model, sweeps in SWEEPS.items()
        for sweep in sweeps
        for value in sweep.recorded
        for trial in sweep.trials(data, model, value)
    ]
