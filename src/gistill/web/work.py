"""What a worker does with a batch of texts. It may be another process, so all that it is given can be pickled."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import msgspec

from gistill.errors import GistillError
from gistill.settings.options import Options
from gistill.summarizing import Summarizer
from gistill.summarizing.summarizer import checked
from gistill.summarizing.trace import trace
from gistill.text.blocks import Part
from gistill.views.explanation import explanation_page


class ServedModel(NamedTuple):
    name: str  # as requests know it
    source: str | None  # as --model gave it
    device: str

    def load(self) -> Summarizer:
        return _loaded(self)


@cache
def _loaded(model: ServedModel) -> Summarizer:
    summarizer = Summarizer.load(model.source, model.device)
    summarizer.name = model.name
    return summarizer


class Job(NamedTuple):
    parts: list[Part]  # to summarize together
    names: list[str]
    as_page: bool


@dataclass(frozen=True)
class Summarizing:
    """Requests for one model with the same options are equal work, and so share a batch."""

    model: ServedModel
    options: Options

    def __call__(self, jobs: list[Job]) -> Iterator[bytes | GistillError]:
        """The body of each answer."""
        summarizer = self.model.load()
        summaries = summarizer.summarize_batch([job.parts for job in jobs], self.options)
        for job, summary in zip(jobs, summaries, strict=True):
            try:
                checked(summary)
            except GistillError as error:
                yield error
                continue
            if job.as_page:
                yield explanation_page(trace(summarizer, job.parts, summary), job.names)
            else:
                yield msgspec.json.encode(summary.to_dict())
