"""A fitted model's wired diagram. Its boxes and arrows come from a real forward pass."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import torch
from torch import Tensor, nn

from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.estimators.recommender import Recommender
from ctrviz.layers import CIN, CrossNetV2, HistoryEmbedding, Tower
from ctrviz.layers.tracing import Wiring
from ctrviz.models.base import Fusion, Model
from ctrviz.models.dmf import DMF
from ctrviz.models.fnn import FNN
from ctrviz.models.mf import MF
from ctrviz.plots import palette, svg
from ctrviz.plots.diagram import drawing
from ctrviz.plots.diagram.drawing import Box
from ctrviz.plots.diagram.words import Words, describe
from ctrviz.plots.tensors import number
from ctrviz.training.inference import trace_module
from ctrviz.widgets.markup import Picture

SYMBOLS = {
    "field": "m",
    "map": "H",
    "unit": "units",
    "pair": "pairs",
    "cross": "crosses",
}
OUTPUTS = {
    Fusion: "average the two scores",
    MF: "add them up: the dot product",
    DMF: "read the cosine as a probability",
}
LEFTMOST = "linear", "crosses", "wide"
KEY = (
    "Each box holds one row's real numbers, coloured as a share of its own scale. Point at "
    "a cell for its value. An arrow gives the shape that it carries, for a batch of B rows."
)


def diagram(model: CTRClassifier | Recommender, rows: pd.DataFrame) -> Picture:
    """Draw a fitted model's architecture, with the first row's tensors in its boxes."""
    return Picture(*diagram_panels(model, rows))


def diagram_panels(model: CTRClassifier | Recommender, rows: pd.DataFrame) -> list[str]:
    boxes = find_boxes(model, rows)
    total = sum(weight.numel() for weight in model.module_.parameters())
    return [
        svg.banner(f"{total:,} parameters"),
        drawing.draw(boxes, "The model, from its input to its output"),
        drawing.key(KEY),
    ]


def find_boxes(
    model: CTRClassifier | Recommender, rows: pd.DataFrame
) -> dict[str, Box]:
    """Return the diagram's boxes, each after those that feed it."""
    if not len(rows):
        raise ValueError("A diagram needs one row to draw; got none.")
    rows, module = rows[:1], model.module_
    if isinstance(model, CTRClassifier):
        row = pd.DataFrame(rows).iloc[0].rename(str)
        cells = {name: row.get(name, "") for name in model.encoder_.names}
        return click_boxes(module, model.encode(rows), cells)
    inputs = [torch.tensor(codes) for codes in model.encode(rows)]
    return _wire(
        module,
        inputs,
        [],
        lambda name: (f" input of {name}", _id_box(model, rows, name)),
    )


def click_boxes(
    module: nn.Module, codes: Tensor, row: Mapping[str, object], **details: str
) -> dict[str, Box]:
    """Return a click model's boxes for one row. `details` replace the usual words."""
    return _wire(module, [codes], [*row], lambda _: (" row", _row_box(row)), **details)


def _wire(
    module: nn.Module,
    inputs: Sequence[Tensor],
    fields: Sequence[str],
    input_of: Callable[[str], tuple[str, Box]],
    **details: str,
) -> dict[str, Box]:
    trace: Any = trace_module(module, inputs, Wiring)
    boxes = {}
    for name, box in _steps(trace, fields, _details(module) | details).items():
        if not box.sources:  # it reads the input
            source, boxes[source] = input_of(name)
            box = replace(box, sources=[source])
        boxes[name] = box
    if list(module.parameters()) and not hasattr(module, "loss"):  # trained on log loss
        chance = trace["logit"][0].sigmoid().numpy()
        boxes[" probability"] = Box(describe("probability"), ["logit"], chance)
    return boxes


def _steps(
    trace: Wiring, fields: Sequence[str], details: dict[str, str]
) -> dict[str, Box]:
    boxes = {}
    for name in sorted(trace, key=lambda name: not name.startswith(LEFTMOST)):
        values, axes = trace[name][0].float().numpy(), trace.axes[name]
        symbols = [SYMBOLS.get(axis, axis) for axis in axes]
        named = len(axes) == values.ndim
        is_flat = all(trace[source].ndim < 3 for source in trace.sources[name])
        boxes[name] = Box(
            describe(name, flatten="" if is_flat else "flatten, ", **details),
            trace.sources[name],
            values,
            [fields if axis == "field" else [] for axis in axes] if named else [[], []],
            _shape(values.shape),
            _shape(["ΣH"] if name == "cin.pooled" else symbols) * named,
            trace.parameters[name],
        )
    for name in [name for name in boxes if name.endswith(".score")]:
        # An MLP's head and the bias after it are one step.
        if head := boxes.pop(name.replace(".score", ".logit"), None):
            weights = head.weights + boxes[name].weights
            boxes[name] = replace(boxes[name], sources=head.sources, weights=weights)
    return boxes


def _details(module: nn.Module) -> dict[str, str]:
    """Return the words that depend on which layers the model has."""
    tower = _find(module, Tower)
    output = next((w for kind, w in OUTPUTS.items() if isinstance(module, kind)), "")
    if isinstance(module, Model):
        output = f"add what arrives, and the bias b = {number(module.bias.item(), 3)}"
    return {
        "activation": (tower.activation if tower else "").replace("relu", "ReLU"),
        "cross": "x_{0} ∘ (W x_{$j} + b) + x_{$j}"
        if _find(module, CrossNetV2)
        else "s_{$k} x_{0} + b_{$k} + x_{$j}",
        "looked_up": "each field's vector and weight, in a pre-trained FM"
        if isinstance(module, FNN)
        else "a vector for each field",
        "alias": " = X^{0}" if _find(module, CIN) else "",
        "embed": "project to K numbers"
        if _find(module, HistoryEmbedding)
        else "look up",
        "output": output,
    }


def _row_box(row: Mapping[str, object]) -> Box:
    chips = [svg.shorten(f"{name}: {value}", 36) for name, value in row.items()]
    words = Words("one row", "each field's value becomes a code", palette.NEUTRAL)
    return Box(words, shape=_shape([len(row)]), symbols="(B, m)", chips=chips)


def _id_box(model: Recommender, pairs: pd.DataFrame, reader: str) -> Box:
    """Return what one of a recommender's embeddings reads: an id, or a history."""
    sides = {"p": ["user"], "q": ["item"]}.get(reader.split(".")[-1], ["user", "item"])
    chips = [svg.shorten(pairs[side].iloc[0], 36) for side in sides]
    title, step, shape, symbols = " and ".join(sides), "its code", "(B,)", ""
    if len(sides) == 1 and _find(model.module_, HistoryEmbedding):
        line, length, symbols = {
            "user": ("row", len(model.items_), "(B, N)"),
            "item": ("column", len(model.users_), "(B, M)"),
        }[title]
        matrix = "Δ" if reader.startswith("mefl.") else "Y"
        step, shape = f"its {line} of {matrix}", _shape([length])
    return Box(
        Words(title, step, palette.NEUTRAL), (), None, (), shape, symbols, 0, chips
    )


def _find(module: nn.Module, kind: type) -> Any:
    return next((part for part in module.modules() if isinstance(part, kind)), None)


def _shape(sizes: Sequence[object]) -> str:
    return f"({', '.join(map(str, ['B', *sizes]))})" if sizes else "(B,)"
