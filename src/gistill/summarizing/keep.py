"""The stage that keeps: the best of the drafts that passed the check, added to the summary so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from gistill.runtime.protocols import Draft, Traits
from gistill.summarizing.check import Checked, Checker, check
from gistill.summarizing.choose import choose
from gistill.summarizing.limits import count_words
from gistill.summarizing.lines import Line, Room, best_lines, in_order
from gistill.summarizing.salience import Salience, expected_rouge
from gistill.summarizing.seats import seating_of
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.standalone import (
    FRAGMENT,
    LONGEST_QUOTATION,
    antecedent,
    doubt_of,
    introduction_of,
    is_inside_quotation,
)
from gistill.summarizing.talk import agreed_lines, retells_talk, tells_who
from gistill.summarizing.task import Task
from gistill.summarizing.write import Prompt, headline_choices
from gistill.text.tokens import words_of

_MOST_ROUNDS = 24
_HEADLINE_WORDS = 30  # A Chinese writer of no more than this gives way to a headline built from the source.
_ROOM_FOR_A_ROUND = 0.6  # of a usual summary
_COPIED = 0.1  # the share of its gain that a whole source sentence loses beside a writer's lines
_HEEDED = 0.3  # how much the drafts say about which words matter, beside the scorer
_BROKEN_OFF = 1.0  # what it costs a draft to be cut at the limit, in nats per token


@dataclass(frozen=True)
class Kept:
    unused: list[Sentence]  # what a further round may read; none once the summary is done
    text: str = ""
    read: dict[int, Sentence] = field(default_factory=dict)  # by the writer, under their numbers
    rounds: int = 0


def keep(
    task: Task, salience: Salience, before: Kept, prompt: Prompt, drafts: Sequence[Draft], checker: Checker
) -> Kept:
    """While the user's limit leaves room, a further round is to write about what is unsaid."""
    traits, read = prompt.writer.traits, before.read | {sentence.number: sentence for sentence in prompt.sentences}
    if prompt.choices:
        return Kept([], drafts[0].text, read)
    if retells_talk(prompt.writer, task) and tells_who(drafts, checker):
        best = agreed_lines(drafts, checker, task.limit)
    elif traits.pools_drafts:
        best = _best_lines(task, salience, prompt.sentences, check(drafts, checker))
    else:
        best = _best_draft(task, salience, traits, check(drafts, checker))
    if task.script == "Chinese" and traits.usual_words <= _HEADLINE_WORDS and not (best or before.text):
        return Kept([], "".join(choice.text for choice in headline_choices(task, salience, prompt.sentences)[:1]), read)
    earlier = [Line(line, -1) for line in before.text.splitlines()]
    new = [line for line in best if not any(map(Line(line, 0).clashes, earlier))]
    text = task.limit.fit("\n".join([*before.text.splitlines(), *new])) if new else before.text

    room = task.goal(traits.usual_words) - count_words(text) if task.asked_words and not traits.headline_up_to else 0
    has_room = room >= _ROOM_FOR_A_ROUND * traits.usual_words or task.options.sentences
    goes_on = best and has_room and text.count("\n") + 1 < task.limit.lines and before.rounds + 1 < _MOST_ROUNDS
    return Kept(_unused(before.unused, best) if goes_on else [], text, read, before.rounds + 1)


def _best_draft(task: Task, salience: Salience, traits: Traits, drafts: Sequence[Checked]) -> list[str]:
    """The best draft that is faithful throughout; failing that, the best that has a faithful line, mended."""
    partly: Checked | None = None
    for draft in _ranked(task, salience, traits, drafts):
        if all(verdict.is_faithful for verdict in draft.lines):
            return [verdict.text for verdict in draft.lines]
        if partly is None and any(verdict.is_faithful for verdict in draft.lines):
            partly = draft
    return _mended(task, partly) if partly else []


def _mended(task: Task, draft: Checked) -> list[str]:
    """A source sentence stands in for each line that fails, where it is new, reads on and has room."""
    sound = [Line(verdict.text, place) for place, verdict in enumerate(draft.lines) if verdict.is_faithful]
    kept: list[Line] = []
    for place in range(len(draft.lines)):
        line, later = _line_for(task, draft, place, place), [other for other in sound if other.place > place]
        if not line or not line.follows(kept[-1] if kept else None):
            continue
        fits = task.limit.allows("\n".join(other.text for other in (*kept, line, *later)))
        if draft.lines[place].is_faithful or (fits and not any(map(line.clashes, (*kept, *later)))):
            kept.append(line)
    return [line.text for line in kept]


