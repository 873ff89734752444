"""What a run tells of itself, and what it refuses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import tiny

import gistill
from gistill import GistillError
from gistill.training.checkpoint import Checkpoint
from gistill.training.loop import Trainer

QUICK = tiny.SIZES | {"training.batch_size": 8, "training.validation_pairs": 4, "search.calibrate": False}


def train(out, data=None, settings=(), **options):
    return gistill.train(data or tiny.orders(400), out, settings=QUICK | dict(settings), device="cpu", **options)


def test_a_run_warns_first_shows_summaries_and_ends_beside_its_rivals(tmp_path, capsys):
    train(tmp_path, steps=2)
    told = capsys.readouterr().err
    assert told.index("396 pairs are too few") < told.index("--base google/flan-t5-small") < told.index("step 1")
    assert "vocabulary lacks" not in told
    assert any(line.split()[0] == "wanted" and " ordered " in line for line in told.splitlines())
    scores = json.loads((tmp_path / "config.json").read_text())["record"]["scores"]
    assert len(scores) == 3 and f"the bundled model {scores['the bundled model'][0]:.1f}" in told
    assert "This model scores below" in told


def test_only_a_vocabulary_that_lacks_the_words_is_warned_of_with_enough_pairs(tmp_path, capsys):
    train(tmp_path, tiny.orders(2100), {"model.vocabulary": 8}, steps=1)
    [warning] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("warning")]
    assert "vocabulary lacks 70%" in warning and "Raise model.vocabulary" in warning


@pytest.mark.parametrize(("patience", "steps"), [(3, 4), (0, 10)])
def test_a_run_stops_once_it_no_longer_improves(tmp_path, patience, steps):
    train(tmp_path, settings={"training.learning_rate": 1e-30, "training.patience": patience}, steps=10, quiet=True)
    position = Checkpoint.load(tmp_path).position
    assert (position.step, position.finished) == (steps, True)


@pytest.mark.parametrize("resume", [False, True])
def test_a_second_training_with_the_same_out_is_refused(tmp_path, monkeypatch, resume):
    def second(_):
        monkeypatch.undo()
        train(tmp_path, steps=1, quiet=True, resume=resume)

    monkeypatch.setattr(Trainer, "_step", second)
    with pytest.raises(GistillError, match="another training is using"):
        train(tmp_path, steps=1, quiet=True)
    train(tmp_path, steps=1, quiet=True, resume=True)


def test_a_vocabulary_in_another_order_is_refused(tmp_path):
    tiny.model().save(tmp_path)
    vocabulary = json.loads((tmp_path / "vocabulary.json").read_text())
    vocabulary["words"][5:7] = vocabulary["words"][6:4:-1]
    (tmp_path / "vocabulary.json").write_text(json.dumps(vocabulary))
    with pytest.raises(GistillError, match=r"vocabulary\.json is damaged .*order"):
        gistill.Summarizer.load(tmp_path)


def test_it_trains_from_a_read_only_install_with_a_read_only_home(tmp_path):
    """A file where a folder should be stops root too."""
    (tmp_path / "home").touch()
    package, installed = Path(gistill.__file__).parent, tmp_path / "site" / "gistill"
    for path in package.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            (copy := installed / path.relative_to(package)).parent.mkdir(parents=True, exist_ok=True)
            copy.symlink_to(path)
            (copy.parent / "__pycache__").touch()
    environment = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    environment |= {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(installed.parent)}
    script = (
        f"import gistill; print(gistill.__file__); gistill.train({tiny.orders(40)}, 'out', steps=1, settings={QUICK})"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert str(installed) in output and Checkpoint.load(tmp_path / "out").position.finished
