"""Training and running the rows of one table, so that a stopped or second command goes on where the first is."""

import argparse
import json
import multiprocessing
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # as the command does

from filelock import FileLock, Timeout
from probes import probe
from torch import Tensor

import gistill
from gistill.evaluation.lead import lead_baseline
from gistill.files import Pair, Pairs, open_corpus
from gistill.files.atomic import write_atomically
from gistill.metric import Tokens
from gistill.models.devices import choose_device
from gistill.runtime.live import Model
from gistill.runtime.locating import Models
from gistill.settings import as_dict, change
from gistill.training.checkpoint import CHECKPOINT, Checkpoint
from gistill.training.data import sample

_PROBED_PAIRS = 128
MEASURES = ("rouge1", "rouge2", "rougeLsum")
# The GIGN tables compare models under Adam, as the paper does, and not under the default recipe.
WITH_ADAM = {
    "model.dropout": 0.15,
    "training.batch_size": 16,
    "training.muon": False,
    "training.learning_rate": 3e-3,
    "training.weight_decay": 0.05,
}
Scores = tuple[float, float, float]


@dataclass(frozen=True)
class Run:
    """A model to train: a folder's name, and the arguments of `gistill.train`."""

    name: str
    arguments: Mapping[str, Any]
    data: Callable[[], Mapping[str, Pairs]] | None = None  # in place of the study's
    parent: "Run | None" = None  # its weights are the start
    # An ablation takes the last weights. Choosing the best on a few validation pairs would add noise, and can undo RL.
    last_weights: bool = True


@dataclass(frozen=True)
class Row:
    name: str
    runs: Sequence[Run | str]  # one for each seed; a string names a ready model
    options: Mapping[str, Any] = field(default_factory=lambda: {"plain": True})  # of `summarize_many`
    searches_as: Run | None = None  # a model whose calibrated search is taken, so that summaries are as long as its
    over: str | None = None  # the row that this one should beat
    also_over: Sequence[str] = ()
    paper: Scores | None = None


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder with train, validation and test splits")
    parser.add_argument("--out", type=Path, required=True, help="for the models, their summaries, the table and plot")
    parser.add_argument("--scores", type=Path, help="for each run's scores by text; one that is there is not run again")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time (default: %(default)s)")
    parser.add_argument("--limit", type=int, default=1_000, help="how many texts to score (default: %(default)s)")
    parser.add_argument("--split", default="test", help="score `validation` to choose between recipes")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for every row")
    parser.add_argument("--device", default="auto")
    return parser


def run_command(main: Callable[[], None]) -> None:
    try:
        main()
    except gistill.GistillError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped. The same command goes on.")


def _last_weights(checkpoint: Checkpoint) -> dict[str, Tensor]:
    prefix = "average." if checkpoint.plan["training.average"] else "network."
    return {name.removeprefix(prefix): value for name, value in checkpoint.tensors.items() if name.startswith(prefix)}


