"""The experiments run end to end on a toy corpus, with tiny models and a few steps."""

import json
import sys

import gign_table2
import mls_table1
import own_pairs
import pytest
import tiny
from table import Gain

import gistill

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
