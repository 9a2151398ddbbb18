"""Where training runs, in which precision, and from which random state."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock

import numpy as np
import psutil
import torch

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# A process has one PyTorch generator, so fits in several threads take turns.
_generator_lock = RLock()


def choose_device(device: str | torch.device) -> torch.device:
    """Resolve "auto" to CUDA, MPS or the CPU, in that order."""
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    available = [name for name, found in present.items() if found]
    if device == "auto":
        return torch.device(available[0])
    if str(device).partition(":")[0] not in available:
        raise ValueError(
            f"There is no device {device!r} here. Choose from {available}."
        )
    return torch.device(device)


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
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def seeded(
    random_state: int | None, device: torch.device
) -> Iterator[np.random.Generator]:
    """Seed PyTorch and a NumPy generator, and afterwards restore the caller's state."""
    rng = np.random.default_rng(random_state)
    seed = int(rng.integers(2**63))
    on_cpu = device.type == "cpu"
    with (
        _generator_lock,
        torch.random.fork_rng(
            [] if on_cpu else [device], device_type="cuda" if on_cpu else device.type
        ),
    ):
        torch.default_generator.manual_seed(seed)
        if not on_cpu:  # torch.manual_seed would reseed every other GPU too
            state = torch.Generator(device).manual_seed(seed).get_state()
            torch.get_device_module(device).set_rng_state(state, device)
        yield rng
