"""Lesson 09: a CIN's first layer, on real rows."""

from copy import deepcopy
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor
from torch.func import functional_call

from ctrviz.course.figures.rows import value_names
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.layers import pair_term
from ctrviz.plots import charts, palette, svg
from ctrviz.plots.deck import Deck
from ctrviz.plots.tensors import heatmap
from ctrviz.widgets import Explorer, Switch
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import named_tensors, record


def five_steps(model: CTRClassifier, rows: pd.DataFrame) -> Scene:
    """Take the first row through a CIN of one layer, whose filters the reader paints."""
    module, codes = deepcopy(model.module_).cpu().eval(), model.encode(rows[:1]).cpu()
    head = module.get_parameter("cin.head").detach()  # (H,)

    def forward(filters: Tensor) -> dict[str, Tensor]:  # (H, m, m)
        with named_tensors() as trace:
            logit = functional_call(module, {"cin.filters.0": filters}, codes)
        slices = trace["cin.products1"][0].movedim(2, 0)  # (D, m, m)
        return {
            "slices": slices,
            "weighted": filters[:, None] * slices,  # (H, D, m, m)
            "maps": trace["cin.maps1"][0],  # (H, D)
            "pooled": trace["cin.pooled"][0],  # (H,)
            "linear": logit - trace["cin.logit"],  # with the bias
            "logit": logit,
            "probability": logit.sigmoid(),
        }

    trained = module.get_parameter("cin.filters.0").detach()
    data = {
        "program": record(forward, filters=trained),
        "head": head.tolist(),
        "fields": [name.replace("favourite", "fav.") for name in model.encoder_.names],
        "firstSteps": _stack_and_multiply(model, rows[:1]),
    }
    return Scene(Path(__file__).with_name("scripts") / "cin_steps.js", data)


def _stack_and_multiply(model: CTRClassifier, row: pd.DataFrame) -> list[str]:
    """Draw steps 1 and 2, which no filter changes, once for each slice."""
    E = pd.DataFrame(model.trace(row)["embeddings"][0], value_names(row.iloc[0]))
    pair = model.encoder_.names.index("user"), model.encoder_.names.index("film")

    def draw(deck: Deck) -> str:
        stack = deck.columns("1. Stack the embeddings")
        return stack + deck.image("2. Multiply each column by itself: the image")

    rooms = svg.FULL_WIDTH, svg.WIDTH
    return [
        svg.by_room(*(draw(Deck(E, t, pair, room)) for room in rooms))
        for t in range(E.shape[1])
    ]


def which_filter(model: CTRClassifier, rows: pd.DataFrame) -> Explorer:
    """Set what some fixed filters pool to beside FM's pair term, on real rows."""
    E, fields = model.trace(rows)["embeddings"], model.encoder_.names
    ones, eye = torch.ones(len(fields), len(fields)), torch.eye(len(fields))
    filters = {
        "all ones": ones,
        "no diagonal": ones - eye,
        "halved": (ones - eye) / 2,
        "triangle": ones.triu(1),
    }
    pairs = pair_term(E).numpy()
    pooled = {
        name: torch.einsum("ij,bit,bjt->b", W, E, E).numpy()
        for name, W in filters.items()
    }
    x, y = charts.padded(pairs), charts.padded(list(pooled.values()))

    def draw(name: str) -> list[str]:
        chart = charts.Chart(x, y, "FM's pair term F", "the filter's pooled map")
        chart.line(x, x, palette.PARTS["fm"], "equal to F", stroke_width=1.5)
        chart.dots(pairs, pooled[name], palette.PARTS["cin"], 4, "a real row")
        difference = abs(pooled[name] - pairs).max()
        return [
            heatmap(
                pd.DataFrame(filters[name], fields, fields),
                "The filter",
                limit=1.6,
                weights=True,
                digits=1,
            ),
            chart.panel(
                "What it pools to",
                f"The largest difference from F is {difference:.3f}.",
            ),
        ]

    return Explorer([Switch("name", "filter", list(filters))], draw)
