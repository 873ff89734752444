import csv
import io
import json
import tracemalloc

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from gistill.errors import GistillError
from gistill.files import Pair, open_corpus

PAIRS = [
    ('"It is cheap," said Zoë; the café in Zürich, she added, didn’t close.', "Café stays open"),
    ("The council met on Friday, and it voted for a new bridge over the river.", "A bridge, at last"),
]
CHINESE = [("今天天气很好，我们一起去公园散步。", "天气很好"), ("会议改到周五，请大家准时参加。", "会议改期")]
LCSTS = """<doc id=0>
    <human_label>5</human_label>
    <summary>
        AT&T涨价
    </summary>
    <short_text>
        AT&T说1<2，<b>价格</b>上涨。
    </short_text>
</doc>
<doc id=1>
    <summary>没有评分</summary>
    <short_text>这一条没有人评分。</short_text>
</doc>
<doc id=2>
    <summary>断了
<doc id=3>
    <human_label>2</human_label>
    <summary>不相关</summary>
    <short_text>内容与标题无关。</short_text>
</doc>
"""


def records(pairs=PAIRS):
    return [{"document": document, "summary": summary} for document, summary in pairs]


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def texts(path, **options):
    return [(pair.document, pair.summary) for pair in open_corpus(path, **options)["all"]]


HEADED = [("document", "summary"), *PAIRS]
FILES = {
    **{f"a.jsonl{packing}": json_lines(records()) for packing in ("", ".gz", ".bz2", ".xz")},
    "lines.json": json_lines(records()),
    "list.json": json.dumps(records(), indent=2),
    "list.jsonl": json.dumps(records(), indent=2),
    "trailing-tab.tsv": delimited([(*pair, "") for pair in PAIRS], "\t"),
    "wrapped.json": json.dumps({"version": 1, "data": records()}),
    "usual-names.jsonl": json_lines({"Title": "no", "Article": d, "HIGHLIGHTS": s} for d, s in PAIRS),
    "a.csv": delimited(HEADED),
    "A.CSV.gz": delimited(HEADED),
    "a.tsv": delimited(HEADED, "\t"),
    "pipes.csv": delimited(HEADED, "|"),
    "old-mac.csv": delimited(HEADED).replace("\r\n", "\r"),
    "joined.csv": delimited([*HEADED[:2], HEADED[0], HEADED[2]]),
    "untidy.csv": delimited([["Summary"], [], [" Text ", "Summary", ""], PAIRS[0], ["", ""], [], PAIRS[1]], ";"),
    "no-header.csv": delimited(PAIRS),
    "title-but-no-header.tsv": delimited([("Spring news",), *PAIRS], "\t"),
    "unquoted.tsv": "".join(f"{document}\t{summary}\n" for document, summary in PAIRS),
    "summary-first.txt": "".join(f"{summary}\t{document}\n" for document, summary in PAIRS),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_pairs(write, name):
    pairs = open_corpus(write(name, FILES[name]))["all"]
    assert [(pair.document, pair.summary) for pair in pairs] == PAIRS
    assert not pairs.skipped


@pytest.mark.parametrize(
    ("encoding", "pairs"),
    [("utf-8-sig", PAIRS), ("utf-16", PAIRS), ("cp1252", PAIRS), ("utf-16", CHINESE), ("gb18030", CHINESE)],
)
def test_encodings(write, encoding, pairs):
    assert texts(write("a.csv", delimited([HEADED[0], *pairs]), encoding)) == pairs
    assert texts(write("a.jsonl", json_lines(records(pairs)), encoding)) == pairs


@pytest.mark.parametrize(
    ("encoding", "tail"), [("cp1252", PAIRS), ("gb18030", CHINESE), ("utf-8", CHINESE), ("utf-16", CHINESE)]
)
def test_a_long_file_that_starts_in_ascii(write, encoding, tail):
    pairs = [("Plain words. " * 200, "Plain")] * 150 + [(document * 100, summary) for document, summary in tail] * 120
    assert texts(write("a.csv", delimited([HEADED[0], *pairs]), encoding)) == pairs


def test_a_quoted_line_break_and_a_200_kb_cell(write):
    pairs = [("One line.\r\n\r\nAnother; line.", "Two\nlines"), ("word " * 40_000, "Long")]
    assert texts(write("a.csv", delimited([HEADED[0], *pairs], ";"))) == pairs


cells = st.text(st.sampled_from('ab ,;|\t"\n\r=\u2028é中。'), max_size=30).map("The x{}".format)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_was_written_is_read_back(tmp_path_factory, pairs, delimiter):
    # Between tabs, a cell with a line break and a tab of its own can look just like two rows.
    assume(delimiter != "\t" or not any("\t" in cell and {*"\r\n"} & {*cell} for pair in pairs for cell in pair))
    folder = tmp_path_factory.getbasetemp()
    for name, content in [
        ("a.csv", delimited([HEADED[0], *pairs], delimiter)),
        ("a.jsonl", json_lines(records(pairs))),
    ]:
        (folder / name).write_bytes(content.encode("utf-8-sig"))
        assert texts(folder / name) == pairs


def test_excel_finds_its_sheet_and_header(write_excel):
    rows = [["Spring news"], [], ["ID", "Text", "Summary"], [7, *PAIRS[0]], [], [8, *PAIRS[1]]]
    path = write_excel("a.xlsx", [["Notes", "on this book"]], rows)
    assert list(open_corpus(path)["all"]) == [Pair(*PAIRS[0], id="7"), Pair(*PAIRS[1], id="8")]


def test_parquet_goes_on_past_a_batch(write):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records() * 200), "a.parquet")
    assert texts("a.parquet") == PAIRS * 200


