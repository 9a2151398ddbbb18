"""Follow one row through a CIN, cell by cell.

Each tensor names its axes with letters, and says what made it as an einsum would: a cell
is the product of its sources, summed over the letters that it lacks. The script uses
that to light cells and to write out their numbers. It only adds up the terms that are
too many to list.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.layers import CIN, Trace
from ctrviz.models.base import Model
from ctrviz.plots import palette
from ctrviz.plots.svg import shorten
from ctrviz.widgets.markup import Scene

MAX_ROWS, MAX_NUMBERS = 6, 1_000_000
Spec = dict[str, Any]


def inside(model: CTRClassifier, X: Any, names: Sequence[str] | None = None) -> Scene:
    """Follow each of the first six rows of X through a fitted "xdeepfm" or "cin".

    Selecting a cell lights the cells that made it, and writes out the arithmetic.
    `names` label the rows in the menu.
    """
    table, module = model.table(X)[:MAX_ROWS], model.module_
    if not isinstance(cin := getattr(module, "cin", None), CIN) or not isinstance(
        module, Model
    ):
        raise ValueError(f"{model.model!r} has no CIN. Fit 'xdeepfm' or 'cin'.")
    trace = model.trace(table)
    if not 0 < (count := sum(t.numel() for t in trace.values())) <= MAX_NUMBERS:
        raise ValueError(
            f"This draws 1 to {MAX_NUMBERS:,} numbers; these rows have {count:,}."
        )
    fields = [shorten(name, 16) for name in model.encoder_.names]
    weights, values = _numbers(cin, module.bias.item(), trace)
    cells = model.encoder_.select(table).astype(object).to_numpy()
    rows = [
        {
            "name": names[n] if names else ", ".join(shorten(c, 14) for c in row[:3]),
            "fields": [shorten(cell, 40) for cell in row],
            "probability": f"{trace['logit'][n].sigmoid():.3f}",
            "values": {name: _rounded(tensor[n]) for name, tensor in values.items()},
        }
        for n, row in enumerate(cells)
    ]
    data = {
        "tensors": _describe(cin, trace, fields),
        "weights": {name: _rounded(tensor) for name, tensor in weights.items()},
        "rows": rows,
        "layers": len(cin.filters),
        "hues": [palette.NEGATIVE, palette.POSITIVE],
        "weightHues": [palette.NEGATIVE_WEIGHT, palette.POSITIVE_WEIGHT],
    }
    return Scene("inside.js", data)


def _numbers(cin: CIN, bias: float, trace: Trace) -> tuple[Spec, Spec]:
    """Return the weights, and the tensors that have a first axis for the row."""
    weights, values = {}, {"X0": trace["embeddings"], "w": trace["linear.weights"]}
    head, shares = cin.head.detach().cpu(), []
    for k, filters in enumerate(cin.full_filters(), 1):
        unpooled = cin.onward[k - 1] if cin.split_half and k <= len(cin.onward) else 0
        own, head = head.tensor_split([len(filters) - unpooled])
        weights[f"W{k}"] = filters.detach().cpu()
        weights[f"v{k}"] = torch.cat([torch.zeros(unpooled), own])
        values[f"Z{k}"], values[f"X{k}"] = (
            trace[f"cin.products{k}"],
            trace[f"cin.maps{k}"],
        )
        values[f"p{k}"] = values[f"X{k}"].sum(2)
        shares.append(values[f"p{k}"] @ weights[f"v{k}"])
    deep = [trace["deep.logit"]] if "deep.logit" in trace else []
    parts = [torch.full_like(shares[0], bias), trace["linear.logit"], *shares, *deep]
    values["parts"], values["z"] = torch.stack(parts, 1), trace["logit"][:, None]
    return weights, values


def _describe(cin: CIN, trace: Trace, fields: list[str]) -> dict[str, Spec]:
    def tensor(
        title: str, axes: str, labels: list[Any], *made: Spec, layer: int = 0
    ) -> Spec:
        return {
            "title": title,
            "axes": axes,
            "labels": labels,
            "made": made,
            "layer": layer,
        }

    def made(words: str, *sources: str, **extra: Any) -> Spec:
        return {"words": words, "of": [source.split() for source in sources]} | extra

    steps = [str(t + 1) for t in range(trace["embeddings"].shape[2])]
    learned = made("A learned weight, the same for every row.")
    looked_up = made("Looked up in the table by this field's value.")
    tensors = {
        "X0": tensor("Embeddings", "jt", [fields, steps], looked_up),
        "w": tensor("Linear weights", "j", [fields], looked_up),
    }
    parts = {
        "bias": learned,
        "linear": made("The row's linear weights, summed.", "w j"),
    }
    inputs = fields
    for k, filters in enumerate(cin.filters, 1):
        maps = [f"map {h + 1}" for h in range(len(filters))]
        inputs = inputs[: filters.shape[1]]
        products = made(
            "Two numbers at one coordinate, multiplied.", f"X{k - 1} it", "X0 jt"
        )
        sums = made(
            "Filter × slice, cell by cell, summed.",
            f"W{k} hij",
            f"Z{k} ijt",
            through="" if cin.activation == "identity" else cin.activation,
        )
        tensors |= {
            f"Z{k}": tensor(
                "Outer products", "ijt", [inputs, fields, steps], products, layer=k
            ),
            f"W{k}": tensor("Filter", "hij", [maps, inputs, fields], learned, layer=k),
            f"X{k}": tensor(f"Layer {k}'s maps", "ht", [maps, steps], sums, layer=k),
            f"p{k}": tensor(
                "Pooled",
                "h",
                [maps],
                made("A map, summed along D.", f"X{k} ht"),
                layer=k,
            ),
            f"v{k}": tensor("Head", "h", [maps], learned, layer=k),
        }
        parts[f"CIN layer {k}"] = made("Head × pooled, summed.", f"v{k} h", f"p{k} h")
        inputs = maps
    if "deep.logit" in trace:
        parts["MLP"] = made(
            "The MLP reads all the embeddings at once.", "X0 jt", opaque=True
        )
    return tensors | {
        "parts": tensor("Parts of the logit", "s", [[*parts]], *parts.values()),
        "z": tensor("Logit", "z", [["z"]], made("The parts, summed.", "parts s")),
    }


def _rounded(tensor: torch.Tensor) -> list[Any]:
    """Keep three significant digits."""
    return np.char.mod("%.3g", tensor.numpy()).astype(float).tolist()
