"""`gistill train --base`, and the folder that it leaves."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
import tiny
import tiny_base
import torch

import gistill
from gistill import GistillError
from gistill.runtime.base import open_base
from gistill.runtime.live import Model
from gistill.training.loop import Trainer

QUICK = tiny_base.SIZES | {"training.validation_pairs": 4, "search.calibrate": False, "training.patience": 0}
PAIRS = tiny.orders(200)


def train(out, base, data=PAIRS, settings=(), **options):
    return gistill.train(data, out, base=base, settings=QUICK | dict(settings), quiet=True, device="cpu", **options)


@pytest.fixture(scope="module")
def trained(base, tmp_path_factory):
    settings = {"base.frozen": 0, "base.rank": 16, "training.learning_rate": 0.02}
    return train(tmp_path_factory.mktemp("run"), base, settings=settings, steps=200)


def test_a_random_base_learns_to_copy_unseen_names_and_runs_without_torch(trained):
    script = (
        "import sys, json, gistill; sys.modules['torch'] = None;"
        "summaries = gistill.Summarizer.load(sys.argv[1]).summarize_many(json.load(sys.stdin), plain=True);"
        "print(json.dumps([summary.text for summary in summaries]))"
    )
    texts, expected = zip(*tiny.orders(10, seed=1), strict=True)
    output = subprocess.check_output([sys.executable, "-c", script, trained], input=json.dumps(texts), text=True)
    assert sum(map(str.__eq__, json.loads(output), expected)) >= 7, output


def test_the_folder_holds_only_what_was_trained_and_names_its_base(trained, base):
    stored = json.loads((trained / "config.json").read_text())["settings"]["base"]
    assert (stored["name"], stored["revision"]) == (str(base), open_base(str(base)).revision)
    assert not (trained / "vocabulary.json").exists()
    assert stored["revision"] in (trained / "README.md").read_text()
    assert all(b"own_in.weight" not in file.read_bytes() for file in trained.glob("*.safetensors"))


def test_a_stopped_run_resumes_to_the_same_weights(base, tmp_path, monkeypatch):
    unbroken = Model.load(train(tmp_path / "whole", base, steps=6)).network.state_dict()
    step = Trainer._step
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Trainer, "_step", lambda t: (t.position.step == 3 and signal.raise_signal(signal.SIGINT)) or step(t)
        )
        train(tmp_path / "broken", base, steps=6)
    resumed = Model.load(train(tmp_path / "broken", base, steps=6, resume=True)).network.state_dict()
    torch.testing.assert_close(resumed, unbroken, atol=0, rtol=0)


def test_init_goes_on_from_a_model_on_a_base(trained, tmp_path):
    gistill.train(PAIRS, tmp_path, init=trained, steps=1, quiet=True, device="cpu")
    before, after = (Model.load(folder).network.state_dict() for folder in (trained, tmp_path))
    torch.testing.assert_close(after, before, atol=1e-3, rtol=0)


def test_it_runs_where_the_cache_cannot_be_written(trained, tmp_path, monkeypatch):
    expected = gistill.summarize(PAIRS[0][0], model=trained, plain=True).text
    (tmp_path / "file").touch()
    monkeypatch.setenv("GISTILL_CACHE", str(tmp_path / "file" / "cache"))
    assert gistill.summarize(PAIRS[0][0], model=trained, plain=True).text == expected


def test_a_base_that_has_changed_or_gone_is_named(base, tmp_path):
    tiny_base.tuned(shutil.copytree(base, tmp_path / "base")).save(tmp_path / "model")
    open_base.cache_clear()
    tiny_base.save(tmp_path / "base", layer_norm_epsilon=1e-5)
    with pytest.raises(GistillError, match="has changed since the model was trained"):
        Model.load(tmp_path / "model")
    shutil.rmtree(tmp_path / "base")
    with pytest.raises(GistillError, match=r"no folder .*base, where the base should be"):
        Model.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base": "google-bert/bert-base-uncased"}, "not a T5"),
        ({"data": tiny.arrivals(20)}, "reads Latin script, but the data is Chinese"),
        ({"preset": "mls"}, "gign, pgn, transformer"),
        ({"size": "paper"}, "only one of --base and --size"),
        ({"settings": {"model.salience": True}}, "neither a salience head"),
    ],
)
def test_what_cannot_go_with_a_base_is_refused_before_anything_is_written(base, tmp_path, options, message):
    with pytest.raises(GistillError, match=message):
        train(tmp_path / "out", **{"base": base, "steps": 1} | options)
    assert not (tmp_path / "out").exists()
