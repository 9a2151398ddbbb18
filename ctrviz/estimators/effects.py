"""Which fields interact, read from a model's outputs and never from its weights."""

import math
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ctrviz.encoding.layout import PADDING
from ctrviz.training.inference import predict_logits

SAMPLE_ROWS = 2000
BACKGROUND_ROWS = 96  # settings of the other fields that an effect is averaged over
MAX_GROUPS = MAX_CELLS = 20_000
ROUNDING = 1e-5  # float32 logits cannot show a smaller interaction


class Probe:
    """Asks a model what it would say of altered copies of some real rows."""

    def __init__(self, model: Any, X: Any) -> None:
        if len(X := model.table(X)) < 2:
            raise ValueError("X needs at least two rows, to swap values between them.")
        self.module, self.encoder, self.sizes = (
            model.module_,
            model.encoder_,
            model.encoder_.sizes,
        )
        self.codes = model.encode(X.sample(min(len(X), SAMPLE_ROWS), random_state=0))
        self.slot_fields = torch.tensor(self.sizes.slot_fields(self.codes.shape[1]))

    def strengths(self, order: int) -> pd.DataFrame | pd.Series:
        """Measure what each group of fields does only together.

        Each row takes some of the group's fields from another row, in every
        combination. Adding those logits with alternating signs cancels all that leaves
        out any one field. The root mean square of the rest, over √2 a field, is the
        interaction's standard deviation if the fields are independent.
        """
        names = self.encoder.names
        if order < 1:
            raise ValueError(f"order must be at least 1; got {order}.")
        if (count := math.comb(len(names), order)) > MAX_GROUPS:
            raise ValueError(
                f"{len(names)} fields make {count:,} groups of {order}; the limit is "
                f"{MAX_GROUPS:,}. Fit a model on fewer columns."
            )
        groups = list(combinations(range(len(names)), order))
        donors, known = self.codes.roll(1, dims=0), {}

        def swapped(fields: tuple[int, ...]) -> Tensor:
            if fields not in known:
                codes = self.codes.where(~self._slots(fields), donors)
                known[fields] = predict_logits(self.module, [codes])
            return known[fields].double()

        def strength(group: tuple[int, ...]) -> float:
            subsets = [s for k in range(order + 1) for s in combinations(group, k)]
            change = torch.stack([(-1) ** len(s) * swapped(s) for s in subsets]).sum(0)
            size = (change.square().mean() / 2**order).sqrt().item()
            return 0.0 if size < ROUNDING else size

        if order != 2:
            found = {" × ".join(names[f] for f in g): strength(g) for g in groups}
            return pd.Series(found, name="strength", dtype=float).sort_values(
                ascending=False
            )
        table = np.zeros((len(names), len(names)))
        for i, j in groups:
            table[i, j] = table[j, i] = strength((i, j))
        return pd.DataFrame(table, names, names)

    def effects(self, names: Sequence[str], top: int) -> pd.DataFrame:
        """Average the logit for each combination of values, then centre every axis."""
        fields = self.sizes.find_fields(names)
        if set(fields) & set(self.sizes.scaled):
            raise ValueError("A scaled field has no values to list. Bin it instead.")
        axes = [self.levels(field, top) for field in fields]
        if (cells := math.prod(map(len, axes))) > MAX_CELLS:
            raise ValueError(
                f"That is {cells:,} cells; the limit is {MAX_CELLS:,}. Lower top."
            )

        background = self.codes[:BACKGROUND_ROWS].masked_fill(
            self._slots(fields), PADDING
        )
        rows = background.repeat(cells, 1, 1)  # (cells, background rows, slots)
        rng = np.random.default_rng(0)  # a level of several bins takes one for each row
        draws = [
            [rng.choice(level, len(background)) for level in axis] for axis in axes
        ]
        rows[..., fields] = torch.tensor(np.array([*product(*draws)])).mT.to(rows.dtype)
        logits = predict_logits(self.module, [rows.flatten(0, 1)]).double().numpy()
        table = logits.reshape(*map(len, axes), -1).mean(axis=-1)
        for axis in range(table.ndim):
            table = table - table.mean(axis, keepdims=True)
        index = pd.MultiIndex.from_product([axis.index for axis in axes[:-1]])
        index = index if len(axes) > 2 else axes[0].index
        return pd.DataFrame(table.reshape(len(index), -1), index, axes[-1].index)

    def levels(self, number: int, top: int) -> pd.Series:
        """Return lists of codes by name: a field's commonest values, and all its bins."""
        field, offset = self.encoder.fields[number], self.sizes.offsets[number]
        counts, labels = self.encoder.counts[offset:][: field.first_bin], field.labels
        commonest = np.argsort(-counts, kind="stable")[
            : min(top, np.count_nonzero(counts))
        ]
        levels = [(labels[code], [code]) for code in np.sort(commonest)]
        runs = (
            np.array_split(range(field.bins), min(field.bins, top))
            if field.bins
            else []
        )
        levels += [(field.span(run[0], run[-1]), field.first_bin + run) for run in runs]
        names = pd.Index([name for name, _ in levels], name=field.name)
        return pd.Series([offset + np.array(codes) for _, codes in levels], names)

    def _slots(self, fields: Sequence[int]) -> Tensor:
        return torch.isin(self.slot_fields, torch.tensor(fields, dtype=torch.long))
