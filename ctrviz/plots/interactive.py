"""Figures to hover over and zoom into, drawn with plotly."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
import plotly.io
from IPython.display import display_html

from ctrviz.analysis.space import Projection, Space
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.estimators.recommender import Recommender
from ctrviz.plots import palette
from ctrviz.plots.svg import shorten


class Figure(go.Figure):
    """A plotly figure that also shows in a JupyterLab that has no plotly installed."""

    def show(self, *args: Any, **kwargs: Any) -> None:
        if args or kwargs or "plotly_mimetype" not in plotly.io.renderers.default:
            super().show(*args, **kwargs)
        else:  # that renderer sends only data, where this brings plotly.js too
            display_html(self.to_html(full_html=False), raw=True)

    _ipython_display_ = show


def cin_image(model: CTRClassifier, X: Any, layer: int = 1) -> go.Figure:
    """Show the outer products that a CIN layer takes in, for the first row of X.

    The slider moves along the embedding axis D, as the layer's filters do.
    """
    trace = model.trace(X[:1])
    if f"cin.products{layer}" not in trace:
        raise ValueError(f"{model.model!r} has no CIN layer {layer}.")
    products = trace[f"cin.products{layer}"][0].double().numpy()  # (H, m, D)
    row = model.encoder_.select(model.table(X[:1])).astype(object).iloc[0]
    fields = [_plain(name) for name in model.encoder_.names]
    values = [_plain(value) for value in row]
    rows = fields if layer == 1 else [f"map {h + 1}" for h in range(len(products))]
    row_values = values if layer == 1 else rows
    limit = np.quantile(np.abs(products), 0.97)  # one large cell must not pale the rest
    slices = np.moveaxis(products, 2, 0).round(7).tolist()
    heatmap = go.Heatmap(
        z=slices[0],
        x=fields,
        y=rows,
        text=[[f"{left} ×<br>{right}" for right in values] for left in row_values],
        zmin=-limit,
        zmax=limit,
        colorscale=[palette.NEGATIVE, "#f3f3f3", palette.POSITIVE],
        colorbar={"thickness": 10, "outlinewidth": 0},
        xgap=1,
        ygap=1,
        texttemplate="%{z:.3f}" if max(products.shape[:2]) <= 8 else None,
        hovertemplate="%{text}<br>= %{z:.4f}<extra></extra>",
    )
    steps = {str(t + 1): {"z": [z]} for t, z in enumerate(slices)}
    figure = _with_slider([heatmap], steps, "embedding coordinate t = ", active=0)
    axis = {"type": "category", "automargin": True, "showgrid": False}
    figure.update_xaxes(
        title={"text": "field j of X⁰", "standoff": 8}, side="top", **axis
    )
    source = "field i of X⁰" if layer == 1 else f"map i of layer {layer - 1}"
    return figure.update_yaxes(
        title={"text": source, "standoff": 8}, autorange="reversed", **axis
    )


def distance_space(
    model: Recommender | Mapping[Any, Space], items: int = 300, users: int = 300
) -> go.Figure:
    """Show the most popular items, and some users, on a plane through MeFL's space.

    Pass a fitted recommender, or `Space` snapshots by epoch to get a slider.
    """
    spaces = model if isinstance(model, Mapping) else {"last": Space.of(model)}
    projection = Projection(list(spaces.values())[-1], items)
    flat = {epoch: projection(space) for epoch, space in spaces.items()}
    tables = {str(epoch): (s.users[:users], s.items) for epoch, s in flat.items()}
    steps = {
        epoch: {
            a: [t[i].astype(float).round(3).tolist() for t in both]
            for i, a in enumerate("xy")
        }
        for epoch, both in tables.items()
    }
    last = list(steps)[-1]
    traces = [
        go.Scatter(
            x=steps[last]["x"][number],
            y=steps[last]["y"][number],
            text=[_plain(name) for name in tables[last][number].index],
            name=name,
            mode="markers",
            marker={"color": colour, "size": size, "opacity": 0.75},
            hovertemplate=hover + "%{text}<extra></extra>",
        )
        for number, (name, hover, colour, size) in enumerate(
            [("users", "user ", palette.NEUTRAL, 4), ("items", "", palette.POSITIVE, 7)]
        )
    ]
    figure = _with_slider(traces, steps, "epoch ", active=len(steps) - 1)
    x, y = (np.concatenate([v for s in steps.values() for v in s[a]]) for a in "xy")
    title = f"this plane keeps {projection.variance_kept:.0%} of the variance"
    axis = {"showgrid": False, "zeroline": False, "automargin": True}
    figure.update_xaxes(
        title={"text": title, "standoff": 6},
        range=[1.05 * x.min(), 1.05 * x.max()],
        **axis,
    )
    figure.update_yaxes(range=[1.05 * y.min(), 1.05 * y.max()], scaleanchor="x", **axis)
    return figure.update_layout(legend={"orientation": "h", "y": 1.08})


def _with_slider(
    traces: Sequence[Any], steps: Mapping[str, Any], prefix: str, active: int
) -> go.Figure:
    slider = {
        "active": active,
        "currentvalue": {"prefix": prefix},
        "pad": {"t": 45},
        "steps": [
            {"label": label, "method": "restyle", "args": [change]}
            for label, change in steps.items()
        ],
    }
    layout = {
        "template": "none",
        "height": 500,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "sliders": [slider] if len(steps) > 1 else [],
    }
    return Figure(list(traces), layout)


def _plain(words: object) -> str:
    """Plotly reads tags and $…$ in its labels, so write both as entities."""
    return escape(shorten(words, 60), quote=False).replace("$", "&#36;")
