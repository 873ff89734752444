"""The experiments run end to end on a toy corpus, with tiny models and a few steps."""

import json
import shutil
import sys

import gign_parts
import gign_table2
import mls_parts
import mls_table1
import numpy as np
import own_pairs
import pytest
import tiny
from intervals import interval_of
from table import Gain

import gistill
from gistill.runtime.live import Model

SMALL = [f"--set={key}={value}" for key, value in (tiny.SIZES | {"training.validation_pairs": 4}).items()]


def corpus(folder, pairs):
    folder.mkdir()
    rows = [json.dumps({"document": text, "summary": title}) + "\n" for text, title in pairs]
    for split, part in {"train": rows[10:], "validation": rows[:4], "test": rows[4:10]}.items():
        (folder / f"{split}.jsonl").write_text("".join(part))
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    def command(experiment, *arguments):
        monkeypatch.setattr(sys, "argv", ["experiment", *map(str, arguments), "--out", str(tmp_path / "out")])
        experiment.main()
        assert "ROUGE-1" in (tmp_path / "out/test.svg").read_text()
        return {row["name"]: row for row in json.loads((tmp_path / "out/test.json").read_text())}

    return command


def test_gigns_table_goes_on_after_a_stop_and_refuses_another_budget(run, tmp_path, monkeypatch):
    arguments = [gign_table2, corpus(tmp_path / "orders", tiny.orders(40)), *SMALL, "--trunk-steps=2", "--seeds=1"]
    train, trained = gistill.train, []

    def stopping(data, out, **options):
        trained.append(out.name)
        if len(trained) == 3:
            raise KeyboardInterrupt
        return train(data, out, **options)

    monkeypatch.setattr(gistill, "train", stopping)
    with pytest.raises(KeyboardInterrupt):
        run(*arguments, "--steps=1")
    rows = run(*arguments, "--steps=1")
    assert trained[:5] == ["trunk", "pgn-1", "global-1", "global-1", "remaining-1"]
    gain = rows["+ remaining gist"]["gain"]
    assert gain["mean"] == pytest.approx(rows["+ remaining gist"]["scores"][0] - rows["+ global gist"]["scores"][0])
    assert gain["claimed"] == pytest.approx(41.29 - 40.17)
    assert "gist_similarity" not in rows["PGN + coverage"]["facts"]
    unbranched, guided = rows["PGN + coverage, before branching"], rows["remaining gist from the first step"]
    assert guided["facts"]["steps"] == unbranched["facts"]["steps"] == 2
    assert guided["gain"]["claimed"] == pytest.approx(41.29 - 39.60)
    with pytest.raises(gistill.GistillError, match="begun with another steps"):
        run(*arguments, "--steps=2")


def test_mlss_rows_have_equal_steps_and_only_ours_copy(run, tmp_path):
    first, second = (corpus(tmp_path / f"arrivals{seed}", tiny.arrivals(25, seed)) for seed in (0, 1))
    rows = run(mls_table1, first, "--more", second, *SMALL, "--steps=1")
    assert {row["facts"].get("steps") for row in rows.values()} == {None, 1}
    configs = {path.parent.name: json.loads(path.read_text()) for path in tmp_path.glob("out/*/config.json")}
    copying = {name for name, config in configs.items() if config["settings"]["model"]["copying"]}
    assert copying == {"mls-copying", "mls-gign"}
    assert configs["mls"]["record"]["pairs"] == 30


def test_kept_scores_give_the_table_again_without_training_and_hold_no_text(run, tmp_path, monkeypatch):
    scores = tmp_path / "scores"
    arguments = [gign_parts, corpus(tmp_path / "orders", tiny.orders(40)), *SMALL, "--steps=1", "--seeds=1"]
    rows = run(*arguments, "--scores", scores)
    assert [gain["over"] for gain in rows["+ RL"]["other_gains"]] == ["PGN + coverage"]
    kept = json.loads((scores / "rl-1-test-1000.json").read_text())
    assert kept.keys() == {"facts", "length", "rouge1", "rouge2", "rougeLsum"}
    assert np.mean(kept["rouge1"]) / 10 == pytest.approx(rows["+ RL"]["scores"][0])

    shutil.rmtree(tmp_path / "out")
    monkeypatch.setattr(gistill, "train", None)
    assert run(*arguments, "--scores", scores) == rows
    shutil.rmtree(tmp_path / "out")
    with pytest.raises(gistill.GistillError, match="scores was begun with another steps"):
        run(*arguments, "--scores", scores, "--steps=2")


def test_mlss_parts_are_in_the_rows_that_name_them(run, tmp_path):
    small = [setting for setting in SMALL if "model.blocks" not in setting]
    run(mls_parts, corpus(tmp_path / "arrivals", tiny.arrivals(25)), *small, "--steps=1", "--seeds=1")

    def parts(folder):
        names = " ".join(Model.load(tmp_path / "out" / folder).network.state_dict())
        return "encoder.select_" in names, "encoder.blocks." in names

    folders = ["attention-1", "selective-networks-1", "self-attention-1", "MLS-1"]
    assert list(map(parts, folders)) == [(False, False), (True, False), (False, True), (True, True)]


@pytest.mark.parametrize(("of_seeds", "of_texts"), [(0, 5), (1, 0), (0.4, 5)])
def test_intervals_hold_the_true_gain_whether_seeds_or_texts_vary(of_seeds, of_texts, monkeypatch):
    monkeypatch.setattr("intervals._DRAWS", 2_000)
    draw = np.random.default_rng(0).normal
    trials = (draw(0, of_seeds, (3, 1)) + draw(0, of_texts, 200) + draw(1, 3, (3, 200)) for _ in range(400))
    assert 0.9 <= np.mean([low <= 1 <= high for low, high in map(interval_of, trials)]) <= 0.99


def test_own_pairs_are_scored_beside_the_best_lead(run, tmp_path):
    pairs = [(text, " ".join(text.split(". ")[:2])) for text, _ in tiny.orders(30)]
    tiny.model().save(start := tmp_path / "start")
    rows = run(own_pairs, corpus(tmp_path / "orders", pairs), *SMALL, "--minutes=0.005", "--init", start, "--peer=en")
    assert rows["lead-2"]["scores"][0] == pytest.approx(100)
    assert rows["from scratch"]["verdict"] == "hurts"


@pytest.mark.parametrize(
    ("interval", "by_seed", "claimed", "verdict"),
    [
        ((0.1, 0.5), [0.2, 0.4], 1.0, "helps"),
        ((0.1, 0.5), [-0.1, 0.7], 0.6, "undecided"),
        ((-0.5, -0.1), [-0.2, -0.4], 1.0, "hurts"),
        ((-0.2, 0.4), [0.0, 0.2], 1.0, "less than claimed"),
        ((-0.2, 0.4), [0.0, 0.2], 0.3, "undecided"),
        ((-0.2, 0.4), [0.0, 0.2], None, "undecided"),
    ],
)
def test_a_verdict_needs_the_interval_and_every_seed(interval, by_seed, claimed, verdict):
    assert Gain("base", sum(by_seed) / 2, interval, by_seed, claimed).verdict == verdict
