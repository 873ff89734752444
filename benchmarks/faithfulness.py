"""How well the check tells faithful summaries from unfaithful ones, beside plain word overlap.

    python benchmarks/faithfulness.py DATA [--split validation]

DATA holds the corpora, a folder each. An overlap's threshold is chosen for each source on the validation split. The
check has one setting for all.
"""

import argparse
import json
import lzma
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gistill.evaluation.findings import ngrams
from gistill.runtime.locating import english_vocabulary
from gistill.summarizing.check import Checker
from gistill.summarizing.source import Source
from gistill.text.tokens import words_of

OVERLAPS = {"words": 1, "word pairs": 2}
REFERENCES = 300  # summaries of each corpus


class Case(NamedTuple):
    document: str
    summary: str
    is_faithful: bool


def rows(data: Path, corpus: str, split: str) -> list[dict]:
    with lzma.open(data / corpus / f"{split}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def judged(data: Path, split: str) -> dict[str, list[Case]]:
    cases = defaultdict(list)
    for corpus in ("frank", "summedits"):
        for row in rows(data, f"faithful-{corpus}", split):
            cases[f"{corpus}: {row['source']}"].append(Case(row["document"], row["summary"], bool(row["faithful"])))
    return dict(sorted(cases.items()))


@cache
def checker(document: str) -> Checker:
    return Checker(Source.of([document]), english_vocabulary().is_common)


def passes(document: str, summary: str) -> list[bool]:
    return [verdict.is_faithful for verdict in checker(document).verdicts(summary)]


@cache
def known_grams(document: str, size: int) -> set[tuple[str, ...]]:
    return set(ngrams(words_of(document), size))


def overlap(document: str, summary: str, size: int) -> float:
    grams = [gram for line in summary.split("\n") for gram in ngrams(words_of(line), size)]
    return sum(gram in known_grams(document, size) for gram in grams) / max(len(grams), 1)


def rates(cases: Sequence[Case], passed: Sequence[bool] | np.ndarray) -> tuple[float, float]:
    """The share of faithful summaries that pass, and of unfaithful ones that fail, in percent."""
    truth, found = np.array([case.is_faithful for case in cases]), np.array(passed)
    return 100 * found[truth].mean(), 100 * (~found[~truth]).mean()


def best_threshold(cases: Sequence[Case], size: int) -> float:
    scores = np.array([overlap(case.document, case.summary, size) for case in cases])
    return max(np.unique(scores), key=lambda threshold: sum(rates(cases, scores >= threshold)))


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def share_of_lines(pairs: Sequence[tuple[str, str]], judge: Callable[[str, str], list[bool]]) -> float:
    return 100 * float(np.mean([passed for pair in pairs for passed in judge(*pair)]))


def with_speakers_swapped(line: str) -> str:
    return re.sub(r"(?<=Person)[12]", lambda digit: "2" if digit[0] == "1" else "1", line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    arguments = parser.parse_args()

    thresholds = {
        name: {size: best_threshold(cases, size) for size in OVERLAPS.values()}
        for name, cases in judged(arguments.data, "validation").items()
    }
    print_row("Source", "Summaries", "Faithful ones passed", "Unfaithful ones caught", "The check", *OVERLAPS)
    for name, cases in judged(arguments.data, arguments.split).items():
        passed, caught = rates(cases, [all(passes(case.document, case.summary)) for case in cases])
        overlaps = [
            sum(rates(cases, [overlap(case.document, case.summary, size) >= least for case in cases])) / 2
            for size, least in thresholds[name].items()
        ]
        print_row(name, len(cases), passed, caught, (passed + caught) / 2, *overlaps)

    references = {}
    for corpus in ("cnndm-cased", "dialogsum"):
        drawn = random.Random(0).sample(rows(arguments.data, corpus, arguments.split), REFERENCES)
        references[corpus] = [(row["document"], row["summary"]) for row in drawn]
    references["dialogsum, speakers swapped"] = [
        (document, with_speakers_swapped(line))
        for document, summary in references["dialogsum"]
        for line in summary.split("\n")
        if re.match(r"#Person[12]# (?!and )", line)
    ]
    print_row("People's summaries", "Lines that pass the check", *(f"That pass {name}" for name in OVERLAPS))
    for name, pairs in references.items():
        overlaps = [
            share_of_lines(
                pairs,
                lambda document, summary, size=size, least=least: [
                    overlap(document, line, size) >= least for line in summary.split("\n")
                ],
            )
            for size, least in thresholds["frank: cnndm"].items()
        ]
        print_row(name, share_of_lines(pairs, passes), *overlaps)


if __name__ == "__main__":
    main()
