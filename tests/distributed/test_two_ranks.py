"""Two real processes under torchrun, in three launches."""

import json
import re
import time
from pathlib import Path

import command_line
import on_ranks
import psutil
import pytest
import torch
from on_ranks import QUICK, ROWS, STEPS, finish, launch, weights

from gistill.runtime.live import Model
from gistill.training.checkpoint import Checkpoint


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("ranks")
    folders = [root / "rank-0", root / "rank-1"]
    for folder in folders:
        on_ranks.furnish(folder)
    ran = finish(launch(root, on_ranks.__file__))
    assert ran.code == 0, "\n".join(ran.err)
    return folders


@pytest.fixture
def seen(folders, monkeypatch):
    """What each of the two ranks saw in a scenario. The test runs in rank 0's folder."""
    monkeypatch.chdir(folders[0])
    return lambda scenario: [json.loads((folder / "seen.json").read_text())[scenario] for folder in folders]


def test_two_ranks_give_the_gradient_of_one_with_the_doubled_batch(folders, seen, tmp_path):
    expected = on_ranks.gradients_of_an_epoch(tmp_path, batch_size=8)
    first, second = (torch.load(folder / "gradients.pt") for folder in folders)
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    torch.testing.assert_close(first, expected, rtol=1e-3, atol=1e-5)
    assert [any(gradient is None for gradient in step) for step in first] == [True, False, False]


def test_a_machine_tokenizes_once_and_no_process_group_is_left(seen):
    assert seen("gradients") == [{"tokenized": 1, "left_running": False}, {"tokenized": 0, "left_running": False}]


def test_only_rank_0_writes(folders, seen):
    assert Model.load(Path("unbroken")).record["hardware"].startswith("2 ranks of")
    assert [path.name for path in folders[1].iterdir() if path.is_dir()] == ["model"]
    assert not (folders[1] / "out.jsonl").exists()


def test_a_stop_on_any_rank_resumes_to_the_weights_of_an_unbroken_run(seen):
    unbroken, other = seen("unbroken")
    assert unbroken == other
    assert seen("stopped_by_rank_1") == [unbroken[7:]] * 2
    torch.testing.assert_close(weights(Path("stopped")), weights(Path("unbroken")), rtol=0, atol=0)


def test_the_callers_process_group_is_used_and_left_running(seen):
    assert seen("in_the_callers_group") == [2, 2]
    torch.testing.assert_close(weights(Path("callers")), weights(Path("unbroken")), rtol=0, atol=0)


def test_a_crash_frees_the_other_rank_which_saves_the_last_whole_step(seen):
    assert seen("a_crash_on_rank_1")[0] == ["LostRank", "ZeroDivisionError"]
    assert Checkpoint.load(Path("crashed")).position.step == 3


def test_a_closed_pipe_ends_every_rank_quietly(seen):
    assert seen("a_closed_pipe") == [{"code": 0, "out": "", "err": []}] * 2


def test_ctrl_c_on_another_rank_is_told_by_rank_0(seen):
    first, second = seen("summarizing_stopped_on_rank_1")
    assert (first["code"], first["err"][-1]) == (1, "error: rank 1: it was stopped.")
    assert second == {"code": 1, "out": "", "err": []}


def test_a_run_begun_alone_stays_the_same_run_on_two_ranks(seen):
    torch.testing.assert_close(weights(Path("joined")), weights(Path("alone")), rtol=0, atol=0)


def test_rank_0s_clock_sets_the_phase_and_the_end(seen):
    first, second = seen("unequal_clocks")
    assert first == second
    assert len(first) > 2


def test_a_bad_gradient_on_one_rank_is_skipped_by_both(seen):
    first, second = seen("a_bad_gradient_on_rank_1")
    assert first == second
    sums = [weights for _, _, weights in first]
    assert sums[0] != sums[1] == sums[2] != sums[3]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("on both", r"error: (?!rank).*loss\.rll"),
        ("on rank 0", "no checkpoint to resume"),
        ("on rank 1", "rank 1: only-here.jsonl: no such file"),
        ("usage on rank 1", "rank 1: .*--stepz"),
        ("other settings", r"rank 1 differs from rank 0 in seed \(1, not 0\)"),
        ("other data", "rank 1 differs from rank 0 in data"),
        ("split groups", r"loss.contrast_group \(8\) must divide"),
        ("while preparing", "only one document"),
        ("another command", "gistill evaluate without torchrun"),
        ("other options", r"--beam \(2, not 1\)"),
        ("no model on rank 1", "rank 1: .*cuda:99"),
        ("no input", "missing.txt"),
    ],
)
def test_a_mistake_is_one_line_and_fails_every_rank(seen, name, message):
    first, second = (mistakes[name] for mistakes in seen("mistakes"))
    [line] = first["err"]
    assert re.search(message, line)
    assert first["code"] and second["code"]
    assert not (first["out"] or second["out"] or second["err"])


def test_summaries_in_a_file_are_those_of_one_process_and_resume(seen, tmp_path):
    first, second = seen("summarized_and_resumed")
    output = tmp_path / "out.jsonl"
    alone = command_line.gistill("summarize", "rows.jsonl", "--model", "model", "--device", "cpu", "--output", output)
    assert first["first"] == vars(alone)
    assert second["first"] == {"code": 1, "out": "", "err": []}
    assert Path("whole.jsonl").read_bytes() == Path("out.jsonl").read_bytes() == output.read_bytes()
    assert second["batches"] > 0
    assert first["batches"] + second["batches"] == 13
    assert "going on after" in first["resumed"]["err"][0]
    assert "already complete" in first["complete"]["err"][0]


def test_standard_input_comes_to_the_standard_output_of_one_process(tmp_path):
    rows = "".join(f"{json.dumps(row)}\n" for row in ROWS if isinstance(row, dict)).encode()
    arguments = ["summarize", "--model", command_line.tiny_model(tmp_path), "--device", "cpu", "--format", "csv"]
    ran = finish(launch(tmp_path, "-m", "gistill", *arguments), rows)
    alone = command_line.gistill(*arguments, stdin=rows)
    assert (ran.code, ran.out) == (0, alone.out)
    assert [line for line in ran.err if "blank" in line] == alone.err


def test_a_killed_rank_loses_no_checkpoint_and_one_process_can_go_on(seen, tmp_path):
    out, changes = tmp_path / "killed", [f"--set={key}={value}" for key, value in QUICK.items()]
    process = launch(
        ".", "-m", "gistill", "train", "pairs.jsonl", "--out", out, "--steps", STEPS, "--device=cpu", *changes
    )
    while not (out / "config.json").exists() and process.poll() is None:
        time.sleep(0.002)
    max(psutil.Process(process.pid).children(), key=lambda rank: (rank.create_time(), rank.pid)).kill()
    ran = finish(process)
    assert ran.code != 0
    position = Checkpoint.load(out).position
    assert position.step >= 2
    assert not position.finished
    on_ranks.train(out, steps=STEPS, resume=True)
    torch.testing.assert_close(weights(out), weights(Path("unbroken")), rtol=1e-3, atol=1e-4)
