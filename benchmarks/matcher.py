"""Choose the threshold of `gistill clean` on validation pairs, or judge its filters on LCSTS's scored pairs.

    python benchmarks/matcher.py DATA choose
    python benchmarks/matcher.py DATA judge

DATA holds the corpora, a folder each. `choose` never opens the scored pairs or a test split.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from gistill.files import Pair, Pairs, open_corpus
from gistill.metric.bootstrap import RESAMPLES, mean_interval
from gistill.metric.tokens import TokenIds
from gistill.training.cleaning.matcher import Matcher
from gistill.training.cleaning.relatedness import FILTERS, Evidence, Scale, mismatched
from gistill.training.cleaning.results import Verdict
from gistill.training.cleaning.rules import apply_rules
from gistill.training.cleaning.run import DEFAULT_FILTER, DEFAULT_STEPS, DEFAULT_THRESHOLD
from gistill.training.cleaning.words import Words

SEED = 0
CLEAN_CORPORA = ("csl", "cnndm-cased", "dialogsum")
THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5)
MOST_LOST = 0.01


class Trial:
    """The filters, learned from a training split's good pairs and applied to pairs that they never saw."""

    def __init__(self, train: Pairs, held_out: Pairs, steps: int) -> None:
        found = apply_rules({"train": train, "test": held_out})
        print(f"{train.name}: {found.counts('train')}", flush=True)
        wanted = found.verdicts == Verdict.KEPT
        known, self.rows = np.split(np.arange(wanted.sum()), [found.counts("train")["kept"]])
        self.words = Words.of(Pairs.chain(train, held_out), wanted, known)
        matcher = Matcher(self.words, known, steps, SEED, torch.device("cpu"), lambda _: None)
        self.evidence = Evidence(self.words, matcher)
        self.scale = Scale(self.evidence, known, SEED)

    def relatedness(self, summaries: np.ndarray) -> dict[str, np.ndarray]:
        measured = self.evidence.of(self.rows, summaries)
        return {name: self.scale.relatedness(measured, measures) for name, measures in FILTERS.items()}


def auc(good: np.ndarray, bad: np.ndarray) -> float:
    """The chance that a good pair scores above a bad one, a tie counting half."""
    bad = np.sort(bad)
    return float((np.searchsorted(bad, good, "left") + np.searchsorted(bad, good, "right")).mean() / 2 / len(bad))


def choose(data: Path, steps: int) -> None:
    """For each filter, the threshold that catches most mismatches and loses at most 1% of an average clean corpus."""
    lost, caught = {}, {}
    for corpus in ("lcsts", *CLEAN_CORPORA):
        splits = open_corpus(data / corpus)
        trial = Trial(splits["train"], splits["validation"], steps)
        own, crossed = trial.relatedness(trial.rows), trial.relatedness(mismatched(trial.words, trial.rows, SEED))
        for name in FILTERS:
            line = f"  {name:8} AUC {auc(own[name], crossed[name]):.4f}  lost/caught at"
            for threshold in THRESHOLDS:
                key = corpus, name, threshold
                lost[key], caught[key] = (own[name] < threshold).mean(), (crossed[name] < threshold).mean()
                line += f"  {threshold}: {lost[key]:.1%}/{caught[key]:.1%}"
            print(line, flush=True)
    for name in FILTERS:
        safe = [at for at in THRESHOLDS if np.mean([lost[corpus, name, at] for corpus in CLEAN_CORPORA]) <= MOST_LOST]
        if safe:
            mean = np.mean([caught[corpus, name, max(safe)] for corpus in ("lcsts", *CLEAN_CORPORA)])
            print(f"--filter {name} --threshold {max(safe)} catches {mean:.2%}")


def character_overlap(pair: Pair, characters: TokenIds) -> float:
    """The share of the summary's letters and digits that the document has."""
    document = set(characters.encode(pair.document))
    return float(np.mean([character in document for character in characters.encode(pair.summary)]))


def judge(data: Path, steps: int) -> None:
    scored = open_corpus(data / "lcsts" / "PART_III.txt")["all"]
    trial = Trial(open_corpus(data / "lcsts")["train"], scored, steps)
    characters = TokenIds("characters")
    plain = np.array([character_overlap(pair, characters) for pair in scored])
    scores = {"characters": plain} | trial.relatedness(trial.rows)
    labels = np.array([pair.score for pair in scored])
    good, bad = np.flatnonzero(labels >= 3), np.flatnonzero(labels < 3)
    random = np.random.default_rng(SEED)
    draws = [(good, bad), *((random.choice(good, len(good)), random.choice(bad, len(bad))) for _ in range(RESAMPLES))]
    areas = {name: np.array([auc(values[up], values[down]) for up, down in draws]) for name, values in scores.items()}

    def shown(values: np.ndarray, form: Callable[[float], str]) -> str:
        return "{} ({} to {})".format(*map(form, [values[0], *np.percentile(values[1:], [2.5, 97.5])]))

    for name, area in areas.items():
        gain = shown(area - areas["characters"], "{:+.3f}".format)
        print(f"{name:10} AUC {shown(area, '{:.3f}'.format)}, against characters {gain}")
    for kind, rows in (("good", good), ("bad", bad)):
        dropped = scores[DEFAULT_FILTER][rows] < DEFAULT_THRESHOLD
        low, high = mean_interval(dropped, SEED)
        print(
            f"The default drops {dropped.sum()} of {len(rows)} {kind}: {dropped.mean():.1%} ({low:.1%} to {high:.1%})"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("stage", choices=["choose", "judge"])
    parser.add_argument("--quick", action="store_true", help="five steps of training, to see that it runs")
    arguments = parser.parse_args()
    {"choose": choose, "judge": judge}[arguments.stage](arguments.data, 5 if arguments.quick else DEFAULT_STEPS)
