"""Chinese headlines that are true by construction: they are built from the source's clauses, and a writer chooses."""

from collections.abc import Sequence
from typing import NamedTuple

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import sentences_of
from gistill.summarizing.headlines.compose import Headline, headlines_of, whole
from gistill.summarizing.headlines.disputes import REACH, undisputed
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.summarizing.task import Task
from gistill.text.tokens import words_of

_USUAL_WORDS = 18
# What a headline loses, in expected ROUGE, for being hard to read alone.
_PARTIAL, _VAGUE = 0.04, 0.02
_LONG, _EACH_BEYOND = 30, 0.003  # characters
_DENIAL = 0.05  # and what it gains, as the denial is the news


class Choice(NamedTuple):
    text: str
    worth: float


def choices(task: Task, salience: Salience, wanted: Sequence[Sentence]) -> list[Choice]:
    """The headlines of these sentences, best first. Those beyond the limit are cut, and only if none is within it."""
    found = {headline.text.given: headline for headline in possible_headlines(task.source, wanted)}
    texts = list(filter(task.limit.allows, found)) or list(found)
    offers = salience.offers([words_of(task.limit.fit(text)) for text in texts])
    rated = [
        Choice(task.limit.fit(text), expected_rouge(gain, size, _USUAL_WORDS) - _doubt(found[text]))
        for text, gain, size in zip(texts, offers.gains(salience.nothing_said).tolist(), offers.sizes, strict=True)
    ]
    return sorted(rated, key=lambda choice: -choice.worth)


def possible_headlines(source: Source, wanted: Sequence[Sentence]) -> list[Headline]:
    """The sentences around those that are wanted can only cast doubt on them."""
    numbers, every = {sentence.number for sentence in wanted}, source.sentences
    around = sorted({at for number in numbers for at in range(max(number - REACH, 0), number + REACH + 1)})
    sentences = list(sentences_of({at: every[at].line for at in around if at < len(every)}))
    own = [sentence for sentence in sentences if sentence.number in numbers]
    found = [headline for sentence in own for headline in headlines_of(sentence)]
    wholes = list(map(whole, own))
    return list(undisputed(found, sentences)) or list(undisputed(wholes, sentences)) or wholes


def _doubt(headline: Headline) -> float:
    opening, text = headline.clauses[0], headline.text.plain
    follows = any(clause.role in ("statement", "predicate") for clause in headline.sentence.clauses[: headline.first])
    is_unnamed = (follows or headline.sentence.number > 0) and not (headline.has_speaker or opening.shape.is_named)
    omits_a_but = any(wording.TURN.search(clause.whole.plain) for clause in headline.rest[:1])
    signs = [
        is_unnamed,
        wording.LOOSE_WORD.search(opening.text.plain),
        opening.is_quoted and not headline.has_speaker,
    ]
    return (
        _PARTIAL * (omits_a_but + (not headline.has_subject))
        + _VAGUE * sum(map(bool, signs))
        + _EACH_BEYOND * max(len(text) - _LONG, 0)
        - _DENIAL * bool(wording.DENIAL.search(text))
    )
