"""The MLS paper's placeholders, for models that cannot copy.

A placeholder is a token whose key names its kind. It keeps its offsets, so the source's own value can be put back.
"""

from gistill.text.patterns import Pattern
from gistill.text.tokens import TOKEN_PATTERN, Tokens, tokenize

_NUMBER = r"\d{1,30}(?:[.,:．]\d{1,30}){0,10}"
_VALUES = rf"""
    (?P<url> (?i:https?://|www\.) [!-~]* [A-Za-z0-9/] )
  | (?P<date> \d{{4}}[-/]\d\d?[-/]\d\d?(?!\d) | (?:\d{{4}}年)?\d\d?月(?:\d\d?[日号])? | \d{{4}}年 | \d\d?日 )
  | (?P<percent> {_NUMBER} [%％] )
  | (?P<number> {_NUMBER} (?![\p{{Latin}}\d]) )
  | (?P<special> (?=[\p{{So}}\p{{Sk}}--`]) \X )
"""
_LATIN = r"(?P<latin> \d{0,30} \p{Latin} [\p{Latin}\d]* (?:[-.'’&][\p{Latin}\d]+)* )"
_IN_CHINESE = Pattern(f"(?x) {_VALUES} | {_LATIN} | {TOKEN_PATTERN}")
_ELSEWHERE = Pattern(f"(?x) {_VALUES} | {TOKEN_PATTERN}")

PLACEHOLDERS = frozenset(f"<{kind}>" for kind in ("url", "date", "percent", "number", "special", "latin"))


def tokenize_with_placeholders(text: str, script: str) -> Tokens:
    """Latin words are placeholders only for a Chinese model: elsewhere they are the language."""
    return tokenize(text, (_IN_CHINESE if script == "Chinese" else _ELSEWHERE).unicode)
