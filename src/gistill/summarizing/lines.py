"""Which lines a summary keeps: each next one is that which adds most to what is still unsaid, for its length."""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import attrgetter, mul
from typing import Literal, NamedTuple, Self

import numpy as np

from gistill.summarizing.limits import LONGEST_SUMMARY, Limit, count_words
from gistill.summarizing.salience import Offers, Salience, expected_rouge
from gistill.summarizing.standalone import FRAGMENT, NO_STATEMENT
from gistill.summarizing.task import Task
from gistill.text.english import FUNCTION_WORDS
from gistill.text.tokens import is_cjk, words_of

Refusal = Literal["repeats", "leans back", "no room", "reads badly", "adds too little"]

_REPEATED_SHARE = 0.7
_SHARE_OF_SOURCE = 0.7
_LONGEST_CHAIN = 3  # lines that may come in together because each leans on the one before
LINE_COST = 5  # words added to each line's; without them, a scrap would beat every sentence on gain per word
_COST_OF_A_COUNTED_LINE = 30  # words: where lines are limited and words are not, a fuller line is better
SCRAP = 6  # words; a shorter line is not worth the last of a limit
_MOST_MISFITS = 40  # lines too long for the room left, before a summary counts as full


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    place: float  # lines are printed in this order, and only one of each place
    doubt: float = 0.0  # the share of its gain that it loses for being hard to read alone
    antecedent: frozenset[str] = frozenset()  # a line with one of these words before it makes its pronoun clear
    leans_on: int | None = None  # and so does the line of this place, which is also its number
    introduced: tuple[str, int] | None = None  # a noun that it takes as known, and the line that makes it known
    may_open: bool = False  # it needs nothing before it as a summary's first line

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def content(self) -> frozenset[str]:
        words = self.words
        if 2 * len(words) > len(self.text) and is_cjk(words[-1]):  # Characters say too little alone.
            return frozenset(map(str.__add__, words, words[1:]))
        return frozenset(words) - FUNCTION_WORDS

    @cached_property
    def size(self) -> int:
        return count_words(self.text)

    def clashes(self, other: "Line") -> bool:
        shared = len(self.content & other.content)
        return self.place == other.place or shared > _REPEATED_SHARE * min(len(self.content), len(other.content))

    def follows(self, before: "Line | None") -> bool:
        """Whether what this line refers back to would be read as meant."""
        if self.leans_on is None and not self.antecedent:
            return True
        if before is None:
            return self.may_open
        shares_subject = self.antecedent & before.content or (self.antecedent and self.antecedent == before.antecedent)
        return before.place == self.leans_on or bool(shares_subject)


@dataclass(frozen=True)
class Room:
    """How long a set of lines should be."""

    limit: Limit
    most_words: float  # a limit that a first line may break
    reference_words: float  # the length of the good summary that the lines are to match
    is_filled: bool = False  # or else it ends where a further line would not raise its expected ROUGE
    fewest_lines: int = 1
    line_cost: float = LINE_COST

    @classmethod
    def of(cls, task: Task, usual_words: int) -> "Room":
        most = _SHARE_OF_SOURCE * task.source.sizes[task.source.in_story].sum()
        if task.options.sentences:
            return cls(task.limit, np.inf, task.wanted_words, True, task.options.sentences, _COST_OF_A_COUNTED_LINE)
        if task.options.ratio:
            return cls(task.limit, task.wanted_words, task.wanted_words, True)
        if task.asked_words:
            return cls(task.limit, most, task.asked_words, True)
        return cls(task.limit, min(most, 1.2 * usual_words + 50, LONGEST_SUMMARY), usual_words)


class Pick(NamedTuple):
    number: int  # among the offers
    line: Line
    gain: float  # what it added to the picks before it


def worth_of(gain: float, standing: float, doubt: float) -> float:
    return gain * standing * (1 - doubt) ** (1 + (doubt >= NO_STATEMENT))


