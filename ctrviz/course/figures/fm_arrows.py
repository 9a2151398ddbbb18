"""Lesson 04: a trained FM's vectors as arrows to drag, beside the table that they make."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.func import functional_call

from ctrviz.data.planted import VALUES, PlantedClicks
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.widgets.markup import Scene
from ctrviz.widgets.recording import named_tensors, record

SCRIPT = Path(__file__).with_name("scripts") / "fm_arrows.js"


def arrows_and_table(
    world: PlantedClicks,
    fm: CTRClassifier,
    X: pd.DataFrame,
    apps: Sequence[str],
    hours: Sequence[str],
) -> Scene:
    """Show some vectors of an FM with D = 2, fitted to the app and hour of the log X."""
    cells = pd.MultiIndex.from_product([apps, hours], names=["app", "hour"])
    rows = cells.to_frame(index=False)
    module, codes = deepcopy(fm.module_).cpu(), fm.encode(rows)  # (cells, 2)
    table = module.get_parameter("table.weight").detach()  # (n, D + 1)
    named = [fm.encoder_.codes_of("app", apps), fm.encoder_.codes_of("hour", hours)]
    shown = torch.from_numpy(np.concatenate(named)).long()

    def score(vectors: Tensor) -> dict[str, Tensor]:  # (apps + hours, D)
        weight = table.clone()
        weight[shown] = torch.cat([vectors, table[shown, -1:]], dim=1)
        with named_tensors() as trace:
            logits = functional_call(module, {"table.weight": weight}, codes)
        return {"scores": trace["fm.logit"], "probabilities": logits.sigmoid()}

    # Rounded as they are written, so that a reader's own sum gives the page's answer.
    vectors = table[shown, :-1].double().round(decimals=2)
    by_device = [world.probability(rows.assign(device=d)) for d in VALUES["device"]]
    counts = X[["app", "hour"]].value_counts().reindex(cells, fill_value=0)
    data = {
        "program": record(score, vectors=vectors.float()),
        "vectors": vectors.tolist(),
        "apps": list(apps),
        "hours": list(hours),
        "counts": counts.tolist(),
        "truth": np.mean(by_device, axis=0).tolist(),
    }
    return Scene(SCRIPT, data)
