"""What may stand for a text in Python."""

import pytest

import gistill
from gistill.files import read_documents

STORY = "The ferry to the islands will run twice a day from June."
PAGE = f"# Ferries\n\n{STORY}\n\n# Buses\n\nThe night bus to the airport will end in the autumn."


def test_a_path_or_a_document_is_read_with_its_blocks(tmp_path):
    (path := tmp_path / "news.md").write_text(PAGE)
    for text in (path, next(read_documents([path]))):
        assert [section.heading for section in gistill.summarize(text, by_section=True).sections] == [
            "Ferries",
            "Buses",
        ]
    assert gistill.summarize(str(path)).text == str(path)
    assert set(gistill.summarize([path, "Trams are to be painted green next year."], sentences=3).origins) == {0, 1}


def test_a_file_that_cannot_be_read_fails_in_its_turn(tmp_path):
    texts = [STORY, tmp_path / "gone.txt", STORY]
    summaries = gistill.summarize_many(texts)
    assert next(summaries).text == STORY
    with pytest.raises(gistill.GistillError, match=r"gone\.txt"):
        next(summaries)
    assert [bool(summary.error) for summary in gistill.summarize_many(texts, strict=False)] == [False, True, False]


def test_a_table_or_a_folder_is_not_taken_for_one_text(tmp_path):
    (table := tmp_path / "rows.csv").write_text(f"document\n{STORY}\n{STORY}\n")
    for path in (table, tmp_path):
        with pytest.raises(gistill.GistillError, match="several texts"):
            gistill.summarize(path)


def test_missing_values_get_empty_summaries_in_their_places():
    summaries = gistill.summarize_many([None, STORY, float("nan")], keywords=2)
    assert [(summary.text, "keywords" in summary.to_dict()) for summary in summaries] == [
        ("", True),
        (STORY, True),
        ("", True),
    ]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_pandas_column(dtype):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"body": [pandas.NA, STORY, None, float("nan")]}, index=[7, 5, 3, 1], dtype=dtype)
    assert [summary.text for summary in gistill.summarize_many(frame["body"])] == ["", STORY, "", ""]
    with pytest.raises(gistill.GistillError, match="one column"):
        gistill.summarize_many(frame)
