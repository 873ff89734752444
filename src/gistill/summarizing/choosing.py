"""Summaries that start from chosen sentences: word for word, or as the decoder shortens them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from gistill.summarizing.job import LONGEST_SUMMARY, Job
from gistill.summarizing.keeping import Line
from gistill.summarizing.limits import closed
from gistill.summarizing.own_writer import OwnWriter
from gistill.summarizing.reading import by_new_salience, in_order
from gistill.summarizing.rewriting import versions_of
from gistill.summarizing.standalone import FRAGMENT, antecedent, doubt_of, is_inside_quotation
from gistill.text.quotes import balanced
from gistill.text.tokens import tokenize

_FEWEST_CANDIDATES = 7
_WORDS_TO_CHOOSE_FROM = 3  # for each word of the summary
# Doubt for each nat per token by which the decoder prefers another version, and for leaving a sentence as it is.
_UNLIKELY, _UNCHANGED = 0.15, 0.08


def _candidates(job: Job, usual_words: int) -> list[Line]:
    """Fill the job's window with the sentences worth choosing among."""
    chosen, words = [], 0
    for sentence in islice(by_new_salience(job.sentences, job.salience), LONGEST_SUMMARY):
        chosen.append(sentence)
        words += len(sentence.words) if doubt_of(sentence.text) < FRAGMENT else 0
        if len(chosen) >= _FEWEST_CANDIDATES and words >= _WORDS_TO_CHOOSE_FROM * job.goal(usual_words):
            break
    job.window = in_order(chosen)
    texts = [sentence.text for sentence in job.source.sentences]
    return [
        Line(texts[at], at, FRAGMENT * is_inside_quotation(texts, at), antecedent(texts, at))
        for at in (sentence.number for sentence in job.window)
    ]


def judged(line: Line, text: str, doubt: float = 0.0) -> Line:
    return replace(line, text=text, doubt=min(1.0, max(line.doubt, doubt_of(text)) + doubt))


def extract(job: Job, usual_words: int) -> None:
    job.text = job.keep([judged(line, line.text) for line in _candidates(job, usual_words)], usual_words)


def rewrite(jobs: Sequence[Job], writer: OwnWriter, beam: int | None) -> None:
    """Have the decoder write versions of each chosen sentence, and keep the best set of versions."""
    candidates = [_candidates(job, writer.usual_words) for job in jobs]
    written = versions_of(writer, [[line.text for line in lines] for lines in candidates], beam)
    for job, lines, versions in zip(jobs, candidates, written, strict=True):
        choices = [
            judged(
                line, draft.text, _UNLIKELY * (drafts[0].score - draft.score) + _UNCHANGED * (draft.text == line.text)
            )
            for line, drafts in zip(lines, versions, strict=True)
            for draft in drafts
        ]
        finished = [replace(line, text=closed(balanced(tokenize(line.text)))) for line in choices]
        job.text = job.keep(finished, writer.usual_words)
