"""From documents to their results, a batch at a time, in whichever process."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from gistill.files.records import Document
from gistill.settings.options import Options
from gistill.text.blocks import Part

if TYPE_CHECKING:
    from gistill.summarizing import Summarizer

Result = dict[str, Any]  # a summary's `to_dict()`
Summarized = Iterator[tuple[Document, Result]]
Texts = Sequence[Sequence[Part]]  # all that a worker needs of a batch


def load(options: Options, threads: int | None = None, device: str | None = None) -> "Summarizer":
    from gistill.summarizing import Summarizer

    return Summarizer.load(options.model, device or options.device, threads)


def batches(summarizer: "Summarizer", documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The same however many processes share them, so that the rounding is the same too."""
    return summarizer.batches(documents, attrgetter("source"))


def texts_of(batch: Sequence[Document]) -> Texts:
    return [document.source for document in batch]


def results_of(summarizer: "Summarizer", options: Options, texts: Texts) -> list[Result]:
    return [summary.to_dict() for summary in summarizer.summarize_batch(texts, options)]


def paired(answered: Iterable[tuple[list[Document], list[Result]]]) -> Summarized:
    """Each document with its result. One that failed has an error that names its place."""
    for batch, results in answered:
        for document, result in zip(batch, results, strict=True):
            error = document.error or (result.get("error") and f"{document.place}: {result['error']}")
            if not error and not result["summary"] and document.row is None:
                error = f"{document.place}: no text found. Give a text to summarize."
            yield document, result | {"read": 0.0, "error": error} if error else result
