"""Pairing each document with its summary, while only one batch of them is held."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from gistill.errors import GistillError
from gistill.files import Document
from gistill.files.disk import cause_of
from gistill.settings.options import Options
from gistill.summarizing import Summarizer, Summary

Summarize = Callable[[Iterable[str | tuple[str, ...]]], Iterator[Summary]]


def load(options: Options) -> Summarizer:
    return Summarizer.load(options.model, options.device)


def bound(summarizer: Summarizer, options: Options) -> Summarize:
    return partial(
        summarizer.summarize_many,
        max_words=options.max_words,
        max_chars=options.max_chars,
        plain=options.plain,
        extractive=options.extractive,
        beam=options.beam,
        strict=False,
    )


def with_summaries(documents: Iterator[Document], summarize: Summarize) -> Iterator[tuple[Document, Summary]]:
    """A document that fails gets an empty summary, with an error that names its place."""
    waiting: deque[Document] = deque()

    def texts() -> Iterator[str | tuple[str, ...]]:
        for document in documents:
            waiting.append(document)
            yield document.parts or document.text

    while True:
        try:
            for summary in summarize(texts()):
                yield _placed(waiting.popleft(), summary)
            return
        except GistillError:
            raise
        except (ArithmeticError, LookupError, RecursionError, ValueError) as error:
            # A fault that one text provokes would stop every resumed run at the same batch. Find that text.
            if not waiting:
                raise
            if len(waiting) == 1:
                cause = f"{type(error).__name__}: {cause_of(error)}"
                fault = Summary("", error=f"Gistill failed on this text ({cause}). Please report it.")
                yield _placed(waiting.popleft(), fault)
            while waiting:
                yield from with_summaries(iter([waiting.popleft()]), summarize)


def _placed(document: Document, summary: Summary) -> tuple[Document, Summary]:
    error = document.error or (summary.error and f"{document.place}: {summary.error}")
    if not error and not summary.text and document.row is None:
        error = f"{document.place}: no text found. Give a text to summarize."
    return document, replace(summary, read=0.0, error=error) if error else summary
