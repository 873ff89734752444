"""Training pairs for the Chinese headline writer.

Editors join words from all over a text, and know when that stays true. A small writer that imitates them does not.
So it learns from the headlines that follow their text, and for the others from the stretch that says most of them.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import regex
import rjieba
from headline_support import denies, qualifiers_kept, support

from gistill.files import Pair, Pairs
from gistill.text.alignment import align, copied_runs

_SENTENCE_END = regex.compile(r"[。！？；!?;\n]+|(?<=\p{Han})\.")
_PAUSE = regex.compile(r"，|(?<!\d),|,(?!\d)")
_ASIDE = regex.compile(r"[（(][^（()）]*[）)]|【[^【】]*】")
_MARKS = regex.compile(r"\W")
_STRETCH_CHARS = range(9, 31)
_OPENER = regex.compile(rf"{_PAUSE.pattern}|[：称讯]|[\d今昨明近][日天晚]|[上下中]午|表示|显示|指出|认为|获悉|宣布")
_LEADS_ON = ("称", "说", "表示", "显示", "指出", "认为", "强调", "宣布", "报道", "介绍", "后", "时", "中", "以来")
# A verb, adverb, conjunction, preposition, particle, direction or pronoun.
_NO_SUBJECT_TAGS = ("v", "d", "c", "p", "u", "f", "r")
_LEAST_SUPPORT, _MOST_LEAPS = 0.55, 1
_LEAST_MATCH = 0.4  # of a stretch with the headline that it replaces


def leaps(text: str, headline: str) -> int:
    """How often a headline's next phrase is from earlier in the text, from another sentence, or two clauses on."""
    sentences, pauses = ([mark.end() for mark in marks.finditer(text)] for marks in (_SENTENCE_END, _PAUSE))
    phrases = [(at, at + length - 1) for _, at, length in copied_runs(align(headline, text)) if length > 1]
    return sum(
        start < end
        or bisect_right(sentences, start) > bisect_right(sentences, end)
        or bisect_right(pauses, start) > bisect_right(pauses, end) + 1
        for (_, end), (start, _) in pairwise(phrases)
    )


def _stretches(sentence: str) -> Iterator[str]:
    """From a noun that opens a clause or a report to the end of a clause with a verb: a subject and its predicate."""
    words = rjieba.tag(sentence)
    places = list(accumulate((len(word) for word, _ in words), initial=0))
    openings = {0, *(mark.end() for mark in _OPENER.finditer(sentence))}
    starts = [
        place
        for place, (word, tag) in zip(places, words, strict=False)
        if place in openings and not tag.startswith(_NO_SUBJECT_TAGS) and word not in "，,：:”、"
    ]
    verbs = [place for place, (_, tag) in zip(places, words, strict=False) if tag.startswith("v")]
    for clause, end in pairwise([0, *(pause.start() for pause in _PAUSE.finditer(sentence)), len(sentence)]):
        for start in starts:
            if end - start in _STRETCH_CHARS and any(max(start, clause) < verb < end for verb in verbs):
                yield sentence[start:end]


def best_stretch(text: str, headline: str) -> tuple[float, str]:
    """The stretch with the highest F1 by characters against the headline, after that figure."""
    wanted = Counter(_MARKS.sub("", headline))

    def match(stretch: str) -> float:
        shared = sum(min(times, stretch.count(character)) for character, times in wanted.items())
        return 2 * shared / (len(stretch) + wanted.total())

    found = [stretch for sentence in _SENTENCE_END.split(_ASIDE.sub("", text)) for stretch in _stretches(sentence)]
    for stretch in sorted(found, key=match, reverse=True):
        is_balanced = all(stretch.count(left) == stretch.count(right) for left, right in ("“”", "《》"))
        if is_balanced and not stretch.endswith(_LEADS_ON) and all(qualifiers_kept(text, stretch)):
            return match(stretch), stretch
    return 0.0, ""


def target_for(text: str, headline: str) -> str | None:
    # A rumour and its denial stand far apart, and the headline needs both.
    if support(text, headline) >= _LEAST_SUPPORT and (denies(text) or leaps(text, headline) <= _MOST_LEAPS):
        return headline
    match, stretch = best_stretch(text, headline)
    return stretch if match >= _LEAST_MATCH else None


def _taught(pairs: Iterable[Pair]) -> Iterator[Pair]:
    for pair in pairs:
        if target := target_for(pair.document, pair.summary):
            # Few headlines show how a hedge or a denial is kept, so those count twice.
            yield from [Pair(pair.document, target)] * (2 if qualifiers_kept(pair.document, target) else 1)


def headline_pairs(pairs: Pairs) -> Pairs:
    # Tokenized corpora are cached by this identity, which has to change with the rules.
    rules = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("headline_*.py"))]
    return Pairs(pairs.name, lambda skipped: _taught(pairs.read(skipped)), lambda: [pairs.fingerprint, rules])
