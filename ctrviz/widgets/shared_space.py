"""Users and items in one space: its flat shadow, and the true distances behind it."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ctrviz.analysis.space import Projection, Space
from ctrviz.plots import palette
from ctrviz.widgets.markup import Scene

LEVELS = 32_000  # numbers travel to the page in 16 bits


def shared_space(
    snapshots: Mapping[str, Space],
    logits: pd.DataFrame,
    pairs: pd.DataFrame,
    groups: pd.Series,
) -> Scene:
    """Centre on a user or a film, and see how far everything else really is.

    Args:
        snapshots: The space at some steps of training, by name, the last one last.
        logits: The trained model's, for the users × films to draw. The picture opens on
            the first user.
        pairs: Who watched what, oldest first.
        groups: A label for each film, to colour by.
    """
    users, films = logits.axes
    drawn = pairs[pairs["user"].isin(users) & pairs["item"].isin(films)]
    codes = pd.Series(films.get_indexer(drawn["item"]), drawn["user"].to_numpy())
    group, legend = pd.factorize(groups[films], sort=True)
    counts = pairs["item"].value_counts()[films], pairs["user"].value_counts()[users]
    data = {
        "names": [*map(str, films), *(f"user {user}" for user in users)],
        "films": len(films),
        "counts": np.concatenate(counts).tolist(),
        "histories": [codes[codes.index == user].tolist() for user in users],
        "group": group.tolist(),
        "legend": list(zip(map(str, legend), palette.SERIES, strict=False)),
        "stages": list(snapshots),
        "logits": _packed(logits),
        **_places([_points(space, films, users) for space in snapshots.values()]),
    }
    return Scene("shared_space.js", data)


def _points(space: Space, films: pd.Index, users: pd.Index) -> pd.DataFrame:
    return pd.concat([space.items.loc[films], space.users.loc[users]])


def _packed(table: pd.DataFrame) -> tuple[float, str]:
    """Return a unit, and the values in multiples of it, row by row."""
    unit = float(np.abs(table.to_numpy()).max()) / LEVELS
    return unit, b64encode(
        (table.to_numpy() / unit).round().astype("<i2").tobytes()
    ).decode()


def _places(snapshots: list[pd.DataFrame]) -> dict[str, Any]:
    """Return each snapshot whole, and on the plane that suits the last."""
    # Users count as items here, so that the plane is fitted to both.
    spaces = [Space(points[:1], points.reset_index(drop=True)) for points in snapshots]
    plane = Projection(spaces[-1], len(snapshots[-1]))
    return {
        "whole": [_packed(points) for points in snapshots],
        "flat": [plane(s).items.to_numpy(float).round(3).tolist() for s in spaces],
        "variance": plane.variance_kept,
        "neighbours": plane.neighbours_kept(),
    }
