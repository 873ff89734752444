"""The public face of summarizing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import torch

from gistill.errors import GistillError
from gistill.files.limits import check_document_size
from gistill.models.devices import choose_device
from gistill.models.folder import Model
from gistill.runtime.hub import HubWriter
from gistill.settings.options import Options
from gistill.summarizing.choosing import extract, rewrite
from gistill.summarizing.drafting import Writer, draft, write_plain
from gistill.summarizing.job import Job
from gistill.summarizing.limits import Limit, count_words
from gistill.summarizing.locating import BUNDLED, bundled_model, own_folder
from gistill.summarizing.own_writer import OwnWriter
from gistill.summarizing.salience import weigh
from gistill.summarizing.source import Source
from gistill.summarizing.summary import Summary
from gistill.summarizing.trust import Checker
from gistill.text.scripts import script_counts

Text = str | Sequence[str]  # several texts get one summary together

_CHUNK_TEXTS, _CHUNK_CHARS = 64, 1_000_000
_TEXTS_PER_WORKER = 4
_SHORT_SENTENCE = 25
# A model can work with a text of which this much is in its script.
_READABLE_SHARE = 0.25


class Summarizer:
    """A loaded model. Make one with `Summarizer.load`."""

    def __init__(self, writer: Writer | None, name: str = "model", device: str = "cpu") -> None:
        self.name, self._writer, self._device = name, writer, device

    @classmethod
    def load(cls, model: str | Path | None = None, device: str = "auto") -> "Summarizer":
        """`model` is "en", "zh", "bart", a folder or a hub name. None picks a bundled model by each text's script."""
        device = str(choose_device(device))
        if model is None:
            return cls(None, "bundled", device)
        folder = own_folder(model)
        if folder is None:
            return cls(HubWriter.load(str(model), device, torch.get_num_threads()), str(model), device)
        loaded = Model.load(folder)
        loaded.network.to(device)
        return cls(OwnWriter(loaded), str(model), device)

    def summarize(
        self,
        text: Text,
        *,
        max_words: int | None = None,
        max_chars: int | None = None,
        plain: bool | None = None,
        extractive: bool = False,
        beam: int | None = None,
    ) -> Summary:
        """Summarize one text, or a list of texts together. The options are those of `summarize_many`."""
        [summary] = self.summarize_many(
            [text], max_words=max_words, max_chars=max_chars, plain=plain, extractive=extractive, beam=beam
        )
        if not summary.text:
            raise GistillError("the text is empty.")
        return summary

    def summarize_many(
        self,
        texts: Iterable[Text],
        *,
        max_words: int | None = None,
        max_chars: int | None = None,
        plain: bool | None = None,
        extractive: bool = False,
        beam: int | None = None,
        strict: bool = True,
    ) -> Iterator[Summary]:
        """Summaries in the order of `texts`, made in batches as they are asked for. A blank text gets an empty one.

        `plain` cuts each text at the model's window and takes the top beam; None leaves that to the model.
        `extractive` returns source sentences word for word. A text that cannot be summarized raises
        `GistillError` in its turn or, without `strict`, gets an empty summary with the cause as its `error`.
        """
        if isinstance(texts, str):
            raise GistillError("summarize_many takes several texts. For one, call summarize.")
        return self._stream(texts, Options(None, max_words, max_chars, plain, extractive, beam), strict)

    def _stream(self, texts: Iterable[Text], options: Options, strict: bool) -> Iterator[Summary]:
        for chunk in self.chunks(texts):
            for summary in self._summarize(chunk, options):
                if strict and summary.error:
                    raise GistillError(summary.error)
                yield summary

    def chunks(self, texts: Iterable[Text]) -> Iterator[list[list[str]]]:
        """The texts in the groups that are summarized at once."""
        writer = self._writer
        if not isinstance(writer, HubWriter):
            return _chunks(texts, _CHUNK_TEXTS)
        # A hub model takes seconds a text, so only enough wait to keep its workers busy.
        return _chunks(texts, _TEXTS_PER_WORKER * writer.workers if writer.workers > 1 else 1)

    def writer_for(self, script: str) -> Writer:
        return self._writer or _bundled_writer(script, self._device)

    def script_for(self, text: str) -> str:
        """The script in which this summarizer will read a text."""
        return self._script_among(script_counts(text) or Counter(["Latin"]))

    def _script_among(self, counts: Counter[str]) -> str:
        writer = self._writer
        for script, count in counts.most_common():
            reads = script in BUNDLED if writer is None else writer.reads(script)
            if reads and count >= _READABLE_SHARE * counts.total():
                return script
        script = counts.most_common(1)[0][0]
        way_out = (
            f"Use --model {BUNDLED[script]}"
            if script in BUNDLED
            else "Train a model on such text with gistill train, and name it with --model"
        )
        reader = "the bundled models" if writer is None else self.name
        raise GistillError(
            f"the text is in {'an unknown' if script == 'other' else script} script, "
            f"which {reader} cannot read. {way_out}."
        )

    def _is_common(self, key: str) -> bool:
        writer = self._writer
        vocabulary = (
            writer.model.vocabulary
            if isinstance(writer, OwnWriter)
            else bundled_model("Latin", self._device).vocabulary
        )
        return vocabulary.is_common(key)

    def _job(self, documents: list[str], asked: Limit) -> Job:
        characters = sum(map(len, documents))
        check_document_size(characters, "the input")
        source = Source(documents)
        counts = script_counts(source.text)
        script = self._script_among(counts) if source.stories and counts else ""
        limit = replace(asked, chars=min(asked.chars, characters))
        job = Job(
            source,
            Checker(source, self._is_common),
            script,
            limit,
            None if asked == Limit() else asked.about_words(script),
        )
        is_short = len(source.sentences) == 1 and count_words(source.text) <= _SHORT_SENTENCE
        if source.sentences and (not script or (is_short and limit.allows(source.text))):
            job.text = limit.fit(source.sentences[0].text)
        return job

    def _summarize(self, chunk: list[list[str]], options: Options) -> Iterator[Summary]:
        jobs: list[Job | GistillError] = []
        by_script = defaultdict(list)
        for documents in chunk:
            try:
                jobs.append(job := self._job(documents, Limit.of(options)))
            except GistillError as error:
                jobs.append(error)
                continue
            if job.script and not job.text:
                by_script[job.script].append(job)
        for script, group in by_script.items():
            self._run(group, script, options)
        for done in jobs:
            yield Summary("", read=0.0, error=str(done)) if isinstance(done, GistillError) else done.summary()

    def _run(self, jobs: list[Job], script: str, options: Options) -> None:
        writer = self.writer_for(script)
        own = writer.model if isinstance(writer, OwnWriter) else None
        plain = options.plain if options.plain is not None else own is not None and own.settings.search.plain
        if plain and not options.extractive:
            return write_plain(jobs, writer, options.beam)
        # Without a head for this script, the bundled Latin one still weighs words by place and repetition.
        scorer = (
            own
            if own and own.settings.model.salience
            else bundled_model(script if script in BUNDLED else "Latin", self._device)
        )
        for job, salience in zip(jobs, weigh(scorer, [job.source for job in jobs]), strict=True):
            job.salience = salience
        if options.extractive:
            for job in jobs:
                extract(job, writer.usual_words)
        elif isinstance(writer, OwnWriter) and writer.model.settings.search.rewrite:
            rewrite(jobs, writer, options.beam)
        else:
            draft(jobs, writer, options.beam)


def _chunks(texts: Iterable[Text], size: int) -> Iterator[list[list[str]]]:
    chunk: list[list[str]] = []
    characters = 0
    for text in texts:
        documents: list[Any] = list(text) if isinstance(text, list | tuple) else [text]
        if strange := [type(document).__name__ for document in documents if not isinstance(document, str)]:
            raise GistillError(f"a text must be a string, not {strange[0]}.")
        chunk.append(documents)
        characters += sum(map(len, documents))
        if len(chunk) >= size or characters >= _CHUNK_CHARS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


@cache
def _bundled_writer(script: str, device: str) -> OwnWriter:
    return OwnWriter(bundled_model(script, device))


def summarize(
    text: Text,
    *,
    model: str | Path | None = None,
    max_words: int | None = None,
    max_chars: int | None = None,
    plain: bool | None = None,
    extractive: bool = False,
    beam: int | None = None,
    device: str = "auto",
) -> Summary:
    """Summarize one text, or a list of texts together. For many texts or a model of your own, keep a `Summarizer`."""
    summarizer = Summarizer.load(model, device)
    return summarizer.summarize(
        text, max_words=max_words, max_chars=max_chars, plain=plain, extractive=extractive, beam=beam
    )
