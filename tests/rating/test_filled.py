import datetime
import json
import shutil
from pathlib import Path

import pytest
import studies
from command_line import gistill, write_rows
from hypothesis import given
from hypothesis import strategies as st
from studies import fill_in_place, filled, save, save_tabs

from gistill import GistillError
from gistill.evaluation.rating import read_ratings, write_sheets
from gistill.evaluation.rating.filled import score_in

MEANS = {"system-good": [4, 5, 3], "system-poor": [2, 3, 1]}


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    return studies.study(tmp_path_factory.mktemp("blank"))


@pytest.fixture
def rows(blank):
    """The first rater's filled table, with the blank study in the working folder."""
    shutil.copytree(blank.key.parent, "study")
    return filled(blank.sheets[0])


def means(ratings):
    return {name: [found.value for found in each.values()] for name, each in ratings.means.items()}


def scored(rows, spell):
    return [rows[0], *([*row[:4], *map(spell, row[4:])] if row[0] else row for row in rows[1:])]


SAVED = {
    "UTF-8 with a mark": lambda rows: save("a.csv", rows, "utf-8-sig"),
    "Chinese code page": lambda rows: save("评分.csv", scored(rows, lambda score: chr(0xFF10 + score)), "gbk"),
    "German Windows": lambda rows: save("a.CSV", scored(rows, "{},0".format), "cp1252", delimiter=";"),
    "Unicode text": lambda rows: save("a.txt", rows, "utf-16", delimiter="\t"),
    "decimals": lambda rows: save("a.tsv", scored(rows, " {}.00 ".format), delimiter="\t"),
    "numbers as text": lambda rows: save("a.xlsx", scored(rows, str)),
    "sorted with the header": lambda rows: save("a.xlsx", [rows[0], *sorted(rows[1:], key=lambda row: row[3])]),
    "columns moved and added": lambda rows: save("a.csv", [["note\nmore", *row[::-1]] for row in rows]),
    "texts deleted": lambda rows: save("a.xlsx", [[row[0].lower(), *row[4:]] for row in rows]),
    "a title": lambda rows: save("a.xlsx", [["My ratings"], [], *rows]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_sheet_reads_the_same_however_it_is_saved(rows, form):
    ratings = read_ratings(SAVED[form](rows), "study/key.json")
    assert means(ratings) == MEANS
    assert [(rater.number, rater.given, rater.asked) for rater in ratings.raters] == [(1, 24, 24)]


@given(st.integers(1, 5), st.sampled_from(["{}", "{}.0", "{},00", "'{}", "\xa0{}\u200b", "{}。"]), st.booleans())
def test_a_whole_score_in_any_spelling(score, spelling, full_width):
    text = spelling.format(score)
    wide = text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})
    assert score_in(wide if full_width else text, "here") == score


@given(st.text("0123456789.,- ", max_size=4) | st.floats().map(str))
def test_no_text_is_read_as_another_number(text):
    try:
        score = score_in(text, "here")
    except GistillError:
        return
    assert score == (float(text.replace(",", ".")) if text.strip() else None)
    assert score in (None, 1, 2, 3, 4, 5)


@pytest.mark.parametrize(
    ("name", "bad"),
    [("a.csv", "3,5"), ("a.csv", "n/a"), *(("a.xlsx", bad) for bad in (0, 6, 4.5, True, datetime.date(2000, 4, 5)))],
)
def test_a_bad_score_names_file_row_and_column(rows, name, bad):
    rows[4][5] = bad
    with pytest.raises(GistillError, match=rf'^{name}, row 7, column "Non-redundancy": ".+" is not a score'):
        read_ratings(save(name, [[], [], *rows]), "study/key.json")


def changed(rows, row, column, value):
    rows[row][column] = value
    return rows


