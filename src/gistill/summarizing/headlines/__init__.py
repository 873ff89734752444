"""Chinese headlines that are true by construction: they are built from the source's clauses, and a writer chooses."""

from collections.abc import Sequence
from typing import NamedTuple

from gistill.summarizing.headlines.clauses import ClauseSentence, sentences_of
from gistill.summarizing.headlines.compose import Headline, headlines_of, whole
from gistill.summarizing.headlines.disputes import REACH, undisputed
from gistill.summarizing.headlines.doubts import doubts
from gistill.summarizing.headlines.pronouns import with_names
from gistill.summarizing.headlines.sparing import shorter
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.summarizing.task import Task
from gistill.text.tokens import words_of

_USUAL_WORDS = 20


class Choice(NamedTuple):
    text: str
    worth: float


def choices(task: Task, salience: Salience, wanted: Sequence[Sentence]) -> list[Choice]:
    """The best wording of each run of clauses, best first. They are cut only if none is within the limit."""
    found = list({headline.text.given: headline for headline in possible_headlines(task.source, wanted)}.values())
    if not found:
        return []
    found = [headline for headline in found if task.limit.allows(headline.text.given)] or found
    texts = [task.limit.fit(headline.text.given) for headline in found]
    offers = salience.offers(list(map(words_of, texts)))
    gains = offers.gains(salience.nothing_said).tolist()
    worths = [
        expected_rouge(gain, size, _USUAL_WORDS) - doubt
        for doubt, gain, size in zip(doubts(found), gains, offers.sizes, strict=True)
    ]
    best: dict[tuple[ClauseSentence, int, int], Choice] = {}
    for headline, text, worth in sorted(zip(found, texts, worths, strict=True), key=lambda rated: -rated[2]):
        best.setdefault((headline.sentence, headline.first, headline.last), Choice(text, worth))
    return list(best.values())


def possible_headlines(source: Source, wanted: Sequence[Sentence]) -> list[Headline]:
    """The sentences around those that are wanted can only cast doubt on them."""
    numbers, every = {sentence.number for sentence in wanted}, source.sentences
    around = sorted({at for number in numbers for at in range(max(number - REACH, 0), number + REACH + 1)})
    sentences = with_names(sentences_of({at: every[at].line for at in around if at < len(every)}))
    own = [sentence for sentence in sentences if sentence.number in numbers]
    found = list(undisputed([headline for sentence in own for headline in headlines_of(sentence)], sentences))
    if not found:
        wholes = list(map(whole, own))
        found = list(undisputed(wholes, sentences)) or wholes
    return [variant for headline in found for variant in (headline, *shorter(headline))]
