"""Lesson 13: a film's neighbours, by dot product and by distance."""

import numpy as np
import pandas as pd
from torch import Tensor

from ctrviz.plots import charts, palette, svg
from ctrviz.plots.tensors import number
from ctrviz.widgets import Explorer, Menu

DOT, DISTANCE = palette.PARTS["fm"], palette.PARTS["distance"]
FILMS = [
    "Alien (1979)",
    "Clueless (1995)",
    "Casablanca (1942)",
    "Toy Story (1995)",
    "Inception (2010)",
]
COMMON_FILMS, NEIGHBOURS = 400, 5


def two_neighbourhoods(vectors: Tensor, titles: pd.Index, viewers: Tensor) -> Explorer:
    """Show a film's nearest films and its highest dot products, on a plane that keeps both.

    Each film is placed by its part along the chosen film's vector and the length of its
    remainder. So its length, its distance and its dot product are all drawn exactly.
    """
    common = viewers.argsort(descending=True, stable=True)[:COMMON_FILMS].numpy()
    Q = pd.DataFrame(vectors.detach().numpy(), titles).iloc[common]
    lengths = Q.pow(2).sum(axis=1) ** 0.5

    def draw(film: str) -> list[str]:
        chosen, others = Q.loc[film], Q.drop(film)
        length, dots = lengths[film], others @ chosen
        along = dots / length
        across = (lengths.drop(film) ** 2 - along**2).clip(lower=0) ** 0.5
        nearest = (((along - length) ** 2 + across**2) ** 0.5).nsmallest(NEIGHBOURS)
        highest = dots.nlargest(NEIGHBOURS)
        places = pd.DataFrame({"along": along, "across": across})
        lists = [
            charts.listing(
                [(str(f), number(v)) for f, v in found.items()],
                title,
                f"Their vectors' mean length is {lengths[found.index].mean():.2f}.",
            )
            for title, found in {
                "Shortest distances (violet dots)": nearest,
                "Highest dot products (yellow dots)": highest,
            }.items()
        ]
        plane = _around(film, length, places, nearest.index, highest.index)
        return [plane, svg.tag("div", "<br>".join(lists))]

    return Explorer([Menu("film", "film", FILMS)], draw)


def _around(
    film: str, length: float, places: pd.DataFrame, nearest: pd.Index, highest: pd.Index
) -> str:
    left = min(places["along"].min(), -0.3 * length)  # room for the label
    right, top = max(places["along"].max(), length), places["across"].max()
    unit = min((svg.WIDTH - 50) / (right - left), 230 / top)
    origin = np.array([20 - unit * left, 240])
    at = origin + unit * places * (1, -1)
    star = origin + np.array([unit * length, 0])
    radius = np.hypot(*at.loc[nearest[-1]] - star)
    turns = np.linspace(0, np.pi, 120)
    arc = star + radius * np.column_stack([np.cos(turns), -np.sin(turns)])
    edge = at.loc[highest[-1], "along"]
    parts = [
        svg.line([(0, origin[1]), (svg.WIDTH, origin[1])], opacity=0.4),
        svg.dots(at.to_numpy(), palette.NEUTRAL, 3.5, opacity=0.45),
        svg.line(arc[(arc[:, 0] >= 0) & (arc[:, 0] <= svg.WIDTH)], DISTANCE),
        svg.line([(edge, 4), (edge, origin[1])], DOT, stroke_dasharray="5 4"),
        svg.dots(at.loc[highest].to_numpy(), DOT, 11),
        svg.dots(at.loc[nearest].to_numpy(), DISTANCE, 6.5),
        svg.line([origin, star], stroke_width=2),
        svg.line([origin, (origin[0], 4)], opacity=0.4),
        svg.text(origin[0] - 5, origin[1] - 12, "away ↑", "end", class_="cv-soft"),
        svg.text(svg.WIDTH, origin[1] - 12, "along →", "end", class_="cv-soft"),
        svg.dots([origin, star], "currentColor", 8),
        svg.text(origin[0], origin[1] + 14, "origin", "middle", class_="cv-soft"),
        svg.text(star[0], star[1] + 14, film.rsplit(" (", 1)[0], "middle"),
    ]
    note = (
        "The nearest films are inside the arc. The highest dot products are to the "
        "right of the dashed line. A dot with both colours is in both lists."
    )
    return svg.panel(f"The {COMMON_FILMS} most watched films", parts, 262, note)
