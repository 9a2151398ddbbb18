"""scripts/install.py, with the real pip and venv, and indexes of our own on loopback."""

import ast
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import pytest

from book.serve import open_server
from scripts import install

ROOT = Path(__file__).parents[1]
LINUX = ("Linux", "x86_64", "2.28")


def pretend(monkeypatch, python, system, machine, version):
    libc = ("glibc" if version and system == "Linux" else "", version)
    monkeypatch.setattr(sys, "version_info", (*python, 0))
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "libc_ver", lambda *_: libc)
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, ("", "", ""), machine))
    monkeypatch.setattr(sysconfig, "get_platform", lambda: f"win-{machine.lower()}")


@pytest.mark.parametrize(
    ("python", "system", "words"),
    [
        ((3, 11), LINUX, None),
        ((3, 14), ("Linux", "aarch64", "2.41"), None),
        ((3, 12), ("Darwin", "arm64", "14.0"), None),
        ((3, 13), ("Windows", "AMD64", ""), None),
        ((3, 10), LINUX, "not CPython 3.10. Try: make PYTHON=python3.14"),
        ((3, 15), ("Windows", "AMD64", ""), "not CPython 3.15. Try: py -3.14"),
        ((3, 12), ("Linux", "x86_64", "2.9"), "glibc 2.28"),
        ((3, 12), ("Linux", "x86_64", ""), "glibc 2.28"),  # Alpine
        ((3, 12), ("Linux", "armv7l", "2.36"), "Arm64"),
        ((3, 12), ("Darwin", "arm64", "13.7.1"), "macOS 14"),
        ((3, 12), ("Darwin", "x86_64", "15.1"), "Apple silicon"),
        ((3, 12), ("Windows", "ARM64", ""), "Windows on x86-64"),
    ],
)
def test_only_systems_with_wheels_are_taken(python, system, words, monkeypatch):
    with monkeypatch.context() as patch:
        pretend(patch, python, *system)
        reason = install.refusal()
    assert reason is None if words is None else words in reason


def test_an_old_python_can_parse_it():
    ast.parse(Path(install.__file__).read_bytes(), feature_version=(3, 6))


def test_the_readme_names_the_same_pythons():
    oldest, newest = map(install.dotted, (install.OLDEST, install.NEWEST))
    assert f"Python {oldest} to {newest}" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_refuses_in_a_line_and_creates_nothing(tmp_path):
    (tmp_path / "scripts").mkdir()
    for name in ("book", "lessons", "ctrviz"):
        (tmp_path / name).mkdir()
    for name in ("Makefile", "scripts/install.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "newer.py").write_text(
        "import runpy, sys; sys.argv.pop(0); sys.version_info = (3, 15, 0)\n"
        "runpy.run_path(sys.argv[0], run_name='__main__')"
    )
    before = set(tmp_path.rglob("*"))
    command = ["make", "--silent", "book", f"PYTHON='{sys.executable}' newer.py"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (line,) = (s for s in ran.stderr.splitlines() if not s.startswith("make"))
    assert ran.returncode
    assert "not CPython 3.15" in line
    assert set(tmp_path.rglob("*")) == before


def test_an_environment_is_kept_only_for_its_own_python(tmp_path, monkeypatch):
    install.make_environment(tmp_path)
    (package := tmp_path / "package").touch()
    install.make_environment(tmp_path)
    assert package.exists()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 1, 0))
        python = install.make_environment(tmp_path)
    assert python.exists()
    assert not package.exists()


def test_a_rerun_installs_only_after_a_change_or_a_failure(tmp_path, monkeypatch):
    def pip(command):
        calls.append(command)
        if "broken" in pins.read_text():
            raise subprocess.CalledProcessError(1, command)

    def calls_for(text):
        pins.write_text(text)
        calls.clear()
        install.install(".venv")
        return len(calls)

    calls, pins = [], tmp_path / "requirements.txt"
    (tmp_path / ".venv").mkdir()
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.setattr(install, "ROOT", tmp_path)
    monkeypatch.setattr(install, "make_environment", lambda folder: "python")
    monkeypatch.setattr(install, "has_gpu", lambda: True)
    monkeypatch.setattr(subprocess, "check_call", pip)
    assert [calls_for(f"torch=={version}") for version in (1, 1, 2)] == [2, 0, 2]
    assert calls[0][-1] == "torch==2"
    with pytest.raises(subprocess.CalledProcessError):
        calls_for("torch==2\nbroken")
    assert calls_for("torch==2") == 2


@pytest.fixture
def indexes(tmp_path):
    """Serve /usual and /cpu, each with an empty torch of its own version."""
    for name, version in {"usual": "1.0", "cpu": "1.0+cpu"}.items():
        (folder := tmp_path / name / "torch").mkdir(parents=True)
        files = {
            "METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            "RECORD": "",
        }
        with ZipFile(folder / f"torch-{version}-py3-none-any.whl", "w") as wheel:
            for file, text in files.items():
                wheel.writestr(f"torch-{version}.dist-info/{file}", text)
    with open_server(range(1), tmp_path) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("case", "version"),
    [
        ("no GPU", "1.0+cpu"),
        ("out of reach", "1.0"),
        ("a GPU", "1.0"),
        ("own index", "1.0"),
    ],
)
def test_which_torch_is_installed(case, version, indexes, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    settings = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_TARGET": str(tmp_path / "site"),
        "no_proxy": "127.0.0.1",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    assert not install.has_own_index(sys.executable)
    monkeypatch.setenv("PIP_INDEX_URL", f"{indexes}/usual")
    if case != "own index":  # that index plays PyPI
        monkeypatch.setattr(install, "has_own_index", lambda python: False)
    with open_server(range(1)) as closed:
        nowhere = f"http://127.0.0.1:{closed.server_port}"
    cpu = nowhere if case == "out of reach" else f"{indexes}/cpu"
    monkeypatch.setattr(install, "CPU_INDEX", cpu)
    monkeypatch.setattr(install, "has_gpu", lambda: case == "a GPU")
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    install.install_torch(sys.executable, "torch==1.0")
    assert os.listdir(tmp_path / "site") == [f"torch-{version}.dist-info"]


@pytest.mark.parametrize(
    ("listing", "found"),
    [
        ("GPU 0: NVIDIA A10 (UUID: GPU-1)", True),
        ("No devices found.", False),
        ("", False),
    ],
)
def test_a_gpu_is_one_that_the_driver_lists(listing, found, monkeypatch):
    monkeypatch.setattr(install, "output", lambda *command: listing)
    assert install.has_gpu() == found
