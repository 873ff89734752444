"""Read, write, keep, for a batch of sources that one writer serves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from gistill.settings import SearchSettings
from gistill.summarizing.batching import runs
from gistill.summarizing.hub import HubWriter
from gistill.summarizing.keeping import Line, keep_lines
from gistill.summarizing.limits import Limit, closed, count_words, is_closed
from gistill.summarizing.own_writer import OwnWriter, Written
from gistill.summarizing.reading import by_new_salience, fill_window, in_order
from gistill.summarizing.salience import Salience, expected_rouge, grams_of
from gistill.summarizing.source import Sentence, Source, joined, words_of
from gistill.summarizing.standalone import antecedent, doubt_of, is_inside_quotation
from gistill.summarizing.trust import Checker
from gistill.text.quotes import balanced
from gistill.text.sentences import split_sentences
from gistill.text.tokens import tokenize

Writer = OwnWriter | HubWriter

LONGEST_SUMMARY = 1_000  # words; a larger limit is no longer filled
_SHARE_OF_SOURCE = 0.6
_FEWEST_CANDIDATES = 7
_MOST_ROUNDS = 16
_QUOTED = 0.3
_TEAR, _SPLICE = 0.5, 0.2
_UNLIKELY = 0.0
_UNCHANGED = 0.0


@dataclass
class Job:
    """One source on its way to a summary."""

    source: Source
    checker: Checker
    script: str
    limit: Limit  # what the user asked for, and never more than the source
    asked_words: int | None  # about how many words that is, if the user gave a limit
    salience: Salience = field(default_factory=lambda: Salience({}))
    window: list[Sentence] = field(default_factory=list)
    text: str = ""
    read: float = 1.0

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for story in self.source.stories for sentence in story]

    def goal(self, usual_words: int) -> int:
        return min(self.asked_words or usual_words, LONGEST_SUMMARY)

    def keep(self, lines: Sequence[Line], usual_words: int) -> str:
        """With a limit, the summary fills it. Without, it ends where a further line no longer pays."""
        most = int(_SHARE_OF_SOURCE * sum(len(sentence.words) for sentence in self.sentences))
        length = 10 * self.goal(usual_words) if self.asked_words else usual_words
        limit = self.limit
        fitting = [line for line in lines if limit.allows(line.text)]
        # Under a tight limit, the start of the right sentence says more than all of a minor one.
        shortened = [
            replace(line, text=limit.shorten(line.text), doubt=min(1.0, line.doubt + 0.3))
            for line in lines
            if all(line.place != other.place for other in fitting)
        ]
        return "\n".join(
            line.text
            for line in keep_lines(fitting + shortened, self.salience, length, limit, min(most, LONGEST_SUMMARY))
        )


def _write(
    writer: Writer, windows: Sequence[Sequence[Sentence]], beam: int | None, max_words: int | None, plain: bool = False
) -> list[list[Written]]:
    """Drafts with one sentence a line, balanced quotes, and no sentence that a length limit broke off."""
    texts = list(map(joined, windows))
    if isinstance(writer, OwnWriter):
        drafts = writer.write(texts, beam=beam, max_words=max_words, steered=not plain)
    else:
        drafts = [
            [Written("\n".join(split_sentences(text)), -rank, is_closed(text)) for rank, text in enumerate(found)]
            for found in writer.write(texts, beam=beam, max_words=max_words)
        ]
    return [[tidy for draft in found if (tidy := _tidy(draft)).text] for found in drafts]


def _tidy(draft: Written) -> Written:
    lines = [line for line in draft.text.split("\n") if words_of(line)]
    if lines and not draft.complete and not is_closed(lines[-1]):
        lines = lines[:-1] or [Limit(words=max(1, count_words(lines[0]) - 1)).shorten(lines[0])]
    return replace(draft, text="\n".join(balanced(tokenize(line)) for line in lines))


def write_plain(jobs: Sequence[Job], writer: Writer, beam: int | None, max_words: int | None) -> None:
    """As the papers do: cut the source at the window, and take the top beam."""
    for job in jobs:
        sizes = writer.count([sentence.text for sentence in job.source.sentences])
        fitting = len(next(runs(sizes, int, writer.window)))
        job.window, job.read = (
            job.source.sentences[: fitting + 1],
            min(1.0, writer.window / max(sum(sizes), 1)),
        )
    for job, drafts in zip(jobs, _write(writer, [job.window for job in jobs], beam, max_words, plain=True), strict=True):
        job.text = job.limit.fit(drafts[0].text if drafts else job.sentences[0].text)


def _candidates(job: Job, usual_words: int) -> list[Line]:
    """The sentences worth choosing among: about three times what the summary will hold."""
    sentences = job.sentences
    texts, numbers = (
        [sentence.text for sentence in sentences],
        {sentence: at for at, sentence in enumerate(sentences)},
    )
    chosen, words = [], 0
    for sentence in islice(by_new_salience(sentences, job.salience), 2 * LONGEST_SUMMARY):
        chosen.append(sentence)
        words += len(sentence.words) * (doubt_of(sentence.text) < 0.3)
        if len(chosen) >= _FEWEST_CANDIDATES and words >= 3 * job.goal(usual_words):
            break
    job.window = in_order(chosen)
    return [
        Line(texts[at], sentence.number, _QUOTED * is_inside_quotation(texts, at), antecedent(texts, at))
        for sentence in job.window
        for at in [numbers[sentence]]
    ]


def _judged(line: Line, text: str, doubt: float = 0.0) -> Line:
    return replace(line, text=text, doubt=min(1.0, max(line.doubt, doubt_of(text)) + doubt))


def extract(job: Job, usual_words: int) -> None:
    job.text = job.keep([_judged(line, line.text) for line in _candidates(job, usual_words)], usual_words)


def rewrite(jobs: Sequence[Job], writer: OwnWriter, beam: int | None) -> None:
    """Choose sentences first, have the decoder write versions of each, and keep the best set of versions."""
    candidates = [_candidates(job, writer.usual_words) for job in jobs]
    written = writer.rewrite([[line.text for line in lines] for lines in candidates], beam=beam)
    for job, lines, versions in zip(jobs, candidates, written, strict=True):
        choices = [
            _judged(
                line, draft.text, _UNLIKELY * (drafts[0].score - draft.score) + _UNCHANGED * (draft.text == line.text)
            )
            for line, drafts in zip(lines, versions, strict=True)
            for draft in drafts
        ]
        job.text = job.keep(
            [replace(line, text=closed(balanced(tokenize(line.text)))) for line in choices],
            writer.usual_words,
        )


def _best_draft(job: Job, drafts: Sequence[Written], settings: SearchSettings, limit: Limit) -> str:
    """One whole draft of our own models: faithful first, then by the decoder's score and the salience it carries."""

    def rank(draft: Written) -> float:
        text = limit.fit(draft.text)
        words = words_of(text)
        worth = expected_rouge(
            job.salience.gain(grams_of(words), Counter()), len(words), job.asked_words or settings.usual_words
        )
        was_cut = text.split("\n")[0] != draft.text.split("\n")[0]
        return (
            draft.score
            + settings.salience_weight * worth
            - was_cut
            - sum(_TEAR * job.checker.tears(line) + _SPLICE * job.checker.splices(line) for line in text.split("\n"))
        )

    def faithful(line: str) -> bool:
        return not (job.checker.unsupported(line) or job.checker.misquoted(line))

    ranked = sorted(drafts, key=rank, reverse=True)
    if best := next((draft for draft in ranked if all(map(faithful, draft.text.split("\n")))), None):
        return limit.fit(best.text)
    lines = [line for draft in ranked[:1] for line in draft.text.split("\n") if faithful(line)]
    return limit.fit("\n".join(lines)) if lines else ""


