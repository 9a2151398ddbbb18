"""Say what made each tensor of an xDeepFM, for the page to light and write out.

A tensor names its axes with letters, and its recipe reads as an einsum would: a cell is
the product of its sources, summed over the letters that it lacks. A tensor has one
recipe, or one for each place along its first axis.
"""

from typing import Any

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import CIN
from ctrviz.models.xdeepfm import CINModel, XDeepFM

Spec = dict[str, Any]
LEARNED = "A learned weight, the same for every row."


def describe(module: CINModel, fields: list[str]) -> dict[str, Spec]:
    """Return each tensor's title, axes, labels, recipes and layer."""
    steps = [str(t + 1) for t in range(module.table.dim)]
    lookups = [_made(_lookup(module.table.sizes, j)) for j in range(len(fields))]
    tensors = {
        "X0": _tensor("Embeddings", "jt", [fields, steps], *lookups),
        "w": _tensor("Linear", "j", [fields], *lookups),
    }
    parts = {
        "bias": _made(LEARNED),
        "linear": _made("The row's linear weights, summed.", "w j"),
    }
    inputs = fields
    for k in range(1, len(module.cin.filters) + 1):
        layer = _layer(module.cin, k, inputs, fields, steps)
        tensors |= {f"{name}{k}": own | {"layer": k} for name, own in layer.items()}
        parts[f"CIN layer {k}"] = _made("Head × pooled, summed.", f"v{k} h", f"p{k} h")
        inputs = layer["X"]["labels"][0]
    if isinstance(module, XDeepFM):
        words = "The MLP reads all the embeddings at once."
        parts["MLP"] = _made(words, "X0 jt", opaque=True)
    return tensors | {
        "parts": _tensor("Parts", "s", [[*parts]], *parts.values()),
        "z": _tensor("Logit", "z", [["z"]], _made("The parts, summed.", "parts s")),
    }


def unpooled_maps(cin: CIN, k: int) -> int:
    """Count the first maps of layer k, which a half split sends onward unpooled."""
    return cin.onward[k - 1] if cin.split_half and k <= len(cin.onward) else 0


def _layer(
    cin: CIN, k: int, inputs: list[str], fields: list[str], steps: list[str]
) -> dict[str, Spec]:
    count, read = cin.filters[k - 1].shape[:2]
    maps, inputs = [f"map {h + 1}" for h in range(count)], inputs[:read]
    products = _made("Two numbers at one t, multiplied.", f"X{k - 1} it", "X0 jt")
    sums = _made(
        "Filter × slice, cell by cell, summed.",
        f"W{k} hij",
        f"Z{k} ijt",
        through="" if cin.activation == "identity" else cin.activation,
    )
    pools = _made("A map, summed along t.", f"X{k} ht")
    onward = "This map only goes on to the next layer, so it has no weight."
    heads = [
        _made(onward if h < unpooled_maps(cin, k) else LEARNED) for h in range(count)
    ]
    return {
        "Z": _tensor("Outer products", "ijt", [inputs, fields, steps], products),
        "W": _tensor("Filter", "hij", [maps, inputs, fields], _made(LEARNED)),
        "X": _tensor(f"Layer {k}'s maps", "ht", [maps, steps], sums),
        "p": _tensor("Pooled", "h", [maps], pools),
        "v": _tensor("Head", "h", [maps], *heads),
    }


def _lookup(sizes: Sizes, field: int) -> str:
    if field in sizes.multi_valued:
        return "Looked up for each of this field's values, and summed."
    if field in sizes.scaled:
        return "Looked up for this field, and multiplied by its standardised number."
    return "Looked up in the table by this field's value."


def _tensor(title: str, axes: str, labels: list[list[str]], *made: Spec) -> Spec:
    return {"title": title, "axes": axes, "labels": labels, "made": made, "layer": 0}


def _made(words: str, *sources: str, **extra: Any) -> Spec:
    return {"words": words, "of": [source.split() for source in sources]} | extra
