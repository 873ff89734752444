"""Why each sentence was chosen or passed over, by the figures that decided it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gistill.summarizing.choose import Choice
from gistill.summarizing.limits import count_words
from gistill.summarizing.lines import Line, reads_on
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.task import Task
from gistill.text.english import FUNCTION_WORDS

Outcome = Literal["chosen", "notice", "too long", "outranked", "repeats", "leans back", "no room", "adds too little"]

_WORDS_NAMED = 6


@dataclass(frozen=True)
class Rating:
    """One sentence of the source."""

    document: int
    start: int
    end: int
    words: int
    gain: float  # the words and bigrams that it is expected to share with a good summary, a bigram counting half
    gain_left: float  # the same, once the whole summary is said
    doubt: float | None  # the share of its gain that it loses for reading badly alone; None if it was no candidate
    outcome: Outcome


@dataclass(frozen=True)
class Pick:
    """One choice, made after those before it."""

    sentence: int  # its place among the ratings
    gain: float  # what it added to the earlier picks, less its doubt
    score: float  # of the summary so far: its expected ROUGE, which each pick has to raise
    new_words: list[str]  # that most of its gain came from
    unsaid: float  # the share of the source's salience that was then left
    unsaid_words: list[str]  # that had most of it


@dataclass(frozen=True)
class Reasons:
    ratings: list[Rating]
    picks: list[Pick]


def reasons_for(choice: Choice, task: Task, salience: Salience) -> Reasons:
    source, words = task.source, list(task.source.numbering)
    offers = salience.offers_of_numbers(source.tokens[source.is_word], source.sizes)
    is_telling = np.array([word not in FUNCTION_WORDS for word in words])

    def leading_words(shares: np.ndarray) -> list[str]:
        weights = (shares * salience.once)[: len(words)] * is_telling
        return [words[number] for number in np.argsort(-weights)[:_WORDS_NAMED] if weights[number] > 0]

    picks, unsaid, total, length = [], salience.nothing_said, 0.0, 0
    for line in choice.picks:
        number = int(line.place)
        gain, left = offers.gain(number, unsaid) * (1 - line.doubt), offers.after(number, unsaid)
        total, length = total + gain, length + offers.sizes[number]
        score, share = expected_rouge(total, length, choice.room.reference_words), salience.share_of(left)
        picks.append(Pick(number, gain, score, leading_words(unsaid - left), share, leading_words(left)))
        unsaid = left

    candidates = {int(line.place): line for line in choice.candidates}
    gains, gains_left = (offers.gains(shares).tolist() for shares in (salience.nothing_said, unsaid))
    ratings = []
    for number, document, start, end, *_ in source.sentences:
        rival = candidates.get(number)
        outcome = _outcome(rival, choice) if rival else _why_no_candidate(number, task)
        figures = offers.sizes[number], gains[number], gains_left[number], rival.doubt if rival else None
        ratings.append(Rating(document, start, end, *figures, outcome))
    return Reasons(ratings, picks)


def _why_no_candidate(number: int, task: Task) -> Outcome:
    if not task.source.in_story[number]:
        return "notice"
    return "outranked" if task.limit.allows(task.source.texts[number]) else "too long"


def _outcome(line: Line, choice: Choice) -> Outcome:
    picks = choice.picks
    if any(pick.place == line.place for pick in picks):
        return "chosen"
    if any(map(line.clashes, picks)):
        return "repeats"
    if not reads_on([*picks, line]):
        return "leans back"
    left = choice.room.left_after(sum(count_words(pick.text) for pick in picks), len(choice.text) + 1)
    return "adds too little" if left.allows(line.text) else "no room"
