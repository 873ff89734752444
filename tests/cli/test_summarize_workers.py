"""Bulk runs in worker processes, however many cores the machine has."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from command_line import sentence, start, write_rows
from stories import FERRY, TOWER

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and small pipes")

ON_CORES = """
import multiprocessing, sys
import gistill.runtime.cores
from gistill.cli import main
cores = int(sys.argv.pop(1))
gistill.runtime.cores.usable_cores = lambda: cores
multiprocessing.set_start_method(sys.argv.pop(1))
main()
"""
RUN = ("t.jsonl", "--output", "out.jsonl", "--resume")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """Its errors fill a pipe that nobody reads, so a run cannot end before the test lets it."""
    monkeypatch.chdir(tmp_path)
    texts = [f"{sentence(n)} {(FERRY, TOWER)[n % 2]}" if n % 25 == 0 else sentence(n) for n in range(400)]
    write_rows("t.jsonl", [row for text in texts for row in ({"text": text}, "{broken")] + [{"text": ""}])


def on_cores(cores, method="fork"):
    return [sys.executable, "-c", ON_CORES, str(cores), method]


def summarized(*arguments, cores, method="fork"):
    ran = subprocess.run([*on_cores(cores, method), "summarize", *arguments], capture_output=True, timeout=120)
    return ran.returncode, ran.stdout, ran.stderr


@contextmanager
def under_way(*arguments, method="fork"):
    """A run that has written its first results, and its workers. None may outlive the block."""
    with start("summarize", *arguments, command=on_cores(3, method)) as process:
        process.stderr.readline()
        children = psutil.Process(process.pid).children()
        workers = [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]
        assert len(workers) == 3
        yield process, workers
    _, left = psutil.wait_procs(workers, timeout=0)
    assert [worker for worker in left if worker.status() != psutil.STATUS_ZOMBIE] == []


def assert_resumes():
    assert b"going on after" in summarized(*RUN, cores=2)[2]
    assert Path("out.jsonl").read_bytes() == summarized("t.jsonl", "--format", "jsonl", cores=1)[1]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_the_output_is_that_of_one_process(method):
    Path("pages").mkdir()
    for number in range(9):
        Path(f"pages/{number}.md").write_text(f"# Page {number}\n\n{TOWER}")
        Path(f"pages/{number}.txt").write_text(sentence(number))
    Path("pages/4.pdf").write_text("%PDF, but damaged")
    arguments = ["pages", "t.jsonl", "missing.txt", "pages/0.md", "--format", "jsonl"]
    alone = summarized(*arguments, cores=1)
    assert alone[1].count(b"\n") == 19 + 801 + 2
    assert summarized(*arguments, cores=3, method=method) == alone


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_ctrl_c_on_a_terminal_is_answered_by_the_parent_alone(method):
    with under_way(*RUN, method=method) as (process, _):
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read().decode()
    assert (process.returncode, "Traceback" in said) == (130, False)
    assert said.endswith("with --resume.\n")
    assert_resumes()


def test_a_killed_worker_is_one_line_and_loses_nothing():
    with under_way(*RUN) as (process, workers):
        workers[0].kill()
        said = process.stderr.read().decode()
    assert (process.returncode, "Traceback" in said) == (1, False)
    assert said.splitlines()[-1].startswith("error: a worker process was killed")
    assert_resumes()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_killed_parent_leaves_no_workers(method):
    with under_way(*RUN, method=method) as (process, workers):
        process.kill()
        assert b"Traceback" not in process.stderr.read()  # the pipe ends when the last worker has let go of it
        psutil.wait_procs(workers, timeout=1)
    assert_resumes()


def test_a_closed_pipe_ends_quietly():
    write_rows("t.jsonl", ["{broken", *[{"text": sentence(1)}] * 5000])
    with under_way("t.jsonl") as (process, _):
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_few_documents_import_nothing_that_they_do_not_use():
    Path("a.txt").write_text(f"Café news. {TOWER}")
    command = [sys.executable, "-X", "importtime", "-m", "gistill", "summarize", "a.txt", "a.txt", "a.txt"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in listed.splitlines()}
    assert "gistill.bulk.local" in imported
    libraries = {"torch", "typer", "rich", "pydantic", "multiprocessing", "chardet"}
    ours = {"distributed", "bulk.dealing", "files.corpus", "files.grids", "files.readers"}
    assert imported & {*libraries, *(f"gistill.{name}" for name in ours)} == set()
