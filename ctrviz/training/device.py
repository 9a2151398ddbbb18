"""Where training runs, in which precision, and from which random state."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock

import numpy as np
import psutil
import torch

KINDS = ("cuda", "mps", "cpu")  # best first
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# A process has one PyTorch generator and one list of warning filters, so fits in several
# threads take turns.
_lock = RLock()


def choose_device(device: str | torch.device) -> torch.device:
    """Resolve "auto" to CTRVIZ_DEVICE if that is set, or else to the best that works."""
    if device == "auto":
        device = os.environ.get("CTRVIZ_DEVICE") or "auto"
    if device == "auto":
        return torch.device(next(filter(can_run, KINDS)))
    if str(device).partition(":")[0] not in KINDS:
        raise ValueError(f"There is no device {device!r}. Choose from {list(KINDS)}.")
    if fault := _fault(device):
        reason = str(fault).partition("\n")[0]
        raise ValueError(
            f"PyTorch cannot run on '{device}' here, so use 'cpu'. It says: {reason}"
        ) from fault
    return torch.device(device)


def can_run(device: str | torch.device) -> bool:
    return _fault(device) is None


def _fault(device: str | torch.device) -> Exception | None:
    """Run a kernel, since `is_available` is true even of a card that has none."""
    try:
        with _lock, warnings.catch_warnings(action="ignore"):
            torch.ones(2, device=device).sum().item()
    except Exception as error:  # its type depends on the build, the driver and the card
        return error
    return None


def ignore_gpu_warnings() -> None:
    """Even on a CPU, autograd and `torch.optim` warn of an old driver or card."""
    warnings.filterwarnings("ignore", "CUDA initialization")
    warnings.filterwarnings("ignore", module=r"torch\.cuda")


def free_memory(device: torch.device) -> int:
    """Return the bytes that a fit could take."""
    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)[0] + torch.cuda.memory_reserved(device)
    free, process = [psutil.virtual_memory().available], psutil.Process()
    if hasattr(process, "rlimit") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(cap - process.memory_info().vms)
    with suppress(OSError, ValueError):  # a container's limit, if it has one
        free.append(int(CONTAINER_LIMIT.read_text()) - process.memory_info().rss)
    return min(free)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Tell whether the hardware multiplies bfloat16 itself; emulation is slower."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and features.get("avx512_bf16", False)


@contextmanager
def seeded(
    random_state: int | None, device: torch.device
) -> Iterator[np.random.Generator]:
    """Seed PyTorch and a NumPy generator, and afterwards restore the caller's state."""
    rng = np.random.default_rng(random_state)
    seed = int(rng.integers(2**63))
    on_cpu = device.type == "cpu"
    with (
        _lock,
        torch.random.fork_rng(
            [] if on_cpu else [device], device_type="cuda" if on_cpu else device.type
        ),
    ):
        torch.default_generator.manual_seed(seed)
        if not on_cpu:  # torch.manual_seed would reseed every other GPU too
            state = torch.Generator(device).manual_seed(seed).get_state()
            torch.get_device_module(device).set_rng_state(state, device)
        yield rng
