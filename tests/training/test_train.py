"""Whole runs on made-up tasks."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import tiny
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import gistill
from gistill import GistillError, Summarizer
from gistill.runtime.live import Model
from gistill.settings import PRESETS, as_dict, flatten
from gistill.training import loop, run
from gistill.training.checkpoint import Checkpoint
from gistill.training.loop import Trainer
from gistill.training.validation import Validator

QUICK = tiny.SIZES | {
    "training.batch_size": 8,
    "training.validation_pairs": 4,
    "search.calibrate": False,
    "search.plain": True,
}
LEARNING = QUICK | {
    "model.embedding": 32,
    "model.encoder_hidden": 24,
    "model.decoder_hidden": 48,
    "model.attention": 24,
    "model.head_size": 12,
    "model.feed_forward": 48,
    "model.blocks": 1,
    "model.dropout": 0,
    "model.word_dropout": 0,
    "training.learning_rate": 8e-3,
}
PAIRS = tiny.orders(200)


def train(out, data=PAIRS, settings=(), **options):
    return gistill.train(data, out, settings=QUICK | dict(settings), quiet=True, device="cpu", **options)


def before_step(monkeypatch, action):
    step = Trainer._step
    monkeypatch.setattr(Trainer, "_step", lambda trainer: action(trainer) or step(trainer))


def stop_after(monkeypatch, steps):
    before_step(monkeypatch, lambda trainer: trainer.position.step == steps - 1 and signal.raise_signal(signal.SIGINT))


def weights(folder):
    return Checkpoint.load(folder).tensors | Model.load(folder).network.state_dict()


@pytest.mark.parametrize(
    ("preset", "task"), [("gign", tiny.orders), ("mls", tiny.orders), *((preset, tiny.arrivals) for preset in PRESETS)]
)
def test_a_task_with_unseen_names_and_numbers_is_learned(tmp_path, preset, task):
    """Models that cannot copy get there by placeholders. Without attention, the first number stands in."""
    train(tmp_path, task(300), LEARNING, preset=preset, steps=120)
    documents, expected = zip(*task(20, seed=1), strict=True)
    written = list(map(str, Summarizer.load(tmp_path).summarize_many(documents)))
    if preset == "seq2seq":
        expected = [
            summary.replace(document.split("卖出")[1].split("台")[0], document.split("有")[1].split("名")[0])
            for document, summary in zip(documents, expected, strict=True)
        ]
    if preset in ("seq2seq-attention", "transformer"):
        # Which number a placeholder stands for is not in their loss, so either may get the attention.
        written, expected = (
            [(text.split("卖出")[0], text.split("台")[-1]) for text in texts] for texts in (written, expected)
        )
    assert sum(map(lambda one, other: one == other, written, expected)) >= 18


@pytest.mark.parametrize(
    ("preset", "stop", "settings"),
    [
        ("gign", 10, LEARNING | {"model.decoder_hidden": 128}),  # wide enough for Muon and bfloat16
        ("gign", 19, {"loss.rl": 0.9, "loss.rl_from": 0.8}),
        ("mls", 7, {"training.schedule": "plateau"}),
    ],
)
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path, monkeypatch, preset, stop, settings):
    options = {"preset": preset, "steps": 20, "settings": settings}
    train(tmp_path / "unbroken", **options)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, stop)
        train(tmp_path / "broken", **options)
    assert Checkpoint.load(tmp_path / "broken").position.step == stop
    train(tmp_path / "broken", resume=True, **options)
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"), rtol=0, atol=0)


def test_a_timed_run_resumes_its_clock_and_stops_on_time(tmp_path, monkeypatch):
    """The clock is made to advance two seconds a step."""
    seen = []
    clock = SimpleNamespace(monotonic=lambda: 2.0 * len(seen))
    monkeypatch.setattr(loop, "time", clock)
    monkeypatch.setattr(run, "time", clock)
    before_step(monkeypatch, lambda trainer: seen.append(trainer.position.progress))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, 20)
        train(tmp_path, minutes=1)
    train(tmp_path, minutes=1, resume=True)
    assert seen == sorted(set(seen))
    assert 50 <= 2 * len(seen) <= 60
    assert str(Summarizer.load(tmp_path).summarize(PAIRS[0][0]))


def test_a_long_time_budget_on_few_pairs_is_validated_before_its_first_tenth(tmp_path, monkeypatch):
    """The clock stands still, and the weights hardly move."""
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(loop, "time", clock)
    monkeypatch.setattr(run, "time", clock)
    monkeypatch.setattr(loop, "_FEWEST_STEPS", 1)
    train(tmp_path, PAIRS[:44], {"training.learning_rate": 1e-30}, minutes=600)
    assert Checkpoint.load(tmp_path).position.step == 4 * 2 * 5  # validations, passes between them, steps in a pass


def test_a_finished_or_changed_run_says_how_to_go_on(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, 1)
        train(tmp_path, steps=2)
    with pytest.raises(GistillError, match=r"loss\.coverage \(was 0.5, now 2.0\), steps \(was 2, now 3\).*--init"):
        train(tmp_path, steps=3, settings={"loss.coverage": 2}, resume=True)
    with pytest.raises(GistillError, match=r"model\.gist \(was remaining, now off\)"):
        train(tmp_path, steps=2, preset="pgn", resume=True)
    with pytest.raises(GistillError, match="changed settings: the data"):
        train(tmp_path, PAIRS[1:], steps=2, resume=True)
    train(tmp_path, steps=2, resume=True)
    with pytest.raises(GistillError, match=r"is finished.*--init"):
        train(tmp_path, steps=2, resume=True)
    before = (tmp_path / "model.safetensors").read_bytes()
    with pytest.raises(GistillError, match="not an empty folder"):
        train(tmp_path, steps=2)
    assert (tmp_path / "model.safetensors").read_bytes() == before


@pytest.mark.parametrize("failing_write", range(7, 12))
def test_a_full_disk_leaves_a_model_that_loads_and_resumes(tmp_path, monkeypatch, failing_write):
    writes = iter(range(1, 99))

    def fsync(_):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(GistillError, match="No space left"):
        patch.setattr(os, "fsync", fsync)
        train(tmp_path, steps=3)
    Model.load(tmp_path)
    train(tmp_path, steps=3, resume=True)
    assert Checkpoint.load(tmp_path).position.step == 3


def test_a_killed_command_resumes_to_the_same_weights(tmp_path):
    data, out = tmp_path / "pairs.jsonl", tmp_path / "killed"
    data.write_text("".join(json.dumps({"text": text, "title": title}) + "\n" for text, title in PAIRS))
    changes = [f"--set={key}={value}" for key, value in QUICK.items()]
    command = [
        sys.executable,
        "-m",
        "gistill",
        "train",
        data,
        "--out",
        out,
        "--steps",
        "40",
        "--device",
        "cpu",
        *changes,
    ]
    with subprocess.Popen(command) as process:
        while not (out / "config.json").exists() and process.poll() is None:
            time.sleep(0.002)
        process.kill()
    assert not Checkpoint.load(out).position.finished
    train(out, data, steps=40, resume=True)
    torch.testing.assert_close(weights(out), weights(train(tmp_path / "whole", data, steps=40)), rtol=0, atol=0)


def test_a_diverged_run_keeps_its_last_good_checkpoint(tmp_path, monkeypatch):
    def spoil(trainer):
        if trainer.position.step == 5:
            trainer.model.network.output.bias.data.fill_(torch.nan)

    before_step(monkeypatch, spoil)
    with pytest.raises(GistillError, match="diverged"):
        train(tmp_path, steps=20)
    assert Checkpoint.load(tmp_path).position.step == 4
    assert all(tensor.isfinite().all() for tensor in weights(tmp_path).values())


@pytest.mark.parametrize(("late_rouge", "kept_step"), [(10, 7), (90, 8)])
def test_the_rl_phase_is_kept_only_if_it_raises_rouge(tmp_path, monkeypatch, late_rouge, kept_step):
    """The validation loss is made to fall throughout."""
    validate, steps = Validator.__call__, iter(range(1, 11))

    def scripted(validator, model):
        result, step = validate(validator, model), next(steps)
        score = 50 if step <= 7 else late_rouge
        return replace(
            result, losses={"nll": 1 / step}, rouge=replace(result.rouge, rouge1=score, rouge2=score, rougeLsum=score)
        )

    monkeypatch.setattr(Validator, "__call__", scripted)
    folder = train(tmp_path, steps=10, settings={"loss.rl": 0.9, "loss.rl_from": 0.7})
    assert Model.load(folder).record["step"] == kept_step


@pytest.mark.parametrize(
    ("losses", "rouges", "kept_step"),
    [
        ([2.0, 2.03, 2.3], [40, 41, 45], 2),  # a higher ROUGE counts until the model overfits
        ([2.0, 2.01, 2.01], [40, 39, 39], 3),  # the coverage loss is on from 0.7
        ([2.0, 2.01, 2.04], [40, 39, 39], 1),
    ],
)
def test_which_model_is_kept(tmp_path, monkeypatch, losses, rouges, kept_step):
    validate, script = Validator.__call__, zip(losses, rouges, strict=True)

    def scripted(validator, model):
        result, (loss, score) = validate(validator, model), next(script)
        rouge = replace(result.rouge, rouge1=score, rouge2=score, rougeLsum=score)
        return replace(result, losses={"nll": loss}, rouge=rouge)

    monkeypatch.setattr(Validator, "__call__", scripted)
    assert Model.load(train(tmp_path, steps=3, settings={"loss.coverage_from": 0.7})).record["step"] == kept_step


def test_logs_open_in_tensorboard_and_the_card_has_the_baseline(tmp_path):
    train(tmp_path, steps=20, settings={"search.calibrate": True, "search.plain": False})
    events = EventAccumulator(str(tmp_path / "logs")).Reload()
    assert [event.step for event in events.Scalars("validation/rouge1")] == [*range(2, 21, 2)]
    assert {"training/nll", "training/salience", "validation/gist_similarity"} <= set(events.Tags()["scalars"])
    assert "| lead-1 |" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert Model.load(tmp_path).settings.search.usual_words == 4


def test_pretrained_vectors_are_frozen_at_first(tmp_path, monkeypatch):
    (tmp_path / "vectors.txt").write_text("shop 1 2\nrain 3 1\nvan 0 0\n")
    tables = []
    before_step(monkeypatch, lambda trainer: tables.append(trainer.model.network.embedding.weight.detach().clone()))
    train(
        tmp_path / "out",
        steps=4,
        settings={"training.vectors": str(tmp_path / "vectors.txt"), "training.frozen_until": 0.5},
    )
    assert [table.equal(tables[0]) for table in tables] == [True, True, True, False]


def test_a_fine_tuning_resumes_though_the_model_it_started_from_now_has_another_architecture(tmp_path, monkeypatch):
    before, now = (train(tmp_path / preset, preset=preset, steps=1) for preset in ("gign", "mls"))
    train(tmp_path / "unbroken", init=before, steps=4)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        stop_after(patch, 2)
        train(tmp_path / "broken", init=before, steps=4)
    train(tmp_path / "broken", init=now, steps=4, resume=True)
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"), rtol=0, atol=0)


def test_fine_tuning_starts_from_the_given_model(tmp_path):
    first = train(tmp_path / "first", steps=2)
    second = train(tmp_path / "second", tiny.orders(50, seed=2), {"training.learning_rate": 1e-9}, init=first, steps=1)
    torch.testing.assert_close(Model.load(second).network.state_dict(), Model.load(first).network.state_dict())
    with pytest.raises(GistillError, match=r"model\.attention"):
        train(tmp_path / "third", settings={"model.attention": 5}, init=first, steps=1)
    with pytest.raises(GistillError, match="reads Latin script, but the data is Chinese"):
        train(tmp_path / "third", tiny.arrivals(20), init=first, steps=1)


def test_a_run_stored_in_format_1_opens_whole_and_resumes(tmp_path, monkeypatch):
    """The folder was written by format 1 and is never to be rewritten."""
    out = shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "run")
    document, summary = tiny.orders(1, seed=5)[0]
    assert str(Summarizer.load(out).summarize(document)) == summary

    model, config = Model.load(out), json.loads((out / "config.json").read_bytes())
    assert flatten(config["settings"]).items() <= flatten(as_dict(model.settings)).items()
    assert model.record == config["record"]
    assert json.loads((out / "vocabulary.json").read_bytes()).items() <= asdict(model.vocabulary).items()
    torch.testing.assert_close(model.network.state_dict(), load_file(out / "model.safetensors"), rtol=0, atol=0)
    stopped, stored = Checkpoint.load(out), load_file(out / "checkpoint.safetensors")
    torch.testing.assert_close(stopped.tensors, stored, rtol=0, atol=0)

    steps = []
    before_step(monkeypatch, lambda trainer: steps.append(trainer.position.step))
    with pytest.raises(GistillError, match=r"training\.muon \(was False, now True\)"):
        train(out, settings={"training.muon": True}, steps=150, resume=True)
    train(out, settings={"training.learning_rate": 0.02, "training.average": 0}, steps=150, resume=True)
    assert stopped.plan.items() <= Checkpoint.load(out).plan.items()
    assert steps == [*range(stopped.position.step, 150)]
    assert Checkpoint.load(out).position.finished
    assert (resumed := Summarizer.load(out)).models.runs_graphs
    assert str(resumed.summarize(document)) == summary


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("preset", ["gign", "mls"])
def test_a_model_trained_on_a_gpu_works_on_a_cpu(tmp_path, preset):
    gistill.train(PAIRS, tmp_path, preset=preset, settings=LEARNING, steps=150, device="cuda")
    document, summary = tiny.orders(1, seed=5)[0]
    assert {str(Summarizer.load(tmp_path, device).summarize(document)) for device in ("cpu", "cuda")} == {summary}
