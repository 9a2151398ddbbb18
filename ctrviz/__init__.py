"""Click and recommendation models that train quickly and show their tensors."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ctrviz.analysis.evaluation import evaluate_ranking
from ctrviz.data import datasets
from ctrviz.encoding.pairs import leave_one_out
from ctrviz.estimators.classifier import CTRClassifier
from ctrviz.estimators.recommender import Recommender
from ctrviz.estimators.saving import load
from ctrviz.io.reading import read_table
from ctrviz.report import compare

if TYPE_CHECKING:
    from ctrviz import plots, widgets

__version__ = "0.1.0"
__all__ = [
    "CTRClassifier",
    "Recommender",
    "compare",
    "datasets",
    "evaluate_ranking",
    "leave_one_out",
    "load",
    "plots",
    "read_table",
    "widgets",
]


def __getattr__(name: str) -> ModuleType:
    """Load the drawing libraries only when they are asked for."""
    if name in ("plots", "widgets"):
        return import_module(f"ctrviz.{name}")
    raise AttributeError(f"module 'ctrviz' has no attribute {name!r}")
