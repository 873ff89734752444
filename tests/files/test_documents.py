import datetime
import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from file_fixtures import STORY, error_of, pdf, read, text_of
from hypothesis import given
from hypothesis import strategies as st

from gistill.files import MAX_DOCUMENT_CHARS, Document, limits
from gistill.text.blocks import Block, Part

PAGE = f"""<!DOCTYPE html><html><head><script>var tracker = "on";</script></head><body>
<nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>
<article><h1>A bridge at last</h1><p>{STORY[0].replace("river", "<b>river</b>")}</p>
<p>{STORY[1]}</p>
<form class="newsletter"><p>Sign up for our newsletter today.</p><input name="mail"></form>
<p>{STORY[2]}</p></article><footer>All rights reserved.</footer></body></html>""".replace(
    "Work starts", "Work\n  starts"
)
ARTICLE = "\n\n".join(["A bridge at last", *STORY])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(
            (encoding, " Żółć didn’t pay 🙂.\r\n今天\r很好。\n")
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
        ),
        *(("utf-8", text) for text in ("é", "北京", "Привет!", "आज मौसम अच्छा है।", "🎉🎉 ★★★ → £5", "{a} b", "=" * 99)),
        *(("gb18030", text) for text in ("你好", "会议改到周五。", "苹果发布iPhone。", "𠮷野家开业。")),
        *(
            ("cp1252", text)
            for text in ("naïve", "Café", "He paid £5.", "José Muñoz didn’t go.", "“It’s cheap” – for €3.")
        ),
        ("big5", "圖書館下週一起延長開放時間，讀者可以在晚上借書。"),
        ("shift_jis", "駅の前に新しい病院ができました。"),
        ("euc_kr", "시청은 내년 봄에 새 도서관을 연다고 어제 발표했다."),
        ("cp1251", "Библиотека откроется весной, сообщил вчера мэр города."),
        ("cp1250", "Rada miasta zatwierdziła wczoraj budowę nowego mostu przez rzekę."),
        ("utf-16-le", "No mark says what this is."),
        ("gb18030", " ".join(STORY * 1000) + "会议改到周五，地点不变。"),
        ("cp1252", " ".join(STORY * 5) + " The mayor’s plan stands. " + " ".join(STORY * 20)),
    ],
    ids=lambda value: value[:12],
)
def test_plain_text_is_given_exactly(write, encoding, text):
    assert read(write("a.txt", text, encoding)) == [Document("a.txt", text)]


def test_valid_utf8_is_never_taken_for_something_else(write):
    for text in ("会议改到周五" * 33_000, "Price +AGE- ~{ab~} \x1b$B", '<meta charset="gbk"> is 一个标签'):
        assert text_of(write("a.txt", "See " + text)) == "See " + text
    rows = ["a" * shift + "会议改到周五" * 30_000 for shift in range(3)]
    for row in rows:  # whichever byte of a character the sample ends at
        assert [document.text for document in read(write("a.csv", f"id,text\n1,{row}\n"))] == [row]


def test_plain_utf8_loads_no_reader(write):
    code = "import sys; from gistill.files import read_documents as r; print(next(r(['a.txt'])).text, *sys.modules)"
    write("a.txt", "Café")
    text, *modules = subprocess.run([sys.executable, "-Xutf8", "-c", code], capture_output=True).stdout.decode().split()
    assert text == "Café"
    libraries = {"chardet", "lxml", "anydoc", "pypdfium2", "pysubs2", "email", "zipfile", "urllib.request", "olefile"}
    assert not {*libraries, "gistill.files.readers"} & {*modules}


def test_a_document_gives_the_summarizer_its_parts(write):
    (page,) = read(write("a.md", "# Title\nWords."))
    assert page.source == (Part("Title\n\nWords.", (Block("heading", 0, 5, 1), Block("paragraph", 7, 13))),)
    (row,) = read(write("a.jsonl", '{"documents": ["One.", "Two."]}'))
    assert row.source == (Part("One."), Part("Two."))


