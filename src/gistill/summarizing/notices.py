"""Telling a document's running text from the notices that it repeats."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

_NOTICE_REPEATS = 3
_TEMPLATE_REPEATS, _TEMPLATE_SHARE, _STOCK_PHRASES = 8, 0.02, 0.7
_SHORTEST_STORY = 25
_DIGITS = re.compile(r"\d+")


def running_text(keys: list[str], words: np.ndarray, sizes: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """For each sentence, whether it is running text. Each document is judged alone.

    `words` are all sentences' words, as places in `keys`; `sizes` and `documents` have an entry for each sentence.
    """
    first_like: dict[str, int] = {}
    shapes = [at if key.isalpha() else first_like.setdefault(_DIGITS.sub("0", key), at) for at, key in enumerate(keys)]
    shaped = np.array(shapes, np.int64)[words]
    edges, found = np.append(0, sizes.cumsum()), sizes > 0
    for numbers in np.split(worded := np.flatnonzero(found), np.flatnonzero(np.diff(documents[worded])) + 1):
        if len(numbers) > 1:
            part = slice(edges[numbers[0]], edges[numbers[-1] + 1])
            found[numbers] = _story(words[part], sizes[numbers], _templated(shaped[part], sizes[numbers]))
    return found


def _story(words: np.ndarray, sizes: np.ndarray, is_templated: np.ndarray) -> np.ndarray:
    wordings = [words[start:end].tobytes() for start, end in pairwise([0, *sizes.cumsum().tolist()])]
    uses = Counter(wordings)
    story = ~is_templated & [uses[wording] < _NOTICE_REPEATS for wording in wordings]
    is_first = np.zeros_like(story)
    is_first[list({wording: at for at, wording in reversed(list(enumerate(wordings)))}.values())] = True
    # Where next to nothing is left, the repeated text is the story.
    return story if sizes[story].sum() >= min(_SHORTEST_STORY, sizes[is_first].sum() / 5) else is_first


def _distinct(ordered: np.ndarray) -> np.ndarray:
    """Many times faster than `np.unique`, which would hash them."""
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


def _templated(words: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whether each sentence is made of three-word phrases that many others have."""
    count, base = len(sizes), words.max() + 1
    many = max(_TEMPLATE_REPEATS, int(np.ceil(_TEMPLATE_SHARE * count)))
    owners = np.repeat(np.arange(count), sizes)
    inside = owners[:-2] == owners[2:]
    phrases = ((words[:-2] * base + words[1:-1]) * base + words[2:])[inside]
    ordered = np.sort(phrases)
    common = ordered[many - 1 :][ordered[many - 1 :] == ordered[: 1 - many]]
    if not len(common):  # as in most texts
        return np.zeros(count, bool)
    common, owners = _distinct(common), owners[2:][inside]
    kinds = common.searchsorted(phrases).clip(max=len(common) - 1)
    is_common = common[kinds] == phrases
    holders = np.bincount(_distinct(np.sort((kinds * count + owners)[is_common])) // count)
    is_stock = is_common & (holders[kinds] >= many)
    return np.bincount(owners, is_stock, count) > _STOCK_PHRASES * np.bincount(owners, minlength=count)
