"""Finding a table's header, its column of texts and its sheets."""

import subprocess
import sys

import pytest
import xlsxwriter
from file_fixtures import STORY, error_of, read
from hypothesis import given
from hypothesis import strategies as st

from gistill import GistillError
from gistill.files import open_corpus

VOTE, WORK, SHOPS = STORY


def texts(path, **options):
    return [document.error or document.text for document in read(path, **options)]


def table(header, row):
    return "\n".join([header, *(row.format(text=text, n=n) for n, text in enumerate(STORY))])


@pytest.mark.parametrize("last", [f'{SHOPS} So it goes"', f'{SHOPS} It is 12" wide', SHOPS])
@pytest.mark.parametrize("row", ["7\t{}", "{}\t7"])
def test_a_quotation_in_a_tsv_swallows_no_rows(write, row, last):
    cells = [f'"At last, said one. {VOTE}', WORK, last, VOTE]
    header = row.format("text").replace("7", "n")
    assert texts(write("a.tsv", "\n".join([header, *map(row.format, cells)]))) == cells


def test_a_quoted_cell_in_a_tsv_may_have_lines(write):
    assert texts(write("a.tsv", f'n\ttext\tm\n1\t"{VOTE}\n{WORK}"\t2\n')) == [f"{VOTE}\n{WORK}"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("link;kind;form;content", "a/{n};story;text;{text}"),
        ("link;kind;form;remark", "a/{n};report;summary;{text}"),
        ("source;review", "The Gazette;{text}"),
        ("input;src;notes", "web;https://example.org/a/very/long/address/of/an/article/{n};{text}"),
        ("content;abstract", "news;{text}"),
        ("Report;2031\nid;text", "{n};{text}"),
    ],
)
def test_labels_are_taken_for_neither_header_nor_text(write, header, row):
    assert texts(write("a.csv", table(header, row))) == STORY
    assert texts(write("a.csv", table(header, row).replace(".\n", "\n").rstrip("."))) == [text[:-1] for text in STORY]


def test_the_only_long_column_is_read_with_a_notice(write):
    first, *rest = read(write("a.csv", table("stars;Bemerkung", "{n};{text}")))
    assert (first.text, first.notice) == (VOTE, 'a.csv: reading the column "Bemerkung". Choose another with --column.')
    assert not any(document.notice for document in rest)
    assert texts(write("a.jsonl", '{"来源": "晚报", "留言": "大桥明年通车，两岸居民都很高兴。"}')) == [
        "大桥明年通车，两岸居民都很高兴。"
    ]
    assert "Choose one with --column" in error_of(write("a.csv", table("pro;con", "{text};{text}")))
    with pytest.raises(GistillError, match="--column"):  # training has no use for a guess
        list(open_corpus(write("a.csv", table("source;remark;title", "Gazette;{text};A bridge")))["all"])


def workbook(sheets, stray=None):
    with xlsxwriter.Workbook("a.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            sheet.hide() if name == "Draft" else sheet.activate()
        if stray:
            sheet.write(stray, "x")
    return "a.xlsx"


def test_like_sheets_are_all_read_and_hidden_ones_never(write):
    sheets = {
        "Draft": [["id", "text", "summary"], [0, SHOPS, "No"]],
        "May": [["text"], [VOTE]],
        "Totals": [["month", "count"], ["May", 1]],
        "June": [["Second month"], [], ["n", "Text"], [1, WORK]],
    }
    may, june = read(workbook(sheets))
    assert [(row.id, row.text) for row in (may, june)] == [("a.xlsx[May]:2", VOTE), ("a.xlsx[June]:4", WORK)]
    assert may.notice.endswith("not read (Totals).")


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()


@pytest.mark.skipif(sys.platform != "linux", reason="limits a process's memory")
@pytest.mark.parametrize("stray", ["M1000000", "XFD1000000"])
def test_a_stray_cell_takes_no_memory(write, stray):
    workbook({"Rows": [["id", "text"], [], [7, VOTE]]}, stray)
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (150 << 20,) * 2)\n"
        "from gistill.files import read_documents\n"
        "print([(row.place, row.text) for row in read_documents(['a.xlsx'])])"
    )
    assert python(code) == str([("a.xlsx:3", VOTE), ("a.xlsx:1000000", "")])


def test_parquet_with_nanoseconds_needs_no_pandas(write):
    import pyarrow.parquet

    moment = pyarrow.timestamp("ns")
    columns = {"fine": pyarrow.array([1], moment), "days": pyarrow.array([[10**9]], pyarrow.list_(moment))}
    pyarrow.parquet.write_table(pyarrow.table({"text": ["One."], **columns}), "a.parquet")
    code = (
        "import sys; sys.modules['pandas'] = None\n"
        "from gistill.files import read_documents; print(next(read_documents(['a.parquet'])).row)"
    )
    assert python(code) == str(
        {"text": "One.", "fine": "1970-01-01 00:00:00.000000001", "days": ["1970-01-01 00:00:01"]}
    )


CELLS = ["id", "text", "Summary", "source", "1", "", " ", '"', "a,b", "\n", "正文", VOTE]
grids = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=6),
    st.sampled_from(",;\t|"),
)
TAGS = [
    "<doc id=1>",
    "</doc>",
    "<summary>",
    "</summary>",
    "<short_text>",
    "</short_text>",
    "<human_label>",
    "\n",
    "&<",
    "好",
]
records = st.lists(st.sampled_from([*TAGS, "</human_label>"]), max_size=20).map(
    lambda tags: "<doc id=0>\n" + "".join(tags)
)


@given(grids | records, st.sampled_from([".csv", ".tsv", ".txt"]), st.sampled_from([None, "text", "2"]))
def test_any_header_or_record_gives_rows_or_a_plain_error(tmp_path_factory, content, suffix, column):
    path = tmp_path_factory.getbasetemp() / f"grid{suffix}"
    path.write_text(content, "utf-8")
    errors = [document.error for document in read(path, column=column) if document.error]
    try:
        list(open_corpus(path, column=column)["all"])
    except GistillError as error:
        errors.append(str(error))
    assert not [error for error in errors if "cannot be read" in error or "\n" in error]
