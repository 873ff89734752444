"""What two ranks do in one launch, since a launch is costly. Each has a folder of its own, as on separate machines.

Run as a script, each rank plays every scenario and leaves what it saw in its folder. tests/distributed/ judges that.
"""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import command_line
import pytest
import tiny
import torch
from torch.optim.optimizer import register_optimizer_step_pre_hook

import gistill
from gistill.cli import torchrun
from gistill.cli.screen import Screen
from gistill.distributed import joined
from gistill.runtime.search import Hypothesis
from gistill.summarizing import Summarizer
from gistill.training import corpus, loop, run, self_critical
from gistill.training.checkpoint import Checkpoint
from gistill.training.steps import Stepper

QUICK = tiny.SIZES | {
    "model.target_tokens": 8,
    "loss.contrast_group": 2,
    "training.batch_size": 4,
    "training.validation_pairs": 2,
    "search.calibrate": False,
    "search.plain": True,
}
PAIRS = [(text, title + " Soon." * (number % 3)) for number, (text, title) in enumerate(tiny.orders(37))]
STEPS = 20
ROWS = [
    "{broken" if number == 70 else {"id": number, "text": "" if number == 130 else text}
    for number in range(400)
    for text in [PAIRS[number % 37][0] if number % 16 == 0 else command_line.sentence(number)]
]


