"""Reading a file that was sent, as the command line reads one that is named."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from gistill.errors import GistillError
from gistill.files import read_documents
from gistill.files.columns import Columns
from gistill.files.documents import Input
from gistill.files.tables import read_rows
from gistill.text.blocks import Part
from gistill.views.choosing import choose_documents

_SUFFIXES = re.compile(r"(\.[A-Za-z0-9]{1,10}){0,2}\Z")


@contextmanager
def stored(name: str, content: bytes) -> Iterator[Path]:
    """Of the name that a client gives, only the suffix reaches the disk."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "upload" + next(_SUFFIXES.finditer(name))[0])
        path.write_bytes(content)
        yield path


@dataclass(frozen=True)
class Reading:
    path: Path
    name: str
    column: str | None
    row: int | None

    def as_request(self, _: object) -> list[bytes]:
        """A valid request for a summary."""
        try:
            parts, notices = self._parts(self.column, self.row)
        except GistillError as error:
            raise GistillError(self._named(error)) from None
        whole = parts[0] if len(parts) == 1 else Part("\n\n".join(part.text for part in parts))
        notice = self._named(" ".join(notices)).replace("--column", '"column"')
        return [msgspec.json.encode(_as_json(whole) | ({"notice": notice} if notice else {}))]

    def for_page(self, _: object) -> list[bytes]:
        """The text, and all that the page needs to offer another of a table's, even where this one fails."""
        found: dict[str, Any] = {}
        try:
            column = self.column
            if Input(str(self.path), self.path).is_table:
                found["table"] = table = self._table()
                column = table["column"]
            if "table" not in found or column is not None:
                parts, notices = self._parts(column, self.row or (1 if "table" in found else None))
                found |= {"parts": list(map(_as_json, parts)), "notices": list(map(self._named, notices))}
        except GistillError as error:
            found["error"] = self._named(error)
        return [msgspec.json.encode(found)]

    def _parts(self, column: str | None, row: int | None) -> tuple[list[Part], list[str]]:
        chosen = choose_documents(read_documents([self.path], column=column), str(self.path), row)
        notices = [document.notice for document in chosen if document.notice]
        return [part for document in chosen for part in document.source], notices

    def _table(self) -> dict[str, Any]:
        """Its column of texts is None where that is unclear. Its rows are counted only at the first look."""
        columns, rows = Columns.of(str(self.path), read_rows(self.path, [self.column]))
        if not columns.names:
            self._parts(None, 1)  # which raises the cause
        column, count = None, 0
        with suppress(GistillError):
            column = columns.document(self.column) if self.column else columns.evident_document()[0]
        with suppress(GistillError):  # The rows before the damage can be read.
            for _ in () if self.row else rows:
                count += 1
        return {"columns": columns.names, "column": column} | ({} if self.row else {"rows": count})

    def _named(self, message: object) -> str:
        return str(message).replace(str(self.path), self.name)


def _as_json(part: Part) -> dict[str, Any]:
    return {"text": part.text} | ({"blocks": [block._asdict() for block in part.blocks]} if part.blocks else {})
