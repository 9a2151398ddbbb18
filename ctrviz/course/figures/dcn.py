"""Lesson 08: the cross network."""

import numpy as np
import pandas as pd
import torch

from ctrviz.analysis.cross_alignment import cross_layers
from ctrviz.course.figures.rows import row_name
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.layers import CrossNet, tracing
from ctrviz.plots import charts, palette
from ctrviz.widgets import Explorer, Menu, Slider, Switch

COLOUR = palette.SERIES[0]


def on_the_line(
    plain: CTRClassifier, biased: CTRClassifier, rows: pd.DataFrame
) -> Explorer:
    """Plot each layer's output against x₀, for trained nets with and without a bias."""
    without, with_bias = cross_layers(plain, rows), cross_layers(biased, rows)
    cases = {
        "none": (without, False),
        "kept": (with_bias, False),
        "subtracted": (with_bias, True),
    }
    depth = len(without.outputs) - 1

    def draw(row: int, bias: str, k: int) -> list[str]:
        layers, subtract = cases[bias]
        x0, alpha = layers.outputs[0, row], layers.alphas[:, row]
        ends = np.array(charts.padded(x0))
        y = charts.padded([*layers.outputs[:, row].flat, *np.outer(alpha, ends).flat])
        chart = charts.Chart(
            (ends[0], ends[1]),
            y,
            "coordinate of x₀",
            "same coordinate of the output",
            height=200,
        )
        chart.line(
            ends,
            ends,
            palette.NEUTRAL,
            "unchanged",
            stroke_width=1,
            stroke_dasharray="4 3",
        )
        chart.line(ends, alpha[k] * ends, palette.POSITIVE, "α × x₀", stroke_width=1)
        chart.dots(
            x0,
            layers.outputs[k, row] - subtract * layers.shifts[k],
            COLOUR,
            4,
            f"{len(x0)} coordinates",
        )
        residual = layers.residuals(minus_shift=subtract)[k, row]
        note = (
            "Distance from the orange line, as a share of the output's length: "
            f"{residual:.1e}"
        )

        steps = np.arange(depth + 1)
        growth = charts.Chart(
            (-0.2, depth + 0.2),
            charts.padded([0, *layers.alphas.flat]),
            "layer",
            "α",
            x_ticks={float(i): str(i) for i in steps},
            height=200,
        )
        for other in layers.alphas.T:
            growth.line(steps, other, palette.NEUTRAL, stroke_width=1, opacity=0.6)
        growth.line(steps, alpha, palette.POSITIVE, "this row")
        growth.ring(k, alpha[k])
        return [
            chart.panel(f"Output of layer {k} against the input", note),
            growth.panel(
                f"Its slope: α = {alpha[k]:.3f}",
                "Grey lines are the other rows in the menu.",
            ),
        ]

    controls = [
        Menu("row", "row", range(len(rows)), show=lambda i: row_name(rows.iloc[i])),
        Switch("bias", "bias", list(cases)),
        Slider("k", "layer", range(1, depth + 1), start=depth),
    ]
    return Explorer(controls, draw)


def rays() -> Explorer:
    """Send a circle of two-dimensional inputs through a cross network set by hand."""
    weights = torch.tensor([[0.5, 0.0], [-0.3, 0.45], [-0.25, -0.5]])
    biases = torch.tensor([[0.3, 0.2], [0.1, 0.2], [0.1, 0.0]])
    angles = torch.linspace(0, 2 * torch.pi, 97)
    circle = torch.stack([angles.cos(), angles.sin()], dim=1)
    ray = torch.linspace(-1.5, 1.5, 61)[:, None] * torch.tensor([1.0, 0.0])

    def outputs(points: torch.Tensor, k: int, bias: bool) -> np.ndarray:
        with torch.random.fork_rng([]):
            net = CrossNet(2, len(weights))
        net.load_state_dict({"weight": weights, "bias": biases * bias}, strict=False)
        with tracing() as trace:
            net(points)
        return trace[f"cross.x{k}"].numpy()

    def draw(k: int, bias: bool) -> list[str]:
        moved, centre = outputs(circle, k, bias), (biases[:k] * bias).sum(0).numpy()
        chart = charts.Chart(
            (-2.1, 2.5),
            (-1.6, 2.2),
            "first coordinate",
            "second coordinate",
            height=236,
        )
        for point in moved[:-1:6]:
            chart.line(
                [centre[0], point[0]],
                [centre[1], point[1]],
                opacity=0.25,
                stroke_width=1,
            )
        chart.line(
            circle[:, 0],
            circle[:, 1],
            palette.NEUTRAL,
            "inputs",
            stroke_dasharray="4 3",
        )
        chart.line(moved[:, 0], moved[:, 1], COLOUR, "outputs")
        chart.dots(moved[:-1:6, 0], moved[:-1:6, 1], COLOUR)
        chart.dots(centre[:1], centre[1:], palette.POSITIVE, 8, "summed biases c")

        along = outputs(ray, k, bias)[:, 0]
        curve = charts.Chart(
            (-1.5, 1.5), (-2.2, 3.2), "t", "first coordinate of the output", height=236
        )
        curve.line(
            ray[:, 0], ray[:, 0], palette.NEUTRAL, "unchanged", stroke_dasharray="4 3"
        )
        curve.line(ray[:, 0], along, COLOUR, f"degree {k + 1}")
        return [chart.panel("A circle of inputs"), curve.panel("The inputs (t, 0)")]

    controls = [
        Slider("k", "layers", range(len(weights) + 1), start=2),
        Switch("bias", "bias", [False, True], show=lambda on: "on" if on else "off"),
    ]
    return Explorer(controls, draw)