class Selection:
    """A summary in the making. `line_of` is asked only about lines that come to lead, since judging one is slow."""

    def __init__(self, offers: Offers, standing: np.ndarray, line_of: Callable[[int], Line], grams: int, room: Room):
        self.offers, self.standing, self.room, self._line_of = offers, standing.tolist(), room, line_of
        self.unsaid = np.ones(grams)
        self._per_word = standing / (room.line_cost + np.array(offers.sizes))  # a gain's rate, before any doubt
        self.judged: dict[int, Line] = {}
        self.picks: dict[int, Pick] = {}
        self.refused: dict[int, Refusal] = {}
        self._printed: list[Line] = []
        self._holders: defaultdict[str, list[Line]] = defaultdict(list)  # the picks with each content word
        self._words = self._chars = 0
        self._gain, self._least_doubt = 0.0, 1.0

    def fill(self, numbers: Sequence[int], at_most: float = np.inf, is_strict: bool = True) -> Self:
        """Add the best of these lines while there is room. One that is not strict takes what reads badly too."""
        misfits, until = 0, min(len(self.picks) + at_most, self.room.limit.lines)
        if not numbers or len(self.picks) >= until:
            return self
        rates = (self.offers.gains(self.unsaid) * self._per_word).tolist()
        waiting = sorted([(-rates[number], number) for number in numbers if number not in self.picks])
        while misfits < _MOST_MISFITS and len(self.picks) < until and (best := self._leader(waiting, is_strict)):
            together, gain = best
            if refusal := self._refusal(together, gain, is_strict):
                self.refused[together[-1]] = refusal
                misfits += bool(self.picks) and refusal == "no room"
                if refusal == "adds too little":
                    break
            else:
                for each in together:
                    self._add(each)
        return self

    def _leader(self, waiting: list[tuple[float, int]], is_strict: bool) -> tuple[list[int], float] | None:
        """Takes the best line off the heap. Returns it after those that it needs, and what they add.

        Rates only fall, so a line that still leads after an update needs no comparison with the rest.
        """
        while waiting:
            number = heapq.heappop(waiting)[1]
            if number in self.picks:
                continue
            gain = self.offers.gain(number, self.unsaid)
            rate = gain * self._per_word.item(number)
            if number in self.judged or not waiting or (-rate, number) <= waiting[0]:  # It is worth judging.
                self._line(number)
                together = self._with_support(number) if is_strict else [number]
                gains = [*(self.offers.gain(each, self.unsaid) for each in together[:-1]), gain]
                rate = min(self._rate(together, gains), self._rate([number], [gain]))
                if not waiting or (-rate, number) <= waiting[0]:
                    # What comes along adds only as far as it is on the focus.
                    return together, gain + sum(map(mul, gains, (self.standing[each] for each in together[:-1])))
            heapq.heappush(waiting, (-rate, number))
        return None

    def _line(self, number: int) -> Line:
        if number not in self.judged:
            self.judged[number] = self._line_of(number)
        return self.judged[number]

    def _rate(self, numbers: list[int], gains: list[float]) -> float:
        worth, size = 0.0, self.room.line_cost
        for number, gain in zip(numbers, gains, strict=True):
            doubt = line.doubt if (line := self.judged.get(number)) else 0.0
            worth += worth_of(gain, self.standing[number], doubt)
            size += self.offers.sizes[number]
        return worth / size

    def _before(self, line: Line) -> int:
        """How many picks would be printed before a line."""
        return bisect_left(self._printed, line.place, key=attrgetter("place"))

    def _last_before(self, line: Line) -> Line | None:
        return self._printed[at - 1] if (at := self._before(line)) else None

    def _with_support(self, number: int) -> list[int]:
        """A line, after those that it leans on and that the summary lacks."""
        together = [number]
        while len(together) < _LONGEST_CHAIN:
            line = self._line(together[0])
            if line.leans_on is None or line.leans_on in self.picks or line.follows(self._last_before(line)):
                break
            together.insert(0, line.leans_on)
        line = self._line(together[0])
        if line.introduced:
            noun, first = line.introduced
            if not any(holder.place < line.place for holder in self._holders.get(noun, ())):
                together.insert(0, first)
        return together

    def _refusal(self, together: list[int], gain: float, is_strict: bool) -> Refusal | None:
        lines, room = list(map(self._line, together)), self.room
        words = self._words + sum(line.size for line in lines)
        chars = self._chars + sum(len(line.text) + 1 for line in lines)
        count, limit = len(self.picks) + len(lines), room.limit
        if (
            (words > room.most_words and count > 1)
            or words > limit.words
            or chars - 1 > limit.chars
            or count > limit.lines
        ):
            return "no room"
        if self.picks and any(self._repeats(line, is_strict) for line in lines):
            return "repeats"
        if is_strict and not self._reads_on(lines):
            return "leans back"
        is_padding = lines[-1].size < SCRAP and lines[-1].doubt >= FRAGMENT
        is_doubtful = is_padding or max(line.doubt for line in lines) >= NO_STATEMENT
        if is_strict and is_doubtful and (self._least_doubt < FRAGMENT or len(lines) > 1):
            return "reads badly"
        pays = expected_rouge(self._gain + gain, words, room.reference_words) > self.score
        return None if pays or room.is_filled or len(self.picks) < room.fewest_lines else "adds too little"

    @property
    def score(self) -> float:
        return expected_rouge(self._gain, self._words, self.room.reference_words)

    @property
    def worth(self) -> float:
        """The score, less what its lines lose for their doubt and their distance from the focus."""
        total = sum(worth_of(gain, self.standing[number], line.doubt) for number, line, gain in self.picks.values())
        return expected_rouge(total, self._words, self.room.reference_words)

    def _repeats(self, line: Line, is_strict: bool) -> bool:
        at = self._before(line)
        if any(other.place == line.place for other in self._printed[at : at + 1]):
            return True
        shared = Counter(chain.from_iterable(self._holders.get(word, ()) for word in line.content))
        size = len(line.content)
        others = [other for other, count in shared.items() if 2 * count > size or 2 * count > len(other.content)]
        return any(line.clashes(other) if is_strict else line.words == other.words for other in others)

    def _reads_on(self, lines: list[Line]) -> bool:
        """Whether these would be clear where they would stand, and so would the lines that would follow them."""
        start, end = max(self._before(lines[0]) - 1, 0), self._before(lines[-1]) + 1
        printed: list[Line | None] = [None, *in_order([*self._printed[start:end], *lines])]
        return all(
            line.follows(before) for before, line in pairwise(printed) if line and (line in lines or before in lines)
        )

    def _add(self, number: int) -> None:
        line = self._line(number)
        self.picks[number] = pick = Pick(number, line, self.offers.gain(number, self.unsaid))
        self._printed.insert(self._before(line), line)
        for word in line.content:
            self._holders[word].append(line)
        self.offers.say(number, self.unsaid)
        self._words, self._chars = self._words + line.size, self._chars + len(line.text) + 1
        self._gain, self._least_doubt = self._gain + pick.gain, min(self._least_doubt, line.doubt)


def best_lines(lines: Sequence[Line], salience: Salience, room: Room) -> list[Line]:
    """Of any lines, in the order in which they won."""
    offers = salience.offers([line.words for line in lines])
    selection = Selection(offers, np.ones(len(lines)), lines.__getitem__, len(salience.once), room)
    if not selection.fill(range(len(lines))).picks:
        selection.fill(range(len(lines)), is_strict=False)
    return [pick.line for pick in selection.picks.values()]


def in_order(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=attrgetter("place"))
