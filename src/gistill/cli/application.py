"""The commands, as Typer parses and documents them."""

import importlib
from collections.abc import Sequence
from typing import Annotated

import typer

# Each is a function or a group of that name, in the module of that name.
COMMANDS = ("summarize", "read", "train", "export", "evaluate", "clean", "explain", "serve", "rate")


def application(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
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
