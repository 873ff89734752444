"""The public face of summarizing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Unpack

from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.runtime.cores import Item
from gistill.runtime.locating import Models
from gistill.settings.options import Keywords, Options
from gistill.summarizing.pipeline import run
from gistill.summarizing.summary import Summary
from gistill.text.blocks import Part, text_of

Text = str | Sequence[str]  # several texts get one summary together

_BATCH_CHARS = 250_000


class Summarizer:
    """A loaded model. Make one with `Summarizer.load`."""

    def __init__(self, models: Models) -> None:
        self.models, self.name = models, models.name

    @classmethod
    def load(cls, model: str | Path | None = None, device: str = "auto", threads: int | None = None) -> "Summarizer":
        """`model` is "en", "zh", "bart", a folder or a hub name. None picks a bundled model by each text's script.

        It uses every core, or at most `threads`.
        """
        return cls(Models.load(model, device, threads))

    @property
    def scales_by_process(self) -> bool:
        """Whether several processes with one core each would beat this one with all."""
        return self.models.runs_graphs

    def summarize(self, text: Text, **options: Unpack[Keywords]) -> Summary:
        """Summarize one text, or a list of texts together. The options are those of `summarize_many`."""
        return checked(self.summarize_batch([_documents(text)], Options(**options))[0])

    def summarize_many(
        self, texts: Iterable[Text], *, strict: bool = True, **options: Unpack[Keywords]
    ) -> Iterator[Summary]:
        """Summaries in the order of `texts`, made in batches as they are asked for. A blank text gets an empty one.

        `max_words` or `max_chars` limits each. `extractive` returns source sentences word for word. `plain` cuts each
        text at the model's window and takes the top beam; None leaves that to the model. `beam` is the search's width.
        A text that cannot be summarized raises `GistillError` in its turn or, without `strict`, gets an empty summary
        with the cause as its `error`.
        """
        if isinstance(texts, str):
            raise GistillError("summarize_many takes several texts. For one, call summarize.")
        return self._stream(texts, Options(**options), strict)

    def _stream(self, texts: Iterable[Text], options: Options, strict: bool) -> Iterator[Summary]:
        for batch in self.batches(map(_documents, texts), lambda documents: documents):
            for summary in self.summarize_batch(batch, options):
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
        try:
            return run(texts, self.models, options)
        except GistillError:  # The model is at fault, so every text would fail.
            raise
        except (ArithmeticError, LookupError, RecursionError, ValueError) as error:
            if len(texts) > 1:
                return [summary for text in texts for summary in self.summarize_batch([text], options)]
            cause = f"{type(error).__name__}: {cause_of(error)}"
            return [Summary("", read=0.0, error=f"Gistill failed on this text ({cause}). Please report it.")]


def checked(summary: Summary) -> Summary:
    """Where one summary was asked for, an empty one is an error."""
    if not summary.text:
        raise GistillError(summary.error or "the text is empty. Give a text to summarize.")
    return summary


def _documents(text: Text) -> list[str]:
    documents: list[Any] = list(text) if isinstance(text, list | tuple) else [text]
    if strange := [type(document).__name__ for document in documents if not isinstance(document, str)]:
        raise GistillError(f"a text must be a string, not {strange[0]}.")
    return documents


def summarize(
    text: Text, *, model: str | Path | None = None, device: str = "auto", **options: Unpack[Keywords]
) -> Summary:
    """Summarize one text, or a list of texts together. For many texts or a model of your own, keep a `Summarizer`."""
    return Summarizer.load(model, device).summarize(text, **options)
