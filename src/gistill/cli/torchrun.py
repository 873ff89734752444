"""The `gistill` command under torchrun: one voice and one exit status for all ranks."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import TYPE_CHECKING

from gistill import cli
from gistill.errors import GistillError

if TYPE_CHECKING:
    from gistill.distributed import Ranks

_SHARED_COMMANDS = ("train", "summarize")


def main() -> None:
    cli.tune_process("".join(sys.argv[1:2]))
    from gistill.distributed.joining import connected

    try:
        with connected() as ranks:
            status = _run(ranks)
    except GistillError as error:  # the ranks have not met
        cli.report(error)
        status = 1
    sys.exit(status)


def _run(ranks: "Ranks") -> int:
    from gistill.distributed import LostRank

    status = 0
    try:
        with ranks.failing_together():
            _check_command(ranks)
            if not ranks.leads:
                _follow()
            elif status := _status_of_command():
                raise GistillError("it was stopped.")
    except GistillError as error:
        # Once the ranks have lost each other, each machine has to speak for itself.
        if not status and (ranks.leads or (isinstance(error, LostRank) and ranks.local_number == 0)):
            cli.report(error)
        return status or 1
    return 0


def _status_of_command() -> int:
    try:
        cli.run_command()
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def _follow() -> None:
    """Run the command in silence. Its failure is for rank 0 to print."""
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            cli.run_command()
    except SystemExit as end:
        if end.code:  # Typer's usage errors have a message; Ctrl-C has only a status
            message = getattr(end.__context__, "format_message", str)()
            raise GistillError(" ".join(message.split()) or "it was stopped.") from end


def _check_command(ranks: "Ranks") -> None:
    command = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    ranks.agree({"the command": command})
    if ranks.size > 1 and command and command not in _SHARED_COMMANDS:
        raise GistillError(f"only train and summarize work on several ranks. Run gistill {command} without torchrun.")
