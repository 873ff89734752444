"""Finding the other ranks, and this one's share of the machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch

from gistill.errors import GistillError
from gistill.ranks.conversation import Ranks
from gistill.ranks.link import Link

_JOINED: ContextVar[Ranks | None] = ContextVar("ranks", default=None)


@contextmanager
def joined() -> Iterator[Ranks]:
    """The ranks that torchrun started, or else this process alone. An inner use shares the outer one's ranks."""
    # Clusters set WORLD_SIZE for every process of a job, so that alone does not mean torchrun.
    size = int(os.environ.get("WORLD_SIZE", 1)) if "TORCHELASTIC_RUN_ID" in os.environ else 1
    if size == 1 or _JOINED.get():
        yield _JOINED.get() or Ranks()
        return
    number, local_number, local_size = (int(os.environ[name]) for name in ("RANK", "LOCAL_RANK", "LOCAL_WORLD_SIZE"))
    ranks = Ranks(number, size, local_number, local_size, Link(number, size))
    token = _JOINED.set(ranks)
    try:
        with _threads(fair_threads(local_size)):
            yield ranks
    except BaseException as error:
        ranks.is_broken |= not isinstance(error, GistillError | KeyboardInterrupt)
        ranks.close(str(error) or "it was interrupted.")
        raise
    else:
        ranks.close()
    finally:
        _JOINED.reset(token)


def fair_threads(local_size: int) -> int:
    """An equal share of the cores, unless the user chose. OMP_NUM_THREADS=1 is what torchrun sets if they did not."""
    if local_size == 1 or "MKL_NUM_THREADS" in os.environ or os.environ.get("OMP_NUM_THREADS", "1") != "1":
        return torch.get_num_threads()
    import psutil

    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(allowed, psutil.cpu_count(logical=False) or allowed) // local_size)


@contextmanager
def _threads(count: int) -> Iterator[None]:
    before, variable = torch.get_num_threads(), os.environ.get("OMP_NUM_THREADS")
    torch.set_num_threads(count)
    os.environ["OMP_NUM_THREADS"] = str(count)  # CTranslate2 and Accelerate go by this
    try:
        yield
    finally:
        torch.set_num_threads(before)
        if variable is None:
            del os.environ["OMP_NUM_THREADS"]
        else:
            os.environ["OMP_NUM_THREADS"] = variable
