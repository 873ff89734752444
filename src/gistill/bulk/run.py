"""One run, from the inputs to the output."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from gistill.bulk.local import on_this_machine
from gistill.bulk.request import Request
from gistill.bulk.summaries import Result, Summarized
from gistill.bulk.watching import Watch
from gistill.errors import GistillError
from gistill.files.disk import cause_of
from gistill.files.documents import Input, open_inputs
from gistill.files.journal import Append, JournaledFile, write_all
from gistill.files.limits import check_document_size
from gistill.files.records import Document
from gistill.files.results import Layout
from gistill.files.survey import Backlog, Survey, extract
from gistill.settings.options import Options

_LOOKED_AHEAD = 64

# Loads the model on entry, and gives the documents back in order, each with its result.
Summarizing = Callable[[Options, Backlog], AbstractContextManager[Summarized]]


class Screen(Protocol):
    """Where a run shows how it goes, and puts the results that go to no file."""

    @property
    def shows_results(self) -> bool:
        """Whether standard output is a terminal."""

    def write(self, result: bytes) -> None: ...

    def notice(self, line: str) -> None: ...

    def bar(self, label: str, done: int, total: int | None) -> AbstractContextManager[Callable[[], None]]:
        """Gives the function that advances it."""


def run(request: Request, screen: Screen, summarizing: Summarizing = on_this_machine) -> bool:
    """Write every result, and say whether none failed."""
    request.check_output()
    with open_inputs(request.inputs, fetch=True) as files:
        job = _Run(request, screen, files, summarizing)
        job.finish()
    outcomes = job.outcomes
    if blank := outcomes["blank"]:
        rows = "1 row is" if blank == 1 else f"{blank:,} rows are"
        screen.notice(f"{rows} blank, and {'left out' if request.together else 'got an empty summary'}.")
    if outcomes["failed"] and job.total > 1:
        screen.notice(f"{outcomes['failed']:,} of {job.total:,} documents could not be summarized.")
    return not outcomes["failed"]


class _Run:
    def __init__(self, request: Request, screen: Screen, files: Sequence[Input], summarizing: Summarizing) -> None:
        self.request, self.screen, self.files, self.summarizing = request, screen, files, summarizing
        self.outcomes = Counter[str]()  # "summarized", "blank" and "failed"
        self.total = self.done = 0
        self.file: JournaledFile | None = None
        self.watch = Watch(files)
        self.counts = [1] * len(files)  # of each file's documents
        self.has_parts = False  # whether some summary is of several documents

    def finish(self) -> None:
        request = self.request
        with self.screen.bar("Reading", 0, None):
            if request.output and request.has_journal:
                self.file = JournaledFile(request.output, request.plan(self.files), request.resume)
                self.outcomes += self.file.outcomes
                self.done = self.outcomes.total()
            backlog, columns = self._gathered() if request.together else self._separate()
            self.watch.check_all()
        if self.file and 0 < self.done == self.total:
            return self.screen.notice(f"{self.file.path} is already complete.")

        # With nothing to summarize, neither the model nor the output is touched.
        head = []
        for entry in islice(backlog.entries, _LOOKED_AHEAD):
            head.append(extract(entry) if isinstance(entry, Input) else entry)
            if not head[-1].error:
                break
        if len(head) == self.total and all(document.error for document in head):
            for document in head:
                self._count(document.error, "failed")
            return None

        # A table on its own is told apart by its columns, except in text.
        labelled = len(self.files) > 1 or (self.total > 1 and request.format == "text")
        extras = {
            "keywords": request.options.keywords,
            "sections": request.options.by_section,
            "origins": self.has_parts,
        }
        layout = Layout(
            request.format,
            columns,
            [name for name, is_wanted in extras.items() if is_wanted],
            labelled=labelled and not request.together,
            for_terminal=not self.file and self.screen.shows_results,
        )
        return self._write(replace(backlog, entries=chain(head, backlog.entries)), layout)

    def _separate(self) -> tuple[Backlog, list[str]]:
        survey = Survey.of(self.files, self.request.column)
        self.total, self.counts = survey.total, [rows or 1 for rows in survey.rows]
        self.has_parts = survey.has_parts
        return survey.backlog(self.done), survey.columns

    def _gathered(self) -> tuple[Backlog, list[str]]:
        """All documents as the parts of one, whose row says which part is which."""
        found: list[Document] = []
        characters = 0
        for document in chain.from_iterable(file.documents(self.request.column) for file in self.files):
            characters += len(document.text)
            self._tell(document)
            check_document_size(characters, f"--together, at {document.place}")
            if document.text:
                found.append(replace(document, row=None, parts=()))
            else:
                self._count(document.error, "failed" if document.error else "blank")
        if not found and not self.outcomes["failed"]:
            raise GistillError("--together found no text. Give a text to summarize.")
        self.total = 1 if found else 0
        whole = Document(
            "together",
            "",
            {"id": "together", "ids": [document.id for document in found]},
            parts=tuple(document.text for document in found),
            blocks_of_parts=tuple(document.blocks for document in found),
            place="--together",
        )
        self.has_parts = len(found) > 1
        return Backlog(iter([whole] * self.total), self.total), ["id", "ids"]

    def _write(self, backlog: Backlog, layout: Layout) -> None:
        with (
            self.summarizing(self.request.options, backlog) as summarized,
            self._appending() as append,
            self.screen.bar("Summarizing", self.done, self.total) as advance,
        ):
            for document, result in self.watch.over(summarized, self.counts, self.done):
                error = result.get("error")
                outcome = "failed" if error else "summarized" if result["summary"] else "blank"
                append(layout.render(document, result, is_first=not self.done), outcome)
                self.done += 1
                self._tell(document)
                self._count(error, outcome)
                if result["summary"] and self.request.format == "text":  # the other formats have fields for these
                    self._warn(document.place, result)
                advance()

    def _appending(self) -> AbstractContextManager[Append]:
        if self.file is None:
            output = self.request.output
            return _device(output) if output else nullcontext(lambda result, _: self.screen.write(result))
        if self.request.resume and (self.done or self.file.unfinished_bytes):
            unfinished = self.file.unfinished_bytes
            dropped = f", in place of {unfinished:,} unfinished bytes" if unfinished else ""
            self.screen.notice(f"{self.file.path}: going on after {self.done:,} of {self.total:,}{dropped}.")
        return self.file.appending()

    def _tell(self, document: Document) -> None:
        if document.notice:
            self.screen.notice(document.notice)

    def _count(self, error: str | None, outcome: str) -> None:
        self.outcomes[outcome] += 1
        if error:
            self.screen.notice(f"error: {error}")

    def _warn(self, place: str, result: Result) -> None:
        if result["read"] < 1:
            self.screen.notice(f"{place}: only {math.floor(100 * result['read'])}% of the text was read.")
        if unsupported := result["unsupported"]:
            self.screen.notice(f"{place}: the summary has what the source lacks: {', '.join(unsupported)}")


@contextmanager
def _device(path: Path) -> Iterator[Append]:
    try:
        with path.open("wb", buffering=0) as device:
            yield lambda result, _: write_all(device, result)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GistillError(f"cannot write {path} ({cause_of(error)}). Choose another output.") from error
