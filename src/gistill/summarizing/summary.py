"""What summarizing gives back."""

from bisect import bisect_right
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import accumulate
from typing import Any

from gistill.summarizing.alignment import align
from gistill.summarizing.source import Source
from gistill.text.tokens import Tokens, tokenize


@dataclass(frozen=True)
class Span:
    """summary[start:end] equals documents[document][source_start:source_end]."""

    start: int
    end: int
    document: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Summary:
    text: str  # one sentence a line
    spans: list[Span] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)  # names and numbers that the source lacks
    read: float = 1.0  # the share of the input that was weighed
    window: list[tuple[int, int, int]] = field(
        default_factory=list, repr=False
    )  # (document, start, end) of each sentence the writer saw
    error: str | None = None  # why there is no text, where errors were asked to be returned

    def __str__(self) -> str:
        return self.text

    @property
    def summary(self) -> str:
        """The text, under the name that it has in JSON."""
        return self.text

    def to_dict(self) -> dict[str, Any]:
        fields = {
            "summary": self.text,
            "read": self.read,
            "unsupported": self.unsupported,
            "spans": [asdict(span) for span in self.spans],
        }
        return fields | ({"error": self.error} if self.error else {})


def find_spans(text: str, source: Source) -> list[Span]:
    firsts = list(accumulate((len(sentence.keys) for sentence in source.sentences), initial=0))

    @cache
    def as_given(number: int) -> Tokens:
        sentence = source.sentences[number]
        return tokenize(source.documents[sentence.document][sentence.start : sentence.end])

    tokens = tokenize(text)
    spans: list[Span] = []
    for (start, end), position in zip(tokens.spans, align(tokens.keys, source.keys), strict=True):
        if position is None:
            continue
        number = bisect_right(firsts, position) - 1
        sentence, given = source.sentences[number], as_given(number)
        # Unwrapping can join two tokens, and then the places are off and the texts below differ.
        left, right = (sentence.start + at for at in given.spans[min(position - firsts[number], len(given) - 1)])
        document = source.documents[sentence.document]
        last = spans[-1] if spans and spans[-1].document == sentence.document else None
        if (
            last
            and left - last.source_end == start - last.end
            and text[last.end : end] == document[last.source_end : right]
        ):
            spans[-1] = Span(last.start, end, last.document, last.source_start, right)
        elif text[start:end] == document[left:right]:
            spans.append(Span(start, end, sentence.document, left, right))
    return spans
