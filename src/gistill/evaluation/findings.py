"""What one summary invents, repeats or fails to spell, given its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

import regex

from gistill.evaluation.lowercase import with_capitals
from gistill.runtime.locating import english_vocabulary
from gistill.summarizing.check import Checker
from gistill.summarizing.source import Source
from gistill.text.scripts import script_of
from gistill.text.sentences import split_sentences
from gistill.text.tokens import words_of

SIZES = (1, 2, 3, 4)
Gram = tuple[str, ...]

# Only Latin letters bound a bare UNK: Chinese systems write it without spaces, even twice in a row.
_UNKNOWN = regex.compile(
    r"""
        (?P<marker> [<\[]\ ?(?:unk|oov)\ ?[>\]] | -lsb-\ unk\ -rsb- | <unknown> | @@unknown@@ | __unk__ | _unk\b | ⁇ )
      | (?<!\p{Latin}) (?P<marker>unk)+ (?!\p{Latin})
    """,
    regex.IGNORECASE | regex.VERBOSE,
)
_BETWEEN_CHINESE = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")
_LONGEST_SEGMENT = 4


@dataclass(frozen=True)
class Findings:
    grams: list[list[Gram]]  # for each size; none crosses the end of a sentence or a marker
    unknown: list[tuple[int, int]]  # where the unknown-word markers stand
    unsupported: list[str]


class Inspector:
    """Reads one pair's documents once, for all its summaries. Without documents, nothing is unsupported."""

    def __init__(self, documents: Sequence[str]) -> None:
        self._source = Source.of([_unsegmented(document) for document in documents])
        script = script_of(self._source.text) or "Latin"
        self._checker = Checker(self._source, english_vocabulary().is_common, script) if documents else None

    @cached_property
    def grams(self) -> set[Gram]:
        """The documents' n-grams of every size. They run on from sentence to sentence, but not between documents."""
        documents = groupby(self._source.sentences, attrgetter("document"))
        texts = ([word for sentence in sentences for word in sentence.words] for _, sentences in documents)
        return {gram for words in texts for size in SIZES for gram in ngrams(words, size)}

    @cached_property
    def _own_markers(self) -> set[str]:
        """What looks like a marker is ordinary text where the documents have it too."""
        text = self._source.text
        return {text[start:end].lower() for start, end in _markers(text)}

    def inspect(self, summary: str) -> Findings:
        unknown = [span for span in _markers(summary) if summary[slice(*span)].lower() not in self._own_markers]
        edges = [0, *(edge for span in unknown for edge in span), len(summary)]
        known = "\n".join(summary[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        lines = _unsegmented(known).encode(errors="replace").decode().splitlines()  # jieba refuses lone surrogates
        sentences = [sentence for line in lines for sentence in split_sentences(line)]
        words = list(map(words_of, sentences))
        grams = [[gram for sentence in words for gram in ngrams(sentence, size)] for size in SIZES]
        # The checker knows a name by its capital, and a sentence by its line.
        lacking = self._checker.unsupported(with_capitals("\n".join(sentences))) if self._checker else []
        return Findings(grams, unknown, lacking)


def ngrams(words: Sequence[str], size: int) -> Iterator[Gram]:
    return zip(*(words[start:] for start in range(size)), strict=False)


def _markers(text: str) -> Iterator[tuple[int, int]]:
    return (span for match in _UNKNOWN.finditer(text) for span in match.spans("marker"))


def _unsegmented(text: str) -> str:
    """Chinese without the spaces that many systems put between its words or characters, which would hide names."""
    pieces = text.split()
    return _BETWEEN_CHINESE.sub("", text) if sum(map(len, pieces)) < _LONGEST_SEGMENT * len(pieces) else text
