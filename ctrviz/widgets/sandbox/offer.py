"""A model as the playground offers it: a program and a diagram for each of its sizes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import nn

from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.models import CLICK_MODELS, Builder, build, find_builder, settings_of
from ctrviz.models.base import Model
from ctrviz.models.hooks import find_hook
from ctrviz.plots.diagram import drawing
from ctrviz.plots.tensors import faces
from ctrviz.studies.contests import NAMES
from ctrviz.training.device import seeded
from ctrviz.widgets.architecture import click_boxes
from ctrviz.widgets.sandbox import programs
from ctrviz.widgets.sandbox.world import CODES, FIELDS, SIZES

UNITS, MAPS = 16, 4  # in each layer of an MLP, and of a CIN
MAX_WEIGHTS = 20_000
LABELS = NAMES | {"wide_deep": "Wide & Deep"}  # here it has the cross app × hour


def name_of(model: str | Builder) -> str:
    return model if isinstance(model, str) else getattr(model, "__name__", "your model")


def offer(
    model: str | Builder, dims: Sequence[int], depths: Sequence[int], diagrams: bool
) -> dict[str, Any]:
    """Return a model at each size. A size that it has no use for is 0."""
    if isinstance(model, nn.Module):
        raise TypeError(
            "The playground builds the model for its own fields. Pass the class, "
            f"{type(model).__name__}, and not a module that is already built."
        )
    builder = find_builder(model, CLICK_MODELS)
    uses = set(settings_of(builder))
    dims = dims if "embedding_dim" in uses else []
    depths = depths if uses & {"hidden", "cin_maps", "cross_layers"} else []
    sizes = {}
    for dim, depth in product(dims or [0], depths or [0]):
        settings = CTRClassifier(
            embedding_dim=dim,
            hidden=(UNITS,) * depth,
            cin_maps=(MAPS,) * depth,
            cross_layers=depth,
            crosses=[("app", "hour")] * (model == "wide_deep"),
        ).get_params()
        with seeded(0, torch.device("cpu")):
            module = build(builder, SIZES, settings)
            _check(module, name_of(model))
            program = programs.record_model(module)
        _check_rows_are_apart(module, name_of(model))
        sizes[f"{dim} {depth}"] = {
            "model": program,
            "adam": programs.record_adam(len(program["buffers"][0])),
            "diagram": _diagram(module) if diagrams else None,
        }
    label = LABELS.get(name_of(model), name_of(model))
    return {"label": label, "dims": [*dims], "depths": [*depths], "sizes": sizes}


def _check(module: nn.Module, name: str) -> None:
    if find_hook(module, "loss") or find_hook(module, "branches"):
        raise ValueError(
            f"The playground trains in one stage, on log loss. {name} has its own loss, "
            "or branches to pre-train."
        )
    count = sum(
        weight.numel() for weight in module.parameters() if weight.requires_grad
    )
    if not 0 < count <= MAX_WEIGHTS:
        raise ValueError(
            f"The playground trains 1 to {MAX_WEIGHTS:,} weights; {name} has {count:,}."
        )


def _check_rows_are_apart(module: nn.Module, name: str) -> None:
    if not torch.allclose(module(CODES[:8]), module(CODES)[:8], atol=1e-4):
        raise ValueError(
            f"In {name}, a row's logit depends on the rest of its batch, as with batch "
            "norm. The playground's batch has the hidden cells too, which would then leak."
        )


def _diagram(module: nn.Module) -> dict[str, Any]:
    """Return an empty diagram, and which of a row's numbers each of its images shows."""
    output = "add what arrives, and the bias b" * isinstance(module, Model)
    boxes = click_boxes(module, CODES[:1], dict.fromkeys(FIELDS, ""), output=output)
    places = {}
    for name, box in boxes.items():
        if box.values is not None:
            numbered = np.arange(box.values.size).reshape(box.values.shape)
            places[name] = [face.tolist() for face in faces(numbered)]
            boxes[name] = replace(box, values=np.zeros_like(box.values))
    markup = drawing.draw(boxes, "The model, from its input to its output")
    return {"markup": markup, "places": places}