class Study:
    def __init__(self, arguments: argparse.Namespace, more: Iterable[Path] = (), tokens: Tokens = "words") -> None:
        """`more` are corpora whose training splits are added."""
        self.out, self.scores = arguments.out, arguments.scores or arguments.out / "scores"
        self.device, self.jobs, self.tokens = arguments.device, arguments.jobs, tokens
        self.split, self.limit = arguments.split, arguments.limit
        self.changes = dict(setting.partition("=")[::2] for setting in arguments.set)
        self.splits = open_corpus(arguments.corpus)
        corpora = {path: open_corpus(path) for path in more}
        for path, splits in {arguments.corpus: self.splits, **corpora}.items():
            wanted = {"train"} if path in corpora else {"train", "validation", self.split}
            if missing := wanted - splits.keys():
                raise gistill.GistillError(f"{path} has no {' or '.join(sorted(missing))} split.")
        self.training = {arguments.corpus: self.splits["train"]} | {path: corpora[path]["train"] for path in corpora}
        self.data = self.with_training(self.training.values())
        # What is scored, and how many seeds, may change from one command to the next. What is trained may not.
        free = ("out", "scores", "jobs", "device", "split", "limit", "seeds", "only", "corpus", "more")
        plan = {name: value for name, value in vars(arguments).items() if name not in free}
        for folder in (self.out, self.scores):
            self._check_plan(folder, plan | {"data": [pairs.fingerprint for pairs in self.training.values()]})

    def with_training(self, parts: Iterable[Pairs]) -> dict[str, Pairs]:
        first, *rest = parts
        name = " + ".join(path.name for path in self.training)
        return {
            "train": Pairs.chain(first, *rest, name=name) if rest else first,
            "validation": self.splits["validation"],
        }

    def _check_plan(self, folder: Path, plan: dict[str, Any]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / "plan.json"
        with self.lock("plan"):
            if not path.exists():
                write_atomically(path, json.dumps(plan, indent=2).encode())
        before = json.loads(path.read_bytes())
        if changed := [name for name in plan if plan[name] != before.get(name)]:
            raise gistill.GistillError(f"{folder} was begun with another {', '.join(changed)}. Choose another folder.")

    @cached_property
    def pairs(self) -> list[Pair]:
        return sample(self.splits[self.split], self.limit)

    def lock(self, name: str, wait: bool = True) -> FileLock:
        return FileLock(self.out / ".locks" / name, timeout=-1 if wait else 0)

    def train(self, run: Run, wait: bool = True) -> Path:
        folder = self.out / run.name
        init = {"init": self.train(run.parent, wait)} if run.parent else {}
        with self.lock(run.name, wait):
            begun = (folder / CHECKPOINT).exists()
            if not (begun and Checkpoint.load(folder).position.finished):
                print(f"Training {run.name}", file=sys.stderr)
                to_the_end = {"training.patience": 0} if run.last_weights else {}  # so that rows get equal steps
                settings = run.arguments.get("settings", {}) | to_the_end | self.changes
                arguments = {**run.arguments, **init, "settings": settings}
                gistill.train(
                    run.data() if run.data else self.data, folder, resume=begun, device=self.device, **arguments
                )
        return folder

    def _write(self, row: Row, run: Run | str) -> tuple[list[str], dict[str, float]]:
        facts: dict[str, float] = {}
        if isinstance(run, str):
            summarizer = gistill.Summarizer.load(run, self.device)
        else:
            model, checkpoint = Model.load(self.out / run.name), Checkpoint.load(self.out / run.name)
            if run.last_weights:
                model.network.load_state_dict(_last_weights(checkpoint))
            model.network.to(choose_device(self.device))
            like = Model.load(self.train(row.searches_as)) if row.searches_as else model
            model.settings = change(model.settings, {"search": as_dict(like.settings.search)})
            summarizer = gistill.Summarizer(Models(model.writer, run.name))
            facts = {"steps": checkpoint.position.step, "minutes": checkpoint.position.seconds / 60}
            facts |= probe(model, sample(self.splits["validation"], _PROBED_PAIRS))
        summaries = summarizer.summarize_many((pair.document for pair in self.pairs), strict=False, **row.options)
        return list(map(str, summaries)), facts

    def scored(self, summaries: Sequence[str]) -> dict[str, Any]:
        """Their mean length, and each one's F1 in thousandths, in the order of `pairs`."""
        [system] = gistill.evaluate(self.pairs, predictions={"row": summaries}, tokens=self.tokens).systems
        by_text = {name: [round(10 * score) for score in system.rouge.per_text[name]] for name in MEASURES}
        return {"length": system.length} | by_text

    def best_lead(self) -> tuple[str, list[str]]:
        """As many first sentences as score best in validation. A Chinese headline's lead keeps its length."""
        pairs = sample(self.splits["validation"], 500)
        if lead_baseline(pairs, None)[0].endswith("chars"):
            return lead_baseline(self.pairs, None)
        references = [pair.references or (pair.summary,) for pair in pairs]
        best = max(range(1, 7), key=lambda k: gistill.rouge(lead_baseline(pairs, k)[1], references).rouge1)
        return lead_baseline(self.pairs, best)

    def outcome(self, row: Row, number: int, wait: bool = True) -> dict[str, Any]:
        """One seed's scores, and facts about its model. Its summaries stay apart, as they quote the corpus."""
        run = row.runs[number]
        name = "-".join([*re.findall(r"[a-z0-9]+", row.name.lower()), str(number + 1), self.split, str(self.limit)])
        path, written = self.scores / f"{name}.json", self.out / "summaries" / f"{name}.json"
        if not path.exists() and isinstance(run, Run):
            self.train(run, wait)
        with self.lock(name, wait):
            if not path.exists():
                print(f"Summarizing with {row.name}", file=sys.stderr)
                summaries, facts = self._write(row, run)
                written.parent.mkdir(exist_ok=True)
                write_atomically(written, json.dumps(summaries, ensure_ascii=False).encode())
                outcome = {"facts": facts} | self.scored(summaries)
                write_atomically(path, json.dumps(outcome, separators=(",", ":")).encode() + b"\n")
        return json.loads(path.read_bytes())

    def _work(self, rows: Sequence[Row]) -> None:
        """Whatever no other process is doing, every row before the next seed."""
        for number in range(max(len(row.runs) for row in rows)):
            for row in rows:
                with suppress(Timeout):
                    if number < len(row.runs):
                        self.outcome(row, number, wait=False)

    def outcomes(self, rows: Sequence[Row]) -> dict[str, list[dict[str, Any]]]:
        # Forked before this process touches a GPU, after which it could not be.
        fork = multiprocessing.get_context("fork")
        helpers = [fork.Process(target=self._work, args=(rows,), daemon=True) for _ in range(self.jobs - 1)]
        for helper in helpers:
            helper.start()
        self._work(rows)
        return {row.name: [self.outcome(row, number) for number in range(len(row.runs))] for row in rows}
