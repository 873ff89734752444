import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from command_line import gistill, write_rows
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from studies import HEADINGS, fill_in_place, pairs, study, table

from gistill import GistillError
from gistill.evaluation.rating import read_ratings, write_sheets
from gistill.evaluation.rating.blinding import blind, one_paragraph
from gistill.evaluation.rating.wording import WORDINGS
from gistill.files import Pair


def shown(sheet):
    return [row[3] for row in table(sheet)[1:] if row[0]]


def parts(sheet):
    with zipfile.ZipFile(sheet) as book:
        return {name: book.read(name).decode() for name in book.namelist() if name != "docProps/core.xml"}


def test_each_rater_gets_every_summary_below_its_source_and_reference():
    made = study("study", documents=5, raters=3)
    assert sorted(Path("study/sheets").iterdir()) == made.sheets
    assert made.key == Path("study/key.json")
    for sheet in made.sheets:
        header, *rows = table(sheet)
        assert header == HEADINGS
        assert [row[2] for row in rows] == ["Source", "Source", "Reference", "Summary", "Summary"] * 5
        assert [row[1] for row in rows] == sorted([1, 2, 3, 4, 5] * 5)
        crates = {(row[1], row[3].split()[1]) for row in rows if row[3].startswith("Crate")}
        assert len(crates) == len({crate for _, crate in crates}) == 5
    codes = [row[0] for sheet in made.sheets for row in table(sheet)[1:] if row[0]]
    assert len(set(codes)) == 30
    assert all(re.fullmatch(r"[^\WAEIOUY\d]{4}-[^\WAEIOUY\d]{4}", code) for code in codes)
    assert len({tuple(shown(sheet)) for sheet in made.sheets}) == 3


def test_nothing_in_a_sheet_names_a_system_or_the_data():
    rows = [{"id": f"secret-{n}", "document": text, "summary": title} for n, (text, title) in enumerate(pairs(2))]
    made = write_sheets(write_rows("secret.jsonl", rows), "secret", predictions={"secret-a": ["A.", "B."]}, lead=1)
    assert made.systems == ["secret-a", "lead-1"]
    with zipfile.ZipFile(made.sheets[0]) as book:
        assert not any(re.search(b"secret|lead-1", book.read(name)) for name in book.namelist())


def test_neither_place_nor_code_follows_the_system():
    documents = [Pair(f"Text {n}.", "Text.") for n in range(300)]
    keyed, (sheet, other) = blind(documents, {name: [name] * 300 for name in "abc"}, raters=2)
    by_place = Counter("".join(text for _, text in block.summaries) for block in sheet)
    by_code = Counter("".join(text for _, text in sorted(block.summaries)) for block in sheet)
    for orders in (by_place, by_code):
        assert len(orders) == 6
        assert sum((count - 50) ** 2 / 50 for count in orders.values()) < 20.5  # chi-square, 5 degrees, p = 0.001
    assert [block.pair for block in sheet] not in (documents, [block.pair for block in other])
    authors = {summary.items[0]: summary.systems for document in keyed for summary in document.summaries}
    assert all(authors[code] == [text] for block in sheet for code, text in block.summaries)


def test_a_study_repeats_and_more_raters_leave_the_first_sheets_alone():
    assert parts(study("a", raters=1).sheets[0]) == parts(study("b", raters=2).sheets[0])


def test_the_same_summary_in_two_layouts_is_shown_once_and_counts_for_both():
    systems = {"lines": ["One.\nTwo.", "甲。\n乙。"], "prose": [" One.  Two.", "甲。乙。"], "other": ["Three.", ""]}
    made = write_sheets(pairs(2), "study", predictions=systems, raters=1, documents=2)
    assert sorted(shown(made.sheets[0])) == ["(empty)", "One. Two.", "Three.", "甲。乙。"]
    assert [notice[:28] for notice in made.notices] == ["Summaries that several syste", "other: 1 of 2 summaries are "]
    fill_in_place(made.sheets[0], lambda text: [1 if text in ("(empty)", "Three.") else 5] * 3)
    means = read_ratings("study").means
    assert {name: means[name]["relevance"].value for name in means} == {"lines": 5, "prose": 5, "other": 1}


@given(st.text(" \n\r\t\u3000\u2028甲。，”,a."))
def test_layout_changes_only_white_space(text):
    assert "".join(one_paragraph(text).split()) == "".join(text.split())
    assert len(one_paragraph(text).splitlines()) <= 1


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("it left.", "theirs is all in lower case"),
        ("It left .", "theirs has spaces"),
        ("货箱 已 发出 了", "theirs has"),
    ],
)
def test_a_spelling_that_gives_a_system_away_is_reported(text, notice):
    made = write_sheets(pairs(1), "study", predictions={"ours": ["It left."], "theirs": [text]}, documents=1)
    assert [line[: len(notice)] for line in made.notices] == [notice]


def test_text_stays_text():
    texts = ["=1+1", "{=1+1}", "+1", "@a", "007", "1/2", "TRUE", "mailto:a", "<r><t>a</t></r>", "<b>&", "_x0041_", "🙂"]
    data = [(f"{text}\nCrate {n}.", text) for n, text in enumerate(texts)]
    (sheet,) = write_sheets(data, "study", predictions={"a": texts}, raters=1).sheets
    rows = CalamineWorkbook.from_path(sheet).get_sheet_by_index(1, load_merged_cells=False).to_python()
    assert Counter(row[3] for row in rows if row[3] in texts) == dict.fromkeys(texts, 3)
    cells = openpyxl.load_workbook(sheet).worksheets[1]["D"][1:]
    assert {(cell.data_type, cell.quotePrefix, cell.hyperlink) for cell in cells} == {("s", True, None)}


