"""Word, PowerPoint, OpenDocument and RTF. LibreOffice wrote the fixtures, from files like those made here."""

import struct
from pathlib import Path

import docx
import pptx
import pytest
from file_fixtures import STORY, blocks_of, error_of, text_of, unzipped, zipped

from gistill.files.readers import old_slides

VOTE, WORK, SHOPS = STORY
FIXTURES = Path(__file__).parent / "fixtures"
STRICT = {
    b"schemas.openxmlformats.org/wordprocessingml/2006": b"purl.oclc.org/ooxml/wordprocessingml",
    b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
}


@pytest.fixture
def word_file(write):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Confidential"
    file.add_heading("The bridge", 0)
    file.add_heading("Costs", 2)
    paragraph = file.add_paragraph("It holds 10")
    paragraph.add_run("4").font.superscript = True
    paragraph.add_run(" cars").italic = True
    paragraph.add_run(" if we are lucky").font.hidden = True
    file.styles.add_style("Secret", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph.add_run(", says the draft", "Secret").font.strike = False
    paragraph.add_run(" and trams").font.strike = True
    paragraph.add_run(".")
    file.add_paragraph("Steel", "List Bullet")
    for cell, text in zip(file.add_table(2, 2)._cells, ["Year", "Cost", "2031", "12"], strict=True):
        cell.text = text
    file.add_paragraph("Costs by year", "Caption")
    file.add_table(1, 1).cell(0, 0).text = WORK
    file.save("a.docx")
    return Path("a.docx")


@pytest.mark.parametrize("strict", [False, True])
def test_word_gives_blocks_and_nothing_hidden(write, word_file, strict):
    parts = unzipped(word_file)
    for usual, other in STRICT.items() if strict else ():
        parts = {name: content.replace(usual, other) for name, content in parts.items()}
    assert blocks_of(write("b.docx", zipped(parts))) == [
        ("heading1", "The bridge"),
        ("heading2", "Costs"),
        ("paragraph", "It holds 10⁴ cars."),
        ("item", "Steel"),
        ("table", "Year\tCost\n2031\t12"),
        ("aside", "Costs by year"),
        ("paragraph", WORK),
    ]


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body, notes="", link="footnotes"):
    schemas = "http://schemas.openxmlformats.org"
    spaces = f'xmlns:w="{schemas}/wordprocessingml/2006/main" xmlns:m="{schemas}/officeDocument/2006/math"'
    links = (
        f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r" '
        f'Type="{schemas}/officeDocument/2006/relationships/{{}}" Target="{{}}"/></Relationships>'
    )
    return zipped(
        {
            "_rels/.rels": links.format("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": links.format(link, "footnotes.xml"),
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {spaces}>{notes}</w:footnotes>",
        }
    )


GONE = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
X, TWO = "<m:r><m:t>x</m:t></m:r>", "<m:r><m:t>2</m:t></m:r>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"{GONE}{run('It opens ')}</w:p><w:p>{GONE}{run('on ')}</w:p><w:p>{run('Friday.')}", "It opens on Friday."),
        (
            f"{run('It is ')}<w:del><w:r><w:delText>not </w:delText></w:r></w:del><w:ins>{run('safe.')}</w:ins>",
            "It is safe.",
        ),
        (
            f"<w:moveFrom>{run('Moved. ')}</w:moveFrom>{run('Here. ')}<w:moveTo>{run('Moved.')}</w:moveTo>",
            "Here. Moved.",
        ),
        (f'<w:hyperlink w:anchor="_top">{run("Go up.")}</w:hyperlink>', "Go up."),
        (f"<w:sdt><w:sdtContent>{run('Filled in.')}</w:sdtContent></w:sdt>", "Filled in."),
        (
            f"{run('So ')}<m:oMath><m:sSup><m:e>{X}</m:e><m:sup>{TWO}</m:sup></m:sSup><m:r><m:t>=</m:t></m:r>"
            f"<m:f><m:num>{X}</m:num><m:den>{TWO}</m:den></m:f></m:oMath>{run(' holds.')}",
            "So x²=x/2 holds.",
        ),
        (
            f"{run('Kept.')}</w:p><w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Gone.')}</w:p></w:tc></w:tr>"
            "</w:tbl><w:p>",
            "Kept.",
        ),
        (
            '<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:t>3</w:t><w:noBreakHyphen/><w:t>5 mg</w:t></w:r>',
            "≥3-5 mg",
        ),
        (
            f'{run("One ")}<w:r><w:pict><v:textbox xmlns:v="urn:schemas-microsoft-com:vml"><w:txbxContent><w:p>'
            f"{run('Boxed.')}</w:p></w:txbxContent></v:textbox></w:pict></w:r>{run('sentence.')}",
            "One sentence.\n\nBoxed.",
        ),
        (f"<w:r><w:ruby><w:rt>{run('qiáo')}</w:rt><w:rubyBase>{run('桥')}</w:rubyBase></w:ruby></w:r>", "桥"),
        (
            f"{run('Name:')}<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click here.')}"
            "</w:sdtContent></w:sdt>",
            "Name:",
        ),
    ],
    ids=["joined", "changed", "moved", "link", "control", "equation", "row", "symbols", "box", "ruby", "prompt"],
)
def test_word_with_its_changes_accepted(write, body, text):
    assert text_of(write("a.docx", word(f"<w:p>{body}</w:p>"))) == text


