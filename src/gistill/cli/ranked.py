"""The `gistill` command under torchrun: one voice and one exit status for all ranks."""

import os
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from gistill import cli
from gistill.errors import GistillError
from gistill.text.terminal import printable

if TYPE_CHECKING:
    from gistill.ranks import Ranks

_SHARED_COMMANDS = ("train", "summarize")


def main() -> None:
    cli.tune_process()
    from gistill.ranks import joined

    try:
        with joined() as ranks:
            status = _run(ranks)
    except GistillError as error:
        # The ranks have not met, or have lost each other, so each machine has to speak for itself.
        if os.environ.get("LOCAL_RANK", "0") == "0":
            _report(error)
        status = 1
    sys.exit(status)


def _run(ranks: "Ranks") -> int:
    """torchrun ends every rank once one has failed, so the others leave only after rank 0 has said why."""
    from gistill.ranks import LostRank

    status, cause = _run_command(ranks)
    if isinstance(cause, LostRank) and not ranks.leads:
        raise cause
    try:
        ranks.close(_spoken(cause) if status else None)
    except LostRank:
        raise
    except GistillError:  # rank 0 failed, and has printed it
        return 1
    return status


def _run_command(ranks: "Ranks") -> tuple[int, BaseException | None]:
    """Its exit status, and the error that led to it."""
    with ExitStack() as silence:
        if not ranks.leads:
            nowhere = silence.enter_context(Path(os.devnull).open("w"))
            silence.enter_context(redirect_stdout(nowhere))
            silence.enter_context(redirect_stderr(nowhere))
        try:
            _check_command(ranks)
            cli.main()
        except GistillError as error:
            _report(error)
            return 1, error
        except SystemExit as end:
            return int(end.code or 0), end.__context__
    return 0, None


def _check_command(ranks: "Ranks") -> None:
    command = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    ranks.agree({"the command": command})
    if ranks.size > 1 and command and command not in _SHARED_COMMANDS:
        raise GistillError(f"only train and summarize work on several ranks. Run gistill {command} without torchrun.")


def _spoken(cause: BaseException | None) -> str:
    if isinstance(cause, GistillError):
        return str(cause)
    # Typer's usage errors have a message; Ctrl-C and a run with bad rows have only a status.
    return " ".join(getattr(cause, "format_message", str)().split()) or "it was stopped."


def _report(error: GistillError) -> None:
    print(f"error: {printable(str(error))}", file=sys.stderr)
