"""One tokenizer for both languages: a CJK character, a word, a number or a mark.

Raw text and the field's pre-tokenized text (`did n't`, `-lrb-`) come to the same keys.
"""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from gistill.text.memo import memoized
from gistill.text.patterns import Pattern

_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[\p{{L}}\p{{N}}--[{_CJK}]]"
_LETTERS = rf"[\p{{L}}\p{{N}}\p{{M}}\xad--[{_CJK}]]"
_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
# Each of these is a token unless an accent follows. Taking a run of them in one match is what makes Chinese quick.
_CHARACTERS = r"[\p{Unified_Ideograph}，。、；：！？“”《》（）]+ (?![\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}])"
TOKEN_PATTERN = rf"""
    (?P<characters> {_CHARACTERS} )
  | (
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
    )
"""
_TOKEN = Pattern(f"(?x){TOKEN_PATTERN}")
_IS_CJK = Pattern(f"[{_CJK}]")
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


@memoized
def normalize(surface: str) -> str:
    key = unicodedata.normalize("NFKC", surface).lower().replace("’", "'").replace("\xad", "")
    if key.startswith(("--", "—")):
        return "--"
    return "..." if key.startswith("..") else _SAME_MARK.get(key, key)


def tokenize(text: str, pattern: re.Pattern[str] | None = None) -> Tokens:
    """A pattern extends `TOKEN_PATTERN` with placeholders: a match of its group `name` gets the key `<name>`."""
    keys: list[str] = []
    spans: list[tuple[int, int]] = []
    for match in (pattern or _TOKEN.compiled_for(text)).finditer(text):
        if (kind := match.lastgroup) == "characters":
            keys += map(normalize, match[0])
            spans += pairwise(range(match.start(), match.end() + 1))
        else:
            keys.append(f"<{kind}>" if kind else normalize(match[0]))
            spans.append(match.span())
    return Tokens(text, keys, spans)


def keys_of(text: str) -> list[str]:
    """The tokens' keys alone, several times faster: no token spans a space, and most words recur."""
    keys: list[str] = []
    for word in text.split():
        keys += _word_keys(word)
    return keys


@memoized
def _word_keys(word: str) -> tuple[str, ...]:
    keys: list[str] = []
    for characters, token in _TOKEN.compiled_for(word).findall(word):
        if token:
            keys.append(normalize(token))
        else:
            keys += map(normalize, characters)
    return tuple(keys)


def words_of(text: str) -> list[str]:
    """The keys without the marks."""
    return list(filter(is_word, keys_of(text)))


@memoized
def is_cjk(key: str) -> bool:
    return not key.isascii() and _IS_CJK.search(key[0]) is not None


@memoized
def is_word(key: str) -> bool:
    """Whether a key is a word, number or character, as opposed to a mark."""
    return key[0].isalnum() or key[-1].isalnum()
