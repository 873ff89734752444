"""Train the bundled English writers on FLAN-T5 and put them into the package.

    python recipes/writers.py en-abstractive --data data
    python recipes/writers.py en-headline --data data

`--data` is the folder of corpora that docs/measurements.md describes. The same command goes on with a stopped run.

A writer that learns from summaries which say more than their texts learns to invent. So each pair is made of what the
writer will be given, the scorer's excerpt, and of only those lines of the summary that this excerpt supports.
"""

import argparse
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # as the command does

import torch

import gistill
from gistill.files import Pair, open_corpus
from gistill.runtime.live import Model
from gistill.settings import change
from gistill.text.closing import is_closed
from gistill.text.english import FUNCTION_WORDS, NEGATIONS, POINTERS, THIRD_PERSON, word_set
from gistill.text.sentences import split_sentences
from gistill.text.tokens import words_of
from gistill.training.checkpoint import CHECKPOINT, Checkpoint
from gistill.training.export import export

PACKAGE = Path(__file__).parent.parent / "src" / "gistill" / "bundled"
BASE = "google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"
STORIES, EXCERPT_WORDS, LONG_SUMMARY, FEWEST_WORDS = 7_000, 190, 38, 24
HEADLINE_WORDS = range(7, 16)
STEM = 4  # letters, by which two forms of a word are matched
LABEL = re.compile(r"^NEW: *")
# What deleting words by machine leaves behind: a wrong article, a stranded verb or preposition, odd quotes.
BROKEN = re.compile(
    r"\ban [^aeiouhA-Z\d]|\ba [aeio]|\b(is|are|was|were|has|have|to|of|for|announced|reported)\.?$|``|''"
)
# A shorter sentence that drops one of these claims more than its source does.
HEDGES = NEGATIONS | word_set(
    "allegedly alleged reportedly suspected accused apparently may might could if unless possibly likely almost nearly"
)

Pairs = Iterator[tuple[str, str]]
Corpus = Callable[[str], Iterable[Pair]]


@lru_cache(maxsize=1024)
def stems(text: str) -> set[str]:
    return {word[:STEM] for word in words_of(text) if word not in FUNCTION_WORDS}


def closest(line: str, sentences: list[str]) -> str:
    said = stems(line)
    return max(sentences, key=lambda sentence: len(said & stems(sentence)))


def is_supported(line: str, sentences: list[str]) -> bool:
    """Most of its words are in one sentence, nearly all in the text, and so is every name and number."""
    said, text = stems(line), " ".join(sentences)
    facts = stems(" ".join(word for word in line.split()[1:] if not word.islower()))
    nearest = closest(line, sentences)
    return (
        len(said) >= 3
        and facts <= stems(text)
        and len(said & stems(text)) >= 0.75 * len(said)
        and len(said & stems(nearest)) >= 0.6 * len(said)
        and (NEGATIONS.isdisjoint(words_of(line)) or not NEGATIONS.isdisjoint(words_of(nearest)))
    )


def stands_alone(line: str) -> bool:
    return line[:1].isupper() and THIRD_PERSON.union(POINTERS).isdisjoint(words_of(line)[:1])


def highlights(story: Pair) -> list[str]:
    return [LABEL.sub("", line) for line in story.summary.splitlines()]


def excerpts(stories: list[Pair]) -> Iterator[str]:
    texts = (story.document for story in stories)
    return map(str, gistill.Summarizer.load().summarize_many(texts, max_words=EXCERPT_WORDS, strict=False))


def summary_pairs(corpus: Corpus) -> Pairs:
    stories = list(islice((s for s in corpus("cnndm-cased") if len(s.summary.split()) >= LONG_SUMMARY), STORIES))
    for story, excerpt in zip(stories, excerpts(stories), strict=True):
        sentences = split_sentences(story.document)
        lines = [line for line in highlights(story) if is_supported(line, sentences)]
        # The sentences that the lines come from take the place of the excerpt's last ones.
        needed = {closest(line, sentences) for line in lines}
        others = [sentence for sentence in excerpt.splitlines() if sentence not in needed]
        room = EXCERPT_WORDS - len(" ".join(needed).split())
        sizes = accumulate(len(sentence.split()) for sentence in others)
        chosen = needed | {sentence for sentence, size in zip(others, sizes, strict=True) if size <= room}
        read = [sentence for sentence in dict.fromkeys(sentences) if sentence in chosen]
        lines = [line for line in lines if is_supported(line, read)]
        lines.sort(key=lambda line: read.index(closest(line, read)))
        if len(" ".join(lines).split()) >= FEWEST_WORDS and stands_alone(lines[0]):
            yield "\n".join(read), "\n".join(line if is_closed(line) else f"{line}." for line in lines)
    for paper in islice(corpus("scitldr"), 500):
        if is_supported(paper.summary, paper.document.splitlines()) and is_closed(paper.summary):
            yield paper.document, paper.summary