def test_a_footnote_follows_the_text_unless_its_mark_is_hidden(write):
    notes = "".join(
        f'<w:footnote w:id="{n}"><w:p>{run(text)}</w:p></w:footnote>' for n, text in [(2, "Or so."), (3, "No.")]
    )
    marks = (
        '<w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="3"/></w:r>'
    )
    path = write("a.docx", word(f"<w:p>{run('It cost $45')}{marks}{run(' million.')}</w:p>", notes))
    assert blocks_of(path) == [("paragraph", "It cost $45 million."), ("aside", "Or so.")]


def test_word_that_can_be_read_only_in_part_is_an_error(write):
    assert "document.xml is damaged" in error_of(write("a.docx", word(f"<w:p>{run(VOTE)}</w:p><w:p><w:r>")))
    assert "another file" in error_of(write("a.docx", word(f"<w:p>{run(VOTE)}</w:p>", link="aFChunk")))


def test_old_word(write):
    content = (FIXTURES / "plan.doc").read_bytes()
    assert blocks_of(write("a.doc", content))[1:7] == [
        ("heading1", "Costs"),
        ("paragraph", "The plan will cost $320 million and treat 10⁶ litres of H2O a day."),
        ("paragraph", "Work starts in May, 东港市."),
        ("item", "First point"),
        ("item", "Second point"),
        ("table", "Year\tCost\n2025\t12"),
    ]
    assert "damaged" in error_of(write("a.doc", content[:-2000]))
    tracked = write("b.doc", (FIXTURES / "tracked.doc").read_bytes())  # with "not" deleted and "quite" inserted
    assert blocks_of(tracked)[0] == ("paragraph", "It is quite safe at 3-5 mg, doubly.")


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "unnamed"])
def test_rtf(write, name):
    source = (
        r"{\rtf1\ansi\ansicpg1252 The caf\'e9 seats 10{\super 2} {\i guests}{\v  in theory} on 9 m\super 2"
        r"\nosupersub .\par See C:\\v and \v a secret \v0 {\deleted not }this.\par}"
    )
    assert text_of(write(name, source)) == "The café seats 10² guests on 9 m².\n\nSee C:\\v and this."
    assert "its end is missing" in error_of(write(name, source[:-20]))


