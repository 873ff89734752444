"""Where a summary or a document agrees with the references, and where a summary goes wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from gistill.evaluation.findings import Findings, ngrams
from gistill.metric.tokens import TokenIds
from gistill.text.english import FUNCTION_WORDS
from gistill.text.tokens import is_word, tokenize
from gistill.views.marking import Mark

_REPEATED_WORDS = 4


class Matcher:
    """Matches by ROUGE's tokens, so a stem is enough. Of several references, any one will do."""

    def __init__(self, references: Iterable[str], ids: TokenIds) -> None:
        self._ids = ids
        self._words: Counter[int] = Counter()
        self._bigrams: Counter[tuple[int, int]] = Counter()
        for tokens in map(ids.encode, references):
            self._words |= Counter(tokens)
            self._bigrams |= Counter(pairwise(tokens))

    def in_summary(self, text: str) -> Iterator[Mark]:
        """As in ROUGE, a word or bigram matches only as often as a reference has it."""
        located = self._ids.locate(text)
        tokens = [token for token, _, _ in located]
        words, bigrams = self._words.copy(), self._bigrams.copy()
        kinds = [""] * len(tokens)
        for at, bigram in enumerate(pairwise(tokens)):
            if bigrams[bigram] > 0:
                bigrams[bigram] -= 1
                kinds[at : at + 2] = "phrase", "phrase"
        words.subtract(token for token, kind in zip(tokens, kinds, strict=True) if kind)
        for at, token in enumerate(tokens):
            if not kinds[at] and words[token] > 0:
                words[token] -= 1
                kinds[at] = "word"
        return _runs(kinds, [(start, end) for _, start, end in located])

    def in_document(self, text: str) -> Iterator[Mark]:
        """Every phrase that a reference has, unless it says as little as "of the"."""
        located = self._ids.locate(text)
        kinds = [""] * len(located)
        for at, ((first, _, _), (second, _, _)) in enumerate(pairwise(located)):
            if (first, second) in self._bigrams:
                kinds[at : at + 2] = "salient", "salient"
        runs = _runs(kinds, [(start, end) for _, start, end in located])
        return (run for run in runs if not FUNCTION_WORDS.issuperset(text[run.start : run.end].lower().split()))


def faults(text: str, found: Findings) -> Iterator[Mark]:
    """Unknown-word markers, unsupported names and numbers, and the later uses of a repeated 4-gram."""
    yield from (Mark(start, end, "unknown", 0) for start, end in found.unknown)
    tokens = tokenize(text)
    # Names are found by their keys, since the checker saw them with other capitals and spaces.
    names = {tuple(tokenize(name).keys) for name in found.unsupported}
    for size in sorted(set(map(len, names))):
        for at, gram in enumerate(ngrams(tokens.keys, size)):
            if gram in names:
                yield Mark(tokens.spans[at][0], tokens.spans[at + size - 1][1], "lacking", 0)

    places = [at for at, key in enumerate(tokens.keys) if is_word(key)]
    uses, seen, kinds = Counter(found.grams[_REPEATED_WORDS - 1]), set(), [""] * len(places)
    for at, gram in enumerate(ngrams([tokens.keys[place] for place in places], _REPEATED_WORDS)):
        if uses[gram] > 1 and gram in seen:
            kinds[at : at + _REPEATED_WORDS] = ["repeated"] * _REPEATED_WORDS
        seen.add(gram)
    yield from _runs(kinds, [tokens.spans[place] for place in places])


def _runs(kinds: Sequence[str], spans: Sequence[tuple[int, int]]) -> Iterator[Mark]:
    """One mark for each stretch of tokens of one kind."""
    for kind, group in groupby(range(len(kinds)), kinds.__getitem__):
        if kind and (places := list(group)):
            yield Mark(spans[places[0]][0], spans[places[-1]][1], kind, 0)