def launch(folder, *arguments):
    """torchrun with two ranks on loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}".split()
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    pipe = subprocess.PIPE
    command = [sys.executable, *launcher, *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)


def finish(process, stdin=b""):
    try:
        out, err = process.communicate(stdin, timeout=600)
    finally:
        process.terminate()  # a hang: torchrun takes its ranks with it
    return command_line.Ran(process.returncode, out.decode(), err.decode().splitlines())


def furnish(folder):
    folder.mkdir()
    command_line.write_rows(folder / "pairs.jsonl", [{"text": text, "title": title} for text, title in PAIRS])
    (folder / "vectors.txt").write_text("shop 1 2\nrain 3 1\nvan 0 0\n")
    command_line.tiny_model(folder / "model")


def train(out, settings=(), data="pairs.jsonl", **options):
    return gistill.train(data, out, settings=QUICK | dict(settings), device="cpu", quiet=True, **options)


def gradients_of_an_epoch(out, batch_size):
    """Through every phase, at weights that hardly move. 35 pairs make two whole steps, and one that rank 1 sits out."""
    settings = tiny.NO_DROPOUT | {
        "loss.coverage_from": 0.3,
        "loss.rl": 0.9,
        "loss.rl_from": 0.6,
        "training.batch_size": batch_size,
        "training.accumulate": 2,
        "training.learning_rate": 1e-12,
        "training.clip": 1e9,
        "training.vectors": "vectors.txt",
        "training.frozen_until": 0.3,
    }
    steps = []

    def record(optimizer, *_):
        parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
        steps.append([None if parameter.grad is None else parameter.grad.clone() for parameter in parameters])

    def without_chance(engine, encoding, *, sample, **_):
        return [[Hypothesis(row[: 7 if sample else 1], 0, 0, True)] for row in encoding.memory.copies.tolist()]

    with pytest.MonkeyPatch.context() as patch, register_optimizer_step_pre_hook(record):
        patch.setattr(self_critical, "search", without_chance)
        train(out, settings, epochs=1)
    return steps


@contextmanager
def watching(action=lambda stepper, position: None):
    """Gives a list that gets the step, the progress and the sum of the weights before each step."""
    seen, step = [], Stepper.__call__

    def watched(stepper, position):
        weights = sum(parameter.double().sum().item() for parameter in stepper.model.network.parameters())
        seen.append([position.step, position.progress, weights])
        action(stepper, position)
        return step(stepper, position)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Stepper, "__call__", watched)
        yield seen


def command(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command_line, "main", torchrun.main)
        return vars(command_line.gistill(*arguments))


def gradients(rank):
    written, write = [], corpus._write
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "_write", lambda *arguments: written.append(1) or write(*arguments))
        torch.save(gradients_of_an_epoch("gradients", 4), "gradients.pt")
    return {"tokenized": len(written), "left_running": torch.distributed.is_initialized()}


def unbroken(rank):
    with watching() as seen:
        train("unbroken", steps=STEPS)
    return seen


def stopped_by_rank_1(rank):
    def interrupt(stepper, position):
        if rank == 1 and position.step == 6:
            signal.raise_signal(signal.SIGINT)

    with watching(interrupt), pytest.raises(KeyboardInterrupt):
        train("stopped", steps=STEPS)
    with watching() as seen:
        train("stopped", steps=STEPS, resume=True)
    return seen


def begun_alone(rank):
    if rank == 0:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WORLD_SIZE", "1")
            train("alone", steps=3)
            with watching(lambda *_: signal.raise_signal(signal.SIGINT)), pytest.raises(KeyboardInterrupt):
                train("joined", steps=3)
    train("joined", steps=3, resume=True)


def unequal_clocks(rank):
    ticks = count(step=1 + 100 * rank)
    with pytest.MonkeyPatch.context() as patch, watching() as seen:
        for module in (loop, run):
            patch.setattr(module, "time", SimpleNamespace(monotonic=ticks.__next__))
        train("timed", minutes=0.3)
    return seen


def a_bad_gradient_on_rank_1(rank):
    hooks = []

    def spoil(stepper, position):
        if rank == 1 and position.step == 1:
            hooks.append(stepper.model.network.embedding.weight.register_hook(lambda gradient: gradient * torch.nan))
        elif hooks:
            hooks.pop().remove()

    with watching(spoil) as seen:
        train("skipped", data=PAIRS[:34], steps=4)  # whole steps, so that rank 1 has a share in each
    return seen


def mistakes(rank):
    command_line.write_rows("other.jsonl", [{"text": text, "title": title} for text, title in PAIRS[rank:]])
    command_line.write_rows("one.jsonl", [{"text": PAIRS[0][0], "title": PAIRS[0][1]}])
    if rank == 0:
        Path("only-here.jsonl").write_bytes(Path("pairs.jsonl").read_bytes())
    out = ["--out", "mistaken", "--device", "cpu"]
    commands = {
        "on both": ["train", "pairs.jsonl", *out, "--set", "loss.rll=0"],
        "on rank 0": ["train", "pairs.jsonl", *out, "--resume"],
        "on rank 1": ["train", "only-here.jsonl", *out],
        "usage on rank 1": ["train", "pairs.jsonl", *out, *["--stepz"] * rank],
        "other settings": ["train", "pairs.jsonl", *out, "--seed", rank],
        "other data": ["train", "other.jsonl", *out],
        "split groups": ["train", "pairs.jsonl", *out, "--set", "training.batch_size=3"],
        "while preparing": ["train", "one.jsonl", *out],
        "another command": ["evaluate", "pairs.jsonl"],
        "other options": ["summarize", "pairs.jsonl", "--model", "model", "--beam", 1 + rank],
        "no model on rank 1": [
            "summarize",
            "pairs.jsonl",
            "--model",
            "model",
            "--device",
            "cuda:99" if rank else "cpu",
        ],
        "no input": ["summarize", "missing.txt"],
    }
    return {name: command(*arguments) for name, arguments in commands.items()}


def summarized_and_resumed(rank):
    if rank == 0:
        command_line.write_rows("rows.jsonl", ROWS)
    arguments = ["summarize", "rows.jsonl", "--model", "model", "--device", "cpu", "--output", "out.jsonl"]
    batches, many = [], Summarizer.summarize_batch
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Summarizer, "summarize_batch", lambda *given, **more: batches.append(1) or many(*given, **more))
        first = command(*arguments)
    if rank == 0:
        whole = Path("out.jsonl").read_bytes()
        Path("whole.jsonl").write_bytes(whole)
        Path("out.jsonl").write_bytes(whole[: len(whole) // 2])
        journal = Path(".out.jsonl.journal")  # A crash leaves it behind the output, never ahead.
        journal.write_bytes(journal.read_bytes()[: journal.stat().st_size // 3])
    resumed, complete = command(*arguments, "--resume"), command(*arguments, "--resume")
    return {"batches": len(batches), "first": first, "resumed": resumed, "complete": complete}


def in_the_callers_group(rank):
    torch.distributed.init_process_group("gloo")
    train("callers", steps=STEPS)
    torch.distributed.all_reduce(total := torch.ones(1))
    torch.distributed.destroy_process_group()
    return total.item()


def a_crash_on_rank_1(rank):
    """Both processes live on, so only hanging up can free rank 0."""
    with watching(lambda _, position: rank == 1 and position.step == 3 and 1 / 0), pytest.raises(Exception) as raised:
        train("crashed", steps=STEPS)
    with joined() as ranks:
        return ranks.exchange(raised.typename)


def a_closed_pipe(rank):
    def closed(*_):
        raise BrokenPipeError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Screen, "write", closed)
        return command("summarize", "rows.jsonl", "--model", "model", "--device", "cpu")


def summarizing_stopped_on_rank_1(rank):
    summarize = Summarizer.summarize_batch

    def interrupted(*given):
        if rank == 1:
            signal.raise_signal(signal.SIGINT)
        return summarize(*given)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Summarizer, "summarize_batch", interrupted)
        return command("summarize", "rows.jsonl", "--model", "model", "--device", "cpu")


def weights(folder):
    return Checkpoint.load(folder).tensors


if __name__ == "__main__":
    number = int(os.environ["RANK"])
    os.environ["GISTILL_CORPUS_CACHE"] = str(Path("cache").resolve())
    os.chdir(f"rank-{number}")
    scenarios = (
        gradients,
        unbroken,
        stopped_by_rank_1,
        begun_alone,
        unequal_clocks,
        a_bad_gradient_on_rank_1,
        mistakes,
        summarized_and_resumed,
        a_closed_pipe,
        summarizing_stopped_on_rank_1,
        in_the_callers_group,
        a_crash_on_rank_1,
    )
    Path("seen.json").write_text(json.dumps({scenario.__name__: scenario(number) for scenario in scenarios}))
