import json
from pathlib import Path

import pytest
import tiny
import torch

from gistill import GistillError, Summarizer
from gistill.runtime.folder import FORMAT
from gistill.runtime.live import Model


@pytest.fixture
def folder(tmp_path):
    tiny.model().save(tmp_path / "model")
    return tmp_path / "model"


def test_a_saved_model_comes_back_whole(folder):
    saved, loaded = tiny.model(), Model.load(folder)
    assert (loaded.settings, loaded.vocabulary) == (saved.settings, saved.vocabulary)
    torch.testing.assert_close(loaded.network.state_dict(), saved.network.state_dict(), rtol=0, atol=0)


def newer(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"gistill_format": FORMAT + 1}))


def extended(path):
    path.write_text(path.read_text().replace('"lstm"', '"conv"'))


def truncated(path):
    path.write_bytes(path.read_bytes()[:-40])


def flipped(path):
    path.write_bytes(path.read_bytes()[:-4] + b"\1\2\3\4")


def shortened(path):
    vocabulary = json.loads(path.read_text())
    path.write_text(json.dumps(vocabulary | {"words": vocabulary["words"][:-1]}))


@pytest.mark.parametrize(
    ("file", "harm", "message"),
    [
        ("config.json", newer, "newer format"),
        ("config.json", extended, "model.encoder that this Gistill does not know"),
        ("config.json", truncated, "config.json is damaged"),
        ("config.json", Path.unlink, "config.json is missing"),
        ("vocabulary.json", truncated, "vocabulary.json is damaged"),
        ("vocabulary.json", Path.unlink, "vocabulary.json is missing"),
        ("vocabulary.json", shortened, "does not fit"),
        ("model.safetensors", truncated, "model.safetensors is damaged"),
        ("model.safetensors", flipped, "checksum"),
        ("model.safetensors", Path.unlink, "model.safetensors is missing"),
    ],
)
def test_a_harmed_folder_gets_one_line_with_the_cause(folder, file, harm, message):
    harm(folder / file)
    with pytest.raises(GistillError, match=message) as error:
        Summarizer.load(str(folder))
    assert "\n" not in str(error.value)


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    for name in ("runs/mine", "./mine", str(tmp_path / "mine")):
        with pytest.raises(GistillError, match="there is no model folder"):
            Summarizer.load(name)