def test_long_and_odd_texts_are_shown_whole():
    source, summary = "word " * 8000 + "字" * 40_000, "long " * 7000
    systems = {"long": [summary], "odd\udcff": ["a\x00b\ud800"]}
    (sheet,) = write_sheets([(source, "Words.")], "study", predictions=systems, raters=1).sheets
    rows = table(sheet)[1:]
    assert max(len(row[3]) for row in rows) <= 900
    assert "".join(row[3] for row in rows if row[2] == "Source").replace(" ", "") == source.replace(" ", "")
    assert sum(row[3].count("long") for row in rows) == 7000
    assert len(shown(sheet)) == 2
    assert "a\\u0000b?" in shown(sheet)


@pytest.mark.parametrize(("language", "expected"), [(None, "zh"), ("en", "en")])
def test_instructions_and_checks_on_entry(language, expected):
    data = [{"document": "货箱今天已经发出。", "summary": "货箱发出", "references": ["货箱发出", "今天发货"]}]
    made = write_sheets(data, "study", predictions={"a": ["发出货箱"]}, language=language)
    instructions, ratings = openpyxl.load_workbook(made.sheets[0]).worksheets
    assert [cell.value for cell in ratings["D"][1:]] == ["货箱今天已经发出。", "货箱发出", "今天发货", "发出货箱"]
    checks, told = ratings.data_validations.dataValidation, [cell.value for cell in instructions["A"]]
    for column, check, guide in zip("EFG", checks, WORDINGS[expected].guides.values(), strict=True):
        assert (str(check.sqref), check.type) == (f"{column}2:{column}5", "whole")
        assert (check.formula1, check.formula2) == ("1", "5")
        assert check.prompt.startswith(guide.question)
        assert {guide.name, f"3: {guide.anchors[3]}"} <= {*told}


class Echo:
    name = "echo"

    def __init__(self):
        self.read = []

    def summarize_many(self, texts, **options):
        self.read += texts
        return [f"Model on {text.split()[1]}." for text in texts]


def test_a_file_and_a_column_of_one_name_are_two_systems():
    Path("mine").write_text("From the file.\n")
    data = write_rows("pairs.jsonl", [{"document": "Crate 1 left.", "summary": "Left.", "mine": "From the column."}])
    assert write_sheets(data, "study", (), "mine", prediction_columns="mine").systems == ["mine", "mine (2)"]


def test_a_lone_string_is_one_summary():
    assert shown(write_sheets(pairs(1), "study", predictions={"a": "It left."}).sheets[0]) == ["It left."]


def test_documents_are_drawn_at_random_and_keep_their_own_summaries():
    data = [{"document": f"Crate {n // 2} left.", "summary": "Left.", "own": f"Column on {n // 2}."} for n in range(60)]
    write_rows("pairs.jsonl", ["broken", *data])
    Path("theirs.txt").write_text("".join(f"File on {n // 2}.\n" for n in range(60)))
    write_rows("clean.jsonl", data)
    drawn = []
    for seed, name, columns in [(0, "pairs.jsonl", []), (1, "clean.jsonl", "own")]:
        model = Echo()
        made = write_sheets(name, f"s{seed}", model, "theirs.txt", prediction_columns=columns, documents=20, seed=seed)
        assert len(model.read) == len(set(model.read)) == 20
        for document in json.loads(made.key.read_text())["documents"]:
            crate = (int(document["id"]) - 2 + seed) // 2  # the id is the row's number, and one file has a broken row
            assert [summary["text"].split()[-1] for summary in document["summaries"]] == [f"{crate}."] * (2 + seed)
        drawn.append(model.read)
    assert drawn[0] != drawn[1]


@pytest.mark.parametrize("kept", ["key.json", "sheets/rater-1.xlsx", "returned/a.csv"])
def test_nothing_is_overwritten_and_no_model_runs_in_vain(kept):
    path, model = Path("study", kept), Echo()
    path.parent.mkdir(parents=True)
    path.write_text("precious")
    with pytest.raises(GistillError, match="nothing is overwritten"):
        write_sheets(pairs(2), "study", model)
    assert (path.read_text(), model.read) == ("precious", [])


def test_a_study_that_appears_while_the_models_run_is_kept():
    with pytest.raises(GistillError, match="nothing is overwritten"):
        write_sheets(pairs(1), "study", Echo(), progress=lambda _, done, total: done and study("study"))
    assert json.loads(Path("study/key.json").read_text())["systems"] == ["system-good", "system-poor"]


MISTAKES = {
    "corpus --predictions a.txt --out study --raters 0": "--raters is 0",
    "corpus --predictions a.txt --out corpus/study": "part of the data",
    "corpus --predictions a.txt --out a.txt": "a.txt exists and is not an empty folder",
    "corpus --predictions b.txt --out study": "b.txt has 1 predictions",
    "titles.jsonl --predictions a.txt --out study": "raters need the source",
}


@pytest.mark.parametrize(("arguments", "message"), MISTAKES.items())
def test_a_mistake_is_one_line(arguments, message):
    Path("corpus").mkdir()
    write_rows("corpus/test.jsonl", [{"document": text, "summary": title} for text, title in pairs(2)])
    write_rows("titles.jsonl", [{"summary": "A."}] * 2)
    Path("a.txt").write_text("A.\nB.\n")
    Path("b.txt").write_text("A.\n")
    ran = gistill("rate", "sheets", *arguments.split())
    assert (ran.code, len(ran.err), Path("study").exists()) == (1, 1, False)
    assert message in ran.err[0]
