"""A study's results as a Markdown table, JSON and a plot."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from intervals import interval_of
from matplotlib import rc_context
from matplotlib.figure import Figure
from study import MEASURES, Row, Scores, Study

from gistill.evaluation.lead import lead_baseline

LEAD = "lead"  # as a row's `over`, the lead baseline
_OF_A_GAIN = ("Over", "ROUGE-1 gain", "By seed", "Claimed", "Verdict")
Lead = tuple[str, list[str]]  # its name and summaries


@dataclass(frozen=True)
class Gain:
    """In ROUGE-1, over another row."""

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
    other_gains: Sequence[Gain] = ()


def _points(outcomes: Sequence[dict[str, Any]], measure: str = "rouge1") -> np.ndarray:
    """[seeds, texts]"""
    return np.array([outcome[measure] for outcome in outcomes]) / 10


def _result(name: str, outcomes: Sequence[dict[str, Any]], paper: Scores | None) -> Result:
    scores = tuple(float(_points(outcomes, measure).mean()) for measure in MEASURES)
    facts = {key: fmean(outcome["facts"][key] for outcome in outcomes) for key in outcomes[0].get("facts", ())}
    length = fmean(outcome["length"] for outcome in outcomes)
    return Result(name, scores, _points(outcomes).mean(1).tolist(), length, paper, facts)


def _gain(points: np.ndarray, result: Result, floors: np.ndarray, other: Result) -> Gain:
    # Seeds are paired where both rows have the same ones, as they then saw the same batches.
    gains = points - (floors if len(floors) == len(points) else floors.mean(0))
    claimed = result.paper[0] - other.paper[0] if result.paper and other.paper else None
    return Gain(other.name, float(gains.mean()), interval_of(gains), gains.mean(1).tolist(), claimed)


def results(study: Study, rows: Sequence[Row], lead: Lead, published_lead: Scores | None) -> list[Result]:
    """The lead baseline's, then each row's."""
    outcomes = study.outcomes(rows) | {LEAD: [study.scored(lead[1])]}
    found = {LEAD: _result(lead[0], outcomes[LEAD], published_lead)}
    found |= {row.name: _result(row.name, outcomes[row.name], row.paper) for row in rows}
    for row in rows:
        if row.over:
            gain, *others = (
                _gain(_points(outcomes[row.name]), found[row.name], _points(outcomes[name]), found[name])
                for name in (row.over, *row.also_over)
            )
            found[row.name] = replace(found[row.name], gain=gain, other_gains=others)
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
    rows = []
    for result in found:
        rows.append(_cells(result))
        for gain in result.other_gains:
            cells = _cells(replace(result, gain=gain))
            rows.append({column: cell if column in _OF_A_GAIN else "" for column, cell in cells.items()})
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


def publish(study: Study, rows: Sequence[Row], lead: Lead | None = None, published_lead: Scores | None = None) -> None:
    found = results(study, rows, lead or lead_baseline(study.pairs, None), published_lead)
    title = f"{len(study.pairs):,} {study.split} texts of {next(iter(study.training)).name}"
    with study.lock("table"):
        (study.out / f"{study.split}.md").write_text(f"{title}\n\n{markdown(found)}", encoding="utf-8")
        figures = [asdict(result) | {"verdict": result.gain and result.gain.verdict} for result in found]
        (study.out / f"{study.split}.json").write_text(json.dumps(figures, indent=2))
        plot(found, title, study.out / f"{study.split}.svg")
    print(title, markdown(found), sep="\n\n")
