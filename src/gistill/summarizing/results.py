"""The last stage: a summary's text, tied to the places in the source that it comes from."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, takewhile

from gistill.settings.options import Options
from gistill.summarizing.check import Checker
from gistill.summarizing.choose import Choice
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.summarizing.summary import Span, Summary
from gistill.summarizing.task import Task
from gistill.text.alignment import align
from gistill.text.tokens import Tokens, keys_of, tokenize

_MOSTLY = 0.75  # of what a line copies, for one document to count as its origin

_RULE = 60  # signs


def unchanged_summary(task: Task) -> Summary:
    first = task.source.sentences[:1]
    # Without a sentence, a text is blank or a rule of signs.
    given = first[0].line if first else _signs(task.source)
    text = given and task.limit.fit(given)
    return Summary(text, list(_sentence_spans(text, first, task.source)))


def _signs(source: Source) -> str:
    return next(filter(keys_of, (word[:_RULE] for text in source.documents for word in text.split())), "")


def chosen_summary(task: Task, choice: Choice) -> Summary:
    story = task.source.story
    picked = [story[place] for place in sorted(pick.number for pick in choice.picks)]
    text = task.limit.fit("\n".join(sentence.line for sentence in picked))
    spans, window = list(_sentence_spans(text, picked, task.source)), _places(story[at] for at in choice.judged)
    return Summary(text, spans, window=window, made="chosen")


def written_summary(text: str, window: Iterable[Sentence], checker: Checker, read: float = 1.0) -> Summary:
    spans, unsupported = _copied_spans(text, checker.source), checker.unsupported(text)
    return Summary(text, spans, unsupported, read, _places(window), made="written")


def with_origins(summary: Summary, documents: int, options: Options) -> Summary:
    ends = list(accumulate(len(line) + 1 for line in summary.text.split("\n") if summary.text))
    copied = [Counter[int]() for _ in ends]
    for span in summary.spans:
        copied[bisect_right(ends, span.start)][span.document] += span.end - span.start
    origins = [
        next((document for document, size in sizes.items() if size >= _MOSTLY * sizes.total()), None)
        if documents > 1
        else 0
        for sizes in copied
    ]
    return replace(summary, origins=origins, documents=documents, options=options)


def _places(sentences: Iterable[Sentence]) -> list[tuple[int, int, int]]:
    return sorted(
        (sentence.document, sentence.start if sentence.text == sentence.speech else sentence.block.start, sentence.end)
        for sentence in sentences
    )


def _sentence_spans(text: str, sentences: list[Sentence], source: Source) -> Iterator[Span]:
    """Each line is its sentence's, or the start of that."""
    offset = 0
    for line, sentence in zip(text.split("\n"), sentences, strict=False):
        document, speaker, at = source.documents[sentence.document], sentence.speaker, 0
        name = document.find(speaker, sentence.block.start, sentence.start)
        if speaker and name >= 0 and line.startswith(speaker):
            yield Span(offset, offset + len(speaker), sentence.document, name, name + len(speaker))
        for before, part in sentence.parts:
            start, at = at + len(before), at + len(before) + len(part.speech)
            yield from _spans_of(line[start:at], offset + start, part, document)
        offset += len(line) + 1


def _spans_of(printed: str, offset: int, sentence: Sentence, document: str) -> Iterator[Span]:
    """The printed and the given words differ only in white space, where a span ends."""
    given, at, place = document[sentence.start : sentence.end], 0, 0
    while same := _shared_start(printed[at:], given[place:]):
        start = sentence.start + place
        yield Span(offset + at, offset + at + len(same), sentence.document, start, start + len(same))
        at, place = _past_space(printed, at + len(same)), _past_space(given, place + len(same))


def _shared_start(first: str, second: str) -> str:
    if first == second:
        return first
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    return first[: sum(1 for _ in pairs)].rstrip()


def _past_space(text: str, at: int) -> int:
    return len(text) - len(text[at:].lstrip())


def _copied_spans(text: str, source: Source) -> list[Span]:
    @cache
    def as_given(number: int) -> Tokens:
        sentence = source.sentences[number]
        return tokenize(source.documents[sentence.document][sentence.start : sentence.end])

    tokens = tokenize(text)
    spans: list[Span] = []
    for (start, end), position in zip(tokens.spans, align(tokens.keys, source.keys), strict=True):
        if position is None:
            continue
        sentence, at = source.locate(position)
        given = as_given(sentence.number)
        if sentence.speaker and (at := at - len(sentence.keys) + len(given)) < 0:  # a token of the speaker's name
            continue
        # Unwrapping can join two tokens, and then the places are off and the texts below differ.
        left, right = (sentence.start + edge for edge in given.spans[min(at, len(given) - 1)])
        document = source.documents[sentence.document]
        last = spans[-1] if spans and spans[-1].document == sentence.document else None
        if (
            last
            and left - last.source_end == start - last.end
            and text[last.end : end] == document[last.source_end : right]
        ):
            spans[-1] = Span(last.start, end, last.document, last.source_start, right)
        elif text[start:end] == document[left:right]:
            spans.append(Span(start, end, sentence.document, left, right))
    return spans
