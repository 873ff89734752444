"""What the document scorer learns from: each permitted corpus, and made-up requests with a focus."""

import json
import lzma
import math
import random
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gistill.evaluation.lowercase import with_capitals
from gistill.models.document_inputs import DocumentInputs
from gistill.runtime.locating import Models
from gistill.runtime.related import related_words
from gistill.summarizing.cues import cues_of
from gistill.summarizing.focus import nearness_to
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Source
from gistill.summarizing.words import Words
from gistill.text import chinese
from gistill.text.english import FUNCTION_WORDS
from gistill.text.roots import root_of
from gistill.text.sentences import split_sentences
from gistill.text.tokens import is_cjk, words_of

# How many examples each corpus gives (a small one gives its pairs again, with other draws), and its share of the steps.
CORPORA = {
    "cnndm-cased": (2500, 8),
    "cnndm": (7000, 22),
    "papers-acl": (900, 11),
    "papers-arxiv": (250, 4),
    "papers-pubmed": (250, 4),
    "scitldr": (500, 2),
    "meetings": (310, 5),
    "meetings-focus": (1257, 10),
    "stories-focus": (400, 4),
    "judgments": (260, 3),
    "wikipedia": (1800, 10),
    "reviews": (120, 1),
    "compression": (300, 0.5),
    "zh-wikipedia": (2400, 10),
    "zh-chinanews": (1200, 4),
    "zh-cctv": (600, 2),
    "zh-baidu": (300, 0.5),
    "csl": (300, 0.5),
}
# Those from which requests with a focus are made up, and how many.
FOCUSED = {"cnndm-cased": (500, 3), "wikipedia": (400, 2), "papers-acl": (150, 1), "zh-wikipedia": (400, 2)}
KNOWN_ROOTS = 20_000
WITHOUT_VOCABULARY = 0.2  # of the examples, which stand for the languages that it does not know
# These corpora have taken the summary out of the document, while real papers and articles open with it.
WITH_ABSTRACT = {
    "papers-acl": "Abstract\n",
    "papers-arxiv": "abstract\n",
    "papers-pubmed": "",
    "wikipedia": "",
    "zh-wikipedia": "",
}
SHARE_WITH_ABSTRACT = 0.12
# No permitted corpus has several sentences for a Chinese report, so there its headline and its lede stand for them.
WITH_LEDE = ("zh-chinanews", "zh-cctv")
SHORTEST_LINE = 6  # words; a scrap of keywords is never the right choice


class Request(NamedTuple):
    documents: list[str]
    summary: str
    focus: str | None = None


class Example(NamedTuple):
    inputs: DocumentInputs
    word_uses: np.ndarray  # in the summary
    pair_uses: np.ndarray
    best: np.ndarray  # whether the best choice of sentences has each


