"""A bulk run on this machine: in one process or, where that pays, in one for each core."""

from collections.abc import Iterator
from contextlib import contextmanager

from gistill.bulk.summaries import Summarized, batches, load, paired, results_of, texts_of
from gistill.files.survey import Backlog
from gistill.settings.options import Options

# A process pays for its start if it gets a batch of short texts, or a few long ones.
_SHORT_TEXTS, _LONG_TEXTS, _LONG_TEXTS_BYTES = 32, 4, 250_000


@contextmanager
def on_this_machine(options: Options, backlog: Backlog) -> Iterator[Summarized]:
    from gistill.runtime.cores import usable_cores

    summarizer = load(options)
    worthwhile = max(
        backlog.count // _SHORT_TEXTS, min(backlog.count // _LONG_TEXTS, backlog.size // _LONG_TEXTS_BYTES)
    )
    if summarizer.scales_by_process and (processes := min(usable_cores(), worthwhile)) > 1:
        from gistill.bulk.pool import in_processes

        with in_processes(processes, summarizer, options, backlog) as summarized:
            yield summarized
    else:
        grouped = batches(summarizer, backlog.documents())
        yield paired((batch, results_of(summarizer, options, texts_of(batch))) for batch in grouped)