DAMAGED = {
    'row 4, column "Relevance": a score in a row without an item': lambda rows: changed(rows, 3, 4, 5),
    'row 5, column "Item": study/key.json has no item "BBBB"': lambda rows: changed(rows, 4, 0, "BBBB"),
    'has no column "Readability"': lambda rows: [row[:-1] for row in rows],
    'has 2 columns "Readability"': lambda rows: [[*row, row[-1]] for row in rows],
    r"row 22.*1 contradicts the . in a.csv, row 5": lambda rows: [*rows, [*rows[4][:4], 1, "", ""]],
    "no scores in a.csv": lambda rows: scored(rows, lambda _: ""),
    "no rows": lambda rows: [],
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_sheet_is_refused(rows, message):
    with pytest.raises(GistillError, match=message):
        read_ratings(save("a.csv", DAMAGED[message](rows)), "study/key.json")


def test_a_folder_as_it_looks_after_a_study(rows):
    fill_in_place("study/sheets/rater-2.xlsx")
    save("study/back/half.csv", rows[:11])
    save("study/back/rater-2 (final).xlsx", rows)  # the codes tell whose it is, not the name
    for name in ("~$rater-2 (final).xlsx", ".~lock.half.csv#", "notes.txt", "scan.pdf"):
        Path("study/back", name).write_text("Not a sheet.")
    ratings = read_ratings("study")
    assert means(ratings) == MEANS
    assert [rater.given for rater in ratings.raters] == [24, 24]
    assert ratings.notices[:-1] == [
        "study/back/notes.txt is not a table of ratings, and was left out.",
        "study/back/scan.pdf is not a table of ratings, and was left out.",
        "study/back/rater-2 (final).xlsx repeats scores of study/back/half.csv. They count once.",
    ]
    named = [*Path("study/sheets").iterdir(), *Path("study/back").glob("*.xlsx"), "study/key.json"]
    assert read_ratings(named * 2).scores == ratings.scores


def test_two_raters_in_one_table_and_gaps(rows):
    second = filled("study/sheets/rater-2.xlsx", lambda text: [3, "", ""])
    ratings = read_ratings(save("study/all.csv", rows + second))
    assert means(ratings) == {"system-good": [3.5, 5, 3], "system-poor": [2.5, 3, 1]}
    assert ratings.agreement["readability"] is None
    assert "Rater 2 gave 8 of 24 scores. Blanks are left out." in ratings.notices


def test_a_tab_for_each_rater(rows):
    second = filled("study/sheets/rater-2.xlsx", lambda text: [3, 3, 3])
    sums = [["System", "Relevance", "Non-redundancy", "Readability"], ["A", 3.5, 4.1, 2.2]]
    ratings = read_ratings(save_tabs("study/all.xlsx", {"Sums": sums, "First": rows, "Second": second}))
    assert [rater.given for rater in ratings.raters] == [24, 24]
    assert means(ratings) == {"system-good": [3.5, 4, 3], "system-poor": [2.5, 3, 2]}
    second[4][5] = 6
    with pytest.raises(GistillError, match=r'all\.xlsx, tab "Second", row 5, column "Non-redundancy"'):
        read_ratings(save_tabs("study/all.xlsx", {"First": rows, "Second": second}))


def test_a_sheet_from_another_study_on_the_same_documents(rows):
    other = write_sheets(studies.pairs(4), "other", predictions={"a": ["grade 3"] * 4, "b": ["grade 2"] * 4})
    save("study/theirs.xlsx", filled(other.sheets[0]))
    with pytest.raises(GistillError, match=r"theirs\.xlsx is from another study"):
        read_ratings("study")


def test_a_missing_or_damaged_key(rows):
    sheet, key = save("far/away/a.csv", rows), Path("study/key.json")
    with pytest.raises(GistillError, match="--key"):
        read_ratings(sheet)
    text = key.read_text()
    for damaged in (text[:-9], text.replace('"format": 1', '"format": 2'), text.replace("system-good", "x", 1), "[]"):
        key.write_text(damaged)
        with pytest.raises(GistillError, match=r"^study/key.json is not a key[^\n]*$"):
            read_ratings(sheet, key)


def test_from_the_command_line():
    write_rows("pairs.jsonl", [{"document": text, "summary": title} for text, title in studies.pairs(3)])
    Path("甲.txt").write_text("Good, grade 4.\n" * 3)
    Path("b.txt").write_text("Poor, grade 2.\n" * 3)
    arguments = "rate sheets pairs.jsonl --predictions 甲.txt --predictions b.txt --raters 2 --out study"
    ran = gistill(*arguments.split())
    assert ran.err == ["pairs.jsonl gives only 3 of the 100 documents asked for."]
    assert "Keep study/key.json to yourself" in ran.out
    for sheet in Path("study/sheets").iterdir():
        fill_in_place(sheet)
    assert gistill("rate", "results", "study").out.splitlines() == [
        "pairs.jsonl: 3 documents, 2 raters. Mean scores from 1 to 5, with 95% intervals.",
        "",
        "                    Relevance             Non-redundancy        Readability",
        "甲.txt              4.00 [4.00, 4.00]     5.00 [5.00, 5.00]     3.00 [3.00, 3.00]",
        "b.txt               2.00 [2.00, 2.00]     3.00 [3.00, 3.00]     1.00 [1.00, 1.00]",
        "",
        "甲.txt vs b.txt    +2.00 [+2.00, +2.00]  +2.00 [+2.00, +2.00]  +2.00 [+2.00, +2.00]",
        "",
        "rater 1             3.00                  4.00                  2.00",
        "rater 2             3.00                  4.00                  2.00",
        "agreement (alpha)   1.00 [1.00, 1.00]     1.00 [1.00, 1.00]     1.00 [1.00, 1.00]",
    ]
    found = json.loads(gistill("rate", "results", "study/sheets", "--format", "json").out)
    assert found["differences"][0]["relevance"] == {"value": 2, "interval": [2, 2], "documents": 3}
    assert {"rater": 2, "document": "3", "system": "b.txt", "criterion": "relevance", "score": 2} in found["scores"]
