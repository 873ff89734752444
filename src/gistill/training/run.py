"""`gistill.train`: from pairs to a model folder."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import filelock
import torch

from gistill.distributed import Ranks, joined
from gistill.errors import GistillError
from gistill.files import Data, Pairs, open_corpus
from gistill.files.overwriting import claim_folder
from gistill.kernels.normalizer import release_buffer
from gistill.models.devices import device_of_rank
from gistill.runtime.base import base_of
from gistill.runtime.live import Model
from gistill.runtime.locating import model_folder
from gistill.settings import Settings, as_dict, change, flatten, read_config
from gistill.training.advice import warnings_before
from gistill.training.budget import Budget
from gistill.training.checkpoint import Checkpoint, settings_of, shares_of
from gistill.training.corpus import corpus_script, tokenizer_of
from gistill.training.data import prepare, training_split
from gistill.training.follower import follow
from gistill.training.loop import Trainer
from gistill.training.monitor import Monitor
from gistill.training.replicas import replicated
from gistill.training.vectors import load_vectors
from gistill.training.warm_start import base_settings, take_weights

_LOCK = ".lock"
# oneDNN keeps a kernel for each shape that it meets. Batches seldom repeat one, and the usual 1,024 hold a gigabyte.
_KERNEL_CACHES, _CACHED_KERNELS = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"), "96"


def train(
    data: Data,
    out: str | Path,
    *,
    preset: str | None = None,
    size: str | None = None,
    init: str | Path | None = None,
    base: str | Path | None = None,
    minutes: float | None = None,
    epochs: float | None = None,
    steps: int | None = None,
    column: str | None = None,
    summary_column: str | None = None,
    min_score: float | None = None,
    config: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    device: str = "auto",
    resume: bool = False,
    quiet: bool = False,
) -> Path:
    """Train a summarizer on `data`, leave its best version in the folder `out`, and return that folder.

    The budget is `minutes` (10 by default), `epochs` or `steps`. `settings`, such as {"loss.rl": 0},
    override the TOML file `config`, which overrides the preset or the settings of the model `init`.
    `base` names a pretrained T5 to fine-tune, such as "google/flan-t5-small".
    Under torchrun every rank makes this call, and they train one model.
    """
    began = time.monotonic()
    with joined() as ranks:
        out, budget = Path(out).expanduser(), Budget(minutes, epochs, steps)
        processor = device_of_rank(device, ranks.local_number, ranks.local_size)
        if not 0 <= seed < 2**32:
            raise GistillError(f"the seed must be between 0 and 4294967295, not {seed}.")
        changes = (read_config(Path(config)) if config else {}) | flatten(settings or {})
        start = Model.load(model_folder(init)) if init else None
        chosen = change(base_settings(start, preset, size, str(base) if base else None), changes)
        splits = open_corpus(data, column=column, summary_column=summary_column, min_score=min_score)
        chosen = _pinned(chosen, training_split(splits))
        plan = flatten(as_dict(chosen)) | asdict(budget)
        plan |= {"seed": seed, "data": training_split(splits).fingerprint}
        ranks.agree(plan | {"having a validation split": "validation" in splits, "the device": processor.type})
        with replicated(ranks, processor), _own_numerics(seed, processor):
            if ranks.leads:
                with _holding(out, resume):
                    run = _Run(splits, budget, plan, set(changes), init, start, processor, began)
                    _lead(run, out, resume, quiet, ranks)
            else:
                follow(ranks, splits, processor)
    return out


def _pinned(settings: Settings, pairs: Pairs) -> Settings:
    """With its base fetched, if it has one, and that base's exact revision named."""
    if settings.base.name and (script := corpus_script(pairs)) != "Latin":
        raise GistillError(f"a T5 base reads Latin script, but the data is {script}. Train a preset from scratch.")
    base = base_of(settings)
    return change(settings, {"base.name": base.name, "base.revision": base.revision}) if base else settings


