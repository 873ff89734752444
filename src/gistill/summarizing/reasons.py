"""Why each sentence was chosen or passed over, by the figures that decided it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gistill.summarizing.choose import Choice
from gistill.summarizing.lines import Refusal, worth_of
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.seats import Bar, Claim
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.summarizing.task import Task
from gistill.text.english import FUNCTION_WORDS
from gistill.text.roots import root_of

Outcome = Literal["chosen", "notice", "not prose", "too long", "outranked", "section left out"] | Refusal | Bar

_WORDS_NAMED = 6


@dataclass(frozen=True)
class Rating:
    """One sentence of the source."""

    document: int
    start: int
    end: int
    words: int
    gain: float  # the words and bigrams that it is expected to share with a good summary, a bigram counting less
    gain_left: float  # the same, once the whole summary is said
    doubt: float | None  # the share of its gain that it loses for reading badly alone; None if it was no candidate
    outcome: Outcome
    standing: float = 0.0  # by which its gain is multiplied: below 1 the farther it is from the focus
    line_cost: float = 1.0  # words added to its own

    def rate(self, gain: float) -> float:
        """What sentences compete by: the worth of such a gain, for each word that it costs."""
        return worth_of(gain, self.standing, self.doubt or 0.0) / (self.words + self.line_cost)


@dataclass(frozen=True)
class Pick:
    """One choice, made after those before it."""

    sentence: int  # its place among the ratings
    gain: float  # what it added to the earlier picks
    score: float  # of the summary so far: its expected ROUGE, which each pick has to raise
    new_words: list[str]  # that most of its gain came from
    unsaid: float  # the share of the source's salience that was then left
    unsaid_words: list[str]  # that had most of it
    claim: Claim | None = None  # why it had a seat, whatever its score


@dataclass(frozen=True)
class Reasons:
    ratings: list[Rating]
    picks: list[Pick]


def reasons_for(choice: Choice, task: Task, salience: Salience) -> Reasons:
    source, offers = task.source, salience.story
    spellings = {root_of(key): key for key in reversed(source.numbering)}
    words = [spellings[root] for root in salience.words.numbering]
    is_telling = np.array([word not in FUNCTION_WORDS for word in words])

    def leading_words(shares: np.ndarray) -> list[str]:
        weights = (shares * salience.once)[: len(words)] * is_telling
        return [words[number] for number in np.argsort(-weights)[:_WORDS_NAMED] if weights[number] > 0]

    picks, unsaid, total, length = [], salience.nothing_said, 0.0, 0
    for place, line, gain in choice.picks:
        left, total, length = offers.after(place, unsaid), total + gain, length + line.size
        score, share = expected_rouge(total, length, choice.room.reference_words), salience.share_of(left)
        number = source.story[place].number
        picks.append(
            Pick(
                number, gain, score, leading_words(unsaid - left), share, leading_words(left), choice.claims.get(place)
            )
        )
        unsaid = left

    chosen: dict[int, Outcome] = {pick.number: "chosen" for pick in choice.picks}
    places = {sentence.number: place for place, sentence in enumerate(source.story)}
    gains, gains_left = (offers.gains(shares).tolist() for shares in (salience.nothing_said, unsaid))
    ratings, standing = [], salience.standing.tolist()
    for sentence, size in zip(source.sentences, source.sizes.tolist(), strict=True):
        where = sentence.document, sentence.start, sentence.end, size
        if (at := places.get(sentence.number)) is None:
            ratings.append(Rating(*where, 0.0, 0.0, None, "notice" if sentence.is_prose else "not prose"))
            continue
        outcome = chosen.get(at) or choice.barred.get(at) or choice.refused.get(at) or _why_never_ahead(sentence, task)
        doubt = choice.judged[at].doubt if at in choice.judged else None
        ratings.append(Rating(*where, gains[at], gains_left[at], doubt, outcome, standing[at], choice.room.line_cost))
    return Reasons(ratings, picks)


def joined(of_sections: list[Reasons], source: Source) -> Reasons:
    """As the reasons of the whole source."""
    ratings = []
    for sentence, size in zip(source.sentences, source.sizes.tolist(), strict=True):
        outcome: Outcome = "section left out" if sentence.is_prose else "not prose"
        ratings.append(Rating(sentence.document, sentence.start, sentence.end, size, 0.0, 0.0, None, outcome))
    places = {(rating.document, rating.start): place for place, rating in enumerate(ratings)}
    picks = []
    for reasons in sorted(of_sections, key=lambda each: (each.ratings[0].document, each.ratings[0].start)):
        own = [places[rating.document, rating.start] for rating in reasons.ratings]
        for place, rating in zip(own, reasons.ratings, strict=True):
            ratings[place] = rating
        picks += [replace(pick, sentence=own[pick.sentence]) for pick in reasons.picks]
    return Reasons(ratings, picks)


def _why_never_ahead(sentence: Sentence, task: Task) -> Outcome:
    if not sentence.is_prose:
        return "not prose"
    return "outranked" if task.limit.allows(sentence.line) else "too long"