def test_bad_rows_are_reported_by_line_and_the_rest_is_used(write):
    first, second = json_lines(records()).splitlines()
    bad = ['{"document": " ", "summary": "s"}', '{"document": "d", "summary": null}', '{"document": "d']
    worse = ["[1]", '{"document": {}, "summary": "s"}', '{"document": "\\ud83d", "summary": "s"}']
    pairs = open_corpus(write("a.jsonl", "\n".join([first, "", *bad, *worse, second])))["all"]
    for _ in range(2):
        assert list(pairs) == [Pair(*pair) for pair in PAIRS]
        assert pairs.skipped.count == 6
    assert pairs.skipped.examples[:3] == [
        "a.jsonl:3: the document is blank.",
        "a.jsonl:4: the summary is blank.",
        "a.jsonl:5: not valid JSON (Unterminated string).",
    ]
    assert len(pairs.skipped.examples) == 5
    assert str(pairs.skipped).startswith("skipped 6 rows: a.jsonl:3: the document is blank; a.jsonl:4")


def test_a_broken_csv_line_spoils_only_itself(write):
    pairs = open_corpus(write("a.csv", 'text,summary\n"Never closed,s\nOne,1\nToo,many,cells\n"Two",2\n'))["all"]
    assert list(pairs) == [Pair("One", "1"), Pair("Two", "2")]
    assert [example.split(": ")[0] for example in pairs.skipped.examples] == ["a.csv:2", "a.csv:4"]


def test_unusual_columns_are_named_in_the_error_and_can_be_chosen(write):
    path = write("pairs.csv", delimited([("Export",), ("Meldung", "Kurz"), *PAIRS], ";"))
    with pytest.raises(GistillError, match=r'no column "document" \(it has: Meldung, Kurz\).* --column'):
        texts(path)
    with pytest.raises(GistillError, match=r'no column "summary".* --summary-column'):
        texts(path, column="meldung")
    assert texts(path, column="meldung", summary_column="KURZ") == PAIRS


def test_a_cell_that_reads_like_a_name_does_not_make_a_header(write):
    path = write("a.csv", delimited([("Kind", "Meldung", "Kurz"), *(("article", *pair) for pair in PAIRS)]))
    with pytest.raises(GistillError, match="it has: Kind, Meldung, Kurz"):
        texts(path)


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.jsonl"])
def test_an_empty_file_is_reported(write, name):
    pairs = open_corpus(write(name, ""))["all"]
    assert (list(pairs), pairs.skipped.examples) == ([], [f"{name}:1: there are no rows."])


