"""A recommender's distance space, and what a flat picture of it keeps."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import torch
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

from ctrviz.estimators.recommender import Recommender
from ctrviz.models.hooks import find_hook


@dataclass(frozen=True)
class Space:
    """Positions by id, one column a dimension. Items run from the most popular down."""

    users: pd.DataFrame
    items: pd.DataFrame

    @classmethod
    def of(cls, recommender: Recommender) -> Self:
        """Take a snapshot of a model with `positions()`, fitted or still training."""
        parts = recommender.module_.modules()
        positions = next(filter(None, (find_hook(p, "positions") for p in parts)), None)
        if positions is None:
            raise ValueError(
                f"{recommender.model!r} has no distance space. "
                "Fit 'cml', 'fml', 'mefl' or 'ddfl'."
            )
        with torch.no_grad():
            p, q = (places.cpu().numpy().copy() for places in positions())
        order = np.argsort(
            -np.bincount(recommender.interactions_.items, minlength=len(q)),
            kind="stable",
        )
        items = pd.DataFrame(q, recommender.items_).iloc[order]
        return cls(pd.DataFrame(p, recommender.users_), items)


def nearest(
    points: pd.DataFrame, count: int, by: str = "distance"
) -> tuple[np.ndarray, np.ndarray]:
    """Return each point's closest others (points, count), and their distances.

    With by="dot product", closest means the highest dot product.
    """
    vectors = points.to_numpy(dtype=float)
    is_dot = by == "dot product"
    gaps = -vectors @ vectors.T if is_dot else cdist(vectors, vectors)
    np.fill_diagonal(gaps, np.inf)
    order = gaps.argsort(axis=1, kind="stable")[:, : min(count, len(points) - 1)]
    return order, np.take_along_axis(gaps, order, axis=1) * (-1 if is_dot else 1)


class Projection:
    """The plane along which a space's most popular items vary most."""

    def __init__(self, space: Space, items: int) -> None:
        self.items = space.items.index[:items]
        self._whole = space.items.loc[self.items].to_numpy()
        self._pca = PCA(2, svd_solver="full").fit(self._whole)

    def __call__(self, space: Space) -> Space:
        """Project this or an earlier snapshot, so that all share one point of view."""
        tables = space.users, space.items.loc[self.items]
        return Space(
            *(pd.DataFrame(self._pca.transform(t.to_numpy()), t.index) for t in tables)
        )

    @property
    def variance_kept(self) -> float:
        return float(self._pca.explained_variance_ratio_.sum())

    def neighbours_kept(self, count: int = 10) -> float:
        """Return the share of each item's nearest items that are nearest in the plane."""
        true, apparent = (
            NearestNeighbors(n_neighbors=count).fit(points).kneighbors_graph()
            for points in (self._whole, self._pca.transform(self._whole))
        )
        return float(true.multiply(apparent).sum() / true.sum())
