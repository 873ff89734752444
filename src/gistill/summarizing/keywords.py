"""The phrases of a source that tell most about it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from gistill.runtime.document import document_scorer
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Source
from gistill.text.english import FUNCTION_WORDS
from gistill.text.phrases import Stretch, Unit, stretches_of
from gistill.text.roots import root_of
from gistill.text.tokens import is_cjk, words_of

_MOST_UNITS, _MOST_CHARS = 4, 60
_BOUND = 0.7  # the share of a phrase's uses beside one same word, from which it is only part of a longer one
_USES_OF_A_TERM = 4  # with fewer, a phrase that holds a verb is part of a statement
_UNKNOWN_RANK = 8_000
_SAME = 0.6  # the share of the shorter phrase's words, from which two are near-copies

Key = tuple[str, ...]


@dataclass
class _Phrase:
    spellings: Counter[str] = field(default_factory=Counter)
    neighbours: Counter[tuple[bool, str]] = field(default_factory=Counter)  # inside its stretch; True for a later one
    as_noun: Counter[str] = field(default_factory=Counter)  # the spellings that end a stretch which names a thing
    is_name: bool = False
    has_verb: bool = False
    opens: bool = False  # whether it ever stands at the start of a stretch

    @property
    def uses(self) -> int:
        return self.spellings.total()

    @property
    def spelling(self) -> str:
        """A capital may be only a sentence's first."""
        spellings = self.as_noun or self.spellings
        return max(spellings, key=lambda text: (not self.is_name and not text[0].isupper(), spellings[text]))

    @property
    def is_torn(self) -> bool:
        if not self.opens or (self.has_verb and self.uses < _USES_OF_A_TERM):
            return True
        return max(self.neighbours.values(), default=0) >= _BOUND * self.uses


def keywords_of(source: Source, salience: Salience, count: int) -> list[str]:
    """At most so many, the most telling first."""
    ranks = document_scorer().ranks if source.language in ("en", "zh") else {}
    chances = dict(zip(salience.words.numbering, salience.once.tolist(), strict=False))
    scored = [
        (_score(key, phrase, chances, ranks), phrase.spelling)
        for key, phrase in _phrases(source).items()
        if not phrase.is_torn
    ]
    chosen: list[str] = []
    holders: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for _, text in sorted(scored, key=lambda pair: -pair[0]):
        parts, initials = _parts(text), _initials(text)
        rivals = (other for part in parts for other in holders[part])
        if (
            parts
            and not holders[initials]
            and not any(len(parts & other) >= _SAME * min(len(parts), len(other)) for other in rivals)
        ):
            chosen.append(text)
            for part in parts:
                holders[part].append(parts)
            holders[initials] += [frozenset([initials])] * bool(initials)
            if len(chosen) == count:
                break
    return chosen


def _phrases(source: Source) -> dict[Key, _Phrase]:
    # A heading's capitals make no name.
    story = [sentence for sentence in source.story if sentence.block.kind != "heading"] or source.story
    phrases: defaultdict[Key, _Phrase] = defaultdict(_Phrase)
    texts = [sentence.speech for sentence in story]
    for sentence, text, stretches in zip(story, texts, stretches_of(texts, source.language), strict=True):
        given = source.documents[sentence.document][sentence.start : sentence.end]
        for stretch in stretches:
            roots = [" ".join(map(root_of, unit.key.split())) for unit in stretch.units]
            for first, end in _windows(stretch):
                units = stretch.units[first:end]
                if len(spelling := text[units[0].start : units[-1].end]) > _MOST_CHARS or spelling not in given:
                    continue
                phrase = phrases[tuple(roots[first:end])]
                phrase.spellings[spelling] += 1
                phrase.is_name |= units[0].is_name
                phrase.has_verb |= any(unit.is_verb for unit in units)
                phrase.opens |= first == 0 or units[0].is_name or stretch.units[first - 1].is_verb
                if units[-1].is_name or (stretch.is_noun and (end == len(roots) or is_cjk(spelling))):
                    phrase.as_noun[spelling] += 1
                for at in (first - 1, end):
                    if 0 <= at < len(roots) and _may_be_torn(units, stretch.units[at]):
                        phrase.neighbours[at == end, roots[at]] += 1
    return phrases


def _windows(stretch: Stretch) -> Iterator[tuple[int, int]]:
    units = stretch.units
    for first in range(len(units)):
        for end in range(first + 1, min(first + _MOST_UNITS, len(units)) + 1):
            # A word before a name only describes it, as "former" does.
            describes = units[end - 1].is_name and not units[first].is_name and not is_cjk(units[first].key)
            if not (describes or all(unit.is_common for unit in units[first:end])):
                yield first, end


def _may_be_torn(units: list[Unit], neighbour: Unit) -> bool:
    """A name is whole without the words around it, unless a dictionary had to find its ends."""
    return not neighbour.is_verb and (len(units) > 1 or not units[0].is_name or is_cjk(units[0].key))


def _score(key: Key, phrase: _Phrase, chances: dict[str, float], ranks: dict[str, int]) -> float:
    """A summary's chance of using its words, times how much they say and how surely they are one term."""
    roots = [root_of(word) for word in words_of(phrase.spelling) if word not in FUNCTION_WORDS] or [""]
    chance = sum(chances.get(root, 0.0) for root in roots) / len(roots)
    rarity = max(math.log(min(ranks.get(root, _UNKNOWN_RANK), _UNKNOWN_RANK) / 20 + 1) for root in roots)
    words = len(roots) / 2 if is_cjk(roots[0]) else len(roots)
    is_term = phrase.uses > 1 or (len(key) == 1 and phrase.is_name)
    shape = min(words, 3) ** 0.8 if is_term else 1 / math.sqrt(len(key))
    return chance * rarity * shape * math.log1p(phrase.uses) * min(1, 0.1 + 3 * phrase.as_noun.total() / phrase.uses)


def _parts(text: str) -> frozenset[str]:
    words = [word for word in words_of(text) if word not in FUNCTION_WORDS]
    if len(words) > 1 and any(map(is_cjk, words)):  # Characters say too little alone.
        pairs = (first + second for first, second in pairwise(words) if is_cjk(first) or is_cjk(second))
        return frozenset([*pairs, *(word for word in words if not is_cjk(word))])
    return frozenset(map(root_of, words))


def _initials(text: str) -> str:
    """The acronym that may stand for it."""
    words = [word for word in words_of(text) if word not in FUNCTION_WORDS]
    return root_of("".join(word[0] for word in words)) if len(words) > 2 else ""
