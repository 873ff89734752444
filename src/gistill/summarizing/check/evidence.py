"""A source as evidence, and a written line tied to it word by word."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from gistill.metric.stemmer import porter, stem
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.text.addressing import names_of
from gistill.text.english import FUNCTION_WORDS, NEGATIONS, word_set
from gistill.text.memo import memoized
from gistill.text.numbers import value_of
from gistill.text.tokens import Tokens, is_word, tokenize, words_of

TITLES = word_set("mr mrs ms miss dr sir prof")
_NO_CONTENT = (
    FUNCTION_WORDS
    | NEGATIONS
    | TITLES
    | word_set("me us them up out off down just very too more most than any each other only even own per cent percent")
)
_MOST_PLACES = 12  # of one word, that a line may be tied to
# What it costs to go on in the same sentence, to go back in it, and to leave it.
_SKIP, _RETURN, _JUMP = 0.5, 1.0, 2.5
_SAME_NEIGHBOUR = 0.4


class Link(NamedTuple):
    """A word of a line, and where it comes from."""

    at: int
    sentence: Sentence
    place: int


@memoized
def root(key: str) -> str:
    """What the forms of a word have in common; empty for a mark or a function word."""
    if not is_word(key) or key in _NO_CONTENT:
        return ""
    return (value_of(key) or porter(stem(key))) if key.isascii() else key


def roots_of(words: str) -> frozenset[str]:
    return frozenset(root(word) or word for word in words.split())


@dataclass(frozen=True)
class Evidence:
    source: Source
    is_common: Callable[[str], bool]  # tells a word that has a capital only because it starts a sentence

    @cached_property
    def places(self) -> dict[str, list[tuple[int, int]]]:
        """Each root's sentences, and its places there."""
        found = defaultdict(list)
        for number, sentence in enumerate(self.source.sentences):
            for place, word in enumerate(map(root, sentence.keys)):
                if word:
                    found[word].append((number, place))
        return dict(found)

    @cached_property
    def called(self) -> dict[str, str]:
        """For each speaker's label, the name that the dialogue gives them, or else the label."""
        turns = groupby((each for each in self.source.sentences if each.speaker), attrgetter("speaker"))
        spoken = [(label, " ".join(each.speech for each in turn)) for label, turn in turns]
        return {label: label for label, _ in spoken} | names_of(spoken)

    @cached_property
    def _labels(self) -> list[tuple[str, str]]:
        names = ((label, set(words_of(f"{label} {name}"))) for label, name in self.called.items())
        return [(word, label) for label, words in names for word in words if root(word)]

    @cached_property
    def label_words(self) -> frozenset[str]:
        """The words of all speakers' names."""
        return frozenset(word for word, _ in self._labels)

    @cached_property
    def speaker_words(self) -> dict[str, str]:
        """Those that name one speaker and no other."""
        uses = Counter(word for word, _ in self._labels)
        return {word: name for word, name in self._labels if uses[word] == 1}

    @cached_property
    def _names_in(self) -> dict[int, list[bool]]:
        return {}

    def names_in(self, sentence: Sentence) -> list[bool]:
        if sentence.number not in self._names_in:
            self._names_in[sentence.number] = self.names(tokenize(sentence.text))
        return self._names_in[sentence.number]

    def names(self, tokens: Tokens) -> list[bool]:
        """For each token, whether it is part of a name. Where capitals say nothing, a rare word is one."""
        surfaces = list(map(tokens.surface, range(len(tokens))))
        has_capital = [surface != surface.lower() for surface in surfaces]
        is_title = all(capital for capital, key in zip(has_capital, tokens.keys, strict=True) if key.isalpha())
        return [
            key[0].isalpha()
            and bool(root(key))
            and has_capital[at]
            and not ((is_title or not any(map(is_word, tokens.keys[max(at - 2, 0) : at]))) and self.is_common(key))
            for at, key in enumerate(tokens.keys)
        ]


@dataclass(frozen=True)
class Reading:
    """One written line, read against the evidence."""

    evidence: Evidence
    tokens: Tokens

    @property
    def keys(self) -> list[str]:
        return self.tokens.keys

    @cached_property
    def roots(self) -> list[str]:
        return list(map(root, self.keys))

    @cached_property
    def is_name(self) -> list[bool]:
        """A line in lower case has the names of its source."""
        found = self.evidence.names(self.tokens)
        if self.tokens.text[1:].islower():
            for at, sentence, place in self.links:
                found[at] = self.evidence.names_in(sentence)[place]
        return found

    def words(self, first: int, last: int) -> str:
        return self.tokens.text[self.tokens.spans[first][0] : self.tokens.spans[last][1]]

    @cached_property
    def closeness(self) -> dict[int, float]:
        """How much of the line each sentence has, rare words counting most."""
        found: dict[int, float] = defaultdict(float)
        count = len(self.evidence.source.sentences)
        for word in dict.fromkeys(self.roots):
            numbers = {number for number, _ in self.evidence.places.get(word, ())}
            for number in numbers:
                found[number] += math.log1p(count / len(numbers))
        return found

    @cached_property
    def links(self) -> list[Link]:
        """Each content word that the source has, tied to it with the fewest jumps (Viterbi)."""
        sentences, closeness = self.evidence.source.sentences, self.closeness
        paths: list[tuple[float, tuple[Link, ...]]] = [(0.0, ())]
        for at, word in enumerate(self.roots):
            places = nlargest(_MOST_PLACES, self.evidence.places.get(word, ()), key=lambda pair: closeness[pair[0]])
            longer = []
            for number, place in places:
                link = Link(at, sentences[number], place)
                cost, path = min(((cost + _move(path[-1:], link), path) for cost, path in paths), key=itemgetter(0))
                alike = self.copied_before(link, 2) + self.copied_after(link, 2)
                longer.append((cost - _SAME_NEIGHBOUR * alike, (*path, link)))
            paths = longer or paths
        return list(min(paths, key=itemgetter(0))[1])

    @cached_property
    def stretches(self) -> list[list[Link]]:
        """The links, parted wherever the line moves to another sentence."""
        return [list(links) for _, links in groupby(self.links, attrgetter("sentence.number"))]

    def copied_before(self, link: Link, most: int) -> int:
        """How many tokens before a linked word are the source's too."""
        ours, theirs = self.keys[: link.at], link.sentence.keys[: link.place]
        return _shared(ours[: -most - 1 : -1], theirs[: -most - 1 : -1])

    def copied_after(self, link: Link, most: int) -> int:
        return _shared(self.keys[link.at + 1 :][:most], link.sentence.keys[link.place + 1 :][:most])

    @cached_property
    def copied_share(self) -> float:
        """Of its pairs of neighbouring words, how many the sentences that it draws on have too."""
        theirs = {pair for links in self.stretches for pair in pairwise(filter(is_word, links[0].sentence.keys))}
        pairs = list(pairwise(filter(is_word, self.keys)))
        return sum(pair in theirs for pair in pairs) / max(len(pairs), 1)


def _move(before: Sequence[Link], link: Link) -> float:
    if not before:
        return 0.0
    at, sentence, place = before[0]
    if sentence is not link.sentence:
        return _JUMP
    return 0.0 if link.place - place == link.at - at else _SKIP if link.place > place else _RETURN


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    count = 0
    while count < min(len(first), len(second)) and first[count] == second[count]:
        count += 1
    return count
