"""What ROUGE counts: a text as sentences of token ids."""

import unicodedata
from typing import Literal, get_args

import regex

from gistill.errors import GistillError
from gistill.metric.stemmer import stem

Tokens = Literal["words", "characters"]

# Scripts written without spaces are counted by character. Combining marks stay with their letter.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SPACED = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_PATTERNS = {
    "words": regex.compile(rf"(?V1){_SPACED}[{_SPACED}\p{{M}}]*|[\p{{L}}\p{{N}}]\p{{M}}*"),
    "characters": regex.compile(r"[\p{L}\p{N}]\p{M}*"),
}


def check_tokens(tokens: str) -> None:
    if tokens not in get_args(Tokens):
        raise GistillError(f'ROUGE has no tokens setting "{tokens}". Choose "words" or "characters".')


class TokenIds(dict[str, list[int]]):
    """Maps each space-delimited chunk to its token ids, so a chunk is split and stemmed only once."""

    def __init__(self, tokens: Tokens) -> None:
        check_tokens(tokens)
        self._pattern = _PATTERNS[tokens]
        self._by_stem: dict[str, int] = {}
        self._by_token: dict[str, int] = {}

    def __missing__(self, chunk: str) -> list[int]:
        self[chunk] = ids = [self._id(token) for token in self._pattern.findall(chunk)]
        return ids

    def encode(self, sentence: str) -> list[int]:
        chunks = unicodedata.normalize("NFKC", sentence).lower().split()
        return [token for chunk in chunks for token in self[chunk]]

    def locate(self, text: str) -> list[tuple[int, int, int]]:
        """Each token's id, start and end in the text as given."""
        return [(token, *match.span()) for match in self._pattern.finditer(text) for token in self.encode(match[0])]

    def _id(self, token: str) -> int:
        if token not in self._by_token:
            self._by_token[token] = self._by_stem.setdefault(stem(token), len(self._by_stem))
        return self._by_token[token]
