"""A bulk run as a command: its screen and its exit status."""

import os
import sys
from dataclasses import replace
from typing import NoReturn

from gistill.bulk import Request, run
from gistill.cli.screen import Screen
from gistill.errors import GistillError


def carry_out(request: Request) -> NoReturn:
    """A request without inputs reads standard input."""
    under_torchrun = "TORCHELASTIC_RUN_ID" in os.environ
    reads_input = not under_torchrun or os.environ.get("RANK") == "0"
    if reads_input and not request.inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise GistillError("nothing to summarize. Name a file, as in gistill summarize article.txt, or pipe a text in.")
    request, screen = replace(request, inputs=request.inputs or ["-"]), Screen()
    try:
        if under_torchrun:
            from gistill.bulk.torchrun import run_on_ranks

            all_went_well = run_on_ranks(request, screen)
        else:
            all_went_well = run(request, screen)
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        sys.exit(0)
    except KeyboardInterrupt:
        if request.has_journal:
            screen.notice(f"stopped. Go on with {request.output} by running the same command with --resume.")
        sys.exit(130)
    sys.exit(0 if all_went_well else 1)
