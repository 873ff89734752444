"""Which lines a summary keeps: the set that is expected to match a good summary best."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from gistill.summarizing.limits import Limit, count_words
from gistill.summarizing.salience import Gram, Salience, expected_rouge, grams_of
from gistill.summarizing.source import words_of
from gistill.text.english import FUNCTION_WORDS

_SETS_TRIED = 4
_MANY_LINES = 60
_DANGLING = 0.12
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
    score: float = 0.0


def keep_lines(
    lines: Sequence[Line], salience: Salience, usual_words: float, limit: Limit, most_words: int
) -> list[Line]:
    """A beam search over sets of lines. `most_words` is a limit that a first line may break."""

    def extended(choice: _Choice, line: Line, said: Counter[Gram]) -> _Choice:
        chosen = tuple(sorted((*choice.lines, line), key=lambda line: line.place))
        gain = choice.gain + salience.gain(line.grams, said) * (1 - line.doubt)
        dangling = sum(not after.follows(before) for before, after in pairwise((None, *chosen)) if after)
        worth = expected_rouge(gain, sum(len(line.words) for line in chosen), usual_words)
        return _Choice(chosen, gain, worth * (1 - _DANGLING * min(1, 3 / len(chosen))) ** dangling)

    best, choices = None, [_Choice()]
    while choices:
        longer = {}
        for choice in choices:
            said = sum((line.grams for line in choice.lines), Counter())
            words = (min(limit.words, most_words) if choice.lines else limit.words) - sum(
                line.size for line in choice.lines
            )
            chars = limit.chars - sum(len(line.text) + 1 for line in choice.lines)
            for line in lines:
                if line.size <= words and len(line.text) <= chars and not any(map(line.clashes, choice.lines)):
                    option = extended(choice, line, said)
                    if not choice.lines or option.score > choice.score:
                        longer[option.lines] = option
        choices = sorted(longer.values(), key=lambda choice: -choice.score)[
            : _SETS_TRIED if len(lines) < _MANY_LINES else 1
        ]
        if choices and (best is None or choices[0].score > best.score):
            best = choices[0]
    return list(best.lines) if best else []
