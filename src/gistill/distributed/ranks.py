"""JSON between ranks, over a Gloo group of their own: no pickles, and no GPU's watchdog on a long wait.

A rank that fails joins the next all-gather with its failure in place of a value, so that none is left waiting.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

from gistill.errors import GistillError

STALLED = timedelta(minutes=30)  # for ranks that work side by side
# A killed rank closes its connections, which is noticed at once. So waiting for one that works alone can be long.
PATIENT = timedelta(days=7)


class LostRank(GistillError):
    def __init__(self, who: str) -> None:
        super().__init__(
            f"lost contact with {who}: it was killed, failed or fell silent. "
            "A run with --out or --output goes on with --resume."
        )


@dataclass
class Ranks:
    """One process's view of all of them. `Ranks()` is a process on its own. Values are whatever JSON can hold."""

    number: int = 0
    size: int = 1
    local_number: int = 0  # among the ranks of this machine
    local_size: int = 1
    store: Any = None
    group: Any = None  # None once this rank has hung up
    _has_ended: bool = False

    @property
    def leads(self) -> bool:
        return self.number == 0

    @property
    def threads(self) -> int:
        """This rank's share of its machine."""
        return torch.get_num_threads()

    def exchange(self, value: Any = None, timeout: timedelta = PATIENT) -> list[Any]:
        """Every rank's value, on every rank."""
        return self._values({"value": value}, timeout) if self.size > 1 else [value]

    def share(self, value: Any = None) -> Any:
        """Rank 0's value, once every rank has come this far."""
        return self.exchange(value if self.leads else None)[0]

    def agree(self, facts: Mapping[str, Any]) -> None:
        """Refuse, by name, whatever differs between ranks."""
        first, *others = self.exchange(facts)
        for rank, other in enumerate(others, 1):
            if names := [name for name in first | other if other.get(name) != first.get(name)]:
                differences = ", ".join(f"{name} ({other.get(name)}, not {first.get(name)})" for name in names)
                raise GistillError(
                    f"rank {rank} differs from rank 0 in {differences}. "
                    "Give every machine the same command and the same files."
                )

    def send(self, rank: int, value: Any) -> None:
        content = _encoded(value)
        with self.transferring(f"rank {rank}") as group:
            for tensor in (torch.tensor([len(content)], device="cpu"), content):
                group.send([tensor], rank, 0).wait()

    def receive(self, rank: int) -> Any:
        with self.transferring(f"rank {rank}") as group:
            group.recv([length := torch.tensor([0], device="cpu")], rank, 0).wait()
            group.recv([content := torch.empty(int(length), dtype=torch.uint8, device="cpu")], rank, 0).wait()
        return json.loads(content.numpy().tobytes())

    @contextmanager
    def transferring(self, who: str = "a rank") -> Iterator[Any]:
        """A transfer that is cut off leaves the ranks out of step. Gives the group, which another thread may drop."""
        if self.group is None:
            raise LostRank("a rank")
        try:
            yield self.group
        except BaseException as error:
            self.hang_up()
            if isinstance(error, RuntimeError):
                raise LostRank(who) from error
            raise

    @contextmanager
    def failing_together(self) -> Iterator[None]:
        """A mistake or Ctrl-C within, on any rank, is raised on every rank."""
        try:
            yield
        except (GistillError, KeyboardInterrupt) as error:
            with suppress(GistillError):
                self._end(str(error) or "it was interrupted.")
            raise
        except BaseException:  # after a crash the others may be anywhere
            self.hang_up()
            raise
        self._end(None)

    def wait_for_all(self) -> None:
        with suppress(LostRank), self.transferring():
            self.group.barrier().wait()

    def hang_up(self) -> None:
        """Close the connections, which frees any rank that waits for this one."""
        self.group = None

    def _end(self, failure: str | None) -> None:
        if self.size > 1 and not self._has_ended:
            self._values({"end": failure}, PATIENT)

    def _values(self, message: dict[str, Any], timeout: timedelta) -> list[Any]:
        content = _encoded(message)
        with self.transferring():
            lengths = [int(length) for length in self._gathered(torch.tensor([len(content)], device="cpu"), timeout)]
            padded = self._gathered(torch.nn.functional.pad(content, (0, max(lengths) - len(content))), timeout)
        messages = [json.loads(each[:length].numpy().tobytes()) for each, length in zip(padded, lengths, strict=True)]
        ends = {rank: each["end"] for rank, each in enumerate(messages) if "end" in each}
        self._has_ended = bool(ends)
        for rank, failure in ends.items():
            if failure:
                raise GistillError(f"rank {rank}: {failure}" if rank else failure)
        if 0 < len(ends) < self.size:
            raise GistillError(f"rank {min(ends)} ended early. Give every rank the same command.")
        return [each.get("value") for each in messages]

    def _gathered(self, tensor: torch.Tensor, timeout: timedelta) -> list[torch.Tensor]:
        options = dist.distributed_c10d.AllgatherOptions()
        options.timeout = timeout
        gathered = [torch.empty_like(tensor) for _ in range(self.size)]
        self.group.allgather([gathered], [tensor], options).wait()
        return gathered


def _encoded(value: Any) -> torch.Tensor:
    return torch.frombuffer(bytearray(json.dumps(value).encode()), dtype=torch.uint8)
