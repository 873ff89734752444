"""All that summarizing knows of a model: a `Scorer` weighs tokens, and a `Writer` drafts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

if TYPE_CHECKING:
    from gistill.runtime.writer import NetworkWriter


class Scorer(Protocol):
    @property
    def passage_tokens(self) -> int:
        """The most that it should be given at once."""

    def chances(self, keys: Sequence[str], passages: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each token, the chances [tokens, 3] that a summary has it, has it twice, and has its bigram.

        A passage gives its tokens as places in `keys`.
        """


@dataclass(frozen=True)
class Draft:
    text: str  # one sentence a line
    score: float  # the writer's own opinion; higher is better
    complete: bool = True  # False if a length limit stopped it


@dataclass(frozen=True)
class Traits:
    """How a writer is best used."""

    window: int  # how many of its tokens it reads
    usual_words: int
    texts_at_once: int = 32
    plain: bool = False  # by default, as the papers decode
    extractive: bool = False  # by default it does not write, as its scorer's sentences do better
    pools_drafts: bool = False  # the best lines of all its drafts are kept, and not the best draft
    salience_weight: float = 0.0  # of a whole draft's salience, beside its score
    headline_up_to: int | None = None  # it writes one line, and only for a source of up to this many characters


class Writer(Protocol):
    @property
    def traits(self) -> Traits: ...

    @property
    def network(self) -> "NetworkWriter | None":
        """Itself, if it is one of Gistill's networks, whose vocabulary and steps are open to view."""

    def reads(self, script: str) -> bool: ...

    def count(self, texts: Sequence[str]) -> list[int]:
        """How much of the window each text takes."""

    def write(
        self, texts: Sequence[str], *, beam: int | None = None, max_words: int | None = None
    ) -> list[list[Draft]]:
        """Each text's drafts, best first. A draft aims at `max_words`, but may run past it."""


@runtime_checkable
class Versatile(Protocol):
    """A writer whose beams mostly differ by one sentence, but that can also write drafts which differ throughout."""

    @property
    def varied(self) -> Writer: ...


@runtime_checkable
class Profuse(Protocol):
    @property
    def profuse(self) -> Writer:
        """The same writer, drawing many drafts by chance: for where few of its lines will pass the check."""
