import os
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


def crash(name, size, journal_size=None):
    """Leave the output and its journal as a power failure can: each with any part of its end lost."""
    journal = Path(f".{name}.journal")
    journal.write_bytes(journal.read_bytes().removesuffix(b"saved\n")[:journal_size])
    cut(name, size)
    os.utime(name, ns=(written := journal.stat().st_mtime_ns, written))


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
def test_a_crash_may_cut_either_file_anywhere(summarize, name):
    command = ["a.txt", "t.jsonl", "-", "--output", name, "--resume"]
    summarize(*command, stdin=sentence(6).encode())
    whole, journal = Path(name).read_bytes(), Path(f".{name}.journal").read_bytes()
    assert whole.count(b"Meeting 6 ") == 1
    cuts = [(size, None) for size in range(0, len(whole), len(whole) // 7)]
    for sizes in [*cuts, (None, -1), (None, -15), (None, -40), (-9, -5)]:
        crash(name, *sizes)
        assert summarize(*command, stdin=sentence(6).encode()).code == 0
        assert (Path(name).read_bytes(), Path(f".{name}.journal").read_bytes()) == (whole, journal)


@pytest.mark.parametrize(
    ("arguments", "edited", "cause"),
    [
        ("a.txt t.jsonl --max-words 9", None, "--max-words was not given and is now 9"),
        ("a.txt t.jsonl --format csv", None, "--format was text and is now csv"),
        ("a.txt t.jsonl --extractive", None, "--extractive was off and is now on"),
        ("a.txt t.jsonl --sentences 2", None, "--sentences was not given and is now 2"),
        ("a.txt t.jsonl --focus Friday", None, "--focus was not given and is now Friday"),
        ("a.txt t.jsonl --by-section", None, "--by-section was off and is now on"),
        ("a.txt t.jsonl --keywords 3", None, "--keywords was not given and is now 3"),
        ("t.jsonl", None, "a.txt is gone"),
        ("a.txt t.jsonl b.txt", None, "b.txt is new"),
        ("t.jsonl a.txt", None, "the inputs are in another order"),
        ("a.txt t.jsonl", "t.jsonl", "t.jsonl has changed"),
        ("a.txt t.jsonl", "out.txt", "it was edited, at result 1"),
    ],
)
def test_a_change_is_refused_by_name(summarize, arguments, edited, cause):
    summarize("a.txt", "t.jsonl", "--output", "out.txt")
    crash("out.txt", -10)
    if edited:
        Path(edited).write_text(Path(edited).read_text().replace("Friday", "Monday"))
    before = Path("out.txt").read_bytes()
    ran = summarize(*arguments.split(), "--output", "out.txt", "--resume")
    assert (ran.code, Path("out.txt").read_bytes()) == (1, before)
    assert ran.err == [f"error: cannot resume out.txt: {cause}. Put that back, or start afresh with --overwrite."]


@pytest.mark.parametrize("ended", ["well", "by a kill"])
@pytest.mark.parametrize(("kept_lines", "more", "result"), [(4, b"", 5), (4, b"{}\n", 5), (1, b"", 2), (0, b"", 1)])
def test_an_output_shortened_by_hand_is_refused_and_left_alone(summarize, ended, kept_lines, more, result):
    summarize("t.jsonl", "--output", "out.jsonl")
    if ended == "by a kill":
        crash("out.jsonl", None)
        os.utime(".out.jsonl.journal", (1e9, 1e9))
    output = Path("out.jsonl")
    output.write_bytes(edited := b"".join(output.read_bytes().splitlines(keepends=True)[:kept_lines]) + more)
    if ended == "well":  # as copying the folder may
        os.utime(output, (1e9, 1e9))
    ran = summarize("t.jsonl", "--output", output, "--resume")
    assert (ran.code, output.read_bytes(), len(ran.err)) == (1, edited, 1)
    assert f"cannot resume out.jsonl: it was shortened, at result {result}. Put that back" in ran.err[0]


def test_a_deleted_output_is_made_anew(summarize):
    summarize("t.jsonl", "--output", "out.jsonl")
    whole = Path("out.jsonl").read_bytes()
    Path("out.jsonl").unlink()
    assert summarize("t.jsonl", "--output", "out.jsonl", "--resume").code == 0
    assert Path("out.jsonl").read_bytes() == whole


def replaced(path, text):
    """As an editor saves."""
    Path("new").write_text(text)
    Path("new").replace(path)


def changed_under_way(model, path, change):
    """The exit code and the last word of a run, which its errors hold up until the file has been changed."""
    write_rows("t.jsonl", [row for n in range(400) for row in ({"text": sentence(n)}, "{broken")])
    with start("summarize", "--model", model, "t.jsonl", "a.txt", "--output", "out.jsonl") as process:
        process.stderr.readline()
        change(Path(path), Path(path).read_text())
        said = process.stderr.read().decode().splitlines()
    return process.returncode, said[-1]


@posix
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("t.jsonl", lambda path, text: path.write_text(text[: len(text) // 2])),
        ("t.jsonl", lambda path, text: path.write_text(text * 2)),
        ("t.jsonl", lambda path, text: path.write_text(text.replace("Friday", "Monday"))),
        ("t.jsonl", lambda path, text: replaced(path, text.replace("Friday", "Monday"))),
        ("a.txt", lambda path, text: path.write_text(text.replace("Friday", "Monday"))),
    ],
    ids=["shorter", "longer", "as long", "replaced", "a later file"],
)
def test_an_input_rewritten_during_a_run_is_an_error(summarize, model, name, change):
    originals = {}

    def remembering(path, text):
        originals[path] = text
        change(path, text)

    code, said = changed_under_way(model, name, remembering)
    assert (code, said) == (1, f"error: {name} changed during the run. Run again when nothing is writing to it.")
    command = ["t.jsonl", "a.txt", "--output", "out.jsonl", "--resume"]
    assert f"{name} has changed" in summarize(*command).err[0]

    Path(name).write_text(originals[Path(name)])
    summarize(*command)
    assert Path("out.jsonl").read_text() == summarize("t.jsonl", "a.txt", "--format", "jsonl").out


@posix
@pytest.mark.parametrize("change", [replaced, lambda path, _: path.write_text(""), lambda path, _: path.unlink()])
def test_an_output_changed_during_a_run_is_an_error(summarize, model, change):
    code, said = changed_under_way(model, "out.jsonl", change)
    assert (code, said.startswith("error: out.jsonl was changed during the run")) == (1, True)


def test_a_retrained_model_is_refused_but_its_folder_may_hold_the_output(summarize):
    command = ["t.jsonl", "--model", tiny_model(Path("mine")), "--output", "mine/out.jsonl", "--resume"]
    summarize(*command)
    cut("mine/.out.jsonl.journal", -10)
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