def test_open_document(write):
    spaces = {name: name for name in ("office", "text", "style")} | {"fo": "xsl-fo-compatible"}
    declared = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{urn}:1.0"' for name, urn in spaces.items()
    )
    looks = {"up": 'style:text-position="33% 58%"', "off": 'text:display="none"', "it": 'fo:font-style="italic"'}
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>'
        for name, look in looks.items()
    )
    up, off, italic = (f'<text:span text:style-name="{name}">' for name in looks)
    body = (
        f'<text:h text:outline-level="2">Costs</text:h><text:p>It holds 10{up}4</text:span> {italic}big</text:span>'
        f" cars{off} at best</text:span><office:annotation><text:p>Check this.</text:p></office:annotation>.</text:p>"
        '<text:section text:display="none"><text:p>A draft.</text:p></text:section>'
    )
    content = (
        f"<office:document-content {declared}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
    assert blocks_of(write("a.odt", zipped(parts))) == [("heading2", "Costs"), ("paragraph", "It holds 10⁴ big cars.")]
    assert "damaged" in error_of(write("a.odt", zipped(parts | {"content.xml": content[:-90]})))


def test_slides_without_the_hidden_ones(write):
    deck = pptx.Presentation()
    for title in ("Costs", "Backup", "Next"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    deck.slides[1].element.set("show", "0")
    point = deck.slides[0].placeholders[1].text_frame.paragraphs[0]
    for text, name, value in [("About 10", "i", "1"), ("4", "baseline", "30000")]:
        part = point.add_run()
        part.text = text
        part.font._element.set(name, value)
    deck.slides[0].notes_slide.notes_text_frame.text = VOTE
    box = deck.slides[2].shapes.add_textbox(0, 0, 9, 9)
    box.text = "A hidden remark"
    box.element.nvSpPr.cNvPr.set("hidden", "1")
    deck.save("a.pptx")
    assert blocks_of("a.pptx") == [
        ("heading2", "Costs"),
        ("item", "About 10⁴"),
        ("paragraph", VOTE),
        ("heading2", "Next"),
    ]
    parts = unzipped("a.pptx")
    del parts["ppt/slides/slide3.xml"]
    assert "slide3.xml is missing" in error_of(write("a.pptx", zipped(parts)))


@pytest.mark.parametrize("name", ["slides.ppt.xz", "slides.odp"])
def test_old_and_open_slides(name):
    """A slide between these is hidden, with its note, and 2031 is in italics."""
    assert blocks_of(FIXTURES / name) == [
        ("heading2", "Costs"),
        ("item", "It holds 10⁴ cars"),
        ("paragraph", "A note on Costs."),
        ("heading2", "Next"),
        ("item", "Work starts in 2031"),
        ("paragraph", "A note on Next."),
    ]


def test_a_hidden_slide_is_found_in_the_outline_where_powerpoint_keeps_its_text():
    def record(kind, *contents, version=0):
        return struct.pack("<HHI", version, kind, sum(map(len, contents))) + b"".join(contents)

    hidden, shown = (record(1006, record(1017, bytes(10), bytes([flags])), version=15) for flags in (4, 1))
    listed = [record(1011, struct.pack("<5I", n, 0, 1, 255 + n, 0)) + record(4008, b"Slide %d" % n) for n in (1, 2)]
    places = record(6002, struct.pack("<3I", 2 << 20 | 1, 0, len(hidden)))
    stream = memoryview(hidden + shown + record(4080, *listed, version=15) + places)
    assert [body for kind, body in old_slides._hidden(stream) if kind == 4008] == [b"Slide 1"]


def test_text_that_is_raised_by_its_position(write):
    raised = run("10") + run("4", '<w:position w:val="8"/>') + run(" cars in ") + run("2031", '<w:position w:val="1"/>')
    assert text_of(write("a.docx", word(f"<w:p>{raised}</w:p>"))) == "10⁴ cars in 2031"
    assert text_of(write("a.rtf", r"{\rtf1 10\up6 4\up0  cars in {\up1 2031}}")) == "10⁴ cars in 2031"
    assert text_of(FIXTURES / "raised.doc.xz") == "It holds 10⁴ cars."


def test_micrograms_in_the_symbol_font_are_no_milligrams(write):
    body = run("Take 5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g if \uf0b34.")
    fonts = r"{\fonttbl{\f1 Segoe UI Symbol;}{\f12\ftech\fcharset2{\*\panose 05}Symbol;}}"
    source = rf"{{\rtf1{fonts}\f1 Take 5 {{\f12\fs20 m}}g if \f12\'b3\f1 4.}}"
    for path in (write("a.docx", word(f"<w:p>{body}</w:p>")), write("a.rtf", source)):
        assert text_of(path) == "Take 5 μg if ≥4."
