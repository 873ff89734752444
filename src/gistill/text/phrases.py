"""The stretches of a sentence in which a name or a term can lie, cut into the units that must not be torn."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from gistill.text import chinese
from gistill.text.english import FILLERS, FUNCTION_WORDS, NUMBER_WORDS, looks_finite, word_set
from gistill.text.patterns import Pattern
from gistill.text.tokens import is_cjk, is_word, tokenize

_GLUE = frozenset("-‐‑&/_+.@\\")  # inside a word, where no space stands beside it
_ARTICLES = word_set("a an the his her its their our your my 's each every")
_BEFORE_NOUNS = _ARTICLES | word_set("of in on for with from by about at into between over under these those")
_IN_NAMES = word_set("of de du des la del von van der da di al &")
_ELIDED = Pattern(r"(?i)^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|dell|all|nell|un)['’]")
_JAPANESE_TERM = Pattern(r"[\p{Han}\p{Katakana}ー々A-Za-z]{2,}")
_NOUN_TAGS = ("n", "vn", "an", "eng", "j", "s", "x")
_TITLES = word_set("mr mrs ms dr prof sir mme monday tuesday wednesday thursday friday saturday sunday")


class Unit(NamedTuple):
    key: str  # in lower case
    start: int
    end: int
    is_name: bool = False
    is_common: bool = False  # it may be part of a term, but is none itself
    is_verb: bool = False


class Stretch(NamedTuple):
    units: list[Unit]
    is_noun: bool  # whether anything shows that it names a thing


@cache
def _stop_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def stretches_of(sentences: Sequence[str], language: str) -> list[list[Stretch]]:
    """Of each sentence. They are judged together, since one place shows what a word is in the others."""
    spaced = "en" if language in ("zh", "ja", "und") else language
    words = [None if _is_unspaced(text) else _words(text, spaced) for text in sentences]
    pairs = [pair for own in words if own for pair in pairwise(own)]
    usage = _Usage(
        spaced,
        after_article={second.key for first, second in pairs if first.key in _ARTICLES},
        names={second.key for first, second in pairs if second.is_name and is_word(first.key)}
        - {second.key for _, second in pairs if not second.is_name},
    )
    unspaced = _japanese if language == "ja" else _chinese
    return [
        list(unspaced(text) if own is None else usage.stretches(own))
        for text, own in zip(sentences, words, strict=True)
    ]


def _is_unspaced(text: str) -> bool:
    return not text.isascii() and sum(map(is_cjk, text[:40])) > min(len(text), 40) / 5


def _words(text: str, language: str) -> list[Unit]:
    """Words and marks. A word with a capital is a name for now, unless the language gives every noun one."""
    tokens = tokenize(text)
    spans: list[tuple[int, int]] = []
    for at, (start, end) in enumerate(tokens.spans):
        is_joined = (
            at > 1 and tokens.keys[at - 1] in _GLUE and is_word(tokens.keys[at]) and is_word(tokens.keys[at - 2])
        )
        if is_joined and tokens.spans[at - 2][1] + 1 == start:
            spans[-2:] = [(spans[-2][0], end)]
        elif language in ("fr", "it") and (elided := _ELIDED.search(text[start:end])):
            spans += [(start, start + elided.end()), (start + elided.end(), end)][: 1 + (elided.end() < end - start)]
        else:
            spans.append((start, end))
    return [Unit(text[start:end].lower().replace("’", "'"), start, end, text[start].isupper()) for start, end in spans]


class _Usage(NamedTuple):
    language: str
    after_article: set[str]
    names: set[str]

    def stretches(self, words: list[Unit]) -> Iterator[Stretch]:
        units: list[Unit] = []
        before = ""
        for word in [*self._with_whole_names(words), Unit(".", 0, 0)]:
            if self._is_content(word, units[-1].key if units else before):
                units.append(word._replace(is_common=not word.is_name and word.key in _stop_words(self.language)))
                continue
            if units:
                yield Stretch(units, self._is_noun(units, before, word.key))
            units, before = [], word.key

    def _with_whole_names(self, words: list[Unit]) -> list[Unit]:
        """Capitalized words in a row are one unit, as are "Bank of England" and "Boeing 737"."""
        joined: list[Unit] = []
        for at, word in enumerate(words):
            opens = at == 0 or words[at - 1].key in ':"“('
            goes_on = at + 1 < len(words) and words[at + 1].is_name and word.key not in _stop_words(self.language)
            is_name = word.is_name and (
                not opens or word.key in self.names or (goes_on and word.key not in self.after_article)
            )
            is_name = is_name and word.key not in _TITLES and (word.key not in FUNCTION_WORDS or word.key == "one")
            size = 0
            if is_name and joined and joined[-1].is_name:
                size = 1
            elif is_name and len(joined) > 1 and joined[-2].is_name and joined[-1].key in _IN_NAMES:
                size = 2
            elif word.key.isdigit() and len(word.key) < 4 and joined and joined[-1].is_name:
                size, is_name = 1, True
            parts = [*joined[len(joined) - size :], word]
            joined[len(joined) - size :] = [
                Unit(" ".join(part.key for part in parts), parts[0].start, word.end, is_name)
            ]
        return joined

    def _is_content(self, word: Unit, before: str) -> bool:
        key = word.key
        if word.is_name:
            return len(key) > 1
        if len(key) < 2 or not key[0].isalpha() or key[-1] in "'." or "/" in key or "@" in key or "\\" in key:
            return False
        if self.language != "en":
            return key not in _stop_words(self.language) and key not in FUNCTION_WORDS
        if key in FUNCTION_WORDS or key in FILLERS or key in NUMBER_WORDS or key in _TITLES:
            return False
        if looks_finite(key):
            return before in _ARTICLES or "-" in key
        return key in self.after_article or not (key in _stop_words("en") or key.endswith("ly"))

    def _is_noun(self, units: list[Unit], before: str, after: str) -> bool:
        if units[-1].is_name or self.language != "en":
            return units[-1].is_name or self.language != "de"
        # A word before an article has an object, so it is a verb.
        opens = before in _BEFORE_NOUNS or before[:1].isdigit() or (not before and looks_finite(after))
        return opens and after not in _ARTICLES - {"'s"} and not looks_finite(units[-1].key)


def _chinese(text: str) -> Iterator[Stretch]:
    units: list[Unit] = []
    is_noun, start = False, 0
    for word, tag in [*chinese.tagged(chinese.simplified(text)), ("。", "x")]:
        end = start + len(word)
        is_thing = tag.startswith(_NOUN_TAGS)
        # A verb or an adjective may be part of a term, as in 自动驾驶 or 深度学习.
        may_be_part = is_thing or (len(word) > 1 and tag in ("v", "a", "b", "l"))
        if may_be_part and word[0].isalpha() and word not in _stop_words("zh"):
            is_name = tag.startswith((*chinese.NAME_TAGS, "eng"))
            units.append(Unit(word.lower(), start, end, is_name, not is_thing or len(word) < 2, tag == "v"))
            is_noun |= is_thing
        elif units:
            yield Stretch(units, is_noun)
            units, is_noun = [], False
        start = end


def _japanese(text: str) -> Iterator[Stretch]:
    """Its endings and particles are in hiragana, and so part its terms."""
    for term in _JAPANESE_TERM.unicode.finditer(text):
        yield Stretch([Unit(term[0].lower(), *term.span())], True)
