"""The base install, played by a process in which no library of an extra can be found."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
from command_line import write_rows

ROOT = Path(__file__).parents[2]
# With None in its place a module is neither found nor imported, as if it were not installed.
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(
    "torch numba onnx tensorboard psutil transformers ctranslate2 tokenizers "
    "fastapi uvicorn pyarrow datasets".split()
))
"""
MAIN = "from gistill.cli import main; main()"
EVERYDAY = [
    "summarize article.txt article-zh.txt",
    "summarize article.txt --plain",
    "evaluate pairs.jsonl --model en",
    "explain article.txt --output page.html",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "work"))
    write_rows("pairs.jsonl", [{"document": text, "summary": summary} for text, summary in tiny.orders(6)])


def python(code, *arguments, environment=None):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)


@pytest.mark.parametrize("command", EVERYDAY)
def test_everyday_commands_need_no_extra(command):
    ran = python(WITHOUT_EXTRAS + MAIN, *command.split())
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout or Path("page.html").stat().st_size


@pytest.mark.parametrize("command", EVERYDAY)
def test_they_leave_torch_alone_where_it_is_installed(command):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
    ran = python(listing + MAIN, *command.split())
    assert (ran.returncode, {"onnxruntime", "torch", "numba"} & set(ran.stderr.split())) == (0, {"onnxruntime"})


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("train pairs.jsonl --out run", "train"),
        ("clean pairs.jsonl --out run", "train"),
        ("export old", "train"),
        ("summarize article.txt --model old", "train"),
        ("summarize article.txt --model partial", "train"),
        ("summarize article.txt --device cuda", "train"),
        ("summarize article.txt --model bart", "hub"),
        ("summarize rows.parquet", "tables"),
        ("evaluate someone/corpus", "datasets"),
        ("serve", "serve"),
    ],
)
def test_a_command_that_needs_an_extra_names_it(command, extra, tmp_path):
    shutil.copytree(ROOT / "tests/training/format-1", "old")
    shutil.copytree(ROOT / "src/gistill/bundled/zh", "partial", ignore=shutil.ignore_patterns("decoder.onnx"))
    Path("rows.parquet").write_bytes(b"PAR1")
    ran = python(WITHOUT_EXTRAS + MAIN, *command.split(), environment=in_home(tmp_path))
    assert (ran.returncode, ran.stdout, len(ran.stderr.splitlines())) == (1, "", 1), ran.stderr
    assert f"pip install '.[{extra}]'" in ran.stderr
    assert not Path("run").exists()


@pytest.mark.parametrize("name", ["train", "clean"])
def test_a_function_that_needs_an_extra_names_it(name):
    ran = python(f"{WITHOUT_EXTRAS}import gistill; gistill.{name}('pairs.jsonl', 'run')")
    assert f"GistillError: gistill.{name} needs the train extra" in ran.stderr


def in_home(home):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "GISTILL_"))}
    return kept | {"HOME": str(home)}


@pytest.mark.parametrize("code", [MAIN, "import gistill; print(gistill.summarize(open('article.txt').read()))"])
def test_summarizing_writes_nothing_to_the_home_folder(code, tmp_path):
    """ONNX Runtime's telemetry would leave a device id and a database there."""
    (home := tmp_path / "home").mkdir()
    ran = python(code, "summarize", "article.txt", "article-zh.txt", environment=in_home(home))
    assert (ran.returncode, bool(ran.stdout), list(home.iterdir())) == (0, True, [])


def test_telemetry_is_switched_off_before_any_session_in_a_program_that_imported_the_runtime_first():
    code = """
import json, onnxruntime
calls = []
for name in ("disable_telemetry_events", "InferenceSession"):
    def spy(*arguments, name=name, real=getattr(onnxruntime, name), **options):
        calls.append(name)
        return real(*arguments, **options)
    setattr(onnxruntime, name, spy)
import gistill
gistill.summarize(open("article.txt").read())
print(json.dumps(calls[:2]))
"""
    ran = python(code, environment=os.environ | {"ORT_DISABLE_TELEMETRY": "1"})  # The test must report nothing either.
    assert json.loads(ran.stdout) == ["disable_telemetry_events", "InferenceSession"]
