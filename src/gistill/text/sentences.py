"""Sentences with their offsets, in English, Chinese and the field's pre-tokenized text.

sentencex knows which full stops belong to abbreviations. Quotations and Chinese are decided here.
"""

from collections.abc import Iterator

import regex
import sentencex

from gistill.text.wrapping import CJK, CLOSERS, paragraph_spans, unwrap

_MARKS = regex.compile(r"[\p{STerm}…]+(?: \.(?!\S))*")
_WIDE = regex.compile(f"[{CJK}]")
_WORD = regex.compile(r"[\p{L}\p{N}]")
_NUMBERING = regex.compile(r" ?(?:\d{1,2}|[A-Za-z]|[IVX]{1,4}) ?\.")
_ENCLOSING = regex.compile(r"""["“”„‘«»`()\[\]{}<>「」『』]|(?<!\w)['’]|['’](?!\w)""")
# Closing quotes, brackets and footnote numbers, attached or standing alone as tokens.
_TRAILING = regex.compile(rf"(?:[{CLOSERS}]|\[\d{{1,3}}\])*(?: (?:''|[”’»)\]]|(?i:-r[rs]b-))(?!\S))*")
_LONE_QUOTE = regex.compile(r"""(?<!\S)["'`](?!\S)|(?<=\w)'(?!\S)""")
_POSSESSIVE = regex.compile(r"(?r)(?<!\b(?:i|a|wa|hi|say|call))s '")
_OPENS_SPEECH = (": ", "said , ", "says , ", "added , ", "saying , ", "wrote , ", "asked , ")
_ATTRIBUTION = regex.compile(r" (?:\w+ ){0,2}(?:asked|asks|said|says|wrote|shouted|yelled|replied) ?[.,]")
# sentencex takes these for the end of a sentence when a capital follows.
_TITLES = regex.compile(r"(?r)\b(?:Ms|Mx|Ft|Eqs?|approx|Spc|Atty|Gens)")
# And it takes these for abbreviations, even before a capital.
_PLAIN_WORDS = regex.compile(r"(?r)\b(?:May|[Nn]o|ill|miss|art|me|ore|fig|arc|con|rep|ID|LA|etc|War I)")
_LIST_NUMBER = regex.compile(r"(?r)(?<![\dA-Za-z.~-])[\dA-Z]\.")
_CONTINUES = frozenset(",;:，；：、")
_CONTEXT = 40


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Each sentence's start and end in the text as given. Together they cover all but white space."""
    spans = []
    for at, end in paragraph_spans(text):
        for sentence in _sentences(unwrap(text[at:end])):
            # Unwrapping changes white space only, so the words are found again in order.
            start = text.index(sentence[0], at)
            for piece in [sentence] if text.startswith(sentence, start) else sentence.replace(" ", ""):
                at = text.index(piece, at) + len(piece)
            spans.append((start, at))
    return spans


def split_sentences(text: str) -> list[str]:
    """The sentences, each on one line with single spaces."""
    return [sentence for start, end in paragraph_spans(text) for sentence in _sentences(unwrap(text[start:end]))]


def _sentences(line: str) -> Iterator[str]:
    closing = _closing_quotes(line)
    # In pre-tokenized text, a full stop that was left on its word belongs to an abbreviation.
    tokenized = line.islower() and (" . " in line or line.endswith(" ."))
    start = 0
    word = _WORD.search(line)
    for marks in _MARKS.finditer(line):
        if word is None:
            break
        if marks.start() < word.end() or _NUMBERING.fullmatch(line, start, marks.end()):
            continue
        if tokenized and marks[0] == "." and line[marks.start() - 1].isalpha():
            continue
        end = _after_closers(line, marks.end(), closing)
        if _ends_sentence(line, marks, end) and (word := _WORD.search(line, end)):
            yield line[start:end].lstrip()
            start = end
    yield line[start:].lstrip()


def _closing_quotes(line: str) -> set[int]:
    """The free-standing straight quotes of pre-tokenized text that close a quotation.

    They alternate, but wording that settles the matter wins, so a stray one misleads only briefly.
    """
    closing = set()
    inside = {"'": False, '"': False}
    quotes = list(_LONE_QUOTE.finditer(line))
    for quote, following in zip(quotes, [*quotes[1:], None], strict=False):
        at, kind = quote.start(), quote[0].replace("`", "'")
        # Each paragraph of a long quotation opens it again, which shows when the next quote closes it.
        reopens = following and following[0] == kind and _closes_speech(line, following.start())
        if quote[0] == "`" or at == 0 or reopens or line.endswith(_OPENS_SPEECH, 0, at):
            inside[kind] = True
        elif inside[kind] or not _POSSESSIVE.match(line, 0, at + 1):
            inside[kind] = not (inside[kind] or line[at - 1] != " " or _closes_speech(line, at))
        if not inside[kind]:
            closing.add(at)
    return closing


def _closes_speech(line: str, at: int) -> bool:
    return at == len(line) - 1 or (line.endswith(", ", 0, at) and not line.endswith(_OPENS_SPEECH, 0, at))


def _after_closers(line: str, at: int, closing: set[int]) -> int:
    while True:
        at += len(_TRAILING.match(line, at)[0])  # type: ignore[index]  # It matches the empty string too.
        if at + 1 not in closing or line[at] != " ":
            return at
        at += 2


def _ends_sentence(line: str, marks: regex.Match[str], end: int) -> bool:
    mark, before = marks[0], line[marks.start() - 1]
    following = line[end : end + 2].lstrip()[:1]
    quoted = end > marks.end()
    if following in _CONTINUES or _MARKS.match(following) or line.startswith("——", end):
        return False
    if mark[-1] in "。！？":
        # A title or a quoted phrase runs on: 《谁动了我的奶酪？》一书, “加油！”的喊声.
        return not (quoted and mark[-1] != "。" and (line[end - 1] in "》）" or following == "的"))
    if _WIDE.match(before) or (_WIDE.match(following) and line[end : end + 1] != " "):
        # Before Chinese, a stop ends a sentence unless it follows a list number or an initial.
        listed = _LIST_NUMBER.match(line, 0, end)
        return "…" not in mark and ".." not in mark and not listed
    if line[end : end + 1] != " ":
        return False
    if before == " " and mark in ".?!":
        return mark == "." or not (quoted and _ATTRIBUTION.match(line, end))
    if quoted and _ATTRIBUTION.match(line, end) and mark != ".":
        return False
    if following.islower() and (quoted or "…" in mark or mark.count(".") > 1):
        return False
    if mark == "." and following.isupper() and _PLAIN_WORDS.match(line, 0, marks.start()):
        return True
    is_title = mark == "." and _TITLES.match(line, 0, marks.start())
    return not is_title and _sentencex_splits(line, marks.end())


def _sentencex_splits(line: str, at: int) -> bool:
    """Ask about one place: over a whole text that is not ASCII, sentencex takes quadratic time.

    It never splits inside quotes or brackets, so it is shown none.
    """
    left = max(at - _CONTEXT, 0)
    bare = _ENCLOSING.sub(" ", line[left : at + _CONTEXT]).encode(errors="replace").decode()
    found = sentencex.get_sentence_boundaries("en", bare)
    return any(left + part["start_index"] + len(part["text"].rstrip()) == at for part in found)
