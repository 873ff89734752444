"""Summaries that a writer drafts freely from its window."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gistill.runtime.hub import HubWriter
from gistill.settings import SearchSettings
from gistill.summarizing.batching import runs
from gistill.summarizing.choosing import extract, judged
from gistill.summarizing.cuts import shortenings
from gistill.summarizing.job import Job
from gistill.summarizing.keeping import Line
from gistill.summarizing.limits import Limit, count_words, is_closed
from gistill.summarizing.own_writer import OwnWriter, Written
from gistill.summarizing.reading import fill_window, in_order
from gistill.summarizing.rendering import excerpt
from gistill.summarizing.salience import expected_rouge, grams_of
from gistill.summarizing.source import Sentence, joined, words_of
from gistill.summarizing.standalone import antecedent
from gistill.text.quotes import balanced
from gistill.text.sentences import split_sentences
from gistill.text.tokens import tokenize

Writer = OwnWriter | HubWriter

_MOST_ROUNDS = 24
_ROOM_FOR_A_ROUND = 0.6  # of a usual summary
# A hub model has no calibrated length, so it is judged by this share of what the salience head expects.
_KEPT_SHARE = 0.7
_MOST_VERSIONS, _CUT = 4, 0.01  # of each of its sentences, and the doubt that makes the whole one win a tie
# What a fault costs a draft, in nats per token.
_TEAR, _SPLICE, _BROKEN_OFF = 1.0, 0.2, 1.0


def _write(
    writer: Writer, windows: Sequence[Sequence[Sentence]], beam: int | None, max_words: int | None
) -> list[list[Written]]:
    texts = list(map(joined, windows))
    if isinstance(writer, OwnWriter):
        drafts = writer.write(texts, beam=beam, max_words=max_words)
    else:
        drafts = [
            [Written("\n".join(split_sentences(text)), -rank, is_closed(text)) for rank, text in enumerate(found)]
            for found in writer.write(texts, beam=beam, max_words=max_words)
        ]
    return [[tidy for draft in found if (tidy := _tidy(draft)).text] for found in drafts]


def _tidy(draft: Written) -> Written:
    """Balanced quotes, and no sentence that the search's length limit broke off."""
    lines = [line for line in draft.text.split("\n") if words_of(line)]
    if lines and not draft.complete and not is_closed(lines[-1]):
        lines = lines[:-1] or [Limit(words=max(1, count_words(lines[0]) - 1)).shorten(lines[0])]
    return replace(draft, text="\n".join(balanced(tokenize(line)) for line in lines))


def _sizes(writer: Writer, sentences: Sequence[Sentence]) -> list[int]:
    return writer.count([sentence.text for sentence in sentences])


def write_plain(jobs: Sequence[Job], writer: Writer, beam: int | None) -> None:
    """As the papers do: cut the source at the window, and take the top beam."""
    for job in jobs:
        sizes = _sizes(writer, job.source.sentences)
        job.window = job.source.sentences[: len(next(runs(sizes, int, writer.window))) + 1]
        job.read = min(1.0, writer.window / max(sum(sizes), 1))
    written = _write(writer, [job.window for job in jobs], beam, jobs[0].asked_words)
    for job, drafts in zip(jobs, written, strict=True):
        job.text = job.limit.fit(drafts[0].text if drafts else job.sentences[0].text)


