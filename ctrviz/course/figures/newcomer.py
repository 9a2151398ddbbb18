"""Lesson 14: the reader joins a trained DDFL as a new user."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.decomposition import PCA
from torch import Tensor

from ctrviz.course.figures.space import FILMS, USERS, periods
from ctrviz.estimators.recommender import Recommender
from ctrviz.layers.history import Newcomer
from ctrviz.plots import palette
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import record

SCRIPT = Path(__file__).parent / "scripts" / "newcomer.js"
STEPS = 24  # the trail's length
# The figure opens on the last of these.
TASTES = {
    "Classics": [
        "Casablanca (1942)",
        "Vertigo (1958)",
        "Citizen Kane (1941)",
        "Rear Window (1954)",
        "Some Like It Hot (1959)",
        "The Maltese Falcon (1941)",
        "North by Northwest (1959)",
        "Chinatown (1974)",
    ],
    "Sci-fi": [
        "Alien (1979)",
        "Blade Runner (1982)",
        "The Terminator (1984)",
        "RoboCop (1987)",
        "Total Recall (1990)",
        "Predator (1987)",
        "The Abyss (1989)",
        "Star Trek II: The Wrath of Khan (1982)",
    ],
    "Recent": [
        "Iron Man (2008)",
        "WALL·E (2008)",
        "The Dark Knight (2008)",
        "Up (2009)",
        "Avatar (2009)",
        "Inception (2010)",
        "The Avengers (2012)",
        "Interstellar (2014)",
    ],
    "90s action": [
        "Speed (1994)",
        "True Lies (1994)",
        "The Fugitive (1993)",
        "Cliffhanger (1993)",
        "GoldenEye (1995)",
        "Crimson Tide (1995)",
        "Die Hard: With a Vengeance (1995)",
        "Clear and Present Danger (1994)",
    ],
}


@dataclass(frozen=True)
class Shadow:
    """A flat plane through the space."""

    centre: Tensor  # (K,)
    axes: Tensor  # (K, 2)
    about: str

    def __call__(self, points: Tensor) -> Tensor:
        return (points - self.centre) @ self.axes


class Visit:
    """A fitted DDFL as someone new meets it, and two shadows of its MeFL's space."""

    def __init__(self, recommender: Recommender) -> None:
        self.titles = recommender.items_
        module: Any = deepcopy(recommender.module_)
        self.module = module.cpu().eval().requires_grad_(False)
        self.viewers = np.bincount(
            recommender.interactions_.items, minlength=len(self.titles)
        )
        self.popular = np.argsort(-self.viewers, kind="stable")
        users, self.films = self.module.mefl.positions()  # (M, K), (N, K)
        order = np.random.default_rng(0).permutation(len(users))
        self.users = users[order[:USERS]]  # those that are drawn
        drawn = torch.cat([self.films[self.popular[:FILMS]], self.users])
        self.shadows = {
            "from above": _widest(users, "the users"),
            "from the side": _widest(drawn, "users and films together"),
        }

    def rows(self, *histories: list[str]) -> Tensor:
        """Return each history as a row of ones and zeros."""
        return torch.tensor(
            np.array([self.titles.isin(own) for own in histories])
        ).float()

    def __call__(self, y: Tensor) -> dict[str, Tensor]:
        """Place each row of y (T, N) in each shadow, and score the films for the first."""
        p, q = self.module.mefl.positions(Newcomer(y))  # (T, K), (N, K)
        return {
            "logits": self.module(Newcomer(y[:1]), torch.arange(len(q))),  # (N,)
            "distances": (q - p[0]).square().sum(1).sqrt(),  # (N,)
            **{name: shadow(p) for name, shadow in self.shadows.items()},  # (T, 2)
        }


def be_a_user(visit: Visit, watched: pd.DataFrame) -> Scene:
    """Pick films, move through MeFL's space, and get DDFL's recommendations."""
    group, legend = pd.factorize(periods(watched)[visit.titles], sort=True)
    data = {
        "program": record(visit, y=torch.zeros(STEPS, len(visit.titles))),
        "steps": STEPS,
        "K": visit.films.shape[1],
        "titles": visit.titles.tolist(),
        "viewers": visit.viewers.tolist(),
        "popular": visit.popular.tolist(),
        "drawn": FILMS,
        "group": group.tolist(),
        "legend": list(zip(map(str, legend), palette.SERIES, strict=False)),
        "tastes": {
            name: [visit.titles.get_loc(title) for title in titles]
            for name, titles in TASTES.items()
        },
        "shadows": [_cast(visit, name) for name in visit.shadows],
    }
    return Scene(SCRIPT, data)


def _widest(points: Tensor, whose: str) -> Shadow:
    """Return the plane along which these points spread most."""
    pca = PCA(2, svd_solver="full").fit(points.numpy())
    about = (
        f"This shadow is the plane along which {whose} spread most, and it holds "
        f"{pca.explained_variance_ratio_.sum():.0%} of that spread."
    )
    return Shadow(torch.tensor(pca.mean_), torch.tensor(pca.components_.T), about)


def _cast(visit: Visit, name: str) -> dict[str, Any]:
    """Return where the films and users fall in a shadow, and the part worth framing."""
    shadow = visit.shadows[name]
    films, users = (shadow(own).double().numpy() for own in (visit.films, visit.users))
    # A few users lie far out, and would shrink everything else.
    framed = np.vstack(
        [films[visit.popular[:FILMS]], np.quantile(users, [0.05, 0.95], 0)]
    )
    corners = np.array([framed.min(0), framed.max(0)])
    places = {"films": films, "users": users, "corners": corners}
    rounded = {key: points.round(3).tolist() for key, points in places.items()}
    return {"name": name, "about": shadow.about, **rounded}
