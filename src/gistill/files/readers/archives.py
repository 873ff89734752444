"""The zip archives that books and office files are."""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from gistill.errors import GistillError
from gistill.files.disk import read_bytes
from gistill.files.limits import MAX_DOCUMENT_CHARS, check_document_size, check_unpacked_size


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._zip = zipfile.ZipFile(io.BytesIO(read_bytes(path)))
        # By the archive's own index, so that nothing is unpacked before a refusal. Reading holds it to that index.
        check_unpacked_size(sum(member.file_size for member in self._zip.infolist()), path)
        self.names = dict.fromkeys(self._zip.namelist()).keys()

    def read(self, name: str) -> bytes:
        self.require(name)
        with self._zip.open(name) as member:
            return member.read(self._zip.getinfo(name).file_size + 1)

    def require(self, name: str) -> None:
        if name not in self.names:
            raise GistillError(f"{self.path}: its part {name} is missing, so it cannot be read whole. Save it again.")

    def xml(self, name: str) -> Any:
        """Strictly, since a lenient parser drops what follows the damage."""
        from lxml import etree

        content = self.read(name)
        if len(content) > 4 * MAX_DOCUMENT_CHARS:  # a tree would take ten times the memory before the refusal
            size = 0
            for text in re.finditer(rb">\s*+([^<]+)", content):
                size += text.end() - text.start(1)
                check_document_size(size // 4, self.path)  # a character has at most four bytes
        try:
            return etree.fromstring(content, etree.XMLParser(huge_tree=True, resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise GistillError(
                f"{self.path}: its part {name} is damaged, so it cannot be read whole. Save it again."
            ) from error

    def repacked(self, changed: Mapping[str, bytes]) -> bytes:
        """With these parts changed, and without pictures and other media."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as copy:
            for name in self.names:
                if name in changed or name.endswith((".xml", ".rels", "mimetype")):
                    copy.writestr(name, changed[name] if name in changed else self.read(name))
        return packed.getvalue()


def linked(part: str, link: str) -> str:
    """The name of the part to which a link in another part leads."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link.partition("#")[0]))).lstrip("/")
