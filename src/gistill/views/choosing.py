"""Which of an input's documents one page is about."""

from collections.abc import Iterable
from itertools import islice

from gistill.errors import GistillError
from gistill.files import Document
from gistill.files.limits import check_document_size


def choose_documents(found: Iterable[Document], place: str, row: int | None, together: bool = False) -> list[Document]:
    """The only document, the one at `row` (from 1), or all together. A long table is read no further than needed."""
    if row and together:
        raise GistillError("give only one of --row and --together.")
    chosen: list[Document] = []
    characters = count = 0
    for count, document in enumerate(islice(found, row), 1):
        # A bad row matters only if it is wanted, but an unreadable file would shift the count.
        if row and count < row and not (document.error and document.row is None):
            continue
        if document.error:
            raise GistillError(document.error)
        if chosen and not together:
            raise GistillError(f"{place}: holds several texts. Choose one with --row, counting from 1.")
        check_document_size(characters := characters + len(document.text), place)
        chosen.append(document)
    if not chosen:
        raise GistillError(f"{place}: has no row {row}. Give --row a number from 1 to {count}.")
    if not any(document.text.strip() for document in chosen):
        raise GistillError(f"{chosen[0].place or place}: no text found. Give a text to summarize.")
    return chosen
