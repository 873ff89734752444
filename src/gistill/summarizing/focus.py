"""How near each word and sentence of a source is to the topic that the reader asks about."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise

import numpy as np

from gistill.runtime.related import related_words
from gistill.summarizing.source import Source
from gistill.text import chinese
from gistill.text.english import FUNCTION_WORDS, word_set
from gistill.text.roots import root_of
from gistill.text.tokens import is_cjk, is_word, keys_of, words_of

# Words that ask, and name no topic.
_ASKING = frozenset(
    map(
        root_of,
        word_set(
            """summarize summarise summary describe explain tell say said discuss discussion talk think thought mention
            happen main general whole overall key point plot story meeting document text article report paper please
            regarding topic thing setting much le la les de des du et el los las y der die das und
            的 了 和 与 及 在 是 有 对 关于 有关 什么 哪些 怎么 怎样 如何 为什么 是否 吗 呢
            总结 概括 介绍 讨论 内容 主要 情况 方面 问题 文章 会议 请"""
        ),
    )
)
_MOST_TERMS = 24
_ANOTHER_FORM = 0.9  # the nearness of a Chinese word that holds the term, or is part of it
_SAME_THING = 0.8  # a nearness at which one term alone shows that the source has the topic
# The nearness that some sentence of a short article reaches by chance, and its growth with the log of a vocabulary.
_BY_CHANCE, _SHORT_ARTICLE, _GROWTH = 0.26, 130, 0.07
_REACHES = (2, 8, 32)  # sentences to either side
_SIGNS = dict.fromkeys("$£€", ("dollars", "cost")) | {"%": ("percent",)}  # A sum tells a cost without the word.
_UNDER_A_HEADING = 0.8  # the share of a heading's nearness that its sentences have


@dataclass(frozen=True)
class Nearness:
    """Each from 0 to 1. A term is one of the focus's words that name its topic."""

    focus: list[str]  # all its words
    words: dict[str, float]  # of the source's roots that are near to a term
    hits: np.ndarray  # [terms, sentences of the story] how surely the sentence speaks of the term
    is_absent: bool = False  # the source has nothing on the topic

    @cached_property
    def coverage(self) -> list[np.ndarray]:
        """How much of the focus each sentence covers, and then ever more of its surroundings. None without terms."""
        if not len(self.hits):
            return []
        # A term that is everywhere tells no sentence from another.
        rarity = np.log((self.hits.shape[1] + 1) / (self.hits.sum(1) + 0.5))
        weights = rarity / rarity.sum()
        covered = [weights @ self.hits]
        for reach in _REACHES:
            fading = np.exp(-np.abs(np.arange(-3 * reach, 3 * reach + 1)) / reach) / reach**0.5
            around = np.array([np.convolve(row, fading)[3 * reach : -3 * reach] for row in self.hits])
            covered.append(weights @ -np.expm1(-around))
        return covered


def nearness_to(focus: str, source: Source) -> Nearness:
    asked = _units(focus)
    terms = [unit for unit in dict.fromkeys(asked) if unit not in FUNCTION_WORDS and root_of(unit) not in _ASKING]
    if not terms:
        return Nearness(words_of(focus), {}, np.zeros((0, len(source.story))))
    sentences = [dict.fromkeys(_units(sentence.line)) for sentence in source.story]
    numbering: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbering.__getitem__, chain.from_iterable(sentences)), np.int64)
    units, starts = list(numbering), np.cumsum([0, *map(len, sentences[:-1])])
    near = np.array([_nearness(term, units, source.language in ("en", "zh")) for term in terms[:_MOST_TERMS]])

    words: dict[str, float] = {}
    nearest = near.max(0)
    for unit in np.argsort(nearest)[np.count_nonzero(nearest == 0) :]:
        words |= dict.fromkeys(map(root_of, keys_of(units[unit])), nearest[unit])
    # Each related word of a sentence is further evidence.
    hits = np.array([1 - np.multiply.reduceat((1 - row**2)[places], starts) for row in near])
    hits = np.maximum(hits, _UNDER_A_HEADING * hits[:, _headings(source)])
    by_chance = _BY_CHANCE + _GROWTH * max(0.0, np.log(len(units) / _SHORT_ARTICLE))
    return Nearness(
        words_of(focus), words, hits, bool(near.max() < _SAME_THING and np.sqrt(hits.max(1)).mean() < by_chance)
    )


def _headings(source: Source) -> list[int]:
    """The place of each sentence's heading, or its own if it has none. A title is about all, so it tells nothing."""
    places, heading = [0], None
    for place, (before, sentence) in enumerate(pairwise(source.story), 1):
        if sentence.document != before.document:
            heading = None
        elif sentence.block.kind == "heading":
            heading = place
        places.append(heading or place)
    return places


def _units(text: str) -> list[str]:
    """Words; for Chinese, whole words rather than characters."""
    words = [word for key in keys_of(text) for word in _SIGNS.get(key, (key,)) if is_word(word)]
    if text.isascii() or not any(map(is_cjk, words)):
        return words
    return [word.lower() for word in chinese.words(chinese.simplified(text)) if is_word(word)] or words


def _nearness(term: str, units: list[str], has_vectors: bool) -> np.ndarray:
    if is_cjk(term):
        forms = [_ANOTHER_FORM * (term in unit or (len(unit) > 1 and unit in term)) + (term == unit) for unit in units]
        return np.maximum(np.minimum(forms, 1), related_words("zh").nearness([term], units)[0])
    root = root_of(term)
    same = np.array([root_of(unit) == root for unit in units], np.float32)
    if not has_vectors:
        return same
    related = related_words("en").nearness([term], units)[0] * [unit not in FUNCTION_WORDS for unit in units]
    return np.maximum(same, related)
