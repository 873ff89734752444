"""What needs no second process."""

import os
import subprocess
import sys
from concurrent.futures import Future

import command_line
import on_ranks
import psutil
import pytest
import tiny
import torch

from gistill import GistillError, Summary
from gistill.bulk.dealing import _in_order
from gistill.files import Document
from gistill.models.devices import device_of_rank
from gistill.models.inputs import Example
from gistill.ranks.joining import fair_threads
from gistill.text.vocabulary import PAD
from gistill.training.losses import StepSize


def test_a_steps_size_is_that_of_its_batches():
    model, pairs = tiny.model(changes={"model.target_tokens": 6}), tiny.letter_pairs(12)
    examples = [Example.of(model.vocabulary, *pair) for pair in pairs]
    assert StepSize.of(examples, model.settings.model) == ((tiny.batch(model, pairs).target != PAD).sum(), 12)


@pytest.mark.parametrize(
    ("variables", "local_size", "expected"),
    [
        ({"OMP_NUM_THREADS": "1"}, 2, 4),
        ({"OMP_NUM_THREADS": "1"}, 16, 1),
        ({"OMP_NUM_THREADS": "3"}, 2, "as torch has it"),
        ({"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}, 2, "as torch has it"),
        ({"OMP_NUM_THREADS": "1"}, 1, "as torch has it"),
    ],
)
def test_ranks_share_the_cores_unless_the_user_chose(monkeypatch, variables, local_size, expected):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", variables)
        patch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
        patch.setattr(psutil, "cpu_count", lambda logical: 8)
        patch.setattr(torch, "get_num_threads", lambda: "as torch has it")
        assert fair_threads(local_size) == expected


def test_each_rank_takes_its_own_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert [str(device_of_rank("auto", number, 2)) for number in range(2)] == ["cuda:0", "cuda:1"]
    assert str(device_of_rank("cpu", 2, 3)) == "cpu"
    with pytest.raises(GistillError, match="need a GPU each, and it has 2"):
        device_of_rank("auto", 2, 3)
    with pytest.raises(GistillError, match="every rank on one GPU"):
        device_of_rank("cuda:1", 0, 2)


def test_dealing_keeps_the_order_and_reads_only_so_far_ahead():
    """Every third batch is answered at once; rank 0 takes back the others."""
    dealt = []

    def deal(batch):
        dealt.append(future := Future())
        if len(dealt) % 3 == 0:
            future.set_result([Summary(document.text) for document in batch])
        return future

    batches = ([Document("", str(number))] for number in range(20))
    results = _in_order(batches, deal, lambda texts: map(Summary, texts), most_held=4)
    for number, (document, summary) in enumerate(results):
        assert document.text == summary.text == str(number)
        assert len(dealt) <= number + 4
    assert number == 19


def test_a_plain_run_ignores_the_variables_of_clusters_and_of_accelerate(tmp_path, monkeypatch):
    plain = on_ranks.train(tmp_path / "plain", data=on_ranks.PAIRS, steps=1)
    variables = {"WORLD_SIZE": "2", "RANK": "1", "LOCAL_RANK": "1", "ACCELERATE_MIXED_PRECISION": "bf16"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, "accelerate", None)  # importing it fails
    other = on_ranks.train(tmp_path / "other", data=on_ranks.PAIRS, steps=1)
    torch.testing.assert_close(on_ranks.weights(other), on_ranks.weights(plain), rtol=0, atol=0)


def test_plain_summarizing_imports_nothing_of_ranks():
    command = [sys.executable, "-X", "importtime", *command_line.COMMAND[1:], "summarize"]
    ran = subprocess.run(command, input=command_line.sentence(1), capture_output=True, text=True, check=True)
    assert "gistill.bulk.summaries" in ran.stderr
    assert [name for name in ("gistill.ranks", "gistill.cli.ranked", " accelerate") if name in ran.stderr] == []
