"""What `gistill export` and `train` write, and what they refuse to."""

import shutil
from pathlib import Path

import pytest
import tiny
import torch
from command_line import gistill as command

import gistill
from gistill import Summarizer
from gistill.models.encoders import RecurrentEncoder
from gistill.models.gign_decoder import GignDecoder
from gistill.models.salience import SalienceHead
from gistill.runtime.folder import GRAPHS
from gistill.training import int8
from gistill.training.checkpoint import Checkpoint

FORMAT_1 = Path(__file__).parent / "format-1"
QUICK = tiny.SIZES | {"training.batch_size": 8, "training.validation_pairs": 2, "search.calibrate": False}


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def train(out):
    return gistill.train(tiny.orders(30), out, steps=2, settings=QUICK, device="cpu")


def test_training_leaves_graphs(tmp_path):
    train(tmp_path)
    assert all((tmp_path / name).exists() for name in GRAPHS)
    assert Summarizer.load(tmp_path).models.runs_graphs


def test_the_command_adds_graphs_to_a_folder_of_format_1_and_changes_nothing_else(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    documents = [document for document, _ in tiny.orders(8, seed=5)]
    before = list(Summarizer.load(folder).summarize_many(documents))

    ran = command("export", folder)

    found = files_of(folder)
    assert (ran.code, ran.out, len(ran.err)) == (0, "", 1)
    assert all(found.pop(name) for name in GRAPHS)
    assert found == files_of(FORMAT_1)
    assert Summarizer.load(folder).models.runs_graphs
    assert list(Summarizer.load(folder).summarize_many(documents)) == before


def test_a_folder_that_is_no_model_is_one_line(tmp_path):
    for folder, cause in ((tmp_path, "config.json is missing"), (tmp_path / "none", "there is no model folder")):
        ran = command("export", folder)
        assert (ran.code, len(ran.err), cause in ran.err[0]) == (1, 1, True)
    assert files_of(tmp_path) == {}


def with_a_length_baked_in(patch):
    forward = RecurrentEncoder.forward
    patch.setattr(RecurrentEncoder, "forward", lambda self, x, mask: forward(self, x / int(x.shape[1]), mask))


def with_a_shape_baked_in(patch):
    forward = RecurrentEncoder.forward
    patch.setattr(RecurrentEncoder, "forward", lambda self, x, mask: forward(self, x + torch.ones(len(x), 1, 1), mask))


def with_the_beam_baked_in(patch):
    step = GignDecoder.step

    def scaled(self, source, keys, state, inputs, trail):
        return step(self, source, keys, state, inputs * int(inputs.shape[1]), trail)

    patch.setattr(GignDecoder, "step", scaled)


def with_a_length_baked_into_the_scorer(patch):
    forward = SalienceHead.forward
    patch.setattr(SalienceHead, "forward", lambda self, x, gist: forward(self, x, gist) + int(x.shape[1]) / 7)


def with_an_operator_that_onnx_lacks(patch):
    forward = RecurrentEncoder.forward
    patch.setattr(RecurrentEncoder, "forward", lambda self, x, mask: forward(self, torch.special.i0(x), mask))


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        (with_a_length_baked_in, "other log-probabilities"),
        (with_a_shape_baked_in, ""),
        (with_the_beam_baked_in, "other log-probabilities"),
        (with_a_length_baked_into_the_scorer, "other salience"),
        (with_an_operator_that_onnx_lacks, "aten::i0"),
    ],
)
def test_wrong_graphs_are_refused_in_one_line(flaw, cause, tmp_path, monkeypatch, capfd):
    tiny.model().save(tmp_path)
    before = files_of(tmp_path)
    flaw(monkeypatch)
    ran = command("export", tmp_path)
    assert (ran.code, ran.out, len(ran.err), capfd.readouterr().out) == (1, "", 1, "")
    assert ran.err[0].startswith(f"error: cannot export {tmp_path} (")
    assert cause in ran.err[0]
    assert files_of(tmp_path) == before


def test_a_scorer_that_int8_would_spoil_stays_in_float(tmp_path, monkeypatch):
    tiny.model().save(tmp_path)
    command("export", tmp_path)
    assert b"DynamicQuantize" in (tmp_path / "scorer.onnx").read_bytes()
    monkeypatch.setattr(int8, "_LARGEST", 1000)  # which overflows
    assert command("export", tmp_path).code == 0
    assert b"DynamicQuantize" not in (tmp_path / "scorer.onnx").read_bytes()


def test_training_a_network_that_cannot_be_exported_still_leaves_a_working_model(tmp_path, monkeypatch, capsys):
    with_a_length_baked_in(monkeypatch)
    train(tmp_path)
    assert "cannot export" in capsys.readouterr().err
    assert Checkpoint.load(tmp_path).position.finished
    assert list(tmp_path.glob("*.onnx")) == []
    assert gistill.summarize(tiny.orders(1)[0][0], model=tmp_path, plain=True).text
