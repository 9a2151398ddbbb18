"""Check the estimators' settings, before any work."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import torch

from ctrviz.layers.activations import ACTIVATIONS
from ctrviz.training.device import free_memory

Rule = tuple[str, Callable[[Any], bool]]


def _is_count(value: Any, least: int = 1) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def _are_counts(value: Any) -> bool:
    return isinstance(value, tuple | list) and all(map(_is_count, value))


def _real(test: Callable[[float], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, Real) and test(float(value))


def _one_of(*options: Any) -> Rule:
    return f"one of {options}", lambda value: value in options


COUNT: Rule = ("a whole number above 0", _is_count)
WIDTHS: Rule = ("a tuple of whole numbers above 0, such as (64, 32)", _are_counts)
POSITIVE: Rule = ("a number above 0", _real(lambda value: value > 0))
FRACTION: Rule = ("at least 0 and below 1", _real(lambda value: 0 <= value < 1))
PENALTY: Rule = ("a number, at least 0", _real(lambda value: value >= 0))
RANK: Rule = ("None or a whole number above 0", lambda v: v is None or _is_count(v))
RULES: dict[str, Rule] = {
    **dict.fromkeys(["embedding_dim", "min_count", "neighbours", "negatives"], COUNT),
    **dict.fromkeys(["epochs", "patience", "k"], COUNT),
    **dict.fromkeys(["learning_rate", "fine_tune_rate", "alpha", "ridge"], POSITIVE),
    "hidden": WIDTHS,
    "cin_maps": WIDTHS,
    "cross_layers": ("a whole number, at least 0", lambda value: _is_count(value, 0)),
    "kinds": ("None or a dict", lambda v: v is None or isinstance(v, Mapping)),
    "dropout": FRACTION,
    "l2": PENALTY,
    "fine_tune": _one_of("sgd", "adam"),
    "batch_size": (
        "'auto' or a whole number above 0",
        lambda v: v == "auto" or _is_count(v),
    ),
    "validation_fraction": FRACTION,
    "precision": _one_of("auto", "float32", "bfloat16"),
    "activation": _one_of(None, *ACTIVATIONS),
    "cin_activation": _one_of(*ACTIVATIONS),
    "wide": _one_of("lr", "fm"),
    "optimizer": _one_of("adam", "ftrl"),
    "cin_rank": RANK,
    "cross_rank": RANK,
    "l1": PENALTY,
    "crosses": (
        "a list of groups of fields, such as [('app', 'hour')]",
        lambda groups: (
            isinstance(groups, tuple | list)
            and all(isinstance(group, tuple | list) for group in groups)
        ),
    ),
    "random_state": (
        "None or a whole number, at least 0",
        lambda v: v is None or _is_count(v, 0),
    ),
}


def check_settings(settings: Mapping[str, Any]) -> None:
    for name, (expected, holds) in RULES.items():
        if name in settings and not holds(settings[name]):
            raise ValueError(f"{name} must be {expected}; got {settings[name]!r}.")


def check_cin_memory(
    m: int, batch_size: int, settings: Mapping[str, Any], device: torch.device
) -> None:
    """Refuse a CIN that would run out of memory, before it is built."""
    maps = list(settings["cin_maps"])
    filters = m * sum(old * new for old, new in zip([m, *maps], maps, strict=False))
    is_folded = (
        settings["cin_activation"] == "identity" and not settings["cin_split_half"]
    )
    products = m * (m / 2 + sum(maps[:-3]) if is_folded else m + sum(maps[:-1]))
    # Gradients, Adam's moments, snapshots and the fold all copy the filters.
    needed = 4 * (12 * filters + 2 * batch_size * settings["embedding_dim"] * products)
    if needed > (free := free_memory(device)):
        raise MemoryError(
            f"A CIN of {tuple(maps)} maps on {m} fields needs about {needed / 1e9:,.0f} "
            f"GB, and {free / 1e9:,.1f} GB is free. Lower cin_maps or batch_size, or "
            "use fewer columns."
        )


def choose_batch_size(setting: int | str, examples: int, most: int) -> int:
    return min(max(examples // 50, 32), most) if setting == "auto" else int(setting)