@contextmanager
def _holding(out: Path, resume: bool) -> Iterator[None]:
    """Keep other runs out of the folder. The system drops the lock when its holder dies."""
    way_out = "Choose another --out, or go on with a stopped run with --resume"
    lock = filelock.FileLock(out / _LOCK, blocking=False)
    if not (out / _LOCK).exists():  # Nothing is put into a folder that is not a run's.
        if resume:
            Checkpoint.require(out)
        else:
            claim_folder(out, way_out)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise GistillError(f"another training is using {out}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise GistillError(f"cannot write in {out}: {error.strerror}. Choose another --out.") from error
    try:
        if not resume:
            claim_folder(out, way_out)
        yield
    finally:
        lock.release()


@dataclass(frozen=True)
class _Run:
    splits: dict[str, Pairs]
    budget: Budget
    plan: dict[str, Any]
    asked: set[str]  # the settings that were given, and do not come from a preset
    init: str | Path | None
    start: Model | None  # the model that `init` names
    device: torch.device
    began: float


def _lead(run: _Run, out: Path, resume: bool, quiet: bool, ranks: Ranks) -> None:
    """The run of a process on its own, or of rank 0. `follow` is the other side of its messages."""
    checkpoint = Checkpoint.load(out) if resume else None
    shares = shares_of(checkpoint.plan) if checkpoint else ranks.size
    plan = run.plan | ({"ranks": shares} if shares > 1 else {})
    if checkpoint:
        plan = checkpoint.resumed_plan(out, plan, run.asked, has_init=run.start is not None)
    settings, start = settings_of(plan), run.start
    _check_groups(settings, shares)

    monitor = Monitor(out, quiet)
    with monitor.showing():
        if shares != ranks.size:
            idle = f", which leaves {ranks.size - shares} idle" if shares < ranks.size else ""
            monitor.notify(f"The run began on {shares} rank(s), and keeps that size of step on {ranks.size}{idle}.")
        script = corpus_script(training_split(run.splits))
        if start and start.vocabulary.script != script:
            raise GistillError(
                f"{run.init} reads {start.vocabulary.script} script, but the data is {script}. Train without --init."
            )
        ranks.share([plan, script])
        tokenizer = tokenizer_of(settings, script)
        data = prepare(
            run.splits, tokenizer, settings.model.source_tokens, settings.training.validation_pairs, monitor.notify
        )
        earlier = base_of(settings) or checkpoint or start
        vocabulary = earlier.vocabulary if earlier else data.corpus.vocabulary(data.rows, settings.model, script)
        if ranks.size > 1:
            ranks.share(asdict(vocabulary))
            ranks.agree(data.outline)
        model = Model.new(settings, vocabulary)
        if start and not checkpoint:
            take_weights(model, start)
        if settings.training.vectors and not checkpoint:
            found = load_vectors(model, settings.training.vectors)
            monitor.notify(f"{found:,} of {len(model.vocabulary):,} words start from pretrained vectors.")
        for warning in () if checkpoint else warnings_before(model, data, bool(start or settings.base.name)):
            monitor.notify(warning)
        model.network.to(run.device)
        model.record = {
            "data": data.name,
            "pairs": len(data.rows),
            "seed": plan["seed"],
            "hardware": _hardware(run.device, ranks.size),
            "init": run.init and Path(run.init).name,
        }
        trainer = Trainer(model, data, run.budget, plan, out, monitor, ranks)
        if checkpoint:
            trainer.resume(checkpoint)
        trainer.run(preparing_seconds=time.monotonic() - run.began)


def _check_groups(settings: Settings, shares: int) -> None:
    """A contrast group that was cut between two ranks would give another loss than one process does."""
    size, group = settings.training.batch_size, settings.loss.contrast_group
    if shares > 1 and settings.loss.consistency and size % group:
        raise GistillError(
            f"to train on several ranks, loss.contrast_group ({group}) must divide training.batch_size ({size}). "
            "Change one with --set."
        )


def _hardware(device: torch.device, ranks: int) -> str:
    each = torch.cuda.get_device_name(device) if device.type == "cuda" else f"{torch.get_num_threads()} CPU thread(s)"
    return each if ranks == 1 else f"{ranks} ranks of {each}"


@contextmanager
def _own_numerics(seed: int, device: torch.device) -> Iterator[None]:
    """Seed the run and flush denormals, which slow a CPU many times, without leaving either to the caller."""
    ours = {name: _CACHED_KERNELS for name in _KERNEL_CACHES if name not in os.environ}
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        os.environ.update(ours)
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)
            release_buffer()
            for name in ours:
                os.environ.pop(name, None)
