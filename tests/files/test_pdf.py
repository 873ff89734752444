import textwrap
import zlib

import pypdfium2
import pytest
from file_fixtures import STORY, blocks_of, error_of, pdf, read, text_of
from hypothesis import given
from hypothesis import strategies as st

VOTE, WORK, SHOPS = STORY


def column(text, width, top=700, left=72, size=11, leading=14):
    return [(top - leading * at, size, line, left) for at, line in enumerate(textwrap.wrap(text, width))]


def picture(shades):
    """The ink of a page that is one grey picture, a pixel wide."""
    return f"792 0 0 792 0 0 cm BI /W 1 /H {len(shades)} /BPC 8 /CS /G /F /AHx ID {bytes(shades).hex()}> EI"


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_the_running_text_without_heads_and_split_words(write, turn):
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
    assert text_of(write("a.pdf", pdf(*pages, turn=turn))).split("\n\n") == [
        "A bridge at last",
        "The town council voted on Friday to build a second bridge, a long-term government project "
        "that had been debated for ten years and more by the Anglo-Dutch firm.",
        "Work starts in May and will take two years, as is laid down in the same long-term plan, and the old "
        "ferry keeps running until the new road has been completed and opened to all the traffic that "
        "now has to go round by the coast.",
        "The end.",
    ]


def test_blocks(write):
    page = [
        (760, 20, "The bridge"),
        (730, 14, "Costs"),
        *column(VOTE, 60),
        (660, 11, "Who pays", 72, "Helvetica-Bold"),
        (646, 11, "@ The county pays half."),
        (632, 11, "@ The town pays the rest."),
        *(
            (600 - 14 * at, 11, cell, x)
            for at, row in enumerate(["Year Cost", "2031 12"])
            for x, cell in zip((72, 200), row.split(), strict=True)
        ),
        (560, 11, "Table 1: Costs by year"),
        (530, 11, "total = 12", 72, "Courier"),
        *column(SHOPS, 60, 500),
    ]
    assert blocks_of(write("a.pdf", pdf(page, spelling={"@": "•"}))) == [
        ("heading1", "The bridge"),
        ("heading2", "Costs"),
        ("paragraph", VOTE),
        ("heading3", "Who pays"),
        ("item", "The county pays half."),
        ("item", "The town pays the rest."),
        ("table", "Year\tCost\n2031\t12"),
        ("aside", "Table 1: Costs by year"),
        ("aside", "total = 12"),
        ("paragraph", SHOPS),
    ]


def test_powers_stay_and_marks_go(write):
    line = "On the 3^rd^ day^a^ it cost $45^2^ million,^12^ for 10^9^ bricks and 40 m^2^.^3,4^ It stands."
    assert text_of(write("a.pdf", pdf([(700, 11, line)]))) == (
        "On the 3rd day it cost $45 million, for 10⁹ bricks and 40 m². It stands."
    )


