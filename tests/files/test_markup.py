"""Web pages, Markdown, notebooks and books."""

import json

import pytest
from file_fixtures import STORY, blocks_of, error_of, read, text_of, zipped
from hypothesis import given
from hypothesis import strategies as st

VOTE, WORK, SHOPS = STORY


def page(middle, head=""):
    return (
        f'<!DOCTYPE html><html><head><script>var tracker = "on";</script>{head}</head><body>'
        '<nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>'
        f"<article><p>{VOTE}</p><p>{WORK}</p>{middle}<p>{SHOPS}</p></article><footer>All rights reserved.</footer>"
        "</body></html>"
    )


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ('<form class="newsletter"><p>Sign up for our newsletter today.</p><input name="mail"></form>', []),
        ('<h2>The <em>cost</em><a href="#cost">¶</a></h2>', [("heading2", "The cost")]),
        ("<p>Call <code>open()</code> with<br>\nthe <b>key</b>s.</p>", [("paragraph", "Call open() with the keys.")]),
        ("<p>One thing.<br><br>Another.</p>", [("paragraph", "One thing."), ("paragraph", "Another.")]),
        ("<p>Ana: yes<br>Ben: no<br>Ana: fine.<br>Done.</p>", [("paragraph", "Ana: yes\nBen: no\nAna: fine.\nDone.")]),
        ("<ul><li>Steel<ol><li>Beams</li></ol></li></ul>", [("item", "Steel"), ("item", "Beams")]),
        ("<pre><code>if x:\n    go()</code><button>copy</button></pre>", [("aside", "if x:\n    go()")]),
        ("<figure><img src=a><figcaption>The old ferry</figcaption></figure>", [("aside", "The old ferry")]),
        ("<table><tr><th>Year<th>Cost<tr><td>2031<td>12</table>", [("table", "Year\tCost\n2031\t12")]),
        (
            "<table><tr><td>Roads<td>The committee agreed to mend the coast road first.</table>",
            [("table", "Roads"), ("paragraph", "The committee agreed to mend the coast road first.")],
        ),
        (
            '<ol class="references"><li>Reed, A. Bridges of the north. 2019.</li></ol>',
            [("reference", "Reed, A. Bridges of the north. 2019.")],
        ),
        (
            '<p>It opens on <del>Monday</del> Friday<span hidden>, we hope</span><i class="x">.</i></p>'
            '<div style="display: none"><p>A draft that nobody should see.</p></div>',
            [("paragraph", "It opens on Friday.")],
        ),
        (
            "<p>So <math><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></math> grows.</p>",
            [("paragraph", "So x² grows.")],
        ),
        (
            '<p>On <time>5 May</time> the <span class="author">mayor</span> signed<span class="sr-only">!</span>.</p>',
            [("paragraph", "On 5 May the mayor signed.")],
        ),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_page_gives_its_article_in_blocks(write, html, blocks):
    around = [("paragraph", text) for text in STORY]
    assert blocks_of(write("a.html", page(html))) == [*around[:2], *blocks, around[2]]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("10^6^ litres, 2^32^ keys, 5 km^2^ and 10^−3^ s", "10⁶ litres, 2³² keys, 5 km² and 10⁻³ s"),
        ("€75^3^ billion in 2019^4^, or 12%^5^ of 48^1^ towns", "€75 billion in 2019, or 12% of 48 towns"),
        ("as shown.^11^We agree^[2]^^[3]^, as does he^4^.", "as shown. We agree, as does he."),
        ("the 21^st^ e^x^ of Acme^®^, ^14^C and Ca^2+^", "the 21st e^x of Acme®, ¹⁴C and Ca²⁺"),
        ("(a+b)^2^ (see below)^2^", "(a+b)² (see below)"),
        ("面积达300米^2^，已经完工^[1]^。", "面积达300米²，已经完工。"),
        ("面积达50万m^2^，住了900^①^人。", "面积达50万m²，住了900人。"),
        ("add ^1^/3 cup to 2^1^⁄2 cups at 9 m^2^/s or x^2^/4", "add 1/3 cup to 2 1⁄2 cups at 9 m²/s or x²/4"),
        ("carbon (^14^C) by M^c^Kay on the 2^ND^", "carbon (¹⁴C) by McKay on the 2ND"),
    ],
)
def test_raised_text(write, written, read):
    html = "".join(f"<sup>{part}</sup>" if at % 2 else part for at, part in enumerate(written.split("^")))
    assert read in text_of(write("a.html", page(f"<p>{html}</p>"))).split("\n\n")


def test_a_section_is_read_whatever_its_heading_but_readers_comments_are_not(write):
    titles = ["Aim", "Related work", "Social impact", "Market share", "Results", "Comments"]
    sections = "".join(
        f'<section id="{title.lower().replace(" ", "-")}"><h2>{title}</h2><p>{title}: {VOTE} {WORK}</p></section>'
        for title in titles
    )
    blocks = blocks_of(write("a.html", f"<html><body><main>{sections}</main></body></html>"))
    assert [text.partition(":")[0] for kind, text in blocks if kind == "paragraph"] == titles[:-1]


@pytest.mark.parametrize("name", ["a.md", "a.mdx", "a.Rmd"])
def test_markdown_keeps_its_figures_and_all_its_text(write, name):
    source = "---\rtitle: x\r---\r:::note\rThe *cafe\u0301* is 2*3*4 m.\r:::\r\r!!! tip\r    Go early."
    assert blocks_of(write(name, source)) == [("paragraph", "The café is 2*3*4 m."), ("paragraph", "Go early.")]
    assert "not closed" in error_of(write(name, f"{VOTE}\n\n<!-- check this\n\n{WORK}"))


