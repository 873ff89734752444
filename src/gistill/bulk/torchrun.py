"""A bulk run under torchrun. Rank 0 reads and writes as one process does, and deals batches to the free ranks."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from gistill.bulk.dealing import Dealer
from gistill.bulk.request import Request, flags_of, model_digests
from gistill.bulk.run import Screen, run
from gistill.bulk.summaries import Result, Summarized, Texts, batches, load, paired, results_of, texts_of
from gistill.distributed import LostRank, Ranks, joined
from gistill.distributed.interrupts import stop_requests
from gistill.errors import GistillError
from gistill.files.survey import Backlog
from gistill.models.devices import device_of_rank
from gistill.settings.options import Options
from gistill.summarizing import Summarizer
from gistill.text.blocks import Block, Part


def run_on_ranks(request: Request, screen: Screen) -> bool:
    """As `run`. The other ranks need the model, but neither the inputs nor the output."""
    with joined() as ranks:
        if ranks.size == 1:
            return run(request, screen)
        if not ranks.leads:
            while ranks.share():
                _serve(ranks, partial(results_of, _load(ranks, request.options), request.options))
            return True
        try:
            all_went_well = run(request, screen, partial(_dealt, ranks))
        except BrokenPipeError:  # no failure, so the others are to end well
            ranks.share(False)
            raise
        ranks.share(False)
        return all_went_well


def _load(ranks: Ranks, options: Options) -> Summarizer:
    flags = flags_of(options)
    if digests := model_digests(options):  # a folder may lie elsewhere on each machine
        flags["--model"] = "files " + "-".join(digest[:6] for digest in digests.values())
    ranks.agree(flags)
    # Graphs run on the CPU unless a GPU is asked for. Any other model takes one if it can, and then this rank's.
    summarizer = load(options, ranks.threads) if options.device == "auto" else None
    if summarizer is None or not summarizer.scales_by_process:
        device = str(device_of_rank(options.device, ranks.local_number, ranks.local_size))
        if summarizer is None or device.startswith("cuda:"):
            summarizer = load(options, ranks.threads, device)
    ranks.exchange()  # a rank that could not load says so here
    return summarizer


@contextmanager
def _dealt(ranks: Ranks, options: Options, backlog: Backlog) -> Iterator[Summarized]:
    ranks.share(True)  # only now, since there may have been nothing to summarize
    summarizer, others = _load(ranks, options), range(1, ranks.size)
    workers = [partial(results_of, summarizer, options), *(partial(_ask, ranks, rank) for rank in others)]
    try:
        with closing(Dealer(workers)) as dealer:
            grouped = batches(summarizer, backlog.documents())
            yield paired(dealer.deal(lambda summarize, batch: summarize(texts_of(batch)), grouped))
    finally:
        with suppress(LostRank):
            for rank in others:
                ranks.send(rank, None)


def _ask(ranks: Ranks, rank: int, texts: Texts) -> list[Result]:
    ranks.send(rank, texts)
    if isinstance(answer := ranks.receive(rank), str):
        raise GistillError(f"rank {rank}: {answer}")
    return answer


def _serve(ranks: Ranks, summarize: Callable[[Texts], list[Result]]) -> None:
    """The other side of `_ask`. Rank 0 waits for an answer, so Ctrl-C has to become one."""
    with stop_requests(second_acts=False) as stop:
        while (texts := ranks.receive(0)) is not None:
            try:
                answer = "it was stopped." if stop.is_set() else summarize(_as_parts(texts))
            except GistillError as error:
                answer = str(error)
            ranks.send(0, answer)


def _as_parts(texts: list[list[Any]]) -> Texts:
    """They travel as JSON, which has only lists."""
    return [[Part(text, tuple(Block(*block) for block in blocks)) for text, blocks in parts] for parts in texts]
