"""ROUGE-1 on each kind of document, beside its opening words, LexRank and Gistill 0.2.0, all at one length.

    python benchmarks/kinds.py DATA

The length is the median of the corpus's summaries. 0.2.0 is taken from this repository's history, and needs torch.
The baselines' summaries are kept in --cache, so a second run takes a fraction of the time.
"""

import argparse
import io
import json
import lzma
import os
import subprocess
import sys
import tarfile
import tempfile
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import gistill
from gistill.evaluation import paired_difference
from gistill.metric.stemmer import stem
from gistill.summarizing.limits import count_words
from gistill.text.english import FUNCTION_WORDS
from gistill.text.sentences import split_sentences
from gistill.text.tokens import words_of

ROOT = Path(__file__).parent.parent
RELEASE = "0c23932"
TRAINED_ON = ("papers-acl", "papers-arxiv", "papers-pubmed", "meetings", "meetings-focus", "judgments", "wikipedia")
TRAINED_ON += ("zh-wikipedia", "stories-focus")
NEVER_SEEN = ("earnings-calls", "zh-legal-news", "zh-meetings", "fr-news")
SCRAP = 6  # words
BY_RELEASE = """import json, sys, gistill
texts, words = json.load(sys.stdin)
json.dump([s.text for s in gistill.Summarizer.load().summarize_many(texts, max_words=words, strict=False)], sys.stdout)
"""

Row = dict[str, Any]


def rows_of(data: Path, corpus: str, split: str) -> list[Row]:
    with lzma.open(data / corpus / f"{split}.jsonl.xz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def lead(texts: list[str], words: int) -> list[str]:
    """Exactly the first words, which scores higher than stopping at a sentence's end."""
    openings = (" ".join(text[: 40 * words].split()) for text in texts)
    return [
        text[: bisect_right(range(len(text)), words, key=lambda at: count_words(text[: at + 1]))] for text in openings
    ]


def lexrank(texts: list[str], words: int) -> list[str]:
    return [_lexrank(split_sentences(text), words) for text in texts]


def _lexrank(sentences: list[str], words: int) -> str:
    """Erkan and Radev's method with sumy's settings, but in NumPy: sumy takes minutes on a long document."""
    terms = [[stem(word) for word in words_of(sentence) if word not in FUNCTION_WORDS] for sentence in sentences]
    columns = {term: column for column, term in enumerate({term for own in terms for term in own})}
    counts = np.zeros((len(terms), len(columns)), np.float32)
    for row, own in enumerate(terms):
        np.add.at(counts[row], [columns[term] for term in own], 1)
    vectors = counts * np.log(len(terms) / (1 + (counts > 0).sum(0)), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    links = (vectors @ vectors.T > 0.1) / 1.0
    links /= links.sum(1, keepdims=True).clip(1)
    ranks = np.full(len(terms), 1 / len(terms))
    for _ in range(50):
        ranks = 0.15 / len(terms) + 0.85 * ranks @ links
    chosen = []
    for number in np.argsort(-ranks, kind="stable"):
        if (size := count_words(sentences[number])) <= words:
            chosen.append(number)
            words -= size
    return "\n".join(sentences[number] for number in sorted(chosen))


@cache
def _release() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    archive = subprocess.run(["git", "archive", RELEASE, "src"], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder.name, filter="data")
    return folder


def release(texts: list[str], words: int) -> list[str]:
    environment = os.environ | {"PYTHONPATH": f"{_release().name}/src"}
    given = json.dumps([texts, words])
    command = [sys.executable, "-c", BY_RELEASE]
    return json.loads(
        subprocess.run(command, input=given, env=environment, check=True, capture_output=True, text=True).stdout
    )


BASELINES: dict[str, Callable[[list[str], int], list[str]]] = {"Lead": lead, "LexRank": lexrank, "0.2.0": release}


def baselines(rows: list[Row], words: int, path: Path) -> dict[str, list[str]]:
    if not path.exists():
        texts = list(dict.fromkeys(row["document"] for row in rows))  # Several questions may share one.
        made = {name: dict(zip(texts, system(texts, words), strict=True)) for name, system in BASELINES.items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({name: [each[row["document"]] for row in rows] for name, each in made.items()}))
    return json.loads(path.read_text())


def scores(summaries: list[str], rows: list[Row]) -> list[float]:
    references = [row.get("references") or [row["summary"]] for row in rows]
    return gistill.rouge(summaries, references).per_text["rouge1"]


def ours(rows: list[Row], words: int | None) -> list[str]:
    summarizer = gistill.Summarizer.load()
    return [
        next(summarizer.summarize_many([row["document"]], max_words=words, focus=row.get("query"), strict=False)).text
        for row in rows
    ]


def table_row(corpus: str, rows: list[Row], words: int, others: dict[str, list[str]]) -> str:
    summaries = ours(rows, words)
    own, theirs = scores(summaries, rows), [scores(each, rows) for each in others.values()]
    margin = paired_difference(own, max(theirs, key=sum))
    lines = [line for summary in summaries for line in summary.splitlines()]
    cells = [f"`{corpus}`", len(rows), words, *(f"{np.mean(each):.1f}" for each in theirs), f"**{np.mean(own):.1f}**"]
    cells += [f"{margin.mean:+.1f} ({margin.interval[0]:+.1f} to {margin.interval[1]:+.1f})"]
    cells += [f"{np.mean([count_words(line) < SCRAP for line in lines]):.1%}"]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=[*TRAINED_ON, *NEVER_SEEN])
    parser.add_argument("--split", default="test", help="score `validation` to choose between recipes")
    parser.add_argument("--cache", type=Path, default=Path("runs/kinds"))
    arguments = parser.parse_intermixed_args()
    print(f"| Corpus | Texts | Words | {' | '.join(BASELINES)} | Gistill | Over the best | Lines under {SCRAP} words |")
    print("|---" * (6 + len(BASELINES)) + "|")
    for corpus in arguments.corpora:
        rows = rows_of(arguments.data, corpus, arguments.split)
        words = round(median(count_words(row["summary"]) for row in rows))
        others = baselines(rows, words, arguments.cache / f"{corpus}-{arguments.split}.json")
        print(table_row(corpus, rows, words, others), flush=True)


if __name__ == "__main__":
    main()
