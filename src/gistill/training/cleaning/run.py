"""`gistill.clean`: from a user's data to a cleaned folder."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from gistill.errors import GistillError
from gistill.files import Data, Pairs, open_corpus
from gistill.models.devices import choose_device
from gistill.training.cleaning.matcher import Matcher
from gistill.training.cleaning.output import new_folder, write_corpus, writing
from gistill.training.cleaning.relatedness import FILTERS, Evidence, Scale
from gistill.training.cleaning.results import Cleaning, Verdict, Verdicts
from gistill.training.cleaning.rules import apply_rules
from gistill.training.cleaning.words import Words
from gistill.training.monitor import Monitor

DEFAULT_FILTER = "overlap"
DEFAULT_THRESHOLD = 0.3  # benchmarks/matcher.py chooses it on validation pairs.
DEFAULT_STEPS = 600
_FEWEST_TO_JUDGE, _FEWEST_FOR_MATCHER = 10, 1000
_RULES = [str(rule) for rule in (Verdict.TOO_SHORT, Verdict.WRONG_SCRIPT, Verdict.LEAK, Verdict.DUPLICATE)]
_SCORED_AT_ONCE = 20_000


@dataclass(frozen=True)
class _Options:
    filter: str
    threshold: float
    steps: int
    allow: list[str]
    min_score: float | None
    seed: int

    def __post_init__(self) -> None:
        if self.filter not in (*FILTERS, "none"):
            raise GistillError(f'there is no filter "{self.filter}". Choose {", ".join(FILTERS)} or none.')
        if unknown := [rule for rule in self.allow if rule not in _RULES]:
            raise GistillError(f'--allow knows no rule "{unknown[0]}". Choose from {", ".join(_RULES)}.')
        if not 0 <= self.threshold <= 1:
            raise GistillError(f"--threshold must be between 0 and 1, not {self.threshold}.")
        if self.steps < 1:
            raise GistillError(f"--steps must be 1 or more, not {self.steps}.")
        if not 0 <= self.seed < 2**32:
            raise GistillError(f"the seed must be between 0 and 4294967295, not {self.seed}.")


def clean(
    data: Data,
    out: str | Path,
    *,
    filter: str = DEFAULT_FILTER,
    threshold: float = DEFAULT_THRESHOLD,
    steps: int = DEFAULT_STEPS,
    allow: Collection[str] = (),
    column: str | None = None,
    summary_column: str | None = None,
    min_score: float | None = None,
    seed: int = 0,
    device: str = "auto",
    quiet: bool = False,
) -> Cleaning:
    """Write the good pairs of `data` to the new folder `out`, beside the others and why they were dropped.

    `filter` ("overlap", "matcher", "both" or "none") drops the pairs whose relatedness is under `threshold`.
    `steps` bounds the matcher's training, and `allow` names rules to switch off, such as "duplicate".
    """
    options = _Options(filter, threshold, steps, [allow] if isinstance(allow, str) else [*allow], min_score, seed)
    out, processor = Path(out).expanduser(), choose_device(device)
    splits = open_corpus(data, column=column, summary_column=summary_column)
    # A folder without files named for splits would be read whole, the dropped pairs included.
    if "all" in splits:
        training = [splits.pop(name) for name in ("train", "all") if name in splits]
        splits = {"train": Pairs.chain(*training)} | splits
    everything = Pairs.chain(*splits.values())
    if list(splits) == ["test"]:
        raise GistillError(f"{everything.name} is only a test split, which is never cleaned. Name its file instead.")

    monitor = Monitor(out, quiet)
    with new_folder(out, [*_named_paths(data), *everything.paths]) as folder, monitor.showing():
        if steps != DEFAULT_STEPS and "matcher" not in FILTERS.get(filter, ()):
            monitor.notify("--steps has no effect without the matcher. Add --filter both to train it.")
        monitor.show("checking the pairs", 0)
        found = apply_rules(splits, min_score, options.allow)
        applied = _drop_unrelated(everything, found, options, processor, monitor)
        monitor.show("writing", 0)
        result = Cleaning(out, write_corpus(folder, splits, found), applied)
        _check_emptied(result, splits, monitor)
        with writing(folder / "report.json") as file:
            json.dump({"options": asdict(options), "filter": applied, "counts": result.counts}, file, indent=2)
    return result


def _named_paths(data: Data) -> list[Path]:
    if isinstance(data, Mapping):
        return [path for split in data.values() for path in _named_paths(split)]
    return [Path(data).expanduser()] if isinstance(data, str | os.PathLike) else []


def _drop_unrelated(pairs: Pairs, found: Verdicts, options: _Options, device: torch.device, monitor: Monitor) -> str:
    """Judge what the rules kept outside the test split, and return the filter that was used."""
    wanted = found.verdicts == Verdict.KEPT
    wanted[found.splits.get("test", slice(0))] = False
    places = np.flatnonzero(wanted)
    name = _feasible(options.filter, len(places), monitor)
    if name == "none":
        return name
    monitor.show("reading the words", 0)
    words, rows, matcher = Words.of(pairs, wanted), np.arange(len(places)), None
    if "matcher" in FILTERS[name]:
        matcher = Matcher(
            words, rows, options.steps, options.seed, device, lambda done: monitor.show("training the matcher", done)
        )
    evidence = Evidence(words, matcher)
    scale = Scale(evidence, rows, options.seed)
    for start in range(0, len(rows), _SCORED_AT_ONCE):
        monitor.show("judging the pairs", start / len(rows))
        some = rows[start : start + _SCORED_AT_ONCE]
        found.relatedness[places[some]] = scale.relatedness(evidence.of(some, some), FILTERS[name])
    found.verdicts[found.relatedness < options.threshold] = Verdict.UNRELATED
    return name


def _feasible(name: str, pairs: int, monitor: Monitor) -> str:
    too_few = f"The matcher needs {_FEWEST_FOR_MATCHER:,} pairs to learn from and has {pairs:,}"
    if name == "matcher" and pairs < _FEWEST_FOR_MATCHER:
        raise GistillError(f"--filter matcher: {too_few.lower()}. Use --filter overlap.")
    if name != "none" and pairs < _FEWEST_TO_JUDGE:
        if pairs:
            monitor.notify(f"With under {_FEWEST_TO_JUDGE} pairs, none is judged unrelated.")
        return "none"
    if name == "both" and pairs < _FEWEST_FOR_MATCHER:
        monitor.notify(f"{too_few}, so word overlap judges alone.")
        return "overlap"
    return name


def _check_emptied(result: Cleaning, splits: dict[str, Pairs], monitor: Monitor) -> None:
    for number, (split, counts) in enumerate(result.counts.items()):
        if counts["kept"]:
            continue
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
        if number:
            monitor.notify(f"No pair of the {split} split is left ({reasons}).")
        else:
            first = "".join(f"; {example.rstrip('.')}" for example in splits[split].skipped.examples[:1])
            raise GistillError(
                f"no pair of {splits[split].name} would be left ({reasons}{first}). "
                "Check the data and its columns, or relax --allow, --min-score or --threshold."
            )
