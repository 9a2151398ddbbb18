"""Gather the playground's world, models and opening state for scripts/playground/."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ctrviz.models import Builder
from ctrviz.plots import svg
from ctrviz.plots.diagram import drawing
from ctrviz.widgets.architecture import KEY
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.sandbox import programs, world
from ctrviz.widgets.sandbox.offer import name_of, offer

MODELS = (
    *("lr", "poly2", "fm", "dnn", "wide_deep", "deepfm"),
    *("crossnet", "dcn", "dcn_v2", "cin", "xdeepfm"),
)
RATES = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
PACES = (3, 15, 60, 300)  # steps a second
MAX_DIM, MAX_DEPTH = 16, 4


def playground(
    model: str | Builder = "fm",
    against: str | Builder | None = None,
    *,
    models: Sequence[str | Builder] = MODELS,
    dims: Sequence[int] = (1, 2, 4, 8),
    depths: Sequence[int] = (1, 2, 3),
    embedding_dim: int = 4,
    depth: int = 2,
    pattern: str = "pair",
    hide: bool = True,
    rows: int = 4000,
    noise: float = 0.05,
    playing: bool = False,
    compact: bool = False,
) -> Scene:
    """Paint where people click, and train real models on it in the page.

    It needs no kernel once it is drawn. All but `models`, `dims`, `depths` and `compact`
    only say how it opens.

    Args:
        model: A click model's name, or a model of your own.
        against: A second model, to race on the same rows.
        models: The others in the menus.
        dims: The embedding sizes on offer, up to 16.
        depths: The depths on offer, up to 4.
        embedding_dim: The size to open with, or else the nearest on offer.
        depth: Likewise.
        pattern: "additive", "pair", "low rank", "exception", "triple", "scattered"
            or "blank".
        hide: Whether a quarter of the cells are hidden from training.
        rows: 250, 500, 1000, 4000 or 16000.
        noise: The share of a painted cell's rows that go against its paint: 0.01, 0.05,
            0.1, 0.2 or 0.35.
        playing: Train as soon as it is in view, unless the reader asks for less motion.
        compact: Leave out the embeddings and the diagram, and fold the settings away.
    """
    _check_choice("pattern", pattern, [*world.PATTERNS])
    _check_choice("noise", noise, world.NOISES)
    _check_choice("rows", rows, world.ROWS)
    dims, depths = _sizes("dims", dims, MAX_DIM), _sizes("depths", depths, MAX_DEPTH)
    (embedding_dim,) = _sizes("embedding_dim", embedding_dim, MAX_DIM)
    (depth,) = _sizes("depth", depth, MAX_DEPTH)
    if isinstance(models, str):
        raise ValueError(f"models must be a list, such as [{models!r}].")
    racers = [model] if against is None else [model, against]
    keys: dict[Any, str] = {}  # two of a reader's models may have one name
    for own in dict.fromkeys([*models, *racers]):
        name = re.sub(r"\W", "", name_of(own))  # it stands in the address
        keys[own] = f"{name}{len(keys)}" if name in keys.values() else name

    data = {
        "fields": world.FIELDS,
        "cells": world.CELLS.tolist(),
        "full": world.FULL,
        "patterns": {name: own.tolist() for name, own in world.PATTERNS.items()},
        "someCells": world.SOME_CELLS.tolist(),
        "chances": [world.chances(noise) for noise in world.NOISES],
        "heldOutRows": world.HELD_OUT_ROWS,
        "options": {
            "noise": world.NOISES,
            "rows": world.ROWS,
            "rate": RATES,
            "pace": PACES,
        },
        "models": {k: offer(own, dims, depths, not compact) for own, k in keys.items()},
        "auc": programs.record_auc(),
        "compact": compact,
        "key": drawing.key(KEY),
        "start": {
            "models": [keys[own] for own in racers],
            "dim": embedding_dim,
            "depth": depth,
            "pattern": pattern,
            "hide": bool(hide),
            "rows": rows,
            "noise": noise,
            "rate": 0.01,
            "pace": 15,
            "playing": bool(playing),
        },
    }
    waiting = svg.banner("The playground trains in the page, and needs JavaScript.")
    return Scene("playground/main.js", data, [waiting])


def _check_choice(name: str, value: Any, options: Sequence[Any]) -> None:
    if value not in options:
        raise ValueError(f"{name} must be one of {[*options]}; got {value!r}.")


def _sizes(name: str, sizes: Any, most: int) -> list[int]:
    listed = np.ravel(sizes).tolist()
    if not listed or not all(size in range(1, most + 1) for size in listed):
        raise ValueError(f"{name} must be from 1 to {most}, and whole; got {sizes!r}.")
    return sorted({*map(int, listed)})
