"""What the command prints for sections, key phrases and several documents."""

import csv
import io
from pathlib import Path

import pytest
from command_line import gistill, write_rows

from gistill import summarize
from gistill.cli.application import COMMANDS

FERRY, BUS = "The island ferry will run twice a day from June.", "The night bus to the airport ends in the autumn."


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ferry.txt").write_text(FERRY)
    Path("bus.txt").write_text(BUS)
    Path("news.md").write_text(f"# Ferries\n\n{FERRY}\n\n# Buses\n\n{BUS}")


def first_row(*arguments):
    assert gistill("summarize", *arguments, "-o", "out.csv").code == 0
    return next(csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))


def test_sections_and_keywords_in_each_format():
    asked = "news.md", "--by-section", "--keywords", 2
    expected = summarize(Path("news.md"), by_section=True, keywords=2)
    sections, keywords = f"## Ferries\n{FERRY}\n\n## Buses\n{BUS}", "; ".join(expected.keywords)
    assert gistill("summarize", *asked).out == f"{sections}\n\nKeywords: {keywords}\n"
    assert gistill("summarize", *asked, "--format", "jsonl").records == [{"id": "news.md", **expected.to_dict()}]
    assert (
        first_row(*asked).items() >= {"summary": f"{FERRY}\n{BUS}", "sections": sections, "keywords": keywords}.items()
    )


def test_fields_that_were_not_asked_for_are_absent():
    (record,) = gistill("summarize", "news.md", "--format", "jsonl").records
    assert not {"keywords", "sections", "origins"} & {*record, *first_row("news.md")}


def test_together_names_the_file_of_each_line():
    asked = "ferry.txt", "bus.txt", "--together", "--sentences", 2
    assert gistill("summarize", *asked).out == f"{FERRY}  [ferry.txt]\n{BUS}  [bus.txt]\n"
    (record,) = gistill("summarize", *asked, "--format", "jsonl").records
    assert (record["ids"], record["origins"]) == (["ferry.txt", "bus.txt"], [0, 1])
    assert first_row(*asked)["origins"] == "ferry.txt\nbus.txt"


def test_a_row_of_several_documents_has_origins_beside_its_own_columns():
    write_rows("rows.jsonl", [{"documents": [FERRY, BUS], "origins": "mine"}])
    row = first_row("rows.jsonl", "--sentences", 2)
    assert (row["origins"], row["generated_origins"]) == ("mine", "document 1\ndocument 2")


def test_evaluate_passes_a_length_to_its_models():
    write_rows("pairs.jsonl", [{"document": f"{FERRY} {BUS}", "summary": f"{FERRY}\n{BUS}"}])
    tables = [gistill("evaluate", "pairs.jsonl", "--sentences", count).out for count in (1, 2)]
    rows = [next(line for line in table.splitlines() if line.startswith("bundled")) for table in tables]
    assert ["100.0" in row for row in rows] == [False, True]


@pytest.mark.parametrize("command", ["", *COMMANDS, "rate sheets"])
def test_h_is_help(command):
    ran = gistill(*command.split(), "-h")
    assert (ran.code, "Usage:" in ran.out) == (0, True)