def _best_draft(job: Job, drafts: Sequence[Written], settings: SearchSettings) -> str:
    """One whole draft of our own model's: faithful first, then by the decoder's score and the salience it carries."""
    checker = job.checker

    def rank(draft: Written) -> float:
        text = job.limit.fit(draft.text)
        words, lines = words_of(text), text.split("\n")
        gain = job.salience.gain(grams_of(words), Counter())
        faults = sum(_TEAR * checker.tears(line) + _SPLICE * checker.splices(line) for line in lines)
        faults += _BROKEN_OFF * (lines[0] != draft.text.split("\n")[0])
        return draft.score + settings.salience_weight * expected_rouge(gain, len(words), settings.usual_words) - faults

    def is_faithful(line: str) -> bool:
        is_spliced = job.script != "Chinese" and checker.joins_halves(line)
        return not (is_spliced or checker.unsupported(line) or checker.misquoted(line))

    ranked = [draft.text.split("\n") for draft in sorted(drafts, key=rank, reverse=True)]
    best = next((lines for lines in ranked if all(map(is_faithful, lines))), None)
    best = best or [line for lines in ranked[:1] for line in lines if is_faithful(line)]
    return job.limit.fit("\n".join(best)) if best else ""


def _best_lines(job: Job, drafts: Sequence[Written]) -> str:
    """The best set of sentences from all of a hub model's drafts, which mostly differ by one sentence."""
    lines: dict[str, Line] = {}
    places: dict[tuple[str, ...], float] = {}
    for draft in drafts:
        texts = draft.text.split("\n")
        for place, text in enumerate(texts):
            if text not in lines:
                misquoted = job.checker.misquoted(text)
                # Sentences that open alike are versions of each other, and share a place.
                shared = places.setdefault(tuple(words_of(text)[:3]), place + len(lines) / 1000)
                line = Line(text, shared, antecedent=antecedent(texts, place))
                lines[text] = judged(line, misquoted.text if misquoted else text)
    supported = [line for line in lines.values() if not job.checker.unsupported(line.text)]
    choices = supported or list(lines.values())
    for line in list(choices):
        tokens = tokenize(line.text)
        choices += [judged(line, excerpt(tokens, version), _CUT) for version in shortenings(tokens)[1:_MOST_VERSIONS]]
    return job.keep(choices, math.ceil(_KEPT_SHARE * job.salience.expected_words))


def _unsaid(sentences: Sequence[Sentence], text: str) -> list[Sentence]:
    """The sentences other than those that the text's lines draw on most."""
    lines = [grams_of(words_of(line)).keys() for line in text.splitlines()]
    grams = [grams_of(sentence.words).keys() for sentence in sentences]
    used = {max(range(len(sentences)), key=lambda at: len(line & grams[at])) for line in lines}
    return [sentence for at, sentence in enumerate(sentences) if at not in used]


def _add(job: Job, text: str) -> None:
    kept = [Line(line, -1) for line in job.text.splitlines()]
    if new := [line for line in text.splitlines() if not any(map(Line(line, 0).clashes, kept))]:
        job.text = job.limit.fit("\n".join([job.text, *new]).strip())


def draft(jobs: Sequence[Job], writer: Writer, beam: int | None) -> None:
    """Read, write and keep. While the user's limit leaves room, do it again with what is unsaid."""
    usual, asked = writer.usual_words, jobs[0].asked_words
    unsaid = [(job, job.sentences) for job in jobs]
    for _ in range(_MOST_ROUNDS):
        windows = [
            fill_window(sentences, _sizes(writer, sentences), writer.window, job.salience, grams_of(words_of(job.text)))
            for job, sentences in unsaid
        ]
        written = _write(writer, windows, beam, asked and min(asked, 3 * usual // 2))
        going_on = []
        for (job, sentences), window, drafts in zip(unsaid, windows, written, strict=True):
            job.window = in_order({*job.window, *window})
            if isinstance(writer, OwnWriter):
                text = _best_draft(job, drafts, writer.model.settings.search)
            else:
                text = _best_lines(job, drafts)
            _add(job, text)
            has_room = asked and job.goal(usual) - count_words(job.text) >= _ROOM_FOR_A_ROUND * usual
            if text and has_room and (rest := _unsaid(sentences, text)):
                going_on.append((job, rest))
        if not (unsaid := going_on):
            break
    for job in jobs:
        if not job.text:  # No draft could be trusted.
            extract(job, usual)
