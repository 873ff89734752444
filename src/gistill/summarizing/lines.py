"""Which lines a summary keeps: the set that is expected to match a good summary best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from gistill.summarizing.limits import LONGEST_SUMMARY, Limit, count_words
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.task import Task
from gistill.text.english import FUNCTION_WORDS
from gistill.text.tokens import words_of

_SETS_TRIED = 4
_MANY_LINES = 60
_REPEATED_SHARE = 0.6
_SHARE_OF_SOURCE = 0.7


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    place: float  # lines are printed in this order, and only one of each place
    doubt: float = 0.0  # the share of its gain that it loses for being hard to read alone
    antecedent: frozenset[str] = frozenset()

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(self.words) - FUNCTION_WORDS

    def clashes(self, other: "Line") -> bool:
        shared = len(self.content & other.content)
        return self.place == other.place or shared > _REPEATED_SHARE * min(len(self.content), len(other.content))

    def follows(self, before: "Line | None") -> bool:
        """Whether a pronoun in this line would be read as meant."""
        return not self.antecedent or (
            before is not None and (before.antecedent == self.antecedent or bool(self.antecedent & before.content))
        )


@dataclass(frozen=True)
class Room:
    """How long a set of lines should be."""

    limit: Limit
    most_words: int  # a limit that a first line may break
    reference_words: float  # the length of the good summary that the set is to match

    @classmethod
    def of(cls, task: Task, usual_words: int) -> "Room":
        """With a limit, the summary fills it. Without, it ends where a further line no longer pays."""
        most = int(_SHARE_OF_SOURCE * task.source.sizes[task.source.in_story].sum())
        reference = 3 * task.goal(usual_words) if task.asked_words else usual_words
        return cls(task.limit, min(most, LONGEST_SUMMARY), reference)

    @classmethod
    def for_one_line(cls, usual_words: int) -> "Room":
        return cls(Limit(), 0, usual_words)

    def left_after(self, words: int, chars: int) -> Limit:
        """For one more line, after lines of this size with their line ends."""
        return Limit(min(self.limit.words, self.most_words) - words, self.limit.chars - chars) if chars else self.limit


class _Set(NamedTuple):
    score: float
    gain: float
    picks: tuple[int, ...]


def best_lines(lines: Sequence[Line], salience: Salience, room: Room) -> list[Line]:
    """A beam search over sets of lines. The best set, in the order in which its lines were added."""
    if all(line.antecedent for line in lines):
        lines = [replace(line, antecedent=frozenset()) for line in lines]
    offers = salience.offers([line.words for line in lines])
    sizes, chars = [count_words(line.text) for line in lines], [len(line.text) + 1 for line in lines]
    trusted = 1 - np.array([line.doubt for line in lines])

    @cache
    def clashing(pick: int) -> set[int]:
        return {number for number, line in enumerate(lines) if line.clashes(lines[pick])}

    def extensions(kept: _Set, unsaid: np.ndarray) -> Iterator[_Set]:
        left = room.left_after(sum(sizes[pick] for pick in kept.picks), sum(chars[pick] for pick in kept.picks))
        length, barred = sum(offers.sizes[pick] for pick in kept.picks), set().union(*map(clashing, kept.picks))
        for number, gain in enumerate((kept.gain + offers.gains(unsaid) * trusted).tolist()):
            if sizes[number] <= left.words and chars[number] - 1 <= left.chars and number not in barred:
                score = expected_rouge(gain, length + offers.sizes[number], room.reference_words)
                if score > kept.score and reads_on([lines[pick] for pick in (*kept.picks, number)]):
                    yield _Set(score, gain, (*kept.picks, number))

    best = _Set(-1.0, 0.0, ())
    beam = {best: salience.nothing_said}
    while beam:
        best = max(best, *beam, key=attrgetter("score"))
        longer: dict[frozenset[int], tuple[_Set, np.ndarray]] = {}
        for kept, unsaid in beam.items():
            for extended in extensions(kept, unsaid):
                longer.setdefault(frozenset(extended.picks), (extended, unsaid))
        leading = nlargest(_SETS_TRIED if len(lines) < _MANY_LINES else 1, longer.values(), lambda pair: pair[0].score)
        beam = {kept: offers.after(kept.picks[-1], unsaid) for kept, unsaid in leading}
    return [lines[pick] for pick in best.picks]


def in_order(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=attrgetter("place"))


def reads_on(lines: Sequence[Line]) -> bool:
    """Whether each line, where it is printed, has before it what it leans on."""
    if not any(line.antecedent for line in lines):
        return True
    printed = in_order(lines)
    return all(map(Line.follows, printed, (None, *printed)))
