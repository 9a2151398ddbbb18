"""Time and memory of single training steps."""

import json
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from timeit import repeat
from typing import Any

import pandas as pd
import torch
from torch import Size, Tensor
from torch.utils.flop_counter import register_flop_formula

from ctrviz.encoding.layout import Sizes
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.layers import CIN, CrossNet
from ctrviz.models import CLICK_MODELS, build
from ctrviz.studies.contests import CONTESTANTS
from ctrviz.studies.study import RESULTS, Study, Trial

# Sizes like the papers' for Criteo.
SETTINGS: dict[str, Any] = {
    "fields": 39,
    "batch_size": 256,
    "embedding_dim": 10,
    "hidden": (400, 400),
    "cin_maps": (100,) * 3,
}
LONE_CINS = {f"CIN layers of {maps}": maps for maps in (50, 100)}

# Large products may go to oneDNN, which PyTorch's counter would take to be free. Another
# PyTorch may lack that private operator, or count it already.
with suppress(AttributeError, RuntimeError):

    @register_flop_formula(torch.ops.mkldnn._linear_pointwise)
    def _onednn_flops(left: Size, weight: Size, *_: Any, **__: Any) -> int:
        return 2 * left.numel() * weight[0]


def step_cost(forward: Callable[[], Tensor], times: int = 3) -> dict[str, float]:
    """Time a forward and backward pass, and weigh what is kept between the two."""
    kept: dict[int, int] = {}

    def weigh(tensor: Tensor) -> Tensor:
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor.detach()

    with torch.autograd.graph.saved_tensors_hooks(weigh, lambda tensor: tensor):
        forward().sum().backward()
    seconds = min(repeat(lambda: forward().sum().backward(), number=1, repeat=times))
    return {"milliseconds": 1000 * seconds, "megabytes": sum(kept.values()) / 1e6}


def cin_cost(
    form: str, m: int, maps: int, dim: int, rows: int, times: int = 3
) -> dict[str, float]:
    """Measure a three-layer CIN, "spelled out" or "folded"."""
    net, E = CIN(m, (maps,) * 3), torch.randn(rows, m, dim, requires_grad=True)
    run = {"spelled out": net.spelled_out, "folded": net.forward}[form]
    return step_cost(lambda: run(E), times)


def model_cost(name: str, fields: int, **settings: Any) -> dict[str, float]:
    """Measure a whole model, with its CIN and cross layers spelled out."""
    (model, fixed), sizes = CONTESTANTS[name], Sizes((100,) * fields)
    module = build(
        CLICK_MODELS[model], sizes, CTRClassifier(**settings, **fixed).get_params()
    )
    for layer in module.modules():
        if isinstance(layer, CIN | CrossNet):
            vars(layer)["forward"] = layer.spelled_out
    codes = torch.tensor(sizes.offsets) + torch.randint(
        100, (settings["batch_size"], fields)
    )
    return step_cost(lambda: module(codes))


def _measure(trial: Trial) -> dict[str, float]:
    sizes = json.loads(trial.settings)
    if trial.model in CONTESTANTS:
        return model_cost(trial.model, **sizes)
    m, rows, dim = sizes["fields"], sizes["batch_size"], sizes["embedding_dim"]
    return cin_cost("spelled out", m, LONE_CINS[trial.model], dim, rows, times=1)


# A seed here is only a repeat. Timings run one at a time.
TIMINGS = Study(RESULTS / "timings.csv", lambda _: SETTINGS, _measure, n_jobs=1)


def all_trials(study: Study) -> list[Trial]:
    names = [name for name in [*CONTESTANTS, *LONE_CINS] if name != "Boosting"]
    trials = [trial for name in names for trial in study.trials("random", name)]
    return sorted(trials, key=attrgetter("seed"))  # so that a slow spell hits all alike


def milliseconds() -> pd.DataFrame:
    """Return the recorded step times, with a row a run and a column a model."""
    rows = TIMINGS.rows(all_trials(TIMINGS))
    return rows.pivot(index="seed", columns="model", values="milliseconds")
