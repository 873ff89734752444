"""`gistill explain`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gistill.cli import options
from gistill.errors import GistillError

_INPUT = "Reading the input"


def explain(
    context: typer.Context,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    inputs: Annotated[
        list[str] | None, Argument(metavar="[INPUT]...", help="A file or an address. Standard input by default.")
    ] = None,
    column: Annotated[str | None, Option(help="A table's column of texts.", rich_help_panel=_INPUT)] = None,
    row: Annotated[int | None, Option(min=1, help="Which of several texts, from 1.", rich_help_panel=_INPUT)] = None,
    together: Annotated[bool, Option("--together", help="One summary of all inputs.", rich_help_panel=_INPUT)] = False,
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
    overwrite: Annotated[bool, Option("--overwrite", help="Replace --output if it exists.")] = False,
) -> None:
    """Write one HTML page that shows why a summary says what it says."""
    from gistill.files.atomic import write_atomically
    from gistill.files.documents import read_inputs
    from gistill.files.overwriting import check_page_path
    from gistill.text.terminal import printable
    from gistill.views.choosing import choose_documents
    from gistill.views.naming import short_names

    asked = options.options_of(context)
    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise GistillError("there is nothing to explain. Name a file, or pipe a text in.")
    # Where the shell redirects a file to standard input, that file is an input too.
    check_page_path(output, [name if name != "-" else "/dev/stdin" for name in inputs or ["-"]], "output", overwrite)
    place = ", ".join(inputs or ["standard input"])
    documents = choose_documents(read_inputs(inputs or ["-"], column), place, row, together)

    from gistill.summarizing import Summarizer
    from gistill.summarizing.summarizer import checked
    from gistill.summarizing.trace import trace
    from gistill.views.explanation import explanation_page, printed

    summarizer, texts = Summarizer.load(model, device), [part for each in documents for part in each.source]
    summary = checked(summarizer.summarize_batch([texts], asked)[0])
    names = ["standard input" if document.id == "-" else document.id for document in documents for _ in document.source]
    short = short_names([*names, summarizer.name])  # The page may be passed on.
    traced = replace(trace(summarizer, texts, summary), model=short[summarizer.name])
    write_atomically(output.resolve(), explanation_page(traced, [short[name] for name in names]))
    for notice in filter(None, (document.notice for document in documents)):
        typer.echo(printable(notice), err=True)
    typer.echo(printable(printed(traced, names)))
    typer.echo(f"Wrote {output}", err=True)