def test_columns_without_a_header_go_by_number(write):
    path = write("a.tsv", delimited([(number, *pair) for number, pair in enumerate(PAIRS, 2)], "\t"))
    assert texts(path, column="2", summary_column="3") == PAIRS
    with pytest.raises(GistillError, match="it has: 1, 2, 3"):
        texts(path)


@pytest.mark.parametrize(
    ("record", "pair"),
    [
        ({"title": "T", "abstract": "A", "source": "arxiv"}, Pair("A", "T")),
        ({"title": "T", "abstract": "A", "article": "D"}, Pair("D", "A")),
        ({"text": ["a", "b"], "highlights": ["c", "d"]}, Pair("a\nb", "c\nd")),
        ({"source": ["a", "b"], "target": ["c", "d"]}, Pair("a\nb", "c", references=("c", "d"))),
        (
            {"id": 0, "documents": ["a", "b"], "summary": "c", "references": ["c", "d"], "score": 4},
            Pair("a\n\nb", "c", "0", ("c", "d"), ("a", "b"), 4),
        ),
    ],
)
def test_what_columns_mean(write, record, pair):
    assert list(open_corpus(write("a.jsonl", json.dumps(record)))["all"]) == [pair]


def test_lcsts_is_not_xml(write):
    path = write("PART_III.txt", LCSTS)
    pairs = open_corpus(path)["all"]
    assert list(pairs) == [
        Pair("AT&T说1<2，<b>价格</b>上涨。", "AT&T涨价", "0", score=5),
        Pair("这一条没有人评分。", "没有评分", "1"),
        Pair("内容与标题无关。", "不相关", "3", score=2),
    ]
    assert pairs.skipped.examples == ["PART_III.txt:14: the record has no whole <summary>."]
    assert [pair.id for pair in open_corpus(path, min_score=3)["all"]] == ["0", "1"]


@pytest.mark.parametrize(
    "names", [("a.source", "a.target"), ("a.txt.src.gz", "a.txt.tgt.gz"), ("src-a.txt", "tgt-a.txt")]
)
def test_parallel_files(write, names):
    source = write(names[0], "\n".join(document for document, _ in PAIRS) + "\n\n")
    target = write(names[1], "\r\n".join(summary for _, summary in PAIRS))
    assert texts(source) == texts(target) == texts(".") == PAIRS


def test_parallel_files_of_different_lengths_give_no_pair(write):
    with pytest.raises(GistillError, match=r"a\.src has no \.tgt file"):
        open_corpus(write("a.src", "one\ntwo\nthree\n"))
    write("a.tgt", "1\n2\n")
    with pytest.raises(GistillError, match=r"a\.src has 3 lines but a\.tgt has 2"):
        next(iter(open_corpus("a.src")["all"]))


def test_a_folder_of_stories(write):
    write(
        "s/train-crash.story", "First.\r\n\r\nAsk @highlight.\r\n\r\n@highlight\r\n\r\nOne\r\n\r\n@highlight\r\n\r\nTwo"
    )
    write("s/empty.story", "\n@highlight\n\nNo story")
    pairs = open_corpus("s")["all"]
    assert list(pairs) == [Pair("First.\n\nAsk @highlight.", "One\nTwo", "train-crash")]
    assert pairs.skipped.examples == ["s/empty.story:1: the document is blank."]


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.jsonl.xz", "a.parquet", "a.xlsx", "a.json"])
def test_a_damaged_file_is_a_one_line_error(write, name):
    path = write(name, json.dumps(records()))
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(GistillError, match=rf"^{name}:[^\n]*\.$"):
        texts(path)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_memory_does_not_grow_with_the_rows(write, name, monkeypatch):
    monkeypatch.setattr("gistill.files.decoding.BLOCK_BYTES", 8_192)
    pairs = [("Some words. " * 200, "Words")] * 1_200
    path = write(name, json_lines(records(pairs)) if name == "a.jsonl" else delimited([HEADED[0], *pairs]))
    tracemalloc.start()
    count = sum(1 for _ in open_corpus(path)["all"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == len(pairs)
    assert peak < path.stat().st_size / 2
