"""The public face of summarizing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Unpack

from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.retrying import together_or_singly
from gistill.runtime.cores import Item
from gistill.runtime.locating import Models
from gistill.settings.options import Keywords, Options
from gistill.summarizing.inputs import Text, is_missing, parts_of
from gistill.summarizing.pipeline import run
from gistill.summarizing.results import with_origins
from gistill.summarizing.summary import Summary
from gistill.text.blocks import Part, text_of

_BATCH_CHARS = 250_000


class Summarizer:
    """A loaded model. Make one with `Summarizer.load`."""

    def __init__(self, models: Models) -> None:
        self.models, self.name = models, models.name

    @classmethod
    def load(cls, model: str | Path | None = None, device: str = "auto", threads: int | None = None) -> "Summarizer":
        """`model` is "en", "zh", "bart", a folder or a hub name. None picks a bundled model by each text's script.

        Its networks may use every core, or at most `threads`.
        """
        return cls(Models.load(model, device, threads))

    @property
    def scales_by_process(self) -> bool:
        """Whether several processes with one core each would beat this one with all."""
        return self.models.runs_graphs

    def summarize(self, text: Text, **options: Unpack[Keywords]) -> Summary:
        """Summarize one text or file, or a list of them together. The options are those of `summarize_many`."""
        return checked(self.summarize_batch([parts_of(text)], Options(**options))[0])

    def summarize_many(
        self, texts: Iterable[Text | None], *, strict: bool = True, **options: Unpack[Keywords]
    ) -> Iterator[Summary]:
        """Summaries in the order of `texts`, made in batches as they are asked for.

        A `Path` is read as a file. A blank text gets an empty summary, as do None and a pandas column's missing values.
        `sentences`, `ratio`, `max_words` or `max_chars` sets the length, and `focus` the topic. `by_section` and
        `keywords` fill a summary's `sections` and `keywords`. `extractive` chooses source sentences, `abstractive`
        writes and `headline` writes one line. `plain` cuts each text at the model's window and takes the top beam; None
        leaves that to the model. `beam` is the search's width. A text that cannot be read or summarized raises
        `GistillError` in its turn or, without `strict`, gets an empty summary with the cause as its `error`.
        """
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise GistillError("summarize_many takes several texts. For one, call summarize.")
        if hasattr(texts, "columns"):  # It would yield its columns' names.
            raise GistillError('summarize_many takes one column of a table, as in frame["body"].')
        return self._stream(texts, Options(**options), strict)

    def _stream(self, texts: Iterable[Text | None], options: Options, strict: bool) -> Iterator[Summary]:
        for batch in self.batches(map(_read, texts), itemgetter(0)):
            summaries = self.summarize_batch([parts for parts, _ in batch], options)
            for (_, unread), made in zip(batch, summaries, strict=True):
                summary = replace(made, read=0.0, error=unread) if unread else made
                if strict and summary.error:
                    raise GistillError(summary.error)
                yield summary

    def batches(
        self, items: Iterable[Item], documents_of: Callable[[Item], Sequence[str | Part]]
    ) -> Iterator[list[Item]]:
        """The items in the groups that are summarized at once."""
        batch: list[Item] = []
        characters = 0
        for item in items:
            batch.append(item)
            characters += sum(len(text_of(document)) for document in documents_of(item))
            if len(batch) >= self.models.texts_at_once or characters >= _BATCH_CHARS:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    def summarize_batch(self, texts: Sequence[Sequence[str | Part]], options: Options) -> list[Summary]:
        """A text that fails gets an empty summary with its `error`, and harms no other."""

        def failed(text: Sequence[str | Part], error: Exception) -> Summary:
            cause = f"{type(error).__name__}: {cause_of(error)}"
            summary = Summary("", read=0.0, error=f"Gistill failed on this text ({cause}). Please report it.")
            return with_origins(summary, len(text), options)

        errors = ArithmeticError, LookupError, RecursionError, ValueError
        return together_or_singly(lambda batch: run(batch, self.models, options), texts, errors, failed)


def checked(summary: Summary) -> Summary:
    """Where one summary was asked for, an empty one is an error."""
    if not summary.text:
        raise GistillError(summary.error or "the text is empty. Give a text to summarize.")
    return summary


def _read(text: Text | None) -> tuple[list[Part], str | None]:
    """Its documents, or why it has none."""
    try:
        return parts_of("" if text is None or is_missing(text) else text), None
    except GistillError as error:
        return [Part("")], str(error)


def summarize(
    text: Text, *, model: str | Path | None = None, device: str = "auto", **options: Unpack[Keywords]
) -> Summary:
    """Summarize one text or file, or a list of them together. For a model of your own, keep a `Summarizer`."""
    return Summarizer.load(model, device).summarize(text, **options)


def summarize_many(
    texts: Iterable[Text | None],
    *,
    model: str | Path | None = None,
    device: str = "auto",
    strict: bool = True,
    **options: Unpack[Keywords],
) -> Iterator[Summary]:
    """A summary of each text or file, in order, as of a pandas column. See `Summarizer.summarize_many`."""
    return Summarizer.load(model, device).summarize_many(texts, strict=strict, **options)
