"""The `gistill` command: arguments and printing. Each command imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from gistill.cli.clean import clean
from gistill.cli.evaluate import evaluate
from gistill.cli.explain import explain
from gistill.cli.export import export
from gistill.cli.rate import rate
from gistill.cli.serve import serve
from gistill.cli.summarize import summarize
from gistill.cli.train import train
from gistill.errors import GistillError
from gistill.text.terminal import printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (summarize, train, export, evaluate, clean, explain, serve):
    app.command()(command)
app.add_typer(rate, name="rate")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"gistill {version('gistill')}")
        raise typer.Exit


@app.callback()
def _gistill(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Summarize English and Chinese text offline, or train a summarizer of your own."""


def tune_process() -> None:
    """What only the owner of a process may choose. It has to come before torch is imported."""
    # Huge pages for large tensors spare a CPU many page faults. PyTorch reads this once, and only on Linux.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # Torch makes many lasting objects, which Python would search for garbage again and again, and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    try:
        app(prog_name="gistill")
    except GistillError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
