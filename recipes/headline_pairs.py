"""Training pairs for the Chinese headline writer.

The corpora are small, and nearly always have their news in the first sentence, which users' posts do not. So each
pair comes in several forms: with other names, which cannot be learned by heart, and with its sentences in other places.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex
import rjieba
from headline_support import is_misstated, overlap

from gistill.files import Pair, Pairs

_SENTENCE = regex.compile(r"[^。！？\n]+[。！？]*[”」]?")
_NAME_TAGS = ("nr", "ns", "nt", "nz", "n")
_LEAST_OVERLAP = 0.35
_RENAMED, _DROPPED, _MOVED = 0.3, 0.3, 0.4  # the chance for each noun, and for a text's opening
_MOST_CHARS = 160  # of a form; users' texts have up to 200
_CHARS_PER_FORM = 10  # A blurb of one short sentence has little to choose from, and so little to teach.
_FEWEST_FORMS, _MOST_FORMS = 2, 14

Nouns = dict[tuple[str, int], list[str]]  # by tag and length, as often as the corpus has them


def _nouns(text: str) -> dict[str, tuple[str, int]]:
    return {word: (tag, len(word)) for word, tag in rjieba.tag(text) if tag in _NAME_TAGS and len(word) > 1}


def renamed(pair: Pair, own: dict[str, tuple[str, int]], nouns: Nouns, chance: random.Random) -> Pair:
    """With some of its nouns exchanged for others of their kind, alike in the text and the headline."""
    for word, kind in own.items():
        is_torn = word not in pair.summary and any(word[at : at + 2] in pair.summary for at in range(len(word) - 1))
        if chance.random() < _RENAMED / (3 if kind[0] == "n" else 1) and not is_torn:
            other = chance.choice(nouns[kind])
            pair = Pair(pair.document.replace(word, other), pair.summary.replace(word, other))
    return pair


def rearranged(pair: Pair, chance: random.Random) -> Pair:
    """Without its opening or with that further down, and cut to a post's length, if it still supports its headline."""
    sentences, draw = _SENTENCE.findall(pair.document), chance.random()
    while len(sentences) > 2 and sum(map(len, sentences)) > _MOST_CHARS:
        del sentences[chance.randrange(1, len(sentences))]
    if len(sentences) > 1 and draw < _DROPPED + _MOVED:
        opening = sentences.pop(0)
        if draw >= _DROPPED or not _supports("".join(sentences), pair.summary):
            sentences.insert(chance.randint(1, len(sentences)), opening)
    text = "".join(sentences)
    return Pair(text, pair.summary) if _supports(text, pair.summary) else pair


def _supports(text: str, headline: str) -> bool:
    return overlap(text, headline) >= _LEAST_OVERLAP


def _taught(pairs: Iterable[Pair], varied: bool) -> Iterator[Pair]:
    kept = [
        pair
        for pair in pairs
        if _supports(pair.document, pair.summary) and not is_misstated(pair.document, pair.summary)
    ]
    yield from kept
    if varied:
        owns, chance = [_nouns(pair.document) for pair in kept], random.Random(0)
        nouns: Nouns = defaultdict(list)
        for word, kind in (noun for own in owns for noun in own.items()):
            nouns[kind].append(word)
        for pair, own in zip(kept, owns, strict=True):
            forms = min(max(len(pair.document) // _CHARS_PER_FORM, _FEWEST_FORMS), _MOST_FORMS)
            yield from (renamed(rearranged(pair, chance), own, nouns, chance) for _ in range(forms))


def headline_pairs(pairs: Pairs, varied: bool) -> Pairs:
    """Those whose text supports their headline and, if `varied`, their other forms."""
    # Tokenized corpora are cached by this identity, which has to change with the rules.
    rules = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("headline_*.py"))]
    return Pairs(
        pairs.name, lambda skipped: _taught(pairs.read(skipped), varied), lambda: [pairs.fingerprint, rules, varied]
    )
