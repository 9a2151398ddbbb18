"""The package as a user gets it."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
ORDER = [
    "io",
    "data",
    "encoding",
    "layers",
    "models",
    "training",
    "estimators",
    "analysis",
    "studies",
    "plots",
    "widgets",
    "report",
    "cli",
    "course",
]
COLAB = {
    "torch": "2.11.0",
    "numpy": "2.1.3",
    "pandas": "2.2.3",
    "matplotlib": "3.10.0",
    "plotly": "5.24.1",
    "ipywidgets": "7.7.1",
    "ipython": "7.34.0",
}
FIRST_CELL = nbformat.read(ROOT / "lessons" / "04_fm.ipynb", 4).cells[1].source
TRAIN = """
import sys, ctrviz
from ctrviz import CTRClassifier, datasets
assert ctrviz.__file__.startswith(sys.argv[1]), ctrviz.__file__
X, y = datasets.load_movies()
assert CTRClassifier("fm", epochs=2, random_state=0).fit(X, y).score(X, y) > 0.7
assert not {"matplotlib", "plotly", "ipywidgets", "ctrviz.course"} & set(sys.modules)
assert "recorded" in ctrviz.widgets.auc("fm").to_html()
"""


def test_imports_run_one_way():
    for file in ROOT.glob("ctrviz/*/**/*.py"):
        own = ORDER.index(file.relative_to(ROOT).parts[1])
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("ctrviz."):
                assert ORDER.index(node.module.split(".")[1]) <= own, (
                    file,
                    node.module,
                )


def test_colab_has_nothing_replaced():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    ranges = {r.name: r.specifier for r in map(Requirement, project["dependencies"])}
    assert all(version in ranges[name] for name, version in COLAB.items())


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_trains(source, tmp_path):
    if source == "wheel":
        (address,) = WheelBuilder(str(ROOT)).build(
            directory=str(tmp_path), versions=["standard"]
        )
    else:
        clone = tmp_path / "clone"
        shutil.copytree(ROOT / "ctrviz", clone / "ctrviz")
        for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
            shutil.copy(ROOT / name, clone)
        git = [
            "git",
            "-C",
            clone,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
        ]
        for command in (
            ["init"],
            ["add", "."],
            ["commit", "--no-gpg-sign", "-m", "Test"],
        ):
            subprocess.run([*git, *command], check=True, capture_output=True)
        address = f"git+{clone.as_uri()}"
    target = str(tmp_path / "site")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
    ]
    subprocess.run([*pip, "--target", target, address], check=True, capture_output=True)
    environment = os.environ | {"PYTHONPATH": target}
    subprocess.run(
        [sys.executable, "-c", TRAIN, target], cwd=tmp_path, env=environment, check=True
    )


def test_the_first_cell_installs_only_when_needed_and_never_by_name(
    tmp_path, monkeypatch
):
    installed = []
    monkeypatch.setenv("CTRVIZ_DEVICE", "cpu")  # the cell sets it, and this undoes that
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        subprocess, "check_call", lambda command: installed.append(command[-1])
    )
    exec(FIRST_CELL, {})
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(RuntimeError, match="Download the wheel"):
        exec(FIRST_CELL, {})
    exec(FIRST_CELL.replace('REPOSITORY = ""', 'REPOSITORY = "file:///book"'), {})
    (tmp_path / "ctrviz-1-py3-none-any.whl").touch()
    exec(FIRST_CELL, {})
    assert installed == ["git+file:///book", "ctrviz-1-py3-none-any.whl"]
