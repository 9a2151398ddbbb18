"""Click models set against each other, as the lessons and the claims page read them."""

from itertools import product
from typing import Any

import pandas as pd

from ctrviz.analysis.noise import Estimate
from ctrviz.studies.bugs import BUGS, VARIANTS
from ctrviz.studies.clicks import CLICKS
from ctrviz.studies.study import Study, Trial

DATA = ("movies", "flights", "planted")
# Each contestant's model and fixed settings.
CONTESTANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "LR": ("lr", {}),
    "Poly2": ("poly2", {}),
    "FM": ("fm", {}),
    "DNN": ("dnn", {}),
    "CrossNet": ("crossnet", {}),
    "CIN": ("cin", {}),
    "FNN": ("fnn", {}),
    "Deep Crossing": ("deep_crossing", {}),
    "IPNN": ("ipnn", {}),
    "OPNN": ("opnn", {}),
    "PNN*": ("pnn", {}),
    "LR & DNN": ("wide_deep", {}),
    "FM & DNN": ("wide_deep", {"wide": "fm"}),
    "DeepFM": ("deepfm", {}),
    "DCN": ("dcn", {}),
    "DCN-V2": ("dcn_v2", {}),
    "xDeepFM": ("xdeepfm", {}),
    "Boosting": ("boosting", {}),
}
NAMES = {model: name for name, (model, fixed) in CONTESTANTS.items() if not fixed}
# One factor at a time, on the movies: the model, and the settings for each level.
FACTORS: dict[str, tuple[str, dict[str, dict[str, Any]]]] = {
    "CIN depth": ("cin", {str(t): {"cin_maps": (16,) * t} for t in (1, 2, 3, 4)}),
    "CIN maps": ("cin", {str(h): {"cin_maps": (h,) * 3} for h in (1, 4, 16, 48)}),
    "CIN activation": (
        "cin",
        {a: {"cin_activation": a} for a in ("identity", "relu", "tanh", "sigmoid")},
    ),
    "MLP activation": (
        "deepfm",
        {
            "relu": {},
            "tanh": {"activation": "tanh"},
            "sigmoid": {"activation": "sigmoid"},
        },
    ),
    "MLP dropout": ("deepfm", {str(p): {"dropout": p} for p in (0.0, 0.2, 0.5, 0.8)}),
    "MLP width": (
        "deepfm",
        {str(w): {"hidden": (w, w // 2)} for w in (8, 32, 128, 400)},
    ),
    "MLP depth": ("deepfm", {str(t): {"hidden": (64,) * t} for t in range(1, 6)}),
    "MLP shape": (
        "deepfm",
        {
            "constant": {"hidden": (64, 64, 64)},
            "growing": {"hidden": (32, 64, 96)},
            "shrinking": {"hidden": (96, 64, 32)},
            "diamond": {"hidden": (48, 96, 48)},
        },
    ),
    "embedding size": (
        "deepfm",
        {str(d): {"embedding_dim": d} for d in (1, 2, 4, 8, 16, 32)},
    ),
    "L2": ("deepfm", {str(l2): {"l2": l2} for l2 in (0, 3, 8, 24, 80)}),
    "FNN pre-training": ("fnn", {"on": {}, "off": {"pretrain": False}}),
}
ORDER_MODELS = ["LR", "FM", "DNN", "DeepFM", "DCN", "CIN", "xDeepFM"]
ORDERS, PERCENTS, NOISE_FIELDS = (1, 2, 3, 4), (10, 30, 100), (0, 5)
BUG_DATA = ("planted", "movies")
# One seed can favour a setting that fails with others. On the planted clicks a run can
# miss the triple altogether, and three seeds are too few to show which settings risk it.
TUNING_SEEDS = {"movies": range(3), "flights": range(3), "planted": range(5)}


def candidates(name: str) -> list[dict[str, Any]]:
    """Every contestant gets three tries at the setting that restrains it."""
    model, fixed = CONTESTANTS[name]
    if model == "boosting":
        return [{"max_leaf_nodes": leaves} for leaves in (15, 31, 63)]
    return [fixed | {"l2": l2} for l2 in (3, 8, 24)]


def tries(data: str, name: str) -> list[list[Trial]]:
    """Return each candidate's trials, one for each tuning seed."""
    model = CONTESTANTS[name][0]
    return [CLICKS.trials(data, model, c, TUNING_SEEDS[data]) for c in candidates(name)]


def tuning_trials(data: str, name: str) -> list[Trial]:
    return [trial for trials in tries(data, name) for trial in trials]


def tuned_trials(data: str, name: str, study: Study = CLICKS) -> list[Trial]:
    """Repeat, with five seeds, the try that had the lowest mean validation loss."""
    losses = [study.rows(trials)["validation"].mean() for trials in tries(data, name)]
    best = losses.index(min(losses))
    return CLICKS.trials(data, CONTESTANTS[name][0], candidates(name)[best])


def factor_trials(factor: str, level: str) -> list[Trial]:
    model, levels = FACTORS[factor]
    return CLICKS.trials("movies", model, levels[level])


def order_trials(name: str, order: int, percent: int, noise_fields: int) -> list[Trial]:
    settings = {"order": order, "share": percent / 100, "noise_fields": noise_fields}
    return CLICKS.trials("planted", CONTESTANTS[name][0], settings, range(3))


def bug_trials(data: str, bug: str) -> list[Trial]:
    return CLICKS.trials(data, f"bug {bug}")


def fixed_trials(_: Study) -> list[Trial]:
    """Return the trials that do not depend on the results of others."""
    groups = [
        *(tuning_trials(*key) for key in product(DATA, CONTESTANTS)),
        *(bug_trials(*key) for key in product(BUG_DATA, VARIANTS)),
        *(factor_trials(f, level) for f in FACTORS for level in FACTORS[f][1]),
        *(
            order_trials(*k)
            for k in product(ORDER_MODELS, ORDERS, PERCENTS, NOISE_FIELDS)
        ),
    ]
    return [trial for group in groups for trial in group]


def final_trials(study: Study) -> list[Trial]:
    return [t for key in product(DATA, CONTESTANTS) for t in tuned_trials(*key, study)]


def contest(data: str) -> pd.DataFrame:
    """Return the recorded runs of every tuned contestant, with a column for its name."""
    return pd.concat(
        CLICKS.rows(tuned_trials(data, n)).assign(name=n) for n in CONTESTANTS
    )


def contest_auc(data: str) -> pd.DataFrame:
    """Return test AUC with a row for each seed and a column for each contestant."""
    return contest(data).pivot(index="seed", columns="name", values="auc")[
        list(CONTESTANTS)
    ]


def contest_estimates(data: str) -> dict[str, Estimate]:
    """Return each tuned contestant's test AUC, with its noise."""
    return {n: CLICKS.estimate(tuned_trials(data, n), "auc") for n in CONTESTANTS}


def factor_estimates(factor: str) -> dict[str, Estimate]:
    """Return each level's test AUC, with its noise."""
    levels = FACTORS[factor][1]
    return {n: CLICKS.estimate(factor_trials(factor, n), "auc") for n in levels}


def factor_auc(factor: str) -> pd.DataFrame:
    """Return test AUC with a row for each seed and a column for each level."""
    levels = FACTORS[factor][1]
    return pd.DataFrame(
        {each: CLICKS.rows(factor_trials(factor, each))["auc"] for each in levels}
    )


def factor_validation(factor: str) -> pd.Series:
    """Return each level's mean validation loss."""
    levels = FACTORS[factor][1]
    return pd.Series(
        {n: CLICKS.rows(factor_trials(factor, n))["validation"].mean() for n in levels}
    )


def bug_costs() -> pd.DataFrame:
    """Return how each of lesson 07's mistakes changes the mean test scores."""
    costs = {}
    for (metric, name), data in product(
        {"auc": "AUC", "log_loss": "log loss"}.items(), BUG_DATA
    ):
        means = {
            bug: CLICKS.rows(bug_trials(data, bug))[metric].mean() for bug in VARIANTS
        }
        costs[name, data] = pd.Series(means).drop("none") - means["none"]
    return pd.DataFrame(costs).rename(BUGS | {"all": "all six"})
