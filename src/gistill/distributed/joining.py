"""Finding the other ranks, and this one's share of the machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta

import torch
import torch.distributed as dist

from gistill.distributed.ranks import PATIENT, Ranks
from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.runtime.cores import usable_cores

_JOINING = timedelta(minutes=10)
_CONNECTED: ContextVar[Ranks | None] = ContextVar("ranks", default=None)


@contextmanager
def joined() -> Iterator[Ranks]:
    """The ranks that torchrun started, or else this process alone. An inner use shares the outer one's ranks."""
    if outer := _CONNECTED.get():
        yield outer
        return
    with connected() as ranks, ranks.failing_together():
        yield ranks


@contextmanager
def connected() -> Iterator[Ranks]:
    """torchrun ends every rank once one has failed, so none leaves this block before rank 0 could say why."""
    # Clusters set WORLD_SIZE for every process of a job, so that alone does not mean torchrun.
    size = int(os.environ.get("WORLD_SIZE", 1)) if "TORCHELASTIC_RUN_ID" in os.environ else 1
    if size == 1:
        yield Ranks()
        return
    ranks, threads = _meet(size), torch.get_num_threads()
    token = _CONNECTED.set(ranks)
    torch.set_num_threads(fair_threads(ranks.local_size))
    try:
        yield ranks
    finally:
        torch.set_num_threads(threads)
        _CONNECTED.reset(token)
        ranks.wait_for_all()
        ranks.hang_up()


def _meet(size: int) -> Ranks:
    number, local_number, local_size = (int(os.environ[name]) for name in ("RANK", "LOCAL_RANK", "LOCAL_WORLD_SIZE"))
    try:
        shared, _, _ = next(dist.rendezvous("env://", timeout=_JOINING))
        # The store outlives a run, so a script's second run needs keys of its own.
        store = dist.PrefixStore(f"gistill/{size}/{(shared.add(f'gistill/{size}', 1) - 1) // size}", shared)
        store.set(f"here/{number}", "")
        store.wait([f"here/{rank}" for rank in range(size)], _JOINING)
        group = dist.ProcessGroupGloo(dist.PrefixStore("messages", store), number, size, PATIENT)
    except (RuntimeError, ValueError) as error:
        raise GistillError(
            f"rank {number} cannot reach the other ranks ({cause_of(error)}). Run the same command on every rank, "
            "check torchrun's address, and name the network interface in GLOO_SOCKET_IFNAME."
        ) from error
    return Ranks(number, size, local_number, local_size, store, group)


def fair_threads(local_size: int) -> int:
    """An equal share of the cores, unless the user chose. OMP_NUM_THREADS=1 is what torchrun sets if they did not."""
    if local_size == 1 or "MKL_NUM_THREADS" in os.environ or os.environ.get("OMP_NUM_THREADS", "1") != "1":
        return torch.get_num_threads()
    import psutil

    allowed = usable_cores()
    return max(1, min(allowed, psutil.cpu_count(logical=False) or allowed) // local_size)
