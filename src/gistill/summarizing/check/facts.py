"""Names, numbers and matter that a line has and its source lacks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gistill.summarizing.check.evidence import Evidence, Reading, root
from gistill.summarizing.check.faults import Fault
from gistill.text.english import word_set
from gistill.text.numbers import amounts, is_number, value_of

_OF_A_PLACE = ("n", "an", "ian", "ese", "i", "ish", "ns", "ans", "ians", "is", "er", "ers")
_CALENDAR = word_set(
    """january february march april june july august september october november december monday tuesday wednesday
    thursday friday saturday sunday"""
)
_MOST_INVENTED, _FEWEST_INVENTED = 0.65, 4
_ROUGHLY = word_set("about around almost nearly roughly approximately some over than under")
_ROUNDING = 0.06
_BESIDE = 3  # tokens from a number, within which is what it counts
# A summary says who asked, told or thought, in words that the source has no need of.
REPORTING = frozenset(
    map(
        root,
        word_set(
            """say tell ask think believe feel suggest recommend advise invite explain complain mention discuss talk
            describe introduce share inform report announce claim add note state reveal admit insist warn argue write
            request remind offer promise express answer reply greet thank apologize persuade encourage wonder"""
        ),
    )
)


@dataclass(frozen=True)
class Facts:
    evidence: Evidence

    @cached_property
    def _values(self) -> set[str]:
        return {value for sentence in self.evidence.source.sentences for _, _, value in amounts(sentence.keys)}

    @cached_property
    def _words(self) -> set[str]:
        """With "U.S." also as "US"."""
        return {key.replace(".", "") for key in self.evidence.source.numbering}

    @cached_property
    def _openings(self) -> dict[str, list[str]]:
        return {start: list(words) for start, words in groupby(sorted(self._words), lambda word: word[:3])}

    def _abbreviates(self, letters: str) -> bool:
        """A name, or a phrase that recurs. Any text has most short strings among the initials of all its words."""
        phrases: Counter[tuple[str, ...]] = Counter()
        for sentence, initials in zip(self.evidence.source.sentences, self._initials, strict=True):
            for found in re.finditer(re.escape(letters), initials):
                places = [at for at, key in enumerate(sentence.keys) if root(key)][found.start() : found.end()]
                names = self.evidence.names_in(sentence)
                is_name = not self.evidence.source.is_cased or all(names[at] for at in places[1:])
                phrases[tuple(sentence.keys[at] for at in places)] += 1 + is_name
        return max(phrases.values(), default=0) > 1

    @cached_property
    def _initials(self) -> list[str]:
        return ["".join(key[0] for key in sentence.keys if root(key)) for sentence in self.evidence.source.sentences]

    def _has_name(self, key: str, surface: str) -> bool:
        bare = key.replace(".", "")
        if bare in self._words or root(key) in self.evidence.places:
            return True
        if surface.isupper():
            return self._abbreviates(bare)
        return any(_are_kin(bare, word) for word in self._openings.get(bare[:3], ()))

    def _has_value(self, value: str, is_rough: bool) -> bool:
        near = (other for other in self._values if abs(float(other) - float(value)) <= _ROUNDING * float(value))
        return value in self._values or (is_rough and any(near))

    def lacking(self, line: Reading) -> Iterator[Fault]:
        keys, names = line.keys, self.evidence.names(line.tokens)
        numbers = [is_number(key) and key not in self.evidence.source.numbering for key in keys]
        for first, last, value in amounts(keys):
            if any(map(is_number, keys[first : last + 1])):
                is_rough = not _ROUGHLY.isdisjoint(keys[max(first - 2, 0) : first])
                # "5m" may be metres, and a text may leave a scale to be understood.
                is_plain = first == last and line.roots[first] in self.evidence.places and not keys[first].isdigit()
                is_pair = keys[max(first - 1, 0) : last + 1] == ["the", "two"]
                numbers[first : last + 1] = [not (is_plain or is_pair or self._has_value(value, is_rough))] * (
                    last + 1 - first
                )
        kinds = [
            "number"
            if numbers[at]
            else "name"
            if names[at] and not self._has_name(key, line.tokens.surface(at))
            else ""
            for at, key in enumerate(keys)
        ]
        for lacks, group in groupby(range(len(keys)), lambda at: bool(kinds[at])):
            if lacks and (places := list(group)):
                yield Fault("name" if kinds[places[0]] == "name" else "number", line.words(places[0], places[-1]))

    def invented(self, line: Reading) -> Iterator[Fault]:
        """A line that is mostly new matter, or, if it is in lower case, has a rare new word that may be a name."""
        content = [at for at, word in enumerate(line.roots) if word and word not in REPORTING]
        new = [at for at in content if not self._has_name(line.keys[at], "") and not is_number(line.keys[at])]
        if line.tokens.text[1:].islower() and line.tokens.text[:1].islower():
            yield from (Fault("name", line.keys[at]) for at in new if not self.evidence.is_common(line.keys[at]))
        if len(new) >= _FEWEST_INVENTED and len(new) > _MOST_INVENTED * len(content):
            yield Fault("invention", " ".join(map(line.tokens.surface, new)))


def _are_kin(first: str, second: str) -> bool:
    """A place and its people, or a month and its short form. "Ana" is not "Anna", nor "Daniel" "Daniela"."""
    short, long = sorted((first, second), key=len)
    if long in _CALENDAR:
        return long.startswith(short)
    return len(short) > 3 and any(long == base + ending for base in (short, short[:-1]) for ending in _OF_A_PLACE)


def misplaced_numbers(line: Reading) -> Iterator[Fault]:
    """A number from elsewhere in the source, in the place where a sentence has another."""
    for first, last, value in amounts(line.keys):
        beside = [link for link in line.links if not is_number(line.keys[link.at])]
        before = [link for link in beside if first - _BESIDE <= link.at < first][-1:]
        after = [link for link in beside if last < link.at <= last + _BESIDE][:1]
        for link in before + after if is_number(line.keys[last]) and line.roots[first] in line.evidence.places else ():
            offset = (first if link.at < first else last) - link.at
            copied = line.copied_after(link, _BESIDE) if offset > 0 else line.copied_before(link, _BESIDE)
            theirs = [other for start, end, other in amounts(link.sentence.keys) if start <= link.place + offset <= end]
            between = line.keys[min(link.at, first) : max(link.at, last)]
            is_replaced = copied >= abs(offset) - 1 and "," not in between and theirs and value not in theirs
            if is_replaced and not _stand_together(line, first, link.at):
                yield Fault("number", line.words(first, last), link.sentence)


def _is_year(key: str) -> bool:
    return len(key) == 4 and key.isdigit()


def _stand_together(line: Reading, number: int, word: int) -> bool:
    """Whether the source has two words of the line side by side, with no other number between them."""
    for sentence, place in line.evidence.places.get(line.roots[number], ()):
        keys = line.evidence.source.sentences[sentence].keys
        for side in (keys[:place][::-1], keys[place + 1 :]):
            for key in side[: 2 * _BESIDE]:
                if root(key) == line.roots[word]:
                    return True
                if value_of(key) and not _is_year(line.keys[number]):
                    break
    return False