def rows_of(data: Path, corpus: str, split: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for shard in sorted((data / corpus).glob(f"{split}*.jsonl.xz")):
        with lzma.open(shard, "rt", encoding="utf-8") as file:
            rows += map(json.loads, file)
    # `cnndm-cased` is nearly all CNN, so `cnndm` gives the Daily Mail.
    return [row for row in rows if "cnn" not in row["document"]] if corpus == "cnndm" else rows


def commonest_roots(data: Path) -> list[str]:
    """By the share of documents that have them, each corpus counting alike."""
    shares: Counter[str] = Counter()
    for corpus in CORPORA:
        rows = rows_of(data, corpus, "train")[:1500]
        for row in rows:
            shares.update(dict.fromkeys(map(root_of, words_of(row["document"][:12_000])), 1 / (len(rows) + 300)))
    return sorted(shares, key=lambda root: (-shares[root], root))[:KNOWN_ROOTS]


def plain_requests(corpus: str, rows: list[dict[str, Any]], count: int, draw: random.Random) -> Iterator[Request]:
    rows = draw.sample(rows, len(rows))
    for number in range(count):
        row = rows[number % len(rows)]
        document, summary = row["document"], draw.choice(row.get("references") or [row["summary"]])
        if corpus == "cnndm":  # Its text is in lower case, and real news is not.
            document = with_capitals(document)
        if corpus in WITH_ABSTRACT and draw.random() < SHARE_WITH_ABSTRACT:
            document = f"{WITH_ABSTRACT[corpus]}{' '.join(summary.splitlines())}\n{document}"
        if corpus in WITH_LEDE and len(sentences := split_sentences(document)) > 3:
            summary = "\n".join([summary, *sentences[: draw.randint(0, 2)]])
        yield Request(document.splitlines() if corpus == "reviews" else [document], summary, row.get("query"))


def focused_requests(
    rows: list[dict[str, Any]], count: int, ranks: dict[str, int], draw: random.Random
) -> Iterator[Request]:
    """A few rare words of a summary, or words related to them, ask for it from among several documents in one."""
    for _ in range(count):
        row, *others = draw.sample(rows, draw.choice([1, 1, 2, 3]))
        summary = row["summary"] if others and draw.random() < 0.5 else draw.choice(row["summary"].splitlines())
        is_chinese = any(map(is_cjk, summary))
        units = chinese.words(summary) if is_chinese else words_of(summary)
        document = row["document"].lower()
        telling = {unit for unit in units if len(unit) > 1 and unit.isalpha() and unit not in FUNCTION_WORDS}
        rarest = sorted(
            (unit for unit in telling if unit in document), key=lambda unit: (-ranks.get(root_of(unit), 5_000), unit)
        )[:5]
        if rarest:
            terms = draw.sample(rarest, min(len(rarest), draw.randint(1, 3)))
            terms = [_related(term, is_chinese, draw) if draw.random() < 0.3 else term for term in terms]
            texts = draw.sample([each["document"] for each in (row, *others)], 1 + len(others))
            yield Request(["\n\n".join(texts)], summary, " ".join(terms))


def _related(term: str, is_chinese: bool, draw: random.Random) -> str:
    related = related_words("zh" if is_chinese else "en")
    if term not in related.rows:
        return term
    others = draw.sample(list(related.rows), 3_000)
    return others[int(related.nearness([term], others)[0].argmax())]


def example_of(request: Request, ranks: dict[str, int], models: Models, draw: random.Random) -> Example | None:
    source, summary = Source.of(request.documents), [root_of(word) for word in words_of(request.summary)]
    if not (source.story and summary):
        return None
    words, knows_words = Words.of(source), draw.random() > WITHOUT_VOCABULARY
    head = models.english_head if knows_words and source.language == "en" else None
    goal = max(5, round(len(summary) * math.exp(draw.gauss(0, 0.3))))
    nearness = nearness_to(request.focus, source) if request.focus else None
    inputs = cues_of(source, words, ranks if knows_words else {}, head, goal, nearness)

    numbers = [words.numbering.get(root, -1) for root in summary]
    word_uses = np.bincount([number for number in numbers if number >= 0], minlength=len(words.numbering))
    pair_uses = np.isin(words.bigrams, [first << 32 | second for first, second in pairwise(numbers)])
    narrow = DocumentInputs(*(array.astype(np.int32 if array.dtype == np.int64 else np.float16) for array in inputs))
    return Example(
        narrow, word_uses.astype(np.int16), pair_uses, _best_choice(words, word_uses, pair_uses, len(summary))
    )


def _best_choice(words: Words, word_uses: np.ndarray, pair_uses: np.ndarray, length: int) -> np.ndarray:
    """The sentences that a greedy search picks when it may see the summary."""
    wanted = np.concatenate([word_uses, pair_uses]).astype(float)
    offers = Salience.of(words, np.ones(len(word_uses)), np.full(len(word_uses), 0.5), np.ones(len(pair_uses))).story
    owners = np.arange(len(words.sizes)).repeat(np.diff(offers.edges))
    matters = wanted[offers.grams] > 0
    grams, owners = offers.grams[matters], owners[matters]
    times = np.where(grams < len(word_uses), -np.log2(offers.fading[matters].clip(1e-30)), 1)
    best, gain, total = np.zeros(len(words.sizes), bool), 0.0, 0
    is_open = (words.sizes >= SHORTEST_LINE) | (words.sizes == words.sizes.max())
    while True:
        gains = np.bincount(owners, np.minimum(times, wanted[grams]), len(best)) * (is_open & ~best)
        pick = (gains / (words.sizes + 12)).argmax()
        if (gain + gains[pick]) / (total + words.sizes[pick] + length) <= gain / (total + length):
            return best
        best[pick], gain, total = True, gain + gains[pick], total + words.sizes[pick]
        wanted[grams[owners == pick]] = (wanted[grams] - times)[owners == pick].clip(0)


def examples_of(data: Path, ranks: dict[str, int]) -> Iterator[tuple[str, float, list[Example]]]:
    """Each kind's name, its share of the steps, and its examples."""
    models = Models.load(None, "cpu", 1)
    for corpus, (count, share) in CORPORA.items():
        draw, rows = random.Random(corpus), rows_of(data, corpus, "train")
        kinds = {corpus: (share, plain_requests(corpus, rows, count, draw))}
        if corpus in FOCUSED:
            kinds[f"{corpus} with a focus"] = (
                FOCUSED[corpus][1],
                focused_requests(rows, FOCUSED[corpus][0], ranks, draw),
            )
        for name, (weight, requests) in kinds.items():
            yield name, weight, [found for request in requests if (found := example_of(request, ranks, models, draw))]
