"""Turn a fitted estimator into a model file, and back."""

import math
from contextlib import nullcontext
from dataclasses import asdict
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.utils.validation import check_is_fitted
from torch.overrides import TorchFunctionMode

from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.fields import FIELD_TYPES
from ctrviz.encoding.interactions import Interactions
from ctrviz.estimators.estimator import Estimator
from ctrviz.io import model_file
from ctrviz.io.conventions import Convention
from ctrviz.layers.history import give_histories
from ctrviz.models import Builder
from ctrviz.training.device import choose_device, seeded

WEIGHTS = "weights/"
FACTORIES = torch.empty, torch.zeros, torch.ones, torch.randn, torch.full


def save_classifier(model: Any, path: str | PathLike[str]) -> None:
    check_is_fitted(model)
    about = {
        "classes": model.classes_,
        "event": list(model.classes_).index(model.event_),
        "fields": [asdict(own) | {"kind": own.kind} for own in model.encoder_.fields],
    }
    _save(model, path, "CTRClassifier", about, {"counts": model.encoder_.counts})


def save_recommender(model: Any, path: str | PathLike[str]) -> None:
    check_is_fitted(model)
    keys = model.interactions_.keys
    arrays = {"pairs": keys, "trained_on": np.isin(keys, model.training_.keys)}
    if model.training_.flags is not None:
        arrays["attributes"] = model.training_.flags
    about = {"users": model.users_, "items": model.items_}
    _save(model, path, "Recommender", about, arrays)


def load(
    path: str | PathLike[str], model: Builder | None = None, device: str = "auto"
) -> Any:
    """Return the `CTRClassifier` or `Recommender` that `save` wrote. No code in it runs.

    Args:
        model: The callable, if the estimator was fitted with a model of your own.
        device: Where to put it, wherever it was trained.
    """
    header, arrays = model_file.read(path)
    target = choose_device(device)
    try:
        weights = {
            name.removeprefix(WEIGHTS): torch.from_numpy(array)
            for name, array in arrays.items()
            if name.startswith(WEIGHTS)
        }
        settings = {name: _tuples(value) for name, value in header["settings"].items()}
        settings |= {"model": model or settings["model"], "device": device}
        if settings["model"] is None:
            raise ValueError("it holds a model of your own; pass load(path, model=...)")
        kind, about = header["estimator"], header["about"]
        estimator = {c.__name__: c for c in Estimator.__subclasses__()}[kind](
            **settings
        )
        estimator.settings_ = estimator.get_params(deep=False)
        estimator.history_ = pd.DataFrame(header["history"])
        conventions = {name: Convention(*c) for name, c in about["conventions"].items()}
        restore = _restore_recommender if kind == "Recommender" else _restore_classifier
        sizes = restore(estimator, about, arrays, conventions)
        # Building draws weights at random.
        with (
            seeded(0, torch.device("cpu")),
            nullcontext() if model else _Budget(weights),
        ):
            estimator.module_ = estimator._build(sizes)
        estimator.module_.load_state_dict(weights)
        if kind == "Recommender":
            give_histories(estimator.module_, estimator.interactions_)
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"Cannot restore {path}: {error}") from error
    estimator.module_.to(target).eval()
    return estimator


class _Budget(TorchFunctionMode):
    """Refuse to build more than a file holds, whatever sizes its header declares."""

    def __init__(self, weights: dict[str, torch.Tensor]) -> None:
        super().__init__()
        self.left = 2 * sum(1000 + tensor.numel() for tensor in weights.values())

    def __torch_function__(
        self, func: Any, _: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func in FACTORIES:
            shape = args[0] if isinstance(args[0], tuple | list) else args
            self.left -= 1000 + math.prod(shape)
            if self.left < 0:
                raise ValueError("its settings need more weights than it holds")
        return func(*args, **kwargs or {})


def _save(model: Any, path: Any, kind: str, about: Any, arrays: dict[str, Any]) -> None:
    settings = dict(model.settings_)  # as they were at the fit
    if callable(settings["model"]):
        settings["model"] = None
    if settings.get("kinds"):
        settings["kinds"] = model.encoder_.kinds
    header = {
        "estimator": kind,
        "settings": settings,
        "history": model.history_.to_dict("list"),
        "about": about | {"conventions": model.conventions_},
    }
    for name, tensor in model.module_.state_dict().items():
        arrays[WEIGHTS + name] = tensor.cpu().numpy()
    model_file.write(path, header, arrays)


def _restore_classifier(model: Any, about: Any, arrays: Any, conventions: Any) -> Any:
    model.classes_ = pd.Series(about["classes"]).to_numpy()
    model.event_ = model.classes_[about["event"]]
    model.encoder_ = encoder = Encoder(model.min_count, model.kinds)
    encoder.conventions, encoder.counts, encoder.fields = (
        conventions,
        arrays["counts"],
        [],
    )
    for parts in about["fields"]:
        parts |= {"values": _index(parts["values"]), "edges": np.array(parts["edges"])}
        encoder.fields.append(FIELD_TYPES[parts.pop("kind")](**parts))
    return encoder.sizes


def _restore_recommender(model: Any, about: Any, arrays: Any, conventions: Any) -> Any:
    model.users_, model.items_ = _index(about["users"]), _index(about["items"])
    model.conventions_, shape = conventions, (len(model.users_), len(model.items_))
    users, items = np.divmod(arrays["pairs"], shape[1])
    model.interactions_, kept = Interactions(users, items, shape), arrays["trained_on"]
    model.training_ = Interactions(users[kept], items[kept], shape)
    model.training_.flags = arrays.get("attributes")
    return model.training_


def _index(values: list[Any]) -> pd.Index:
    return pd.Index(
        values, object if not values or isinstance(values[0], str) else None
    )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
