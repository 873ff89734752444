"""`gistill summarize`."""

from typing import Annotated

from typer import Argument

from gistill.errors import GistillError


def summarize(inputs: Annotated[list[str], Argument(metavar="INPUT...", help="Files, folders or tables.")]) -> None:
    """Summarize files, folders, the rows of a table, or standard input."""
    from gistill.files import read_documents
    from gistill.summarizing import Summarizer

    summarizer = Summarizer.load()
    for document in read_documents(inputs):
        if document.error:
            raise GistillError(document.error)
        print(summarizer.summarize(document.text))
