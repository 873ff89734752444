"""Files as people have them, read as documents or as pairs."""

from gistill.files.corpus import Data, open_corpus
from gistill.files.documents import read_documents
from gistill.files.limits import MAX_DOCUMENT_CHARS
from gistill.files.overwriting import refuse_overwrite
from gistill.files.pairs import Pairs
from gistill.files.records import Document, Pair, Skipped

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
