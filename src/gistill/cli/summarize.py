"""`gistill summarize`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from gistill.errors import GistillError

_MODEL, _OUTPUT = "Running the model", "Writing the results"


def summarize(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT]...", help='Files, folders or tables. Standard input if none is given, or as "-".'),
    ] = None,
    max_words: Annotated[int | None, Option(help="The most words a summary may have.")] = None,
    max_chars: Annotated[int | None, Option(help="The same in characters.")] = None,
    column: Annotated[str | None, Option(help="A table's column of documents.")] = None,
    together: Annotated[bool, Option("--together", help="Give one summary of all inputs.")] = False,
    model: Annotated[
        str | None,
        Option(help="en, zh, bart, a folder or a hub name. By default, by the text's script.", rich_help_panel=_MODEL),
    ] = None,
    plain: Annotated[
        bool | None,
        Option(help="Cut at the window and take the top beam, as paper models do by default.", rich_help_panel=_MODEL),
    ] = None,
    extractive: Annotated[
        bool, Option("--extractive", help="Choose whole source sentences.", rich_help_panel=_MODEL)
    ] = False,
    beam: Annotated[int | None, Option(help="The beam width.", rich_help_panel=_MODEL)] = None,
    device: Annotated[str, Option(help="auto, cpu or cuda.", rich_help_panel=_MODEL)] = "auto",
    output_format: Annotated[
        Literal["text", "jsonl", "csv"] | None,
        Option("--format", help="By default, what the suffix of --output says, or text.", rich_help_panel=_OUTPUT),
    ] = None,
    output: Annotated[
        Path | None, Option(help="A file, in place of standard output.", readable=False, rich_help_panel=_OUTPUT)
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with the stopped run in --output.", rich_help_panel=_OUTPUT)
    ] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace --output if it exists.", rich_help_panel=_OUTPUT)
    ] = False,
) -> None:
    """Summarize files, folders, the rows of a table, or standard input."""
    from gistill.bulk import Request, run
    from gistill.cli.screen import Screen
    from gistill.files.results import format_for
    from gistill.settings.options import Options

    under_torchrun = "TORCHELASTIC_RUN_ID" in os.environ
    reads_input = not under_torchrun or os.environ.get("RANK") == "0"
    if reads_input and not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise GistillError("nothing to summarize. Name a file, as in gistill summarize article.txt, or pipe a text in.")
    request = Request(
        inputs or ["-"],
        Options(model, max_words, max_chars, plain, extractive, beam, device),
        column=column,
        together=together,
        format=output_format or format_for(output),
        output=None if output == Path("-") else output,
        resume=resume,
        overwrite=overwrite,
    )
    screen = Screen()
    try:
        if under_torchrun:
            from gistill.bulk.torchrun import run_on_ranks

            all_went_well = run_on_ranks(request, screen)
        else:
            all_went_well = run(request, screen)
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        return
    except KeyboardInterrupt:
        if request.has_journal:
            screen.notice(f"stopped. Go on with {output} by running the same command with --resume.")
        raise Exit(130) from None
    if not all_went_well:
        raise Exit(1)
