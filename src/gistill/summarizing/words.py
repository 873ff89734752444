"""The words and bigrams of a source's running text, as numbers."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np

from gistill.summarizing.source import Source
from gistill.text.roots import root_of


@dataclass(frozen=True, eq=False)
class Words:
    """A word is a root. A sentence's last word makes a bigram with its end, which has the number after all words."""

    numbering: dict[str, int]
    places: np.ndarray  # of the story's words among the source's tokens
    tokens: np.ndarray  # the word at each of those
    sizes: np.ndarray  # of the story's sentences
    owners: np.ndarray  # each token's sentence, by its place in the story
    bigrams: np.ndarray  # the distinct ones, as sorted codes
    pairs: np.ndarray  # the one that each token starts

    @classmethod
    def of(cls, source: Source) -> "Words":
        places = (source.is_word & source.in_story[source.owners]).nonzero()[0]
        keys, every_key = source.tokens[places], list(source.numbering)
        numbering: defaultdict[str, int] = defaultdict(count().__next__)
        in_use, roots = np.bincount(keys).nonzero()[0], np.zeros(len(every_key), np.int64)
        roots[in_use] = [numbering[root_of(every_key[key])] for key in in_use.tolist()]
        tokens, sizes = roots[keys], source.sizes[source.in_story]
        followers = np.empty_like(tokens)
        followers[:-1] = tokens[1:]
        followers[sizes.cumsum() - 1] = len(numbering)
        bigrams, pairs = np.unique(bigram_codes(tokens, followers), return_inverse=True)
        return cls(dict(numbering), places, tokens, sizes, np.arange(len(sizes)).repeat(sizes), bigrams, pairs)

    @property
    def bigram_words(self) -> tuple[np.ndarray, np.ndarray]:
        return self.bigrams >> 32, self.bigrams & 0xFFFF_FFFF


def bigram_codes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One number for each pair of words; below 0 if one of them is -1."""
    return first << 32 | second
