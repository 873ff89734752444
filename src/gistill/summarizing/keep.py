"""The stage that keeps: the best of the drafts that passed the check, added to the summary so far."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from gistill.runtime.protocols import Traits
from gistill.summarizing.check import Checked
from gistill.summarizing.limits import count_words
from gistill.summarizing.lines import Line, Room, best_lines, in_order
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.source import Sentence
from gistill.summarizing.standalone import antecedent, doubt_of
from gistill.summarizing.task import Task
from gistill.summarizing.write import Prompt
from gistill.text.tokens import words_of

_MOST_ROUNDS = 24
_ROOM_FOR_A_ROUND = 0.6  # of a usual summary
# A writer whose lines are pooled has no calibrated length, so it is judged by this share of what the scorer expects.
_KEPT_SHARE = 0.7
_BROKEN_OFF = 1.0  # what it costs a draft to be cut at the limit, in nats per token


@dataclass(frozen=True)
class Kept:
    unused: list[Sentence]  # what a further round may read; none once the summary is done
    text: str = ""
    read: dict[int, Sentence] = field(default_factory=dict)  # by the writer, under their numbers
    rounds: int = 0


def keep(task: Task, salience: Salience, before: Kept, prompt: Prompt, drafts: Sequence[Checked]) -> Kept:
    """While the user's limit leaves room, a further round is to write about what is unsaid."""
    traits = prompt.writer.traits
    best = (_best_lines if traits.pools_drafts else _best_draft)(task, salience, traits, drafts)
    earlier = [Line(line, -1) for line in before.text.splitlines()]
    new = [line for line in best if not any(map(Line(line, 0).clashes, earlier))]
    text = task.limit.fit("\n".join([*before.text.splitlines(), *new])) if new else before.text

    room = task.goal(traits.usual_words) - count_words(text) if task.asked_words and not traits.headline_up_to else 0
    goes_on = best and room >= _ROOM_FOR_A_ROUND * traits.usual_words and before.rounds + 1 < _MOST_ROUNDS
    read = before.read | {sentence.number: sentence for sentence in prompt.sentences}
    return Kept(_unused(before.unused, best) if goes_on else [], text, read, before.rounds + 1)


def _best_draft(task: Task, salience: Salience, traits: Traits, drafts: Sequence[Checked]) -> list[str]:
    """The best draft that is faithful throughout; failing that, the faithful lines of the best."""
    fallback: list[str] | None = None
    for draft in _ranked(task, salience, traits, drafts):
        faithful = [line.text for line in draft.lines if line.is_faithful]
        if len(faithful) == len(draft.lines):
            return faithful
        fallback = faithful if fallback is None else fallback
    return fallback or []


def _ranked(task: Task, salience: Salience, traits: Traits, drafts: Sequence[Checked]) -> Iterator[Checked]:
    """By the writer's score and the salience that a draft carries, less its clumsiness."""
    texts = [task.limit.fit(checked.draft.text) for checked in drafts]
    offers = salience.offers(list(map(words_of, texts)))
    waiting = [
        (
            checked.draft.score
            + traits.salience_weight * expected_rouge(gain, size, traits.usual_words)
            - _BROKEN_OFF * (not text.startswith(checked.lines[0].text)),
            False,
            -number,
        )
        for number, (checked, text, gain, size) in enumerate(
            zip(drafts, texts, offers.gains(salience.nothing_said).tolist(), offers.sizes, strict=True)
        )
    ]
    # Clumsiness only lowers a score, so it is worked out for whichever draft leads without it.
    while waiting:
        waiting.sort()
        score, is_final, number = waiting.pop()
        if is_final:
            yield drafts[-number]
        else:
            waiting.append((score - sum(line.clumsiness for line in drafts[-number].lines), True, number))


def _best_lines(task: Task, salience: Salience, _: Traits, drafts: Sequence[Checked]) -> list[str]:
    """The best set of whole sentences from all drafts. One that misquotes the source gives way to the source's own."""
    lines: dict[str, tuple[Line, bool]] = {}
    places: dict[tuple[str, ...], float] = {}
    for draft in drafts:
        texts = [verdict.text for verdict in draft.lines]
        for place, verdict in enumerate(draft.lines):
            if verdict.text not in lines:
                text = verdict.misquoted.text if verdict.misquoted else verdict.text
                # Sentences that open alike are versions of each other, and share a place.
                shared = places.setdefault(tuple(words_of(verdict.text)[:3]), place + len(lines) / 1000)
                line = Line(text, shared, doubt_of(text), antecedent(texts, place))
                lines[verdict.text] = line, bool(verdict.misquoted) or verdict.is_supported
    choices = [line for line, is_supported in lines.values() if is_supported] or [line for line, _ in lines.values()]
    room = Room.of(task, math.ceil(_KEPT_SHARE * salience.expected_words))
    return [line.text for line in in_order(best_lines(choices, salience, room))]


def _unused(sentences: Sequence[Sentence], lines: Sequence[str]) -> list[Sentence]:
    """The sentences other than those that the lines draw on most."""
    offered = [_grams(sentence.words) for sentence in sentences]
    wanted = (_grams(words_of(line)) for line in lines)
    used = {max(range(len(sentences)), key=lambda at: len(grams & offered[at])) for grams in wanted}
    return [sentence for at, sentence in enumerate(sentences) if at not in used]


def _grams(words: Sequence[str]) -> set[object]:
    return {*words, *pairwise(words)}
