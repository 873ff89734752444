"""A bulk run under torchrun. Rank 0 reads and writes as one process does, and deals batches to the free ranks."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import tee
from queue import SimpleQueue
from typing import Any

from gistill.bulk.request import Request, model_digests
from gistill.bulk.run import Screen, Summarized, run
from gistill.bulk.summaries import Summarize, bound, load, with_summaries
from gistill.errors import GistillError
from gistill.files import Document
from gistill.models.devices import device_of_rank
from gistill.ranks import Ranks, joined
from gistill.settings.options import Options
from gistill.summarizing import Span, Summarizer, Summary

# Batches held for each rank: enough that a slow one at the head does not stall the others.
_AHEAD = 3


def run_on_ranks(request: Request, screen: Screen) -> bool:
    """As `run`. The other ranks need the model, but neither the inputs nor the output."""
    with joined() as ranks:
        if ranks.size == 1:
            return run(request, screen)
        if ranks.leads:
            return run(request, screen, partial(_dealt, ranks))
        if ranks.ask():  # rank 0 may find nothing to summarize
            _serve(ranks, bound(_load(ranks, request.options), request.options))
        return True


def _load(ranks: Ranks, options: Options) -> Summarizer:
    flags = {f"--{name.replace('_', '-')}": value for name, value in asdict(options).items() if name != "device"}
    if digests := model_digests(options):  # a folder may lie elsewhere on each machine
        flags["--model"] = "files " + "-".join(digest[:6] for digest in digests.values())
    ranks.agree(flags)
    return load(replace(options, device=str(device_of_rank(options.device, ranks.local_number, ranks.local_size))))


def _serve(ranks: Ranks, summarize: Summarize) -> None:
    results: list[dict[str, Any]] = []
    while (batch := ranks.ask(results)) is not None:
        documents = (Document(**fields | {"parts": tuple(fields["parts"])}) for fields in batch)
        results = [summary.to_dict() for _, summary in with_summaries(documents, summarize)]


@contextmanager
def _dealt(ranks: Ranks, options: Options, documents: Iterator[Document]) -> Iterator[Summarized]:
    ranks.share(True)
    summarizer = _load(ranks, options)
    followers = _Followers(ranks)
    pool = ThreadPoolExecutor(ranks.size - 1)  # its threads only wait for answers
    try:
        yield _in_order(
            _batches(summarizer, documents),
            lambda batch: pool.submit(followers.summarize, batch),
            bound(summarizer, options),
            _AHEAD * ranks.size,
        )
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(summarizer: Summarizer, documents: Iterator[Document]) -> Iterator[list[Document]]:
    """The batches that one process would make, so that the rounding is the same too."""
    kept, measured = tee(documents)
    for chunk in summarizer.chunks(document.parts or document.text for document in measured):
        yield [next(kept) for _ in chunk]


@dataclass
class _Task:
    batch: list[Document]
    summaries: Future[list[Summary]]


def _in_order(
    batches: Iterator[list[Document]],
    deal: Callable[[list[Document]], Future[list[Summary]]],
    summarize: Summarize,
    most_held: int,
) -> Summarized:
    tasks: deque[_Task] = deque()
    while True:
        while len(tasks) < most_held and (batch := next(batches, None)):
            tasks.append(_Task(batch, deal(batch)))
        if not tasks:
            return
        # While the next result is out, rank 0 takes back a batch that no follower has begun.
        own = None if tasks[0].summaries.done() else next((task for task in tasks if task.summaries.cancel()), None)
        if own:
            own.summaries = Future()
            own.summaries.set_result([summary for _, summary in with_summaries(iter(own.batch), summarize)])
        else:
            task = tasks.popleft()
            yield from zip(task.batch, task.summaries.result(), strict=True)


class _Followers:
    """Rank 0's side of `_serve`, for as many threads as there are followers."""

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks
        self._free: SimpleQueue[int] = SimpleQueue()
        self._failure: GistillError | None = None
        for rank in ranks.followers:
            ranks.hear(rank)  # it has loaded the model
            self._free.put(rank)

    def summarize(self, batch: list[Document]) -> list[Summary]:
        # A row's own columns stay here; a follower only needs to know that it is one.
        documents = [vars(replace(document, row=None if document.row is None else {})) for document in batch]
        rank = self._free.get()
        try:
            if self._failure:
                raise self._failure
            self._ranks.answer(rank, documents)
            return list(map(_summary, self._ranks.hear(rank)))
        except GistillError as error:
            self._failure = error
            raise
        finally:
            self._free.put(rank)


def _summary(fields: dict[str, Any]) -> Summary:
    spans = [Span(**span) for span in fields["spans"]]
    return Summary(fields["summary"], spans, fields["unsupported"], fields["read"], error=fields.get("error"))