def test_a_style_sheet_raises_and_hides(write):
    css = "<style>.up{vertical-align:super}.off{display:none}@media print{.a{color:red}.web{display:none}}</style>"
    html = '<p class="web">It holds 10<span class="up">4</span> cars<span class="off"> at best</span>.</p>'
    assert "It holds 10⁴ cars." in text_of(write("a.html", page(html, css)))


@pytest.mark.parametrize("count", [150, 3000])
def test_unclosed_tags_lose_nothing(write, count):
    text = text_of(
        write("a.html", page("".join(f"<div><font>Pier {n} is <b>ready</b> for use. " for n in range(count))))
    )
    assert text.count("is ready for use.") == count
    assert text.endswith(SHOPS)


def test_pages_as_they_are_saved(write):
    assert text_of(write("part.htm", "<p>会议改到周五 &amp; 周六。</p>", "gb18030")) == "会议改到周五 & 周六。"
    assert text_of(write("a.html", page("</body></html>"))).endswith(SHOPS)
    saved = (
        f"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n{page('')}"
    )
    for name, content in [("a.mhtml", saved + "\n--b--"), ("a.doc", page("")), ("a", "<!-- saved -->\n" + page(""))]:
        assert text_of(write(name, content)) == "\n\n".join(STORY)


def test_markdown_loses_its_markup(write):
    source = (
        "---\ntitle: Notes\n---\n## A bridge\nIt is *new*[^n] and ~~short~~\n[long](a.html).![x](a.png)\n\n"
        "```\ncode()\n```\n\n- [x] One<br>item\n- 今天\n  很好\n\n<div>Boxed<script>x()</script></div>\n"
        "<!-- no -->\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nThe <title> of 10<sup>3</sup> pages.\n\n[^n]: Nearly.\n"
    )
    assert blocks_of(write("a.md", source)) == [
        ("heading2", "A bridge"),
        ("paragraph", "It is new and long."),
        ("aside", "code()"),
        ("item", "One item"),
        ("item", "今天很好"),
        ("paragraph", "Boxed"),
        ("table", "a\tb\n1\t2"),
        ("paragraph", "The <title> of 10³ pages."),
        ("aside", "Nearly."),
    ]


def test_deep_markdown_is_read_whole_or_refused(write):
    def nested(depth):
        return write("a.md", "".join(f"{'  ' * at}- Step {at}\n" for at in range(depth)) + f"\n{VOTE}")

    assert blocks_of(nested(60)) == [*(("item", f"Step {at}") for at in range(60)), ("paragraph", VOTE)]
    assert "nested too deeply" in error_of(nested(120))


@pytest.mark.parametrize("name", ["a.ipynb", "unnamed"])
def test_a_notebook_gives_its_prose(write, name):
    cells = [{"cell_type": "markdown", "source": ["# Plan\n", VOTE]}, {"cell_type": "code", "source": "x = 1"}]
    assert blocks_of(write(name, json.dumps({"cells": cells}, indent=1))) == [("heading1", "Plan"), ("paragraph", VOTE)]


def book(**changes):
    items = '<item id="a" href="one%201.xhtml"/><item id="b" href="two.xhtml"/><item id="n" href="n" properties="nav"/>'
    spine = "".join(f'<itemref idref="{name}"/>' for name in "nba")
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
        "text/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
        "text/one 1.xhtml": '<html><body><p>It took 10<sup>3</sup> days.<a epub:type="noteref">7</a></p>'
        '<aside epub:type="footnote"><p>Or so.</p></aside></body></html>',
        "text/two.xhtml": f'<?xml version="1.0"?><html><head><title/></head><body><h1>Bridge</h1><p>{VOTE}</p></body>',
    }
    return zipped({name: content for name, content in (parts | changes).items() if content})


def test_a_book_follows_its_spine(write):
    assert blocks_of(write("a.epub", book())) == [
        ("heading1", "Bridge"),
        ("paragraph", VOTE),
        ("paragraph", "It took 10³ days."),
        ("aside", "Or so."),
    ]
    assert "two.xhtml is missing" in error_of(write("a.epub", book(**{"text/two.xhtml": None})))
    lock = '<encryption><CipherReference URI="text/two.xhtml"/></encryption>'
    assert "DRM" in error_of(write("a.epub", book(**{"META-INF/encryption.xml": lock})))


TAGS = "p div h2 li ul table tr td caption pre br sup math msup mfrac figure figcaption blockquote head font a:b"
scraps = st.sampled_from(
    [
        *(f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")),
        *(
            "<div>" * 60,
            '<p class="footnote">',
            "\x01",
            "&#2;",
            "⸌",
            "⸍",
            "⸎",
            "10",
            " ",
            "\n\n",
            "- ",
            "|",
            "[^a]: ",
            VOTE,
        ),
    ]
)


@given(st.lists(scraps, max_size=40).map("".join))
def test_any_markup_gives_blocks_that_tile_the_text(tmp_path_factory, markup):
    files = {"a.html": markup, "a.md": markup, "a.eml": f"Content-Type: text/html\n\n{markup}"}
    for name, content in {**files, "a.epub": book(**{"text/two.xhtml": f"<p>{markup}"})}.items():
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        (document,) = read(path)
        if document.error:
            assert "no text found" in document.error or (name == "a.md" and "not closed" in document.error)
        else:
            assert all(text and text == text.strip() for _, text in blocks_of(path))
            assert not {*"⸌⸍⸎\x01"} & {*document.text}
