import datetime
import io
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.files import MAX_DOCUMENT_CHARS, Document, limits, read_documents

STORY = [
    "The town council voted on Friday to build a second bridge over the river, after ten years of debate.",
    "Work starts in May and will take two years, the mayor said. The old ferry keeps running until then.",
    "Shop owners on the east bank like the plan, though some fear that the noise will keep visitors away.",
]
PAGE = f"""<!DOCTYPE html><html><head><script>var tracker = "on";</script></head><body>
<nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>
<article><h1>A bridge at last</h1><p>{STORY[0].replace("river", "<b>river</b>")}</p>
<p>{STORY[1]}</p>
<form class="newsletter"><p>Sign up for our newsletter today.</p><input name="mail"></form>
<p>{STORY[2]}</p></article><footer>All rights reserved.</footer></body></html>""".replace(
    "Work starts", "Work\n  starts"
)
ARTICLE = "\n\n".join(["A bridge at last", *STORY])


def read(*inputs, **options):
    return list(read_documents(inputs, **options))


def text_of(path):
    (document,) = read(path)
    assert document.error is None
    return document.text


def error_of(path):
    (document,) = read(path)
    assert document.text == ""
    return document.error


def pdf(*pages):
    """Pages of (height on the page, size of type, text)."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        ink = "\n".join(f"BT /F {size} Tf 72 {y} Td ({text}) Tj ET" for y, size, text in lines)
        objects.append(f"<</Length {len(ink)}>>\nstream\n{ink}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 612 792]/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *(
            (encoding, " Żółć didn’t pay 🙂.\r\n今天\r很好。\n")
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
        ),
        *(("utf-8", text) for text in ("é", "北京", "Привет!", "आज मौसम अच्छा है।", "🎉🎉 ★★★ → £5", "{a} b", "=" * 99)),
        *(("gb18030", text) for text in ("你好", "会议改到周五。", "苹果发布iPhone。", "𠮷野家开业。")),
        *(("cp1252", text) for text in ("naïve", "He paid £5.", "José Muñoz didn’t go.", "“It’s cheap” – for €3.")),
        ("cp1252", " ".join(STORY * 5) + " The mayor’s plan stands. " + " ".join(STORY * 20)),
    ],
    ids=lambda value: value[:12],
)
def test_plain_text_is_given_exactly(write, encoding, text):
    assert read(write("a.txt", text, encoding)) == [Document("a.txt", text)]


def test_a_saved_page_gives_only_its_article(write):
    assert text_of(write("a.html", PAGE)) == ARTICLE
    assert text_of(write("part.htm", "<p>会议改到周五 &amp; 周六。</p>", "gb18030")) == "会议改到周五 & 周六。"


def test_markdown_loses_its_markup(write):
    source = (
        "---\ntitle: Notes\n---\n# A bridge\nIt is *new* and\n[long](a.html).![x](a.png)\n\n"
        "```\ncode()\n```\n\n- One<br>item\n- 今天\n  很好\n\n<div>Boxed<script>x()</script></div>\n"
        "<!-- no -->\n"
    )
    assert text_of(write("a.md", source)) == "A bridge\n\nIt is new and long.\n\nOne item\n\n今天很好\n\nBoxed"


def test_word_keeps_tables_and_insertions_but_not_its_header(write):
    import docx

    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Confidential"
    file.add_heading("A bridge at last")
    file.add_paragraph(STORY[0])
    file.add_table(1, 1).cell(0, 0).text = STORY[1]
    run = file.add_paragraph().add_run(STORY[2]).element
    insertion = docx.oxml.OxmlElement("w:ins")
    run.addprevious(insertion)
    insertion.append(run)
    file.save("a.docx")
    assert text_of("a.docx") == ARTICLE


def test_a_pdf_gives_its_running_text(write):
    first = [
        (700, 16, "A bridge at last"),
        (680, 11, "The town council voted on Friday to build a second bridge, a long-term gov-"),
        (666, 11, "ernment project that had been debated for ten years and more by the Anglo-"),
        (652, 11, "Dutch firm."),
        (638, 11, "Work starts in May and will take two years, as is laid down in the same long-"),
        (624, 11, "term plan, and the old ferry keeps running until the new road has been com-"),
    ]
    second = [
        (700, 11, "pleted and opened to all the traffic that now has to go round by the coast."),
        (670, 11, "The end."),
    ]
    pages = [
        [(750, 9, f"Town Gazette, sheet {n}"), *lines, (40, 9, f"- {n} -")] for n, lines in [(1, first), (2, second)]
    ]
    assert text_of(write("a.pdf", pdf(*pages))).split("\n\n") == [
        "A bridge at last",
        "The town council voted on Friday to build a second bridge, a long-term government project "
        "that had been debated for ten years and more by the Anglo-Dutch firm.",
        "Work starts in May and will take two years, as is laid down in the same long-term plan, and the old "
        "ferry keeps running until the new road has been completed and opened to all the traffic that "
        "now has to go round by the coast.",
        "The end.",
    ]


def test_a_story_comes_without_its_highlights(write):
    assert text_of(write("a.story", "One.\n\nTwo.\n\n@highlight\n\nSecret")) == "One.\n\nTwo."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \r\n", "no text found"),
        ("a.html", "", "no text found"),
        ("a.md", "```\ncode\n```", "no text found"),
        ("scan.pdf", pdf([], []), "no text found. If it is a scan"),
        ("a.pdf", "%PDF-1.4 cut", "cannot be read"),
        ("a.docx", "words", "cannot be read"),
        ("a.rtf", "{\\rtf1 words}", "save it as .docx"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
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
    for name in ("a.xlsx", "a.docx"):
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
    assert read("-") == documents


noise = st.binary(max_size=60) | st.text('{}[]",;:\t\n <>text1', max_size=60).map(str.encode)


@given(noise.filter(lambda content: not content.startswith((b"PK", b"%PDF"))))
def test_any_bytes_give_documents_or_one_line_errors(tmp_path_factory, content):
    for suffix in (".txt", ".md", ".csv", ".tsv", ".json", ".jsonl", ".story"):
        path = tmp_path_factory.getbasetemp() / f"noise{suffix}"
        path.write_bytes(content)
        documents = read(path)
        assert documents
        for error in filter(None, (document.error for document in documents)):
            assert error.startswith(str(path))
            assert "\n" not in error
            assert "cannot be read" not in error  # which is how a fault of ours would come out
