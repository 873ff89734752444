"""Sentences with their offsets, in English, Chinese and the field's pre-tokenized text.

sentencex knows which full stops belong to abbreviations. Quotations and Chinese are decided here.
"""

import re
from collections.abc import Iterator

import sentencex

from gistill.text.patterns import Lazy, Pattern
from gistill.text.wrapping import CLOSERS, is_stop, is_wide, paragraph_spans, unwrap

# Closing quotes, brackets and footnote numbers, attached or standing alone as tokens.
_CLOSING = rf"(?:[{re.escape(CLOSERS)}]|\[\d{{1,3}}\])*(?: (?:''|[”’»)\]]|(?i:-r[rs]b-))(?!\S))*"
_TRAILING = Pattern(_CLOSING)
# The patterns that scan a text open with a plain set, which an engine can skip ahead to.
_STOPS = Pattern(rf"([\p{{STerm}}…][\p{{STerm}}…]*(?: \.(?!\S))*){_CLOSING}")
_ENCLOSING = Pattern(r"""["“”„‘«»`()\[\]{}<>「」『』'’](?!(?<=\w['’])\w)|[\p{Han}。！？，、：；](?=[A-Za-z])""")
_LONE_QUOTE = Pattern(r"""["'`](?!\S)(?:(?<!\S.)|(?<=\w'))""")
# A note's mark on a sentence's end. A bare number is one only between a word and a capital, unlike 2.8 or v1.2.
_NUMBERS = r"\d{1,3}(?:(?:, ?|[-–])\d{1,3}){0,20}"
_OPENER = (
    r"(?:I|You|He|She|It|We|They|My|Your|His|Her|Its|Our|Their|The|This|That|These|Those|There"
    r"|And|But|So|Then|However)(?:,? \w|['’][a-z])"
)
_NOTE = Pattern(
    rf"(?:\[(?:{_NUMBERS}|\^[\w-]{{1,30}}|[a-z]|note \d\d?|citation needed)\]){{1,20}}(?= [^a-z])"
    rf"""|(?:(?:(?<=[a-z][a-z]\.)|(?<=\)\.)|(?<=[a-z]\.["”])){_NUMBERS}|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–]{{0,20}}|[†‡]"""
    rf"""|(?<=[a-z][a-z]\.)(?:\({_NUMBERS}\)|\*))(?= ["“]?[\p{{Lu}}])"""
    rf"|(?:(?<= (?:19|20)\d\d\.)|(?<=[A-Z][A-Z]\.)){_NUMBERS}(?= {_OPENER})"
)
# Where the space after a stop was forgotten, only a word that opens sentences tells them from ASP.NET or user.Name.
_RUN_ON = Pattern(rf"(?<=[a-z]{{2}}[.!?]){_OPENER}")
_WORD = Pattern(r"[\p{L}\p{N}]")
_NUMBERING = Pattern(r" ?(?:\d{1,2}|[A-Za-z]|[IVX]{1,4}) ?\.")
_NO_PLURAL = Pattern(r"\b(?:is|as|was|his|says|calls) $")
_OPENS_SPEECH = (": ", "said , ", "says , ", "added , ", "saying , ", "wrote , ", "asked , ")
_ATTRIBUTION = Pattern(r" (?:\w+ ){0,2}(?:asked|asks|said|says|wrote|shouted|yelled|replied) ?[.,]")
# Before a capital, sentencex takes a title for the end of a sentence, and a plain word for an abbreviation.
_MISJUDGED = Pattern(
    r"\b(?:(?P<title>Ms|Mx|Ft|Eqs?|approx|Spc|Atty|Gens)"
    r"|(?P<plain>May|[Nn]o|ill|miss|art|me|ore|fig|arc|con|rep|ID|LA|etc|War I))$"
)
_LIST_NUMBER = Pattern(r"(?<![\dA-Za-z.~-])[\dA-Z]\.$")
_CONTINUES = frozenset(",;:，；：、")
_CONTEXT = 40
# The stops of Chinese and Japanese are decided here, so the rules are only asked about the Latin words among them.
_BY_ENGLISH_RULES = frozenset({"zh", "ja", "und"})
# Thai has no full stop. It sets a space between sentences, but also around names and figures, and between clauses.
_THAI_SENTENCE = Lazy(r"\S.{39,}?(?<=[ก-๎]) (?=[ก-๎].{24})|\S.*")
_GREEK_STOPS = Pattern(rf"([\p{{STerm}}…;\u037e][\p{{STerm}}…]*){_CLOSING}")


def sentences_of(text: str) -> Iterator[tuple[int, int, str]]:
    """Each sentence's start and end in the text as given, and the sentence on one line with single spaces.

    Together they cover all but white space.
    """
    for at, end in paragraph_spans(text):
        yield from sentences_between(text, at, end)


def sentences_between(text: str, at: int, end: int, language: str = "en") -> Iterator[tuple[int, int, str]]:
    """The same for a stretch that is not blank, and whose line breaks are all hard wraps."""
    found = _sentences(unwrap(text[at:end]), "en" if language in _BY_ENGLISH_RULES else language)
    if language == "th":
        found = (piece[0].rstrip() for sentence in found for piece in _THAI_SENTENCE.compiled.finditer(sentence))
    for sentence in found:
        # Unwrapping changes white space only, so every other character is found again in order.
        start = text.index(sentence[0], at)
        if text.startswith(sentence, start):
            at = start + len(sentence)
        else:
            for _ in range(sentence.count(sentence[-1])):
                at = text.index(sentence[-1], at) + 1
        yield start, at, sentence


def split_sentences(text: str) -> list[str]:
    """The sentences, each on one line with single spaces."""
    return [sentence for _, _, sentence in sentences_of(text)]


