"""One tokenizer for both languages: a CJK character, a word, a number or a mark.

Raw text and the field's pre-tokenized text (`did n't`, `-lrb-`) come to the same keys.
"""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_CJK}]]"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}\xad]--[{_CJK}]]"
_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
TOKEN_PATTERN = rf"""
    (?={_LETTER}) (?:
        (?:[A-Za-z]\.){{2,12}}
      | (?i: n['’]t\b | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b) )
      | {_LETTERS}+
        (?: (?: (?<=\d)[.,:．](?=\d) | ['’](?!{_CLITIC}|[tT]\b)(?={_LETTER}) ) {_LETTERS}+ )*
        (?! (?<=[nN])['’][tT]\b )
    )
  | ['’]{_CLITIC}
  | (?i:-[lr][rsc]b-) | `` | '' | --+ | \.\.+ | …+ | —+
  | (?![\s\p{{C}}])\X
"""
PATTERN_FLAGS = regex.V1 | regex.VERBOSE
_TOKEN = regex.compile(TOKEN_PATTERN, PATTERN_FLAGS)
_IS_CJK = regex.compile(f"[{_CJK}]")
_SAME_MARK = {
    variant: key
    for key, variants in {
        "(": "-lrb-",
        ")": "-rrb-",
        "[": "-lsb-",
        "]": "-rsb-",
        "{": "-lcb-",
        "}": "-rcb-",
        '"': "`` '' “ ” „ « » 「 」",
        "'": "` ‘",
        "--": "–",
    }.items()
    for variant in variants.split()
}

SENTENCE_ENDS = frozenset(".!?。")
CLAUSE_ENDS = frozenset({",", ";", ":", "--"})
PAUSES = SENTENCE_ENDS | CLAUSE_ENDS


@dataclass(frozen=True)
class Tokens:
    """A text's tokens: the keys that a model sees, and where each stands in the text."""

    text: str
    keys: list[str]
    spans: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.keys)

    def surface(self, index: int) -> str:
        start, end = self.spans[index]
        return self.text[start:end]

    def gap_before(self, index: int) -> str:
        return self.text[self.spans[index - 1][1] if index else 0 : self.spans[index][0]]


@lru_cache(maxsize=1 << 17)
def normalize(surface: str) -> str:
    key = unicodedata.normalize("NFKC", surface).lower().replace("’", "'").replace("\xad", "")
    if key.startswith(("--", "—")):
        return "--"
    return "..." if key.startswith("..") else _SAME_MARK.get(key, key)


def tokenize(text: str, pattern: regex.Pattern[str] = _TOKEN) -> Tokens:
    """A pattern's named groups are placeholders: their matches get the key `<name>`."""
    keys, spans = [], []
    for match in pattern.finditer(text):
        keys.append(f"<{match.lastgroup}>" if match.lastgroup else normalize(match[0]))
        spans.append(match.span())
    return Tokens(text, keys, spans)


def is_cjk(key: str) -> bool:
    return _IS_CJK.match(key) is not None


@lru_cache(maxsize=1 << 15)
def is_word(key: str) -> bool:
    """Whether a key is a word, number or character, as opposed to a mark."""
    return key[0].isalnum() or key[-1].isalnum()
