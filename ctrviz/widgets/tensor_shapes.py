"""Every tensor of a forward pass, as the sizes move."""

from itertools import groupby

import torch

from ctrviz.encoding.layout import FIRST_VALUE, Sizes
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.layers import Trace
from ctrviz.models import CLICK_MODELS, Builder, build, find_builder, settings_of
from ctrviz.plots import svg, tensors
from ctrviz.training.device import seeded
from ctrviz.training.inference import trace_module
from ctrviz.widgets.controls import Slider
from ctrviz.widgets.explorer import Explorer

BATCH, FIELD_SIZE = 2, 10
BRANCHES = {
    "embeddings": "input",
    "logit": "output",
    "deep": "MLP",
    "fm": "FM",
    "cin": "CIN",
}


def shapes(model: str | Builder = "cin") -> Explorer:
    """Draw a real forward pass of an untrained model, with shapes and weight counts."""
    builder = find_builder(model, CLICK_MODELS)
    uses = set(settings_of(builder))
    controls = [
        Slider("fields", "fields m", (3, 5, 8), start=5, live_options=range(2, 21))
    ]
    if "embedding_dim" in uses:
        controls.append(
            Slider(
                "dim",
                "embedding size D",
                (4, 8, 12),
                start=8,
                live_options=range(1, 33),
            )
        )
    if "cin_maps" in uses:
        controls.append(
            Slider("maps", "maps H", (2, 4, 6), start=4, live_options=range(1, 33))
        )
    elif "hidden" in uses:
        controls.append(
            Slider(
                "units", "MLP width", (8, 16, 24), start=16, live_options=range(1, 65)
            )
        )
    if uses & {"cin_maps", "hidden", "cross_layers"}:
        controls.append(
            Slider("depth", "depth", (1, 2, 3), start=3, live_options=range(1, 7))
        )

    def draw(
        fields: int, dim: int = 8, maps: int = 4, units: int = 16, depth: int = 1
    ) -> list[str]:
        settings = CTRClassifier(
            embedding_dim=dim,
            cin_maps=(maps,) * depth,
            hidden=(units,) * depth,
            cross_layers=depth,
        ).get_params()
        sizes = Sizes((FIELD_SIZE,) * fields)
        with seeded(0, torch.device("cpu")) as rng:
            codes = sizes.offsets + rng.integers(
                FIRST_VALUE, FIELD_SIZE, (BATCH, fields)
            )
            module = build(builder, sizes, settings)
        total = sum(weight.numel() for weight in module.parameters())
        summary = (
            f"{total:,} parameters, with {FIELD_SIZE} values a field. "
            f"The batch has {BATCH} rows, and the first is drawn."
        )
        return [
            svg.banner(summary),
            *trace_panels(trace_module(module, [torch.tensor(codes)])),
        ]

    return Explorer(controls, draw)


def trace_panels(trace: Trace) -> list[str]:
    """Draw the first row of each tensor, with the tensors of a branch side by side."""
    panels = []
    for branch, names in groupby(trace, key=lambda name: name.partition(".")[0]):
        panels.append(svg.banner(BRANCHES.get(branch, branch), "cv-branch"))
        for name in names:
            note = str(tuple(trace[name].shape))
            if count := trace.parameters[name]:
                note += f"\n{count:,} weight{'s' * (count > 1)}"
            panels.append(
                tensors.tensor(trace[name][0].numpy(), name, trace.axes[name], note)
            )
    return panels
