"""`gistill summarize`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

from gistill.cli import options

_OUTPUT = "Writing the results"


def summarize(
    context: Context,
    inputs: Annotated[
        list[str] | None,
        Argument(
            metavar="[INPUT]...",
            help='Files, folders, tables or addresses. Standard input if none is given, or as "-".',
        ),
    ] = None,
    column: Annotated[str | None, Option(help="A table's column of documents.")] = None,
    together: Annotated[bool, Option("--together", help="Give one summary of all inputs.")] = False,
    sentences: options.Sentences = None,
    ratio: options.Ratio = None,
    max_words: options.MaxWords = None,
    max_chars: options.MaxChars = None,
    focus: options.Focus = None,
    by_section: options.BySection = False,
    keywords: options.KeywordCount = None,
    extractive: options.Extractive = False,
    headline: options.Headline = False,
    abstractive: options.Abstractive = False,
    model: options.Model = None,
    plain: options.Plain = None,
    beam: options.Beam = None,
    device: options.Device = "auto",
    output_format: Annotated[
        Literal["text", "jsonl", "csv"] | None,
        Option("--format", help="By default, what the suffix of --output says, or text.", rich_help_panel=_OUTPUT),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A file, in place of standard output.", readable=False, rich_help_panel=_OUTPUT),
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

    request = Request(
        inputs or [],
        options.options_of(context),
        column=column,
        together=together,
        format=output_format or format_for(output),
        output=None if output == Path("-") else output,
        resume=resume,
        overwrite=overwrite,
    )
    carry_out(request)
