"""Files as people have them, read as documents or as pairs."""

from gistill.files.corpus import Data, open_corpus
from gistill.files.pairs import Pairs
from gistill.files.records import Document, Pair, Skipped

__all__ = ["Data", "Document", "Pair", "Pairs", "Skipped", "open_corpus"]
