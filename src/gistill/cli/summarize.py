"""`gistill summarize`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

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
    from gistill.bulk import Request
    from gistill.cli.bulk import carry_out
    from gistill.files.results import format_for
    from gistill.settings.options import Options

    request = Request(
        inputs or [],
        Options(model, max_words, max_chars, plain, extractive, beam, device),
        column=column,
        together=together,
        format=output_format or format_for(output),
        output=None if output == Path("-") else output,
        resume=resume,
        overwrite=overwrite,
    )
    carry_out(request)