def _best_lines(job: Job, drafts: Sequence[Written], usual_words: int) -> str:
    """The best set of sentences from all of a hub model's drafts, which mostly differ by a sentence."""
    lines: dict[str, Line] = {}
    for draft in drafts:
        texts = draft.text.split("\n")
        for place, text in enumerate(texts):
            if text not in lines:
                misquoted = job.checker.misquoted(text)
                line = Line(text, place + len(lines) / 1000, 0.0, antecedent(texts, place))
                lines[text] = _judged(line, misquoted.text if misquoted else text)
    supported = [line for line in lines.values() if not job.checker.unsupported(line.text)]
    return job.keep(supported or list(lines.values()), usual_words)


def draft(jobs: Sequence[Job], writer: Writer, beam: int | None, max_words: int | None) -> None:
    """Write freely from the window and keep the best. While the limit leaves room, go on with what is unsaid."""
    usual = writer.usual_words
    unsaid = [(job, job.sentences) for job in jobs]
    for _ in range(_MOST_ROUNDS):
        windows = [
            fill_window(
                sentences,
                writer.count([f" {sentence.text}" for sentence in sentences]),
                writer.window,
                job.salience,
                grams_of(words_of(job.text)),
            )
            for job, sentences in unsaid
        ]
        written = _write(writer, windows, beam, max_words and min(max_words, 3 * usual // 2))
        going_on = []
        for (job, sentences), window, drafts in zip(unsaid, windows, written, strict=True):
            job.window = in_order(list({*job.window, *window}))
            text = (
                _best_draft(job, drafts, writer.model.settings.search, job.limit)
                if isinstance(writer, OwnWriter)
                else _best_lines(job, drafts, usual)
            )
            kept = [Line(line, -1) for line in job.text.splitlines()]
            new = [line for line in text.splitlines() if not any(map(Line(line, 0).clashes, kept))]
            job.text = job.limit.fit("\n".join([job.text, *new]).strip()) if new else job.text
            rest = _unsaid(sentences, text)
            if (
                rest
                and len(rest) < len(sentences)
                and job.asked_words
                and job.goal(usual) - count_words(job.text) >= 0.6 * usual
            ):
                going_on.append((job, rest))
        if not (unsaid := going_on):
            break
    for job in jobs:
        if not job.text:
            extract(job, usual)


def _unsaid(sentences: Sequence[Sentence], text: str) -> list[Sentence]:
    """The sentences other than those that the text's lines draw on most."""
    lines = [grams_of(words_of(line)).keys() for line in text.splitlines()]
    grams = [grams_of(sentence.words).keys() for sentence in sentences]
    used = {max(range(len(sentences)), key=lambda at: len(line & grams[at])) for line in lines}
    return [sentence for at, sentence in enumerate(sentences) if at not in used]