@pytest.mark.parametrize("by_row", [False, True])
@pytest.mark.parametrize("offset", [0, 5])
@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_one_after_the_other(write, by_row, offset, count):
    text = " ".join(STORY * 2)
    lines = textwrap.wrap(text, 36)
    height = -(-len(lines) // count)
    placed = [
        (700 - 14 * (at % height) - offset * (at // height), 11, line, 40 + 215 * (at // height))
        for at, line in enumerate(lines)
    ]
    placed.sort(key=lambda line: -line[0] * by_row)
    title = "A title that runs across all the columns of the page"
    assert " ".join(text_of(write("a.pdf", pdf([(740, 18, title, 40), *placed]))).split()) == f"{title} {text}"


@pytest.mark.parametrize(("size", "note"), [(8, "1 As the minutes say."), (8, "^1^ As they say."), (11, "* As said.")])
def test_a_footnote_does_not_cut_a_sentence(write, size, note):
    first = [(128, 11, VOTE), (114, 11, "The keys of the ferry were handed over to"), (60, size, note)]
    second = [(760, 11, "Captain Reed before the first of the storms."), (746, 11, SHOPS)]
    blocks = blocks_of(write("a.pdf", pdf(first, second)))
    assert blocks[0][1].endswith("were handed over to Captain Reed before the first of the storms.")
    assert [kind for kind, _ in blocks] == ["paragraph", "aside", "paragraph"]


def test_a_figure_does_not_cut_a_sentence(write):
    first, *rest = column(VOTE, 40)
    figure = [(760, 7, "height"), (750, 7, "0 10 20"), (730, 9, "Figure 2: The bridge from the east.")]
    assert blocks_of(write("a.pdf", pdf([*column(SHOPS, 40, 760), first], figure + rest)))[1] == ("paragraph", VOTE)


@pytest.mark.parametrize(("x", "step", "last"), [(40, 1, False), (40, 1, True), (420, 1, False), (40, 5, True)])
def test_line_numbers_are_left_out(write, x, step, last):
    lines = column(" ".join(STORY * 3), 55, leading=24)
    numbers = [(y, 9, str(95 + at), x) for at, (y, *_) in enumerate(lines) if at % step == 0]
    page = lines + numbers if last else sorted(lines + numbers, key=lambda line: (-line[0], line[3]))
    assert " ".join(text_of(write("a.pdf", pdf(page))).split()) == " ".join(STORY * 3)


def test_line_numbers_in_a_gutter_too(write):
    lines = column(" ".join(STORY[:2]), 36) + column(f"{SHOPS} {VOTE}", 36, left=320)
    numbers = [(y, 9, str(11 + at), x - 25) for at, (y, _, _, x) in enumerate(lines)]
    assert " ".join(text_of(write("a.pdf", pdf(lines + numbers))).split()) == " ".join([*STORY, VOTE])


def test_columns_whose_rows_are_each_one_stroke(write):
    lines = textwrap.wrap(" ".join(STORY * 2), 40)
    half = len(lines) // 2
    drawn = pypdfium2.PdfDocument(pdf([(700 - 14 * at, 10, line) for at, line in enumerate(lines)]))[0].get_textpage()
    widths = [drawn.get_rect(at)[2] - 72 for at in range(drawn.count_rects())]
    rows = (f"[({lines[at]}) {(widths[at] - 215) * 100:.0f} ({lines[half + at]})] TJ T*" for at in range(half))
    text = text_of(write("a.pdf", pdf(f"BT /Helvetica 10 Tf 14 TL 72 700 Td {' '.join(rows)} ET")))
    assert " ".join(text.split()) == " ".join(lines[: 2 * half])


def test_numbers_of_paragraphs_stay(write):
    page = [
        line
        for at, text in enumerate(STORY)
        for line in [(700 - 60 * at, 11, str(at + 1), 40), *column(text, 45, 700 - 60 * at)]
    ]
    assert text_of(write("a.pdf", pdf(page))).split("\n\n") == [f"{at} {text}" for at, text in enumerate(STORY, 1)]


def test_chinese_has_no_radicals_and_no_spaces_at_line_ends(write):
    spelling = dict(zip("abcdefg", "⼤桥⻓达⽶左。", strict=True))
    page = [(700, 11, "ababababcd12"), (686, 11, "00efg")]
    assert text_of(write("a.pdf", pdf(page, spelling=spelling))) == "大桥大桥大桥大桥长达1200米左。"


def test_characters_past_the_basic_plane_shift_nothing(write):
    page = [(700, 11, "The values @@@@@@@@@@@@ were all set by the gov-"), (686, 11, "ernment at 10^3^ each.")]
    assert text_of(write("a.pdf", pdf(page, spelling={"@": "𝑥"}))) == (
        f"The values {'𝑥' * 12} were all set by the government at 10³ each."
    )


def test_a_scanned_page_among_others_is_an_error_and_a_photograph_a_notice(write):
    pages = [[(700 - 20 * at, 11, VOTE)] for at in range(4)]
    assert "no text found on page 3" in error_of(write("a.pdf", pdf(*pages[:2], picture([255] * 9 + [0]), *pages[2:])))
    (document,) = read(write("a.pdf", pdf(picture([90, 120]), *pages, [])))
    assert document.text.count(VOTE) == 4
    assert "page 1" in document.notice


def test_a_damaged_file_is_an_error(write):
    whole = pdf([(700, 11, VOTE)], [(600, 11, WORK)])
    for end in (len(whole) - 10, len(whole) - 400):
        assert "cannot be read" in error_of(write("a.pdf", whole[:end]))
    ink = zlib.compress(f"BT /Helvetica 11 Tf 72 600 Td ({WORK}) Tj ET".encode())
    blank = pdf([(700, 11, VOTE)], " " * len(ink)).replace(
        b"<</Length %d" % len(ink), b"<</Filter/FlateDecode/Length %d" % len(ink)
    )
    assert text_of(write("a.pdf", blank.replace(b" " * len(ink), ink))).endswith(WORK)
    spoiled = ink[:80] + bytes(9) + ink[89:]
    assert "a page is damaged" in error_of(write("a.pdf", blank.replace(b" " * len(ink), spoiled)))


words = st.sampled_from(
    ["7", "8", "9", "the end of it", "Word.", "long-", "^2^", "Figure 1:", "- a", " ", "1. A", VOTE]
)
lines = st.tuples(
    st.sampled_from([700, 698, 686, 672, 658, 60, -5]),
    st.sampled_from([0, 0.01, 7, 11, 11, 20, -11]),
    st.lists(words, min_size=1, max_size=3).map(" ".join),
    st.sampled_from([30, 72, 72, 300]),
    st.sampled_from(["Helvetica", "Helvetica", "Helvetica-Bold", "Courier"]),
)


@given(st.lists(st.lists(lines, max_size=15), min_size=1, max_size=4), st.sampled_from([0, 90]))
def test_any_layout_is_read(tmp_path_factory, pages, turn):
    path = tmp_path_factory.getbasetemp() / "layout.pdf"
    path.write_bytes(pdf(*pages, turn=turn))
    (document,) = read(path)
    assert "no text found" in document.error if document.error else blocks_of(path)


def test_stretched_lines_of_a_justified_column_are_no_table(write):
    rows = [
        "The council voted to build",
        "another  major  footbridge",
        "despite  local  opposition",
        "and to keep the old ferry.",
    ]
    ink = "\n".join(
        f"BT /Courier 10 Tf 72 {700 - 12 * at} Td [({row.replace('  ', ') -1200 (')})] TJ ET"
        for at, row in enumerate(rows)
    )
    assert blocks_of(write("a.pdf", pdf(ink))) == [("paragraph", " ".join(" ".join(rows).split()))]


def test_a_hyphen_between_two_words_of_the_text_stays(write):
    lines = [
        "The road to the split in the river runs by Stoke-on-",
        "trent, and the decision on it came down to a split-",
        "decision with the mayor out of town, and so with-",
        "out her, as it may without any harm to the town.",
    ]
    text = text_of(write("a.pdf", pdf([(700 - 14 * at, 11, line) for at, line in enumerate(lines)])))
    assert all(word in text for word in ("Stoke-on-trent", "split-decision", "without her"))
