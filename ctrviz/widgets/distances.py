"""A recommender's items moving in their space, and each one's neighbours."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.analysis.space import Projection, Space, nearest
from ctrviz.estimators.recommender import Recommender
from ctrviz.plots import palette
from ctrviz.widgets.markup import Scene

NEIGHBOURS, MAX_ITEMS = 6, 3000
MEASURES = ("distance", "dot product")


def neighbours(
    model: Recommender | Mapping[Any, Space],
    items: int = 400,
    groups: pd.Series | None = None,
) -> Scene:
    """Find an item by name, and compare its neighbours by distance and by dot product.

    Args:
        model: A fitted "cml", "fml", "mefl" or "ddfl"; or its `Space` snapshots by
            epoch, to play training.
        items: How many of the most popular items to show and to search among.
        groups: A label for each item id, to colour by. There may be six labels.
    """
    if not 3 <= items <= MAX_ITEMS:
        raise ValueError(f"items must be from 3 to {MAX_ITEMS:,}; got {items}.")
    spaces = model if isinstance(model, Mapping) else {"last": Space.of(model)}
    projection = Projection(list(spaces.values())[-1], items)
    names = projection.items
    flat = np.array([projection(space).items for space in spaces.values()])
    flat -= (flat.min((0, 1)) + flat.max((0, 1))) / 2
    flat /= np.abs(flat).max() or 1  # to ±1, with one scale for both axes
    labels = pd.Series("", names) if groups is None else groups[names]
    group, legend = pd.factorize(labels, sort=True, use_na_sentinel=False)
    if len(legend) > len(palette.SERIES):
        raise ValueError(
            f"groups may have {len(palette.SERIES)} labels; got {len(legend)}."
        )

    def lists(space: Space, by: str) -> dict[str, Any]:
        found, values = nearest(space.items.loc[names], NEIGHBOURS, by)
        return {"items": found.tolist(), "values": values.round(2).tolist()}

    data = {
        "names": names.astype(str).tolist(),
        "epochs": [str(epoch) for epoch in spaces],
        "points": flat.astype(float).round(3).tolist(),
        "measures": {by: [lists(s, by) for s in spaces.values()] for by in MEASURES},
        "group": group.tolist(),
        "legend": list(zip(map(str, legend), palette.SERIES, strict=False)),
        "note": (
            f"This plane keeps {projection.variance_kept:.0%} of the variance. The lists "
            f"use all {next(iter(spaces.values())).items.shape[1]} dimensions. Solid lines "
            "lead to the nearest by distance, and dashed ones to the highest dot products."
        ),
    }
    return Scene("space.js", data)
