"""Which lines a summary keeps: the set that is expected to match a good summary best."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import chain

from gistill.summarizing.limits import Limit, count_words
from gistill.summarizing.salience import Gram, Salience, expected_rouge, grams_of
from gistill.summarizing.source import words_of
from gistill.text.english import FUNCTION_WORDS

_SETS_TRIED = 4
_MANY_LINES = 60
_REPEATED_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    place: float  # lines are printed in this order, and only one of each place
    doubt: float = 0.0
    antecedent: frozenset[str] = frozenset()

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def grams(self) -> Counter[Gram]:
        return grams_of(self.words)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(self.words) - FUNCTION_WORDS

    @cached_property
    def size(self) -> int:
        return count_words(self.text)

    def clashes(self, other: "Line") -> bool:
        shared = len(self.content & other.content)
        return self.place == other.place or shared > _REPEATED_SHARE * min(len(self.content), len(other.content))

    def follows(self, before: "Line | None") -> bool:
        """Whether a pronoun in this line would be read as meant."""
        return not self.antecedent or (
            before is not None and (before.antecedent == self.antecedent or bool(self.antecedent & before.content))
        )


@dataclass(frozen=True)
class _Choice:
    lines: tuple[Line, ...] = ()
    gain: float = 0.0
    score: float = -1.0


def keep_lines(
    lines: Sequence[Line], salience: Salience, usual_words: float, limit: Limit, most_words: int
) -> list[Line]:
    """A beam search over sets of lines. `most_words` is a limit that a first line may break."""

    def extensions(choice: _Choice) -> Iterator[_Choice]:
        said = Counter(chain.from_iterable(line.grams.elements() for line in choice.lines))
        length = sum(len(line.words) for line in choice.lines)
        words = min(limit.words, most_words) - sum(line.size for line in choice.lines) if choice.lines else limit.words
        chars = limit.chars - sum(len(line.text) + 1 for line in choice.lines)
        for line in lines:
            if line.size > words or len(line.text) > chars or any(map(line.clashes, choice.lines)):
                continue
            gain = choice.gain + (alone[line] - salience.overlap(line.grams, said)) * (1 - line.doubt)
            score = expected_rouge(gain, length + len(line.words), usual_words)
            if score > choice.score:
                chosen = tuple(sorted((*choice.lines, line), key=lambda line: line.place))
                if all(map(Line.follows, chosen, (None, *chosen))):
                    yield _Choice(chosen, gain, score)

    if all(line.antecedent for line in lines):
        lines = [replace(line, antecedent=frozenset()) for line in lines]
    alone = {line: salience.gain(line.grams, Counter()) for line in lines}
    best, choices = _Choice(), [_Choice()]
    while choices:
        best = max(best, choices[0], key=lambda choice: choice.score)
        longer = {option.lines: option for choice in choices for option in extensions(choice)}
        choices = nlargest(
            _SETS_TRIED if len(lines) < _MANY_LINES else 1, longer.values(), key=lambda choice: choice.score
        )
    return list(best.lines)
