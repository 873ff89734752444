"""How large an input may be. The limits lie far above real use; tables that stream may have any length."""

from gistill.errors import GistillError, UnfitText

MAX_DOCUMENT_CHARS = 2_000_000
MAX_FILE_BYTES = 200_000_000  # of a file that has to be read whole
MAX_UNPACKED_BYTES = 500_000_000  # of an office file or a book, which are zip archives
MAX_LINE_CHARS = 20_000_000  # of one line of a table: room for the longest document in JSON escapes
MAX_FETCH_BYTES = 50_000_000  # of a download, after decompression
MAX_FETCH_SECONDS = 30  # for all of it, with its redirects
MAX_REDIRECTS = 10


def check_document_size(characters: int, place: object) -> None:
    if characters > MAX_DOCUMENT_CHARS:
        raise UnfitText(
            f"{place}: the text is over the limit of {MAX_DOCUMENT_CHARS:,} characters. Split it into parts."
        )


def check_file_size(size: int, place: object) -> None:
    if size > MAX_FILE_BYTES:
        raise GistillError(
            f"{place}: the file is over the limit of {MAX_FILE_BYTES:,} bytes. "
            "Split it, or save a table as JSON Lines, CSV or Parquet, which may have any size."
        )


def check_unpacked_size(size: int, place: object) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise GistillError(
            f"{place}: unpacked, it is over the limit of {MAX_UNPACKED_BYTES:,} bytes. "
            "Split it, or save it as text or CSV."
        )
