"""How near each word and sentence of a source is to the topic that the reader asks about."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count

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
            regarding topic thing le la les de des du et el los las y der die das und
            的 了 和 与 及 在 是 有 对 关于 有关 什么 哪些 怎么 怎样 如何 为什么 是否 吗 呢
            总结 概括 介绍 讨论 内容 主要 情况 方面 问题 文章 会议 请"""
        ),
    )
)
_MOST_TERMS = 24
_ON_TOPIC = 0.35
_ANOTHER_FORM = 0.9  # the nearness of a Chinese word that holds the term, or is part of it


@dataclass(frozen=True)
class Nearness:
    """Each from 0 to 1. A term is one of the focus's words that name its topic."""

    focus: list[str]  # all its words
    words: dict[str, float]  # of the source's roots that are near to a term
    sentences: np.ndarray  # [terms, sentences of the story] of each sentence's nearest word

    @property
    def is_absent(self) -> bool:
        """Whether the source has nothing on the topic."""
        return len(self.sentences) > 0 and self.sentences.max() < _ON_TOPIC

    @property
    def weights(self) -> np.ndarray:
        """Of the terms, adding up to 1. One that is everywhere tells no sentence from another."""
        rarity = np.log((self.sentences.shape[1] + 1) / ((self.sentences**2).sum(1) + 0.5))
        return rarity / rarity.sum()


def nearness_to(focus: str, source: Source) -> Nearness:
    asked = _units(focus)
    terms = [unit for unit in dict.fromkeys(asked) if unit not in FUNCTION_WORDS and root_of(unit) not in _ASKING]
    sentences = [_units(sentence.line) for sentence in source.story]
    numbering: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbering.__getitem__, chain.from_iterable(sentences)), np.int64)
    units, starts = list(numbering), np.cumsum([0, *map(len, sentences[:-1])])
    is_english = source.language in ("en", "zh")
    near = np.array([_nearness(term, units, is_english) for term in terms[:_MOST_TERMS]]).reshape(-1, len(units))

    words: dict[str, float] = {}
    nearest = near.max(0, initial=0)
    for unit in np.argsort(nearest)[np.count_nonzero(nearest == 0) :]:
        words |= dict.fromkeys(map(root_of, keys_of(units[unit])), nearest[unit])
    by_sentence = np.array([np.maximum.reduceat(row[places], starts) for row in near]).reshape(-1, len(sentences))
    return Nearness(words_of(focus), words, by_sentence)


def _units(text: str) -> list[str]:
    """Words; for Chinese, whole words rather than characters."""
    words = words_of(text)
    if text.isascii() or not any(map(is_cjk, words)):
        return words
    return [word.lower() for word in chinese.words(chinese.simplified(text)) if is_word(word)] or words


def _nearness(term: str, units: list[str], is_english: bool) -> np.ndarray:
    if is_cjk(term):
        forms = [_ANOTHER_FORM * (term in unit or (len(unit) > 1 and unit in term)) + (term == unit) for unit in units]
        return np.maximum(np.minimum(forms, 1), related_words("zh").nearness([term], units)[0])
    root = root_of(term)
    same = np.array([root_of(unit) == root for unit in units], np.float32)
    if not is_english:
        return same
    related = related_words("en").nearness([term], units)[0] * [unit not in FUNCTION_WORDS for unit in units]
    return np.maximum(same, related)
