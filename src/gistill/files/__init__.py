"""Files as people have them, read as documents or as pairs."""

import importlib
from typing import TYPE_CHECKING, Any

from gistill.files.documents import read_documents
from gistill.files.limits import MAX_DOCUMENT_CHARS
from gistill.files.overwriting import refuse_overwrite
from gistill.files.records import Document, Pair, Skipped

if TYPE_CHECKING:
    from gistill.files.corpus import Data, open_corpus
    from gistill.files.pairs import Pairs

__all__ = [
    "MAX_DOCUMENT_CHARS",
    "Data",
    "Document",
    "Pair",
    "Pairs",
    "Skipped",
    "open_corpus",
    "read_documents",
    "refuse_overwrite",
]

# Loaded on first use, since summarizing reads no pairs.
_HOMES = {"Data": "corpus", "open_corpus": "corpus", "Pairs": "pairs"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
