"""JSON from one rank to another, over a Gloo group of its own: no pickles, and no GPU's watchdog on a long wait."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

from gistill.errors import GistillError
from gistill.files.disk import cause_of

_JOINING_MINUTES = 10
STALLED = timedelta(minutes=30)  # for ranks that work side by side
# A killed rank closes its connections, which is noticed at once. So waiting for one that works alone can be long.
PATIENT = timedelta(days=7)


class LostRank(GistillError):
    def __init__(self, who: str) -> None:
        super().__init__(
            f"lost contact with {who}: it was killed, failed or fell silent. "
            "A run with --out or --output goes on with --resume."
        )


class Link:
    def __init__(self, number: int, size: int) -> None:
        try:
            store, _, _ = next(dist.rendezvous("env://", timeout=timedelta(minutes=_JOINING_MINUTES)))
            # The store outlives a run, so a script's second run needs keys of its own.
            meeting = (store.add(f"gistill/{size}", 1) - 1) // size
            self.store = dist.PrefixStore(f"gistill/{size}/{meeting}", store)
            self._call_roll(number, size)
            self._group: Any = dist.ProcessGroupGloo(dist.PrefixStore("link", self.store), number, size, PATIENT)
        except GistillError:
            raise
        except (RuntimeError, ValueError) as error:
            raise GistillError(
                f"rank {number} cannot reach the other ranks ({cause_of(error)}). "
                "Check torchrun's address, and name the network interface in GLOO_SOCKET_IFNAME."
            ) from error

    def _call_roll(self, number: int, size: int) -> None:
        self.store.set(f"here/{number}", "")
        deadline = time.monotonic() + 60 * _JOINING_MINUTES
        for other in range(size):
            while not self.store.check([f"here/{other}"]):
                if time.monotonic() > deadline:
                    raise GistillError(
                        f"rank {other} did not join within {_JOINING_MINUTES} minutes. "
                        "Run the same command on every rank, or set WORLD_SIZE=1 to run alone."
                    )
                time.sleep(0.02)

    def send(self, rank: int, message: Any) -> None:
        """Waits until `rank` receives."""
        content = bytearray(json.dumps(message).encode())
        with _reaching(rank):
            for tensor in (torch.tensor([len(content)], device="cpu"), torch.frombuffer(content, dtype=torch.uint8)):
                self._group.send([tensor], rank, 0).wait()

    def receive(self, rank: int, timeout: timedelta = PATIENT) -> Any:
        length = torch.tensor([0], device="cpu")
        with _reaching(rank):
            self._group.recv([length], rank, 0).wait(timeout)
            content = bytearray(int(length))
            self._group.recv([torch.frombuffer(content, dtype=torch.uint8)], rank, 0).wait(timeout)
        return json.loads(content)

    def close(self) -> None:
        self._group = None


@contextmanager
def _reaching(rank: int) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise LostRank(f"rank {rank}") from error