def headline_pairs(corpus: Corpus) -> Pairs:
    def fits(line: str) -> bool:
        return len(line.split()) in HEADLINE_WORDS and stands_alone(line) and not BROKEN.search(line)

    singles = list(islice(corpus("compression"), 6_000))
    for number, pair in enumerate(singles):
        dropped = HEDGES.intersection(words_of(pair.document)).difference(words_of(pair.summary))
        if fits(pair.summary) and not dropped:
            # Other sentences follow it, or the writer would shorten only where it is given one.
            following = [singles[number - back].document for back in range(1, 1 + number % 3)]
            yield "\n".join([pair.document, *following]), pair.summary.removesuffix(".")
    for story in corpus("cnndm-cased"):
        opening, line = story.document.splitlines()[:3], highlights(story)[0]
        if fits(line) and is_supported(line, opening):
            yield "\n".join(opening), line.removesuffix(".")
    for paper in corpus("scitldr"):
        sentences, said = paper.document.splitlines(), stems(paper.summary)
        best = sorted(sentences, key=lambda sentence: -len(said & stems(sentence)))[:2]
        read = [sentence for number, sentence in enumerate(sentences) if sentence in best or not number]
        if len(paper.summary.split()) in range(6, 19) and is_supported(paper.summary, read):
            yield "\n".join(read), paper.summary.removesuffix(".")


@dataclass(frozen=True)
class Recipe:
    pairs: Callable[[Corpus], Pairs]
    data: str
    epochs: float
    terms: tuple[str, ...]
    settings: dict[str, Any]
    in_use: dict[str, Any] = field(default_factory=dict)  # chosen on validation stories


NEWS = (
    "CNN/DailyMail (Hermann et al., 2015; See et al., 2017), part of the training split. "
    "The stories and their highlights are their publishers' copyright."
)
PAPERS = "SciTLDR (Cachola et al., 2020), training split, Apache-2.0."
SENTENCES = "Sentence compression (Filippova and Altun, 2013), machine-derived. No terms are stated."
RECIPES = {
    "en-abstractive": Recipe(
        summary_pairs,
        "cnndm-cased + scitldr",
        epochs=1,
        terms=(NEWS, PAPERS),
        settings={
            "training.learning_rate": 5e-3,
            "model.source_tokens": 288,
            "model.target_tokens": 110,
            "search.min_tokens": 55,
        },
        # The scorer chooses better than this writer does, so it is left to put each chosen sentence in its own words.
        in_use={
            "model.source_tokens": 176,
            "model.target_tokens": 48,
            "search.by_sentence": True,
            "search.block_ngram": 4,
        },
    ),
    "en-headline": Recipe(
        headline_pairs,
        "compression + cnndm-cased + scitldr",
        epochs=1,
        terms=(SENTENCES, NEWS, PAPERS),
        settings={
            "base.prompt": "Write a headline for this article:",
            "model.source_tokens": 144,
            "model.target_tokens": 36,
            "training.batch_size": 16,
            "training.learning_rate": 6e-3,
            "search.min_tokens": 7,
            "search.usual_words": 12,
        },
        in_use={"search.salience_weight": 1.0},
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=RECIPES)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where checkpoints and logs go")
    arguments = parser.parse_args()
    recipe, run = RECIPES[arguments.model], arguments.runs / arguments.model

    def split(name: str) -> list[tuple[str, str]]:
        return list(recipe.pairs(lambda corpus: open_corpus(arguments.data / corpus)[name]))

    begun = (run / CHECKPOINT).exists()
    if not (begun and Checkpoint.load(run).position.finished):
        data = {name: split(name) for name in ("train", "validation")}
        settings = recipe.settings | {"search.calibrate": False, "base.names_speakers": False}
        gistill.train(data, run, base=BASE, epochs=recipe.epochs, settings=settings, resume=begun)

    # The last weights: there are too few validation pairs to prefer earlier ones.
    model, last = Model.load(run), Checkpoint.load(run)
    model.network.load_state_dict({name: last.tensors[f"network.{name}"] for name in model.network.state_dict()})
    kept = {key: value for key, value in model.record.items() if key not in ("scores", "validation_pairs")}
    model.settings = change(model.settings, recipe.settings | recipe.in_use)
    model.record = kept | {
        "flag": f"--{arguments.model.removeprefix('en-')}",
        "data": recipe.data,
        "terms": recipe.terms,
        "step": last.position.step,
        "minutes": last.position.seconds / 60,
    }
    model.save(PACKAGE / arguments.model, torch.float16)
    export(PACKAGE / arguments.model)


if __name__ == "__main__":
    main()
