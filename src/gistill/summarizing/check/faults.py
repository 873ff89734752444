"""What can be wrong with a written line, and what it takes to find it in a language."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol

from gistill.summarizing.sentence import Sentence

Kind = Literal["name", "number", "negation", "hedge", "opposite", "role", "speaker", "join", "invention", "broken"]


class Fault(NamedTuple):
    kind: Kind
    words: str  # of the line, that are at fault
    sentence: Sentence | None = None  # that says otherwise


class Rules(Protocol):
    """They judge lines against one source."""

    def lacking(self, line: str) -> Iterator[Fault]:
        """The names and numbers that the source lacks."""

    def misstated(self, line: str, before: str | None) -> Iterator[Fault]:
        """All other faults, the surest kinds first. `before` is the line that this one follows."""

    def closest(self, line: str) -> Sentence | None:
        """The sentence that the line has most of."""
