"""How ranks talk: each follower asks, and rank 0 answers, strictly in turn.

A rank that fails says so in place of its next message. So wherever a mistake is found, it reaches
rank 0 and ends every rank, and none is left waiting.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from gistill.errors import GistillError
from gistill.ranks.link import PATIENT, Link, LostRank

_HANGING_UP = timedelta(seconds=10)


@dataclass
class Ranks:
    """One process's view of all of them. `Ranks()` is a process on its own. Values are whatever JSON can hold."""

    number: int = 0
    size: int = 1
    local_number: int = 0  # among the ranks of this machine
    local_size: int = 1
    link: Link | None = None
    is_broken: bool = False  # a rank is gone, so the others may be stuck anywhere
    # Whether this rank speaks next, for each partner. A transfer that was cut off leaves no entry.
    _speaks: dict[int, bool] = field(init=False)

    def __post_init__(self) -> None:
        self._speaks = dict.fromkeys(self.followers, False) if self.leads else {0: True}

    @property
    def leads(self) -> bool:
        return self.number == 0

    @property
    def followers(self) -> range:
        return range(1, self.size)

    def ask(self, value: Any = None) -> Any:
        """A follower's turn. The answer is None once rank 0 has finished."""
        self._send(0, {"value": value})
        return self._answer()

    def hear(self, rank: int, timeout: timedelta = PATIENT) -> Any:
        """What a follower asks of rank 0."""
        message = self._receive(rank, timeout)
        if "end" in message:
            raise GistillError(f"rank {rank}: {message['end'] or 'it ended early. Give every rank the same command.'}")
        return message["value"]

    def answer(self, rank: int, value: Any) -> None:
        self._send(rank, {"value": value})

    def exchange(self, value: Any = None, timeout: timedelta = PATIENT) -> list[Any]:
        """Every rank's value, on every rank. `timeout` bounds rank 0's wait."""
        if not self.leads:
            if (values := self.ask(value)) is None:
                raise GistillError("rank 0 ended early. Give every rank the same command.")
            return values
        values = [value, *(self.hear(rank, timeout) for rank in self.followers)]
        for rank in self.followers:
            self.answer(rank, values)
        return values

    def share(self, value: Any = None) -> Any:
        """Rank 0's value, once every rank has come this far."""
        return self.exchange(value if self.leads else None)[0]

    def agree(self, facts: Mapping[str, Any]) -> None:
        """Refuse, by name, whatever differs between ranks."""
        first, *others = self.exchange(facts)
        for rank, other in enumerate(others, 1):
            differences = [
                f"{name} ({other.get(name)}, not {first.get(name)})"
                for name in first | other
                if other.get(name) != first.get(name)
            ]
            if differences:
                raise GistillError(
                    f"rank {rank} differs from rank 0 in {', '.join(differences)}. "
                    "Give every machine the same command and the same files."
                )

    def close(self, failure: str | None = None) -> None:
        """End the conversation. A follower waits for rank 0's end, and raises its failure."""
        try:
            if self.is_broken:
                return
            if self.leads:
                self._dismiss(failure)
            elif self._speaks.get(0):
                with suppress(*([GistillError] if failure else [])):
                    self._send(0, {"end": failure})
                    self._answer()
        finally:
            self._hang_up()

    def _dismiss(self, failure: str | None) -> None:
        for rank, speaks in list(self._speaks.items()):
            with suppress(LostRank):
                if not speaks:
                    self._receive(rank)
                self._send(rank, {"end": failure})
        # Closing a connection can discard what is still on its way, so the followers hang up first.
        for rank in list(self._speaks):
            with suppress(LostRank):
                self._receive(rank, _HANGING_UP)

    def _answer(self) -> Any:
        message = self._receive(0)
        if "end" in message:
            self._hang_up()
            if message["end"]:
                raise GistillError(message["end"])
        return message.get("value")

    def _hang_up(self) -> None:
        self._speaks.clear()
        if self.link:
            self.link.close()

    def _send(self, rank: int, message: dict[str, Any]) -> None:
        assert self.link
        del self._speaks[rank]
        try:
            self.link.send(rank, message)
        except LostRank:
            self.is_broken = True
            raise
        self._speaks[rank] = False

    def _receive(self, rank: int, timeout: timedelta = PATIENT) -> dict[str, Any]:
        assert self.link
        del self._speaks[rank]
        try:
            message = self.link.receive(rank, timeout)
        except LostRank:
            self.is_broken = True
            raise
        self._speaks[rank] = True
        return message
