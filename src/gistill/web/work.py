"""What the worker threads do with a batch of requests."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gistill.errors import GistillError
from gistill.files import read_documents
from gistill.settings.options import Options
from gistill.summarizing import Summarizer, Summary
from gistill.summarizing.summarizer import checked
from gistill.summarizing.trace import trace
from gistill.views.choosing import choose_documents
from gistill.views.explanation import explanation_page
from gistill.web.schema import Upload

_SUFFIXES = re.compile(r"(\.[A-Za-z0-9]{1,10}){0,2}\Z")


@dataclass(frozen=True)
class Summarizing:
    """Requests for one model with the same options are equal work, and so share a batch."""

    summarizer: Summarizer
    options: Options

    def __call__(self, items: list[tuple[list[str], bool]]) -> Iterator[Summary | bytes | Exception]:
        """An item is the documents to summarize together, and whether a page should explain the summary."""
        summaries = self.summarizer.summarize_batch([documents for documents, _ in items], self.options)
        for (documents, as_page), summary in zip(items, summaries, strict=True):
            try:
                checked(summary)
                yield explanation_page(trace(self.summarizer, documents, summary)) if as_page else summary
            except Exception as error:  # It fails this request alone.
                yield error


def read_uploads(items: list[tuple[Upload, bytes]]) -> Iterator[str | GistillError]:
    """Each upload's text. Of the name that a client gives, only the suffix reaches the disk."""
    for upload, content in items:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload" + next(_SUFFIXES.finditer(upload.name))[0])
            path.write_bytes(content)
            try:
                chosen = choose_documents(read_documents([path], column=upload.column), str(path), upload.row)
                yield "\n\n".join(document.text for document in chosen)
            except GistillError as error:
                yield GistillError(str(error).replace(str(path), upload.name))
