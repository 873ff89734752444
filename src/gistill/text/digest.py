"""Recognizing the same text in another layout."""

import hashlib
import re
import unicodedata

# A decimal point is no layout: 1.5 is not 15.
_LAYOUT = re.compile(r"(?:-[lr][rsc]b-|(?!(?<=\d)\.\d)[\W_])+")


def digest(text: str) -> int:
    """A 64-bit number that is the same for a text's raw, lower-cased and pre-tokenized forms."""
    letters = _LAYOUT.sub("", unicodedata.normalize("NFKC", text).lower())
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest(), signed=True)
