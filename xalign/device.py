"""Where the heavy arithmetic runs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from xalign.errors import ConfigError

_chosen: ContextVar[str] = ContextVar("device", default="auto")
# True in a thread that shares the cores with others.
one_core: ContextVar[bool] = ContextVar("one_core", default=False)


@contextmanager
def use_device(name: str) -> Iterator[None]:
    """Run search and training inside the block on `auto`, `cpu`, `cuda` or `cuda:N`."""
    if name.startswith("cuda"):
        import torch

        found = torch.cuda.device_count()
        if int(name.partition(":")[2] or 0) >= found:
            raise ConfigError(f"device={name}, but torch finds {found} GPUs; use device=auto")
    token = _chosen.set(name)
    try:
        yield
    finally:
        _chosen.reset(token)


def torch_device() -> str:
    """The device for torch: with `auto`, a GPU if there is one."""
    if _chosen.get() != "auto":
        return _chosen.get()
    # Importing torch takes seconds. On Linux a GPU needs one of these: NVIDIA, AMD or WSL.
    drivers = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")
    if sys.platform == "linux" and not any(Path(driver).exists() for driver in drivers):
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def threads() -> int:
    """How many cores this process may use. Launchers share cores out by `OMP_NUM_THREADS`."""
    if one_core.get():
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(limit))) if limit.isdigit() else cores or 1
