"""`gistill read`."""

import json
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from gistill.errors import GistillError

if TYPE_CHECKING:
    from gistill.files import Document


def read(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="[INPUT]...", help="Files, folders, tables or addresses. Standard input if none is given."),
    ] = None,
    column: Annotated[str | None, Option(help="A table's column of documents.")] = None,
    output_format: Annotated[
        Literal["text", "jsonl"], Option("--format", help="jsonl gives each document's id, text and blocks.")
    ] = "text",
) -> None:
    """Print the text as it is read, which a summary's spans point into."""
    from gistill.files.documents import read_inputs

    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise GistillError("nothing to read. Name a file, as in gistill read report.pdf, or pipe a text in.")
    try:
        all_went_well = _print(read_inputs(inputs or ["-"], column), output_format == "jsonl")
    except BrokenPipeError:  # the reader has all that it wants, as `head` does
        return
    raise Exit(0 if all_went_well else 1)


def _print(documents: Iterator["Document"], as_records: bool) -> bool:
    from gistill.cli.screen import Screen
    from gistill.text.terminal import printable, printable_line

    screen, all_went_well = Screen(), True
    head = list(islice(documents, 2))
    for document in chain(head, documents):
        if document.notice:
            screen.notice(document.notice)
        if document.error:
            screen.notice(f"error: {document.error}")
            all_went_well = False
        if as_records:
            shown = json.dumps(_record(document), ensure_ascii=False) + "\n"
        elif document.error:
            continue
        elif len(head) > 1:
            shown = f"==> {printable_line(document.id)} <==\n{document.text}\n\n"
        else:  # not a character more, so that offsets hold in a file too
            shown = document.text + "\n" * (screen.shows_results and not document.text.endswith("\n"))
        shown = printable(shown.replace("\r\n", "\n")) if screen.shows_results else shown
        screen.write(shown.encode(errors="backslashreplace"))
    return all_went_well


def _record(document: "Document") -> dict[str, object]:
    record = {"id": document.id, "text": document.text, "blocks": [block._asdict() for block in document.blocks]}
    extras = {"parts": document.parts, "error": document.error}
    return {**record, **{name: value for name, value in extras.items() if value}}
