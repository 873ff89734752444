"""What the whole document shows of each word, bigram and sentence: the document scorer's inputs."""

import re
from collections import Counter

import numpy as np

from gistill.models.document_inputs import ASKED_CUES, FOCUS_CUES, DocumentInputs
from gistill.runtime.protocols import Scorer
from gistill.summarizing.focus import Nearness
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.summarizing.words import Words
from gistill.text.english import FILLERS, SPEAKERS
from gistill.text.roots import root_of

_TENTHS = 10
# The salience head learned from openings, and takes most of a summary's time. The rest is known by its statistics.
_OPENING_TOKENS, _MOST_OPENINGS = 500, 12
# Words of the speaker and the listener, and of hesitation. Summaries in any language do without them.
_SPOKEN = frozenset(map(root_of, {*SPEAKERS, *FILLERS, *"我你您就吧呢嘛这那个"}))
_CAPITALIZED = re.compile(r"(?<=[\w,] )[^\W\d_a-z]\w+")
_ENDS = {".": 1, "。": 1, "!": 1, '"': 1, "'": 1, ")": 1, "?": 2, ":": 3}


def cues_of(
    source: Source, words: Words, ranks: dict[str, int], head: Scorer | None, goal: int, nearness: Nearness | None
) -> DocumentInputs:
    """`ranks` are those of the roots that the scorer knows: none, for a language that it does not."""
    tokens, owners, total, roots = words.tokens, words.owners, len(words.tokens), list(words.numbering)
    documents = np.array([sentence.document for sentence in source.story])
    documents = np.cumsum(np.diff(documents, prepend=documents[0]) > 0)
    lengths = np.bincount(documents, words.sizes)
    # Each document of several has its own start.
    offsets = np.arange(total) - (lengths.cumsum() - lengths)[documents][owners]
    shares = offsets / lengths[documents][owners]
    opinions = _opinions(source, head, total)

    uses, word_cues = _gram_cues(tokens, len(roots), offsets, shares, opinions[:, [0, 1, 3]])
    pair_uses, pair_cues = _gram_cues(words.pairs, len(words.bigrams), offsets, shares, opinions[:, [2, 3]])
    spread = _spread(tokens, len(roots), (shares * _TENTHS).astype(np.int64), _TENTHS)
    breadth = _spread(tokens, len(roots), documents[owners] % _TENTHS, min(len(lengths), _TENTHS))
    near = [nearness.words.get(root, 0.0) for root in roots] if nearness else np.zeros(len(roots))
    letters = np.fromiter(map(len, roots), float, len(roots))
    kinds = np.zeros((3, len(roots)))
    for row, members in zip(kinds, ([root for root in roots if root < ":"], _SPOKEN, _names(source)), strict=True):
        row[[words.numbering[root] for root in members if root in words.numbering]] = 1
    word_cues += [spread, breadth, np.log(uses / total) / 8, np.minimum(letters, 8) / 8, *kinds, near]

    first, second = words.bigram_words
    is_whole = second < len(roots)
    second = second * is_whole
    pair_cues += [pair_uses / uses[first], pair_uses / uses[second], is_whole]

    starts = words.sizes.cumsum() - words.sizes
    sentence_cues, headings = _sentence_cues(source.story)
    sentence_cues += [np.log1p(words.sizes) / 4, np.log1p(offsets[starts]) / 8, shares[starts]]
    sentence_cues += [np.log(lengths[documents] - offsets[starts]) / 8, _centrality(words, uses)]
    sentence_cues += [
        *(np.add.reduceat(opinions, starts) / words.sizes[:, None]).T,
        *_focus_cues(nearness, len(starts)),
    ]

    is_focused = bool(nearness and nearness.coverage)
    asked = np.log([goal, total, goal / total, len(lengths), len(roots) / total]) / 4
    asked = np.append(asked, [is_focused, bool(ranks), uses[letters == 1].sum() / total])
    assert len(asked) == ASKED_CUES
    return DocumentInputs(
        ranks=np.array([ranks.get(root, 0) for root in roots], np.int64),
        word_cues=np.array(word_cues, np.float32).T.copy(),
        pair_words=np.stack([first, second]),
        pair_cues=np.array(pair_cues, np.float32).T.copy(),
        sentence_cues=np.array(sentence_cues, np.float32).T.copy(),
        openers=tokens[starts],
        headings=headings,
        tokens=tokens,
        pairs=words.pairs,
        owners=owners,
        focus=np.array([0, *(ranks.get(root_of(word), 0) for word in (nearness.focus if nearness else ()))], np.int64),
        asked=asked.astype(np.float32),
    )


