"""Follow any row through a CIN, cell by cell. The page plays the model's own pass."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from ctrviz.encoding.layout import Sizes
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.models.xdeepfm import CINModel
from ctrviz.plots.svg import shorten
from ctrviz.widgets.cin_recipes import describe, unpooled_maps
from ctrviz.widgets.field_choices import Choices, find_choices
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import named_tensors, record

MAX_ROWS, MAX_TABLE_NUMBERS, MAX_NUMBERS = 6, 100_000, 1_000_000


def inside(model: CTRClassifier, X: Any, names: Sequence[str] | None = None) -> Scene:
    """Compose a row from the values in X, and follow it through "xdeepfm" or "cin".

    Selecting a cell lights the cells that made it, and writes out the arithmetic. A
    field that fixes others throughout X, as a film fixes its genres, brings them along.

    Each field offers at most its 3,000 commonest values, and fewer if their embeddings
    would pass 100,000 numbers in all. The model's other weights and one row's tensors
    may come to 1,000,000 numbers.

    Args:
        model: A fitted classifier.
        X: Rows like those of training. The first six are in a menu, to start from.
        names: Labels for those rows. With fewer than six, only the named are listed.
    """
    table, module = model.table(X), model.module_
    if not isinstance(module, CINModel):
        raise ValueError(f"{model.model!r} has no CIN. Fit 'xdeepfm' or 'cin'.")
    if not len(table):
        raise ValueError("X needs at least one row.")
    _check_size(model, module, table)

    labels = [] if names is None else [str(name) for name in names]
    listed = min(len(labels) or MAX_ROWS, MAX_ROWS, len(table))
    table = model.encoder_.select(table)
    fields = find_choices(table, listed, MAX_TABLE_NUMBERS // (module.table.dim + 1))
    starts = [[field.starts[n] for field in fields] for n in range(listed)]
    compact = _with_table(module, _table_rows(model, module, table, fields))
    with torch.no_grad():
        program = record(partial(_forward, compact), row=torch.tensor(starts[0]))
    data = {
        "program": program,
        "tensors": describe(module, [shorten(field.name, 16) for field in fields]),
        "layers": len(module.cin.filters),
        "fields": [
            {"name": field.name, "values": field.labels, "brings": field.brings}
            for field in fields
        ],
        "rows": [
            {"name": labels[n] if labels else _row_name(row, fields), "values": row}
            for n, row in enumerate(starts)
        ],
    }
    return Scene("inside.js", data)


def _check_size(model: CTRClassifier, module: CINModel, table: pd.DataFrame) -> None:
    weights = model.n_parameters_ - module.table.weight.numel()
    traced = sum(tensor.numel() for tensor in model.trace(table[:1]).values())
    if weights + traced > MAX_NUMBERS:
        raise ValueError(
            f"This draws at most {MAX_NUMBERS:,} numbers. The model has {weights:,} "
            f"weights beside its embeddings, and makes {traced:,} numbers for a row."
        )


def _row_name(row: list[int], fields: list[Choices]) -> str:
    values = [field.labels[n] for field, n in zip(fields, row, strict=True)]
    return ", ".join(shorten(value, 14) for value in values[:3])


def _table_rows(
    model: CTRClassifier, module: CINModel, table: pd.DataFrame, fields: list[Choices]
) -> list[Tensor]:
    """Return each field's (values, D + 1) rows, already summed or scaled by its kind."""
    longest = max(len(field.rows) for field in fields)
    columns = {
        name: column.iloc[np.resize(field.rows, longest)].reset_index(drop=True)
        for (name, column), field in zip(table.items(), fields, strict=True)
    }
    codes = model.encode(pd.DataFrame(columns)).to(module.table.weight.device)
    with torch.no_grad():
        rows = module.table.pooled_rows(codes).cpu()  # (longest, m, D + 1)
    return [rows[: len(field.rows), j] for j, field in enumerate(fields)]


def _with_table(module: CINModel, rows: list[Tensor]) -> CINModel:
    """Return a copy on the CPU whose table has these rows alone, one for each value."""
    replaced = {id(module.table.weight): nn.Parameter(torch.cat(rows))}
    compact = deepcopy(module, replaced).cpu().eval()
    compact.table.sizes, compact.table.sparse = Sizes(tuple(map(len, rows))), False
    return compact


def _forward(module: CINModel, row: Tensor) -> dict[str, Tensor]:
    """Run one row (m,) of positions among the fields' values, and name what is drawn."""
    with named_tensors() as trace:
        logit = module((row + torch.tensor(module.table.sizes.offsets))[None])  # (1,)
    tensors = {"X0": trace["embeddings"][0], "w": trace["linear.weights"][0]}
    head, parts = module.cin.head.detach(), [module.bias[None], trace["linear.logit"]]
    for k, filters in enumerate(module.cin.full_filters(), 1):
        unpooled = unpooled_maps(module.cin, k)
        own, head = head.tensor_split([len(filters) - unpooled])
        maps = trace[f"cin.maps{k}"][0]  # (H_k, D)
        weights, pooled = torch.cat([torch.zeros(unpooled), own]), maps.sum(1)  # (H_k,)
        tensors |= {f"Z{k}": trace[f"cin.products{k}"][0], f"W{k}": filters}
        tensors |= {f"X{k}": maps, f"p{k}": pooled, f"v{k}": weights}
        parts.append(pooled[None] @ weights)
    if "deep.logit" in trace:
        parts.append(trace["deep.logit"])
    return tensors | {"parts": torch.cat(parts), "z": logit, "y": logit.sigmoid()}
