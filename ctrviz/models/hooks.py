"""What a module may offer beyond `forward`. Training and analysis ask only here."""

from inspect import isfunction, signature
from typing import Any

from torch import nn

# Each method's name, and how many arguments it takes in a click model and a recommender.
HOOKS = {
    # Replaces log loss: loss(codes, labels), or loss(users, items, labels).
    "loss": (2, 3),
    # Returns {name: module}, each of which is pre-trained alone before the whole.
    "branches": (0,),
    # Returns every user's (M, K) and every item's (N, K) place in a distance space.
    "positions": (0,),
}


def find_hook(module: nn.Module, name: str) -> Any:
    """Return such a method of the module's class. A layer of that name is no hook."""
    if not isfunction(getattr(type(module), name, None)):
        return None
    method = getattr(module, name)
    required = [
        p for p in signature(method).parameters.values() if p.default is p.empty
    ]
    is_open = any(p.kind is p.VAR_POSITIONAL for p in required)
    return method if is_open or len(required) in HOOKS[name] else None


def is_pairwise(module: nn.Module) -> bool:
    """With `is_pairwise = True`, `loss` gets unmet items (B, n) in place of labels."""
    return getattr(module, "is_pairwise", False) is True


def takes_newcomers(model: Any) -> bool:
    """With `takes_newcomers = True`, `forward` may get a `Newcomer` in place of users."""
    return getattr(model, "takes_newcomers", False) is True