def _names(source: Source) -> set[str]:
    """The roots of the words that have a capital inside a sentence."""
    found = () if source.is_unspaced else set(_CAPITALIZED.findall(source.text))
    return {root_of(word.lower()) for word in found if word[0].isupper()}


def _opinions(source: Source, head: Scorer | None, total: int) -> np.ndarray:
    """For each word of the story [words, 4]: the head's three chances, and whether it read that far."""
    opinions = np.zeros((total, 4), np.float32)
    if head is None:
        return opinions
    places = source.in_story[source.owners].nonzero()[0]
    documents = np.array([sentence.document for sentence in source.sentences])[source.owners[places]]
    starts = np.flatnonzero(np.diff(documents, prepend=-1)).tolist()
    ends = [*starts[1:], len(places)]
    openings = [np.arange(start, min(end, start + _OPENING_TOKENS)) for start, end in zip(starts, ends, strict=True)]
    openings = openings[:: -(-len(openings) // _MOST_OPENINGS)]
    chances = head.chances(list(source.numbering), [source.tokens[places[opening]] for opening in openings])
    is_word, read = source.is_word[places], np.concatenate(openings)
    rows = (is_word.cumsum() - 1)[read[is_word[read]]]
    opinions[rows, :3], opinions[rows, 3] = np.concatenate(chances)[is_word[read]], 1
    return opinions


def _gram_cues(
    grams: np.ndarray, count: int, offsets: np.ndarray, shares: np.ndarray, opinions: np.ndarray
) -> tuple[np.ndarray, list]:
    """Each gram's uses; and its cues, from where it occurs and from the head's opinions, the last being "read"."""
    uses = np.bincount(grams, minlength=count)
    first, last = np.empty(count, np.int64), np.empty(count, np.int64)
    places = np.arange(len(grams))
    last[grams], first[grams[::-1]] = places, places[::-1]
    *sums, read = (np.bincount(grams, column, count) for column in opinions.T)
    means = [column / np.maximum(read, 1) for column in sums]
    where = [np.log1p(offsets[first]) / 8, shares[first], shares[last]]
    return uses, [np.log(uses) / 3, 1 / uses, *where, read > 0, *means]


def _spread(tokens: np.ndarray, count: int, parts: np.ndarray, part_count: int) -> np.ndarray:
    """The share of the parts in which each word occurs."""
    occurs = np.zeros((part_count, count), bool)
    occurs[parts, tokens] = True
    return occurs.sum(0) / part_count


def _centrality(words: Words, uses: np.ndarray) -> np.ndarray:
    """How like the rest of the document each sentence is, by words that are not everywhere. The likest has 1."""
    rarity = np.log1p(len(words.sizes) / uses) ** 2
    shared = np.bincount(words.owners, (rarity * (uses - 1))[words.tokens])
    likeness = shared / np.sqrt(np.bincount(words.owners, rarity[words.tokens]))
    return likeness / max(likeness.max(), 1e-9)


def _sentence_cues(story: list[Sentence]) -> tuple[list, np.ndarray]:
    """From structure; and the place of each sentence's heading, or its own if it has none."""
    talk = Counter(sentence.speaker for sentence in story)
    rows, headings, heading, before = [], [], -1, story[0]
    for place, sentence in enumerate(story):
        kind, end = sentence.block.kind, _ENDS.get(sentence.keys[-1], 0)
        heading = place if kind == "heading" else heading if sentence.document == before.document else -1
        headings.append(heading if heading >= 0 else place)
        rows.append(
            (
                kind == "heading",
                kind == "item",
                kind == "turn",
                sentence.block is not before.block,
                1 / (place - heading + 1) if heading >= 0 else 0,
                end == 1,
                end == 2,
                end == 3,
                '"' in sentence.keys,
                "(" in sentence.keys,
                sentence.keys.count(",") / len(sentence.keys),
                talk[sentence.speaker] / len(story) if sentence.speaker else 0,
            )
        )
        before = sentence
    return list(np.array(rows, np.float32).T), np.array(headings, np.int64)


def _focus_cues(nearness: Nearness | None, sentences: int) -> list[np.ndarray]:
    """How much of the focus is covered by each sentence, and by ever more of its surroundings; also beside the best."""
    if not (nearness and (covered := nearness.coverage)):
        return [np.zeros(sentences)] * FOCUS_CUES
    return [*covered, *(each / max(each.max(), 1e-9) for each in covered), nearness.hits.max(0)]
