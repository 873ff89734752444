"""`gistill.train`: from pairs to a model folder."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from gistill.errors import GistillError
from gistill.files import Data, open_corpus
from gistill.models.devices import choose_device
from gistill.models.folder import Model
from gistill.settings import change, flatten, read_config
from gistill.summarizing.locating import load_model
from gistill.text.vocabulary import Tokenizer
from gistill.training.budget import Budget
from gistill.training.checkpoint import Checkpoint
from gistill.training.corpus import corpus_script
from gistill.training.data import prepare, training_split
from gistill.training.loop import Trainer
from gistill.training.monitor import Monitor
from gistill.training.vectors import load_vectors
from gistill.training.warm_start import base_settings, take_weights


def train(
    data: Data,
    out: str | Path,
    *,
    preset: str | None = None,
    size: str | None = None,
    init: str | Path | None = None,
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
    """
    began = time.monotonic()
    out, budget, processor = Path(out).expanduser(), Budget(minutes, epochs, steps), choose_device(device)
    if not 0 <= seed < 2**32:
        raise GistillError(f"the seed must be between 0 and 4294967295, not {seed}.")
    changes = (read_config(Path(config)) if config else {}) | flatten(settings or {})
    start = load_model(init) if init else None
    chosen = change(base_settings(start, preset, size), changes)
    splits = open_corpus(data, column=column, summary_column=summary_column, min_score=min_score)
    plan = flatten(chosen.model_dump()) | asdict(budget) | {"seed": seed, "data": training_split(splits).fingerprint}
    checkpoint = Checkpoint.load(out) if resume else None
    if checkpoint:
        checkpoint.check_resumable(out, plan)
    else:
        _claim(out)

    monitor = Monitor(out, quiet)
    with monitor.showing(), _own_numerics(seed, processor):
        script = corpus_script(training_split(splits))
        if start and start.vocabulary.script != script:
            raise GistillError(
                f"{init} reads {start.vocabulary.script} script, but the data is {script}. Train without --init."
            )
        tokenizer = Tokenizer(script, placeholders=not chosen.model.copying)
        prepared = prepare(
            splits, tokenizer, chosen.model.source_tokens, chosen.training.validation_pairs, monitor.notify
        )
        earlier = checkpoint or start
        vocabulary = earlier.vocabulary if earlier else prepared.corpus.vocabulary(prepared.rows, chosen.model, script)
        model = Model.new(chosen, vocabulary)
        if start and not checkpoint:
            take_weights(model, start)
        if chosen.training.vectors and not checkpoint:
            found = load_vectors(model, chosen.training.vectors)
            monitor.notify(f"{found:,} of {len(model.vocabulary):,} words start from pretrained vectors.")
        model.network.to(processor)
        model.record = {
            "data": prepared.name,
            "pairs": len(prepared.rows),
            "seed": seed,
            "hardware": _hardware(processor),
            "init": init and Path(init).name,
        }
        trainer = Trainer(model, prepared, budget, plan, out, monitor)
        if checkpoint:
            trainer.resume(checkpoint)
        trainer.run(preparing_seconds=time.monotonic() - began)
    return out


def _claim(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(not path.name.startswith(".") for path in out.iterdir())):
        raise GistillError(
            f"{out} exists and is not an empty folder. Choose another --out, or go on with a stopped run with --resume."
        )
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GistillError(f"cannot make {out}: {error.strerror}. Choose another --out.") from error


def _hardware(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else f"{torch.get_num_threads()} CPU thread(s)"


@contextmanager
def _own_numerics(seed: int, device: torch.device) -> Iterator[None]:
    """Seed the run and flush denormals, which slow a CPU many times, without leaving either to the caller."""
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)
