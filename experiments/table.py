"""A study's results as a Markdown table, JSON and a plot."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from study import Row, Scores, Study

import gistill
from gistill.evaluation import System, paired_difference

LEAD = "lead"  # as a row's `over`, the lead baseline


@dataclass(frozen=True)
class Gain:
    """In ROUGE-1, over another row. The interval resamples texts, so it leaves out the noise of training."""

    over: str
    mean: float
    interval: tuple[float, float]
    by_seed: list[float]
    claimed: float | None

    @property
    def verdict(self) -> str:
        low, high = self.interval
        if low > 0 and min(self.by_seed) > 0:
            return "helps"
        if high < 0 and max(self.by_seed) < 0:
            return "hurts"
        below_the_claim = self.claimed is not None and max(high, *self.by_seed) < self.claimed
        return "less than claimed" if below_the_claim else "undecided"


@dataclass(frozen=True)
class Result:
    name: str
    scores: Scores  # the mean over seeds
    rouge1_by_seed: list[float]
    length: float
    paper: Scores | None
    facts: dict[str, float]
    gain: Gain | None = None


def _per_text(systems: Sequence[System]) -> np.ndarray:
    return np.mean([system.rouge.per_text["rouge1"] for system in systems], axis=0)


def _gain(systems: Sequence[System], result: Result, base: Sequence[System], other: Result) -> Gain:
    difference = paired_difference(_per_text(systems), _per_text(base))
    # Seeds are paired where both rows have the same ones, as they then saw the same batches.
    floors = other.rouge1_by_seed if len(base) == len(systems) else [other.scores[0]] * len(systems)
    by_seed = [score - floor for score, floor in zip(result.rouge1_by_seed, floors, strict=True)]
    claimed = result.paper[0] - other.paper[0] if result.paper and other.paper else None
    return Gain(other.name, difference.mean, tuple(difference.interval), by_seed, claimed)


def results(study: Study, rows: Sequence[Row], published_lead: Scores | None, **options: Any) -> list[Result]:
    """The lead baseline's, then each row's. `options` go to `gistill.evaluate`."""
    outcomes = study.outcomes(rows)
    predictions = {
        f"{name} {number}": outcome.pop("summaries")
        for name, seeds in outcomes.items()
        for number, outcome in enumerate(seeds)
    }
    evaluation = gistill.evaluate(study.pairs, predictions=predictions, **options)
    systems = {LEAD: [evaluation.lead]} | {
        row.name: [evaluation[f"{row.name} {number}"] for number in range(len(row.runs))] for row in rows
    }

    def result(name: str, seeds: Sequence[System], paper: Scores | None, facts: Sequence[dict[str, Any]]) -> Result:
        scores = [(system.rouge.rouge1, system.rouge.rouge2, system.rouge.rougeLsum) for system in seeds]
        means = {key: fmean(seed[key] for seed in facts) for key in facts[0]}
        length = fmean(system.length for system in seeds)
        return Result(name, tuple(np.mean(scores, axis=0)), [score[0] for score in scores], length, paper, means)

    found = {LEAD: result(evaluation.lead.name, systems[LEAD], published_lead, [{}])}
    found |= {row.name: result(row.name, systems[row.name], row.paper, outcomes[row.name]) for row in rows}
    for row in rows:
        if row.over:
            gain = _gain(systems[row.name], found[row.name], systems[row.over], found[row.over])
            found[row.name] = replace(found[row.name], gain=gain)
    return list(found.values())


def _cells(result: Result) -> dict[str, str]:
    def listed(values: Sequence[float] | None, form: str, between: str = " / ") -> str:
        return between.join(format(value, form) for value in values or ())

    gain, facts = result.gain, result.facts
    return {
        "System": result.name,
        "ROUGE-1 / -2 / -L": listed(result.scores, ".2f"),
        "The paper's": listed(result.paper, "g"),
        "Over": gain.over if gain else "",
        "ROUGE-1 gain": f"{gain.mean:+.2f} ({listed(gain.interval, '+.2f', ' to ')})" if gain else "",
        "By seed": listed(gain.by_seed, "+.2f", ", ") if gain and len(gain.by_seed) > 1 else "",
        "Claimed": f"{gain.claimed:+.2f}" if gain and gain.claimed is not None else "",
        "Verdict": gain.verdict if gain else "",
        "Length": f"{result.length:.1f}",
        "Loss": f"{facts['loss']:.3f}" if "loss" in facts else "",
        "Gist cosine": f"{facts['gist_similarity']:.2f}" if "gist_similarity" in facts else "",
        "Gist worth": f"{facts['gist_worth']:z.3f}" if "gist_worth" in facts else "",
        "Steps": f"{facts['steps']:,.0f}" if "steps" in facts else "",
    }


def markdown(found: Sequence[Result]) -> str:
    rows = list(map(_cells, found))
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    lines = [columns, ["---"] * len(columns), *([row[column] for column in columns] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plot(found: Sequence[Result], title: str, path: Path) -> None:
    figure = Figure(figsize=(9, 1.4 + 0.3 * len(found)), layout="constrained")
    scores, gains = figure.subplots(1, 2, sharey=True)
    ours, theirs = {"color": "C0", "marker": "o"}, {"color": "C1", "marker": "x"}
    for at, result in enumerate(found):
        scores.scatter(result.rouge1_by_seed, [at] * len(result.rouge1_by_seed), s=18, label="ours, each seed", **ours)
        if result.paper:
            scores.scatter(result.paper[0], at, label="the paper's", **theirs)
        if gain := result.gain:
            gains.hlines(at, *gain.interval, color=ours["color"])
            gains.scatter(gain.by_seed, [at] * len(gain.by_seed), s=18, **ours)
            if gain.claimed is not None:
                gains.scatter(gain.claimed, at, **theirs)
    scores.axvline(found[0].scores[0], color="gray", linewidth=0.8)
    gains.axvline(0, color="gray", linewidth=0.8)
    scores.set(xlabel="ROUGE-1", yticks=range(len(found)), yticklabels=[result.name for result in found])
    gains.set(xlabel="Gain over its base row, 95% interval")
    scores.invert_yaxis()
    handles = dict(zip(*reversed(scores.get_legend_handles_labels()), strict=True))
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=2, frameon=False)
    figure.suptitle(title, parse_math=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "gistill"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def publish(study: Study, rows: Sequence[Row], published_lead: Scores | None = None, **options: Any) -> None:
    found = results(study, rows, published_lead, **options)
    title = f"{len(study.pairs):,} {study.split} texts of {next(iter(study.training)).name}"
    with study.lock("table"):
        (study.out / f"{study.split}.md").write_text(f"{title}\n\n{markdown(found)}", encoding="utf-8")
        figures = [asdict(result) | {"verdict": result.gain and result.gain.verdict} for result in found]
        (study.out / f"{study.split}.json").write_text(json.dumps(figures, indent=2))
        plot(found, title, study.out / f"{study.split}.svg")
    print(title, markdown(found), sep="\n\n")
