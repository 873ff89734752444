import signal
import sys
from pathlib import Path

import pytest
from command_line import sentence, start, tiny_model, write_rows

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, file size limits and small pipes")


@pytest.fixture
def summarize(summarize):
    Path("a.txt").write_text(sentence(0))
    write_rows("t.jsonl", [{"text": sentence(n), "note": "北京\nsecond line"} for n in range(1, 6)])
    return summarize


def cut(name, size):
    Path(name).write_bytes(Path(name).read_bytes()[:size])


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_process_is_resumed(summarize, model, stop):
    # The errors fill the pipe that nobody reads, so the run cannot end before the signal.
    write_rows("t.jsonl", [row for n in range(200) for row in ({"text": sentence(n)}, "{broken")])
    command = ["t.jsonl", "--output", "out.jsonl", "--resume"]
    whole = summarize("t.jsonl", "--format", "jsonl")
    with start("summarize", "--model", model, *command) as process:
        process.stderr.readline()
        assert "another run is writing out.jsonl" in summarize(*command).err[-1]
        process.send_signal(signal.Signals[stop])
        said = process.stderr.read().decode()
    if stop == "SIGINT":
        assert (process.returncode, "--resume" in said, "Traceback" in said) == (130, True, False)
    assert 0 < Path("out.jsonl").stat().st_size < len(whole.out)
    with Path("out.jsonl").open("a") as output:
        output.write('{"id": "half a li')

    resumed = summarize(*command)
    assert Path("out.jsonl").read_text() == whole.out
    assert "going on after" in resumed.err[0]
    assert (resumed.code, resumed.err[-1]) == (1, "200 of 400 documents could not be summarized.")


@posix
def test_a_full_disk_is_one_line_and_is_resumed(summarize):
    import resource

    whole = summarize("t.jsonl", "--format", "jsonl").out
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) - 50, usual[1]))
    try:
        full = summarize("t.jsonl", "--output", "out.jsonl")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (full.code, len(full.err), "--resume" in full.err[0]) == (1, 1, True)
    assert "after 4 of 5" in summarize("t.jsonl", "--output", "out.jsonl", "--resume").err[0]
    assert Path("out.jsonl").read_text() == whole


@pytest.mark.parametrize("name", ["out.txt", "out.jsonl", "out.csv"])
def test_either_file_may_be_cut_anywhere(summarize, name):
    command = ["a.txt", "t.jsonl", "-", "--output", name, "--resume"]
    summarize(*command, stdin=sentence(6).encode())
    whole, journal = Path(name).read_bytes(), Path(f".{name}.journal").read_bytes()
    assert whole.count(b"Meeting 6 ") == 1
    cuts = [(name, size) for size in range(2, len(whole), len(whole) // 7)]
    for file, size in cuts + [(f".{name}.journal", -size) for size in (1, 15, 40)]:
        cut(file, size)
        assert summarize(*command, stdin=sentence(6).encode()).code == 0
        assert (Path(name).read_bytes(), Path(f".{name}.journal").read_bytes()) == (whole, journal)


@pytest.mark.parametrize(
    ("arguments", "edited", "cause"),
    [
        ("a.txt t.jsonl --max-words 9", None, "--max-words was not given and is now 9"),
        ("a.txt t.jsonl --format csv", None, "--format was text and is now csv"),
        ("a.txt t.jsonl --extractive", None, "--extractive was off and is now on"),
        ("t.jsonl", None, "a.txt is gone"),
        ("a.txt t.jsonl b.txt", None, "b.txt is new"),
        ("t.jsonl a.txt", None, "the inputs are in another order"),
        ("a.txt t.jsonl", "t.jsonl", "t.jsonl has changed"),
        ("a.txt t.jsonl", "out.txt", "it was edited, at result 1"),
    ],
)
def test_a_change_is_refused_by_name(summarize, arguments, edited, cause):
    summarize("a.txt", "t.jsonl", "--output", "out.txt")
    cut("out.txt", -10)
    if edited:
        Path(edited).write_text(Path(edited).read_text().replace("Friday", "Monday"))
    before = Path("out.txt").read_bytes()
    ran = summarize(*arguments.split(), "--output", "out.txt", "--resume")
    assert (ran.code, Path("out.txt").read_bytes()) == (1, before)
    assert ran.err == [f"error: cannot resume out.txt: {cause}. Put that back, or start afresh with --overwrite."]


def test_a_retrained_model_is_refused_but_its_folder_may_hold_the_output(summarize):
    command = ["t.jsonl", "--model", tiny_model(Path("mine")), "--output", "mine/out.jsonl", "--resume"]
    summarize(*command)
    cut("mine/out.jsonl", -10)
    assert summarize(*command, "--device", "cpu").code == 0
    tiny_model(Path("mine"), "paper")
    assert f"{Path('mine/config.json')} has changed" in summarize(*command).err[0]


def test_a_finished_output_is_replaced_only_when_asked(summarize):
    summarize("a.txt", "--output", "out.txt")
    Path("out.txt").write_text(annotated := f"{sentence(0)}\nA note of my own.\n")
    again, resumed = summarize("a.txt", "--output", "out.txt"), summarize("a.txt", "--output", "out.txt", "--resume")
    assert (again.code, "--resume" in again.err[0], "--overwrite" in again.err[0]) == (1, True, True)
    assert (resumed.code, resumed.err) == (0, ["out.txt is already complete."])
    assert summarize("a.txt", "--output", "out.txt", "--overwrite", "--model", ".").code == 1
    assert Path("out.txt").read_text() == annotated
    assert summarize("--output", "out.txt", "--overwrite", stdin=sentence(9).encode()).code == 0
    assert Path("out.txt").read_text() == f"{sentence(9)}\n"
