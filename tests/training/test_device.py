"""Machines with a GPU, working or not. The stand-ins use PyTorch's words and places."""

import os
import re
import subprocess
import sys
import warnings
from pathlib import Path

import nbformat
import pytest
import torch

from book._ext.outputs import KERNEL_SETTINGS
from ctrviz import CTRClassifier
from ctrviz.training.device import choose_device

ROOT = Path(__file__).parents[2]
OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 11040)."
OLD_CARD = "Found GPU0 Tesla V100 which is of compute capability (CC) 7.0."
NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"


def working():
    pass


def absent():
    raise AssertionError("Torch not compiled with CUDA enabled")


def old_driver():
    raise RuntimeError(OLD_DRIVER)


def old_card():
    warnings.warn(OLD_CARD, stacklevel=2)
    raise torch.AcceleratorError(f"{NO_KERNEL}\nCUDA kernel errors might be ...")


def untouchable():
    pytest.fail("The GPU was probed.")


@pytest.fixture
def machine(monkeypatch):
    """Return a function that says what a kernel does on each kind of GPU."""
    monkeypatch.delenv("CTRVIZ_DEVICE", raising=False)
    ones = torch.ones

    def equip(cuda, mps=absent):
        def make(*size, device="cpu", **options):
            {"cuda": cuda, "mps": mps, "cpu": working}[torch.device(device).type]()
            return ones(*size, **options)

        def is_available():
            if cuda is untouchable:
                cuda()
            return cuda in (working, old_card)

        monkeypatch.setattr(torch, "ones", make)
        monkeypatch.setattr(torch.cuda, "is_available", is_available)

    return equip


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"),
    [
        (working, working, "cuda"),
        (absent, working, "mps"),
        (absent, absent, "cpu"),
        (old_driver, absent, "cpu"),
        (old_card, absent, "cpu"),
    ],
)
def test_auto_takes_the_best_device_that_runs_a_kernel(machine, cuda, mps, chosen):
    machine(cuda, mps)
    assert choose_device("auto").type == chosen


@pytest.mark.parametrize(
    ("cuda", "reason"), [(old_driver, OLD_DRIVER), (old_card, NO_KERNEL)]
)
def test_a_named_gpu_that_cannot_run_says_why(machine, clicks, cuda, reason):
    machine(cuda)
    with pytest.raises(ValueError, match=f"'cuda:0' here.*{re.escape(reason)}$"):
        CTRClassifier("fm", device="cuda:0").fit(*clicks)


def test_a_fit_on_the_cpu_neither_probes_nor_warns(machine, clicks, monkeypatch):
    backward = torch.autograd.backward

    def counting_devices(*args, **options):  # as autograd does when it starts
        warnings.warn(f"CUDA initialization: {OLD_DRIVER}", stacklevel=2)
        backward(*args, **options)

    machine(untouchable, untouchable)
    monkeypatch.setattr(torch.autograd, "backward", counting_devices)
    with warnings.catch_warnings(action="error"):
        filters = [*warnings.filters]
        CTRClassifier("fm", epochs=1, device="cpu").fit(*clicks)
        assert warnings.filters[0] == filters[0]


def test_the_environment_decides_only_what_auto_means(machine, monkeypatch):
    machine(working)
    monkeypatch.setenv("CTRVIZ_DEVICE", "cpu")
    assert choose_device("auto").type == "cpu"
    assert choose_device("cuda").type == "cuda"


def test_a_lesson_keeps_to_the_cpu(machine, monkeypatch):
    machine(working)
    monkeypatch.setattr(os, "environ", {})
    cells = nbformat.read(ROOT / "lessons" / "01_history.ipynb", 4).cells
    assert choose_device("auto").type == "cuda"
    exec(next(cell.source for cell in cells if cell.cell_type == "code"), {})
    assert choose_device("auto").type == "cpu"


def test_the_build_keeps_to_the_cpu_and_is_silent_about_the_gpu():
    code = f"""
import warnings, torch
from ctrviz.training.device import choose_device
torch.ones = lambda *size, device: torch.zeros(*size)  # every device works
assert choose_device("auto").type == "cpu"
warnings.warn("CUDA initialization: {OLD_DRIVER}")
warnings.warn_explicit("{OLD_CARD}", UserWarning, "", 1, module="torch.cuda")
"""
    command, environment = [sys.executable, "-c", code], os.environ | KERNEL_SETTINGS
    ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