def _line_for(task: Task, draft: Checked, number: int, place: float) -> Line | None:
    """A line of a draft or, if it fails the check, the source's own words."""
    verdict = draft.lines[number]
    original = verdict.original
    if verdict.is_faithful:
        if original and _opens_alike(verdict.text, original):  # It leans on what that sentence leans on.
            earlier = task.source.sentences[max(original.number - LONGEST_QUOTATION, 0) : original.number]
            is_copy = bool(task.options.abstractive) and verdict.text == original.text
            doubt = max(doubt_of(verdict.text), FRAGMENT * is_inside_quotation(earlier), _COPIED * is_copy)
            return Line(verdict.text, place, doubt, antecedent(task.source.texts, original.number))
        leans_on = antecedent([other.text for other in draft.lines], number)
        return Line(verdict.text, place, doubt_of(verdict.text), leans_on)
    if not original:
        return None
    leans_on = frozenset() if original.speaker else antecedent(task.source.texts, original.number)
    doubt = max(doubt_of(original.speech), _COPIED * (not task.options.abstractive))
    return Line(original.line, place, doubt, leans_on)


def _opens_alike(line: str, original: Sentence) -> bool:
    return not original.speaker and words_of(line)[:3] == original.words[:3]


def _ranked(task: Task, salience: Salience, traits: Traits, drafts: Sequence[Checked]) -> list[Checked]:
    """By the writer's score and the salience that a draft carries."""
    texts = [task.limit.fit(checked.draft.text) for checked in drafts]
    offers = salience.offers(list(map(words_of, texts)))
    scores = [
        checked.draft.score
        + traits.salience_weight * expected_rouge(gain, size, traits.usual_words)
        - _BROKEN_OFF * (not text.startswith(checked.lines[0].text))
        for checked, text, gain, size in zip(
            drafts, texts, offers.gains(salience.nothing_said).tolist(), offers.sizes, strict=True
        )
    ]
    return [drafts[number] for number in sorted(range(len(drafts)), key=lambda number: -scores[number])]


def _best_lines(task: Task, salience: Salience, read: Sequence[Sentence], drafts: Sequence[Checked]) -> list[str]:
    """The best set of whole sentences from all drafts, in the source's order."""
    lines: dict[str, Line] = {}
    for draft in drafts:
        for number, verdict in enumerate(draft.lines):
            if verdict.original and (line := _line_for(task, draft, number, verdict.original.number + number / 100)):
                lines.setdefault(line.text, line)
    if lines and not task.options.abstractive:  # Those drafts are all the same sentences.
        lines = {line.text: line for line in _chosen_lines(task, salience, read)} | lines
        salience = salience.heeding([words_of(checked.draft.text) for checked in drafts], _HEEDED)
    room = Room.of(task, task.wanted_words)
    offered = _with_introductions(list(lines.values()), task, salience)
    return [line.text for line in in_order(best_lines(offered, salience, room))] if lines else []


def _chosen_lines(task: Task, salience: Salience, read: Sequence[Sentence]) -> Iterator[Line]:
    """The source's best sentences that stand alone. They say what the lines that failed the check leave unsaid."""
    numbers = {sentence.number for sentence in read}
    for place, line, _ in choose(task, salience).picks:
        if (number := task.source.story[place].number) in numbers and line.leans_on is None and not line.antecedent:
            yield Line(line.text, number, max(line.doubt, _COPIED))


def _with_introductions(lines: list[Line], task: Task, salience: Salience) -> list[Line]:
    """A line like "The station has" needs one that names the station: a written one, or else the source's own."""
    story, barred = task.source.story, seating_of(task, salience).barred
    places = {sentence.number: place for place, sentence in enumerate(story)}
    for number, line in enumerate(lines.copy()):
        found = introduction_of(story, places.get(int(line.place), 0))
        if found and found[0] in line.content and found[1] not in barred:
            noun, first = found[0], story[found[1]]
            naming = (at for at, each in enumerate(lines) if int(each.place) == first.number and noun in each.content)
            if (at := next(naming, len(lines))) == len(lines):
                leans_on = antecedent(task.source.texts, first.number)
                lines.append(Line(first.line, first.number, doubt_of(first.speech), leans_on))
            lines[number] = replace(line, introduced=(noun, at))
    return lines


def _unused(sentences: Sequence[Sentence], lines: Sequence[str]) -> list[Sentence]:
    """The sentences other than those that the lines draw on most."""
    offered = [_grams(sentence.words) for sentence in sentences]
    wanted = (_grams(words_of(line)) for line in lines)
    used = {max(range(len(sentences)), key=lambda at: len(grams & offered[at])) for grams in wanted}
    return [sentence for at, sentence in enumerate(sentences) if at not in used]


def _grams(words: Sequence[str]) -> set[object]:
    return {*words, *pairwise(words)}
