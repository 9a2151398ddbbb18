"""A new PyTorch or scikit-learn may drop or change whatever it marks as private."""

import runpy
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from ctrviz import CTRClassifier, compare
from ctrviz.analysis.boosting import Boosting
from ctrviz.layers.fast import products
from ctrviz.studies import timings

WITHOUT_THE_RECORDER = """
import builtins, sys
def refusing(name, globals=None, *rest, load=builtins.__import__, **named):
    ours = (globals or {}).get("__name__", "").startswith("ctrviz")
    if ours and name.startswith(("torch", "sklearn")) and "._" in name:
        raise ModuleNotFoundError(name)
    return load(name, globals, *rest, **named)
builtins.__import__ = refusing

from ctrviz import compare, datasets, widgets
result = compare(["fm", "boosting"], *datasets.make_clicks(600), seeds=2, epochs=1)
result.save_html(sys.argv[1])
try:
    widgets.playground("fm").to_html()
except ModuleNotFoundError:
    print("only the recorder fails")
"""


def takes_other_arguments(first, second):
    pytest.fail("It was called as before.")


def gone(_):
    raise AttributeError


def fitted_scores(clicks):
    model = CTRClassifier("deepfm", epochs=2, random_state=0, device="cpu")
    return model.fit(*clicks).decision_function(clicks[0])


@pytest.mark.parametrize("name", ["_indices", "_values"])
@pytest.mark.parametrize("stand_in", [property(gone), takes_other_arguments])
def test_sparse_gradients(name, stand_in, clicks, monkeypatch):
    expected = fitted_scores(clicks)
    monkeypatch.setattr(torch.Tensor, name, stand_in)
    np.testing.assert_allclose(fitted_scores(clicks), expected, atol=1e-4)


@pytest.mark.parametrize(
    "operators",
    [{}, {"_linear_pointwise": torch.ops.aten.mm}],
    ids=["missing", "another schema"],
)
def test_the_onednn_product(operators, clicks, monkeypatch):
    expected = fitted_scores(clicks)
    monkeypatch.setattr(products, "HAS_ONEDNN", True)
    monkeypatch.setattr(products, "ONEDNN_MIN_WORK", 0)
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**operators))
    np.testing.assert_allclose(fitted_scores(clicks), expected, atol=1e-4)
    runpy.run_path(timings.__file__)  # which tells PyTorch what that operator costs


def test_the_check_for_bfloat16(clicks, monkeypatch):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported", raising=False)
    CTRClassifier("fm", epochs=1, batch_size=1024, device="cpu").fit(*clicks)


@pytest.mark.parametrize("trees", [None, [(1, 2)], [(1,)]])
def test_the_boosted_trees(trees, clicks, monkeypatch):
    count = Boosting.n_parameters_.fget

    def count_changed_trees(model):
        changed = SimpleNamespace(_predictors=trees)
        return count(SimpleNamespace(trees_=changed, n_trees_=model.n_trees_))

    monkeypatch.setattr(Boosting, "n_parameters_", property(count_changed_trees))
    result = compare(["lr", "boosting"], *clicks, seeds=2, epochs=1)
    assert result.table["parameters"].isna().sum() == 1
    assert "boosting" in str(result).lower()


def test_the_modules_that_the_recorder_needs(tmp_path):
    command = [sys.executable, "-c", WITHOUT_THE_RECORDER, tmp_path / "report.html"]
    assert "only the recorder fails" in subprocess.check_output(command, text=True)
