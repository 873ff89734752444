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
from typer.main import get_command
from typer.testing import CliRunner

import gistill
from gistill.cli.application import application
from gistill.settings import Settings, as_dict

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs/reference.md"
# The server's page is run by its own tests, against a real server.
PAGES = [ROOT / "README.md", *sorted(set((ROOT / "docs").glob("*.md")) - {ROOT / "docs/serving.md"})]
SMALLER = {
    r"--minutes \d+": "--steps 2",
    r"minutes=\d+": "steps=2",
    r"(?<=--model )bart": "google-t5/t5-small",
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


# A writer's wording in int8 may differ between processors, so it is not held to the page.
SHOWN = [
    (command, output)
    for page in PAGES
    for command, output in re.findall(
        r"^gistill (summarize .*)\n```\n\n```text\n([^`]*)```", page.read_text(encoding="utf-8"), re.MULTILINE
    )
    if not re.search(r"--headline|--abstractive", command)
]


@pytest.mark.parametrize(("command", "output"), SHOWN, ids=[command for command, _ in SHOWN])
def test_the_output_shown_is_real(command, output, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert CliRunner().invoke(application(), shlex.split(command)).stdout == output


def sections(page):
    """The text under each heading, by the heading's anchor."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    found = re.findall(r"^#+ (.*?)\n(.*?)(?=^#|\Z)", prose, re.MULTILINE | re.DOTALL)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-"): text for heading, text in found}


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', "".join(sections(page).values())):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in sections(target), f"{path}#{anchor}"


def commands(command, name="gistill"):
    if not hasattr(command, "commands"):
        return {name: command}
    return {
        key: leaf for word, part in command.commands.items() for key, leaf in commands(part, f"{name}-{word}").items()
    }


def test_the_reference_has_exactly_the_commands_and_their_options():
    real = {
        name: {flag for option in command.params for flag in option.opts + option.secondary_opts if flag[0] == "-"}
        for name, command in commands(get_command(application())).items()
    }
    documented = {}
    for anchor, text in (reference := sections(REFERENCE)).items():
        if anchor.startswith("gistill-"):
            tables = text + "".join(reference[shared] for shared in re.findall(r"\(#(\w+-options)\)", text))
            first_column = " ".join(re.findall(r"^\| (.*?) \|", tables, re.MULTILINE))
            documented[re.sub(r"-(input|data|dir|filled)$", "", anchor)] = set(re.findall(r"`(-[\w-]+)", first_column))

    assert documented == real


def test_every_setting_is_documented():
    reference = sections(REFERENCE)
    assert [
        key for name, keys in as_dict(Settings()).items() for key in keys if f"`{key}`" not in reference[name]
    ] == []


def test_every_public_name_is_documented():
    assert [name for name in gistill.__all__ if not re.search(rf"`{name}\b", sections(REFERENCE)["python"])] == []


def test_help_imports_no_torch():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gistill", "--help"], capture_output=True, text=True
    )
    assert "summarize" in result.stdout
    assert "typer" in result.stderr
    assert not re.search(r"\| +torch$", result.stderr, re.MULTILINE)
