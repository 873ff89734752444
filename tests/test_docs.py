"""The manual's examples run as written, but on a tiny budget and with a small model in place of BART."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
from stories import FERRY, TOWER
from studies import fill_in_place
from typer.testing import CliRunner

from gistill.cli.application import application
from gistill.settings import Settings, as_dict

ROOT = Path(__file__).parent.parent
# The server's page is run by its own tests, against a real server.
PAGES = [ROOT / "README.md", *sorted(set((ROOT / "docs").glob("*.md")) - {ROOT / "docs/serving.md"})]
SMALLER = {
    r"--minutes \d+": "--steps 2",
    r"minutes=\d+": "steps=2",
    r"facebook/bart-large-cnn|(?<=--model )bart": "google-t5/t5-small",
}


def examples(page):
    text = page.read_text(encoding="utf-8")
    for large, small in SMALLER.items():
        text = re.sub(large, small, text)
    return re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "examples", "articles")
    shutil.copy("examples/article.txt", ".")
    Path("articles.csv").write_text(f'id,text\n1,"{TOWER}"\n2,"{FERRY}"\n')
    rows = [
        json.dumps({"document": text, "summary": title, "pointer-gen-cov": text}) + "\n"
        for text, title in tiny.orders(36)
    ]
    Path("corpus").mkdir()
    for name, part in {
        "pairs": rows[:30],
        "outputs": rows[:6],
        "corpus/train": rows[:30],
        "corpus/test": rows[30:],
    }.items():
        Path(f"{name}.jsonl").write_text("".join(part))
    Path("theirs.txt").write_text("Someone ordered lamps.\n" * 6)
    tiny.model().save(Path("runs/mine"))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_examples_run(page, folder):
    for language, code in examples(page):
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            if line.startswith("gistill "):
                result = CliRunner().invoke(application(), shlex.split(line, comments=True)[1:], catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"
            if line.startswith("gistill rate sheets "):  # the next command needs scores
                for sheet in Path().glob("*/sheets/*.xlsx"):
                    fill_in_place(sheet, lambda text: [len(text) % 5 + 1] * 3)


@pytest.mark.parametrize("name", ["article.txt", "meeting.txt", "article-zh.txt"])
def test_the_readme_shows_real_output(name):
    result = CliRunner().invoke(application(), ["summarize", str(ROOT / "examples" / name)])
    assert result.stdout.strip()
    assert f"\n{result.stdout}```" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"## `(\w+)`\n(.*?)(?=\n## |\Z)", page, re.DOTALL))
    assert [key for name, keys in as_dict(Settings()).items() for key in keys if f"`{key}`" not in sections[name]] == []


def test_help_imports_no_torch():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gistill", "--help"], capture_output=True, text=True
    )
    assert "summarize" in result.stdout
    assert "typer" in result.stderr
    assert not re.search(r"\| +torch$", result.stderr, re.MULTILINE)
