"""The `gistill` command: arguments and printing. Each command imports what it needs only when it runs."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from gistill.errors import GistillError
from gistill.text.terminal import printable

# Each is a function or a group of that name, in the module of that name.
COMMANDS = ("summarize", "train", "export", "evaluate", "clean", "explain", "serve", "rate")


def application(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_gistill)
    for name in names:
        command = getattr(importlib.import_module(f"gistill.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"gistill {version('gistill')}")
        raise typer.Exit


def _gistill(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Summarize English and Chinese text offline, or train a summarizer of your own."""


def tune_process() -> None:
    """What only the owner of a process may choose. It has to come before NumPy and torch are imported."""
    # Huge pages for large tensors spare a CPU many page faults. PyTorch reads this once, and only on Linux.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    if sys.argv[1:2] == ["summarize"]:  # NumPy would start a thread for each core, and give them no work
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many lasting objects, which Python would search for garbage again and again, and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def run_command() -> None:
    """Ends in `SystemExit`, or in the user's mistake."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    # Typer takes milliseconds to build a command, so only the named one is built.
    application([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)(prog_name="gistill")


def report(error: GistillError) -> None:
    print(f"error: {printable(str(error))}", file=sys.stderr)


def main() -> None:
    tune_process()
    try:
        run_command()
    except GistillError as error:
        report(error)
        sys.exit(1)