def test_a_story_comes_without_its_highlights(write):
    assert text_of(write("a.story", "One.\n\nTwo.\n\n@highlight\n\nSecret")) == "One.\n\nTwo."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \r\n", "no text found"),
        ("a.html", "", "no text found"),
        ("a.md", "![a picture](a.png)", "no text found"),
        ("scan.pdf", pdf([], []), "no text found. If it is a scan"),
        ("a.pdf", "%PDF-1.4 cut", "cannot be read"),
        ("a.docx", "words", "cannot be read"),
        ("photo", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
        ("a.bin", bytes(range(256)), "not text"),
        ("cut.txt", "会议改到周五".encode()[:-1], "damaged bytes"),
        ("spoiled.txt", "会议改到周五，".encode() + b"\xff" + "地点不变。".encode(), "damaged bytes"),
        ("a.svg", "<svg><text>Words.</text></svg>", "an SVG picture"),
        ("drawing", '<?xml version="1.0"?>\n<!-- made by hand -->\n<svg xmlns="x"/>', "an SVG picture"),
        ("a.xml", '<?xml version="1.0"?><rss><channel><title>News</title></channel></rss>', "feed"),
        ("a.txt", '<feed xmlns="http://www.w3.org/2005/Atom"></feed>', "feed"),
        ("a.xml", "<order><item>Words.</item></order>", "XML"),
        ("a.msg", b"\xd0\xcf\x11\xe0", "Save the mail as .eml"),
        ("a.zip", b"PK\x03\x04", "an archive"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.jsonl", "", "no rows"),
        ("a.jsonl", '{"a": "x", "b": "y"}', "Choose one with --column"),
        ("long.txt", "a" * (MAX_DOCUMENT_CHARS + 1), "limit of 2,000,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_named_with_its_cause(write, name, content, cause):
    error = error_of(write(name, content))
    assert error.startswith(name)
    assert cause in error


def test_files_and_archives_past_the_limits(write, write_excel, monkeypatch):
    for limit in ("MAX_FILE_BYTES", "MAX_UNPACKED_BYTES", "MAX_LINE_CHARS"):
        monkeypatch.setattr(limits, limit, 5_000)
    text = "a" * 6_000
    for path in (write("a.txt", text), write("a.txt.gz", text), write("a.jsonl", text)):
        assert "over the limit of 5,000" in error_of(path)
    for name in ("a.xlsx", "a.docx", "a.pptx", "a.odt", "a.epub", "a.ods", "unnamed"):
        assert "unpacked, it is over the limit" in error_of(write_excel(name, [[text]]))


def test_a_missing_extra_is_named(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert "pip install '.[tables]'" in error_of(write("a.parquet", "PAR1"))


def test_a_folder_goes_on_past_bad_files(write):
    for name in ("b.txt", "a/z.txt", "c", ".hidden", ".git/x.txt", "~$b.docx", "logo.png", "p_files/f.txt"):
        write(f"d/{name}", "Words.")
    write("d/blank.txt", "")
    write("d/p.html", PAGE)
    Path("d/a/loop").symlink_to("..")
    Path("empty").mkdir()
    assert [(document.id, bool(document.error)) for document in read("missing.txt", "d", "empty")] == [
        ("missing.txt", True),
        ("d/a/z.txt", False),
        ("d/b.txt", False),
        ("d/blank.txt", True),
        ("d/c", False),
        ("d/p.html", False),
        ("empty", True),
    ]


def test_a_table_gives_a_document_for_each_row(write):
    one, blank, broken, last = read(write("a.csv", "ID;Text;Text\n7;One.;x\n8; ;y\n;;\n9;a;b;c\n;=1+1;z\n"))
    assert one == Document("7", "One.", {"ID": "7", "Text": "One.", "Text (3)": "x"})
    assert (blank.text, blank.error) == ("", None)
    assert broken.error.startswith("a.csv:5: 4 cells for 3 columns")
    assert (last.id, last.text) == ("a.csv:6", "=1+1")
    assert [document.text for document in read("a.csv", column="text (3)")] == ["x", "y", "", "z"]


@pytest.mark.parametrize("header", ["text\n", "Notes\n", ""])
def test_a_table_of_one_column_needs_no_quotes(write, header):
    texts = ["One, two; three, and four.", "", "Five and six make eleven.", "Seven, eight and nine."]
    path = write("a.csv", header + "\n".join(text or '""' for text in texts))
    assert [document.text for document in read(path)] == texts


def test_a_row_holds_only_what_json_can(write):
    import pyarrow.parquet

    table = pyarrow.table({"text": ["One."], "day": [datetime.date(2024, 2, 1)], "n": [float("nan")]})
    pyarrow.parquet.write_table(table, "a.parquet")
    assert read("a.parquet")[0].row == {"text": "One.", "day": "2024-02-01", "n": None}


def test_rows_before_the_damage_are_kept(write):
    path = write("a.jsonl.gz", f'{{"text": "{"word " * 2_000}"}}\n' * 60)
    path.write_bytes(path.read_bytes()[:-20])
    first, *_, last = read(path)
    assert first.text.startswith("word")
    assert "cannot be read" in last.error


@pytest.mark.parametrize(
    ("content", "documents"),
    [
        ("会议改到周五。\r\n".encode("gb18030"), [Document("-", "会议改到周五。\r\n")]),
        (PAGE.encode(), [Document("-", ARTICLE)]),
        (pdf([(700, 11, "One line.")]), [Document("-", "One line.")]),
        (b'{"text": "One."}\n', [Document("-:1", "One.", {"text": "One."})]),
        (b"id,text\n7,One.\n", [Document("7", "One.", {"id": "7", "text": "One."})]),
        (b"\n", [Document("-", "", error="standard input: no text found. Give a text to summarize.")]),
    ],
    ids=["text", "html", "pdf", "jsonl", "csv", "blank"],
)
def test_standard_input_is_known_by_its_content(monkeypatch, content, documents):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [replace(document, blocks=()) for document in read("-")] == documents


noise = st.binary(max_size=60) | st.text('{}[]",;:\t\n <>text1', max_size=60).map(str.encode)


@given(noise.filter(lambda content: not content.startswith((b"PK", b"%PDF"))))
def test_any_bytes_give_documents_or_one_line_errors(tmp_path_factory, content):
    for suffix in (".txt", ".md", ".csv", ".tsv", ".json", ".jsonl", ".story", ".html", ".eml"):
        path = tmp_path_factory.getbasetemp() / f"noise{suffix}"
        path.write_bytes(content)
        documents = read(path)
        assert documents
        for error in filter(None, (document.error for document in documents)):
            assert error.startswith(str(path))
            assert "\n" not in error
            assert "cannot be read (" not in error  # which is how a fault of ours would come out
