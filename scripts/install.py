"""Install the book's pinned tools, and ctrviz, into .venv. A rerun does only what is new.

It needs nothing installed. Its syntax is that of Python 3.6, so that it can refuse one.
"""

import argparse
import hashlib
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
REQUIREMENTS = {".venv": "requirements.txt", ".colab": "tests/colab/requirements.txt"}
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# Every pin in requirements.txt has a wheel for these, and for those in `has_wheels`.
OLDEST, NEWEST = (3, 11), (3, 14)
SYSTEMS = (
    "Linux (x86-64 or Arm64, glibc 2.28 or newer), macOS 14 or newer on Apple silicon, "
    "or Windows on x86-64"
)


def refusal() -> "str | None":
    """Say in a line why this Python cannot install the pins, if it cannot."""
    name = platform.python_implementation()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        name = f"free-threaded {name}"
    if name != "CPython" or not OLDEST <= sys.version_info[:2] <= NEWEST:
        oldest, newest, own = map(dotted, (OLDEST, NEWEST, sys.version_info))
        retry = (
            f"py -{newest} scripts\\install.py"
            if platform.system() == "Windows"
            else f"make PYTHON=python{newest}"
        )
        return f"The book needs Python {oldest} to {newest}, not {name} {own}. Try: {retry}"
    if not has_wheels():
        return (
            f"The book needs {SYSTEMS}, but this Python runs on {platform.platform()}."
        )
    return None


def has_wheels() -> bool:
    system, machine = platform.system(), platform.machine()
    if system == "Linux":
        libc, version = platform.libc_ver()
        is_recent = libc == "glibc" and numbers(version) >= (2, 28)
        return is_recent and machine in ("x86_64", "aarch64")
    if system == "Darwin":
        return machine == "arm64" and numbers(platform.mac_ver()[0]) >= (14,)
    return sysconfig.get_platform() == "win-amd64"


def make_environment(folder: Path) -> Path:
    """Return the folder's Python. One that is broken or of another version is replaced."""
    python = folder / (
        "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
    )
    about = output(python, "-m", "pip", "--version")
    if not about.endswith(f"(python {dotted(sys.version_info)})"):
        subprocess.check_call([sys.executable, "-m", "venv", "--clear", folder])
    return python


def install_torch(python: Path, pin: str) -> None:
    """Prefer the CPU build where PyPI's would bring gigabytes of CUDA for no GPU."""
    pip = [str(python), "-m", "pip", "install"]
    if platform.system() == "Linux" and not has_gpu() and not has_own_index(python):
        # What torch depends on comes later, from the usual index.
        briefly = ["--no-deps", "--retries", "0", "--timeout", "10"]
        if subprocess.call([*pip, *briefly, "--index-url", CPU_INDEX, pin]) == 0:
            return
        print("PyTorch's CPU build is out of reach. Taking the usual one.", flush=True)
    subprocess.check_call([*pip, pin])


def has_gpu() -> bool:
    return output("nvidia-smi", "--list-gpus").startswith("GPU")


def has_own_index(python: Path) -> bool:
    """Tell whether the user has told pip where its packages come from."""
    settings = output(python, "-m", "pip", "config", "list")
    return bool(re.search(r"\.(index-url|no-index|find-links)=", settings))


def install(name: str) -> None:
    folder, requirements = ROOT / name, ROOT / REQUIREMENTS[name]
    python, stamp = make_environment(folder), folder / ".installed"
    pins = requirements.read_bytes()
    wanted = hashlib.sha256(pins + (ROOT / "pyproject.toml").read_bytes()).digest()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    stamp.unlink(missing_ok=True)
    install_torch(python, next(p for p in pins.decode().split() if "torch==" in p))
    subprocess.check_call(
        [python, "-m", "pip", "install", "-r", requirements, "-e", ROOT]
    )
    stamp.write_bytes(wanted)


def output(*command: "str | Path") -> str:
    """Return what a command prints, or nothing if it is not there."""
    try:
        ran = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError:
        return ""
    return ran.stdout.strip()


def numbers(version: str) -> "tuple[int, ...]":
    return tuple(map(int, re.findall(r"\d+", version)))


def dotted(version: "tuple[object, ...]") -> str:
    return f"{version[0]}.{version[1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default=".venv", choices=REQUIREMENTS)
    folder = parser.parse_args().folder
    reason = refusal()
    if reason:
        sys.exit(reason)
    try:
        install(folder)
    except subprocess.CalledProcessError as error:  # which has said what went wrong
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