def _sentences(line: str, language: str) -> Iterator[str]:
    has_lone_quotes = " ' " in line or ' " ' in line or line.endswith((" '", ' "'))
    closing = _closing_quotes(line) if has_lone_quotes else None
    # In pre-tokenized text, a full stop that was left on its word belongs to an abbreviation.
    tokenized = line.islower() and (" . " in line or line.endswith(" ."))
    find_word, is_numbering = _WORD.compiled_for(line).search, _NUMBERING.compiled_for(line).fullmatch
    match_note = _NOTE.compiled_for(line).match
    start = 0
    word = find_word(line)
    for stop in (_GREEK_STOPS if language == "el" else _STOPS).compiled_for(line).finditer(line):
        at, mark, end = stop.start(), stop[1], stop.end()
        if word is None or end == len(line):
            break
        if at < word.end():
            continue
        if mark == "." and (is_numbering(line, start, at + 1) or (tokenized and line[at - 1].isalpha())):
            continue
        if closing:
            end = _after_lone_quotes(line, end, closing)
        if note := match_note(line, end):
            ends, end = _ends_with_a_space(line, at + len(mark), note.end() + 1, language), note.end()
        else:
            ends = _ends_sentence(line, at, mark, end, language)
        if ends and (word := find_word(line, end)):
            yield line[start:end].lstrip()
            start = end
    yield line[start:].lstrip()


def _closing_quotes(line: str) -> set[int]:
    """The free-standing straight quotes of pre-tokenized text that close a quotation.

    They alternate, but wording that settles the matter wins, so a stray one misleads only briefly.
    """
    closing = set()
    inside = {"'": False, '"': False}
    quotes = list(_LONE_QUOTE.compiled_for(line).finditer(line))
    for quote, following in zip(quotes, [*quotes[1:], None], strict=False):
        at, kind = quote.start(), quote[0].replace("`", "'")
        # Each paragraph of a long quotation opens it again, which shows when the next quote closes it.
        reopens = following and following[0] == kind and _closes_speech(line, following.start())
        if quote[0] == "`" or at == 0 or reopens or line.endswith(_OPENS_SPEECH, 0, at):
            inside[kind] = True
        elif inside[kind] or not line.endswith("s '", 0, at + 1) or _NO_PLURAL.before(line, at):
            inside[kind] = not (inside[kind] or line[at - 1] != " " or _closes_speech(line, at))
        if not inside[kind]:
            closing.add(at)
    return closing


def _closes_speech(line: str, at: int) -> bool:
    return at == len(line) - 1 or (line.endswith(", ", 0, at) and not line.endswith(_OPENS_SPEECH, 0, at))


def _after_lone_quotes(line: str, at: int, closing: set[int]) -> int:
    while at + 1 in closing and line[at] == " ":
        at = _TRAILING.compiled_for(line).match(line, at + 2).end()  # type: ignore[union-attr]  # It always matches.
    return at


def _ends_sentence(line: str, at: int, mark: str, end: int, language: str) -> bool:
    """Whether the mark that starts at `at` ends a sentence, with what closes it up to `end`."""
    following = line[end : end + 2].lstrip()[:1]
    quoted = end > at + len(mark)
    if following in _CONTINUES or is_stop(following) or (following == "—" and line.startswith("——", end)):
        return False
    if mark[-1] in "。！？":
        # A title or a quoted phrase runs on: 《谁动了我的奶酪？》一书, “加油！”的喊声.
        if quoted and line.startswith(("と", "って"), end):
            return False
        return not (quoted and mark[-1] != "。" and (line[end - 1] in "》）" or following == "的"))
    before, spaced = line[at - 1], line[end : end + 1] == " "
    if is_wide(before) or (not spaced and is_wide(following)):
        # Before Chinese, a stop ends a sentence unless it follows a list number or an initial.
        return "…" not in mark and ".." not in mark and not _LIST_NUMBER.before(line, end)
    if not spaced:
        return bool(_RUN_ON.compiled_for(line).match(line, end)) and _ends_with_a_space(line, end, end, language)
    if quoted and mark != "." and _ATTRIBUTION.compiled_for(line).match(line, end):
        return False
    if before == " " and mark in ".?!":
        # French sets a space before these marks, also in « Pourquoi ? » demande-t-il.
        return language == "en" or mark == "." or not following.islower()
    if following.islower() and (
        quoted or (language != "en" and not line[:1].islower()) or "…" in mark or mark.count(".") > 1
    ):
        return False
    word = _MISJUDGED.before(line, at) if mark == "." and language == "en" else None
    if word and (word["title"] or following.isupper()):
        return not word["title"]
    return _sentencex_splits(line, at + len(mark), language)


def _ends_with_a_space(line: str, left: int, right: int, language: str) -> bool:
    """Whether a sentence would end at `left`, if just a space stood from there to `right`."""
    before = line[max(left - _CONTEXT, 0) : left]
    return _sentencex_splits(f"{before} {line[right : right + _CONTEXT]}", len(before), language)


def _sentencex_splits(line: str, at: int, language: str) -> bool:
    """Ask about one place: over a whole text that is not ASCII, sentencex takes quadratic time.

    It never splits inside quotes or brackets, so it is shown none.
    """
    left = at - _CONTEXT if at > _CONTEXT else 0
    context = line[left : at + _CONTEXT]
    bare = _ENCLOSING.compiled_for(context).sub(" ", context).encode(errors="replace").decode()
    for part in sentencex.get_sentence_boundaries(language, bare):
        if left + part["start_index"] + len(part["text"].rstrip()) == at:
            return True
    return False
