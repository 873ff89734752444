"""What needs no second process."""

import os

import on_ranks
import psutil
import pytest
import tiny
import torch

from gistill import GistillError
from gistill.distributed.joining import fair_threads
from gistill.models.devices import device_of_rank
from gistill.models.inputs import Example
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


def test_a_plain_run_ignores_the_variables_of_clusters(tmp_path, monkeypatch):
    plain = on_ranks.train(tmp_path / "plain", data=on_ranks.PAIRS, steps=1)
    variables = {"WORLD_SIZE": "2", "RANK": "1", "LOCAL_RANK": "1"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    other = on_ranks.train(tmp_path / "other", data=on_ranks.PAIRS, steps=1)
    torch.testing.assert_close(on_ranks.weights(other), on_ranks.weights(plain), rtol=0, atol=0)
