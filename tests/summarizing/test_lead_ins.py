"""A list item or a piece of a long sentence is never printed without what negates or conditions it."""

import pytest

import gistill
from gistill.summarizing.source import Source

LEASE = """The tenant rents the flat above the bakery for two years.

4.1 The tenant shall not:
(a) keep dogs in the flat;
(b) do either of these without consent:
(i) sublet the flat to students.
(c) smoke in the flat or on the stairs.
4.2 The landlord repairs the roof.
"""
GOVERNED = [
    (LEASE, "smoke", "The tenant shall not:"),
    ("Stir the soup well.\n\nNever:\n- Salt the soup early.\n- Blend the soup in a sealed jar.\n", "jar", "Never:"),
    ("# Tool\n\nIt copies notes.\n\n## Not supported\n\n- Locks notes with a key.\n- Prints notes.\n", "key", "Not"),
    (
        "The board rejected the following.\n\n1. Rents will double in May.\n2. The field is sold.\n",
        "May",
        "reject",
    ),
    ("本须知即日施行。\n\n住户不得有下列行为：\n（一）在楼道停放车辆；\n（二）在小区饲养大型犬。\n", "大型犬", "不得"),
]
LENGTHS = [{"sentences": 1}, {"sentences": 3}, {"max_words": 5}, {"max_words": 30}, {"by_section": True}]


@pytest.mark.parametrize(("text", "item", "lead_in"), GOVERNED)
def test_an_item_is_printed_with_its_lead_in(text, item, lead_in):
    summaries = [gistill.summarize(text, focus=focus, **length) for length in LENGTHS for focus in (None, item)]
    lines = [line for summary in summaries for line in summary.text.split("\n") if item in line]
    assert lines
    assert all(lead_in in line for line in lines)
    assert all(s.text[at.start : at.end] == text[at.source_start : at.source_end] for s in summaries for at in s.spans)


def test_a_headline_does_not_state_what_was_rejected():
    text = "The board rejected these proposals:\n- The club will sell its stadium to the city.\n- Prices will double.\n"
    assert "reject" in gistill.summarize(text, headline=True).text


def test_a_lead_in_reaches_as_far_as_its_list():
    assert [sentence.line for sentence in Source.of([LEASE]).sentences[-3:]] == [
        "The tenant shall not: do either of these without consent: sublet the flat to students.",
        "The tenant shall not: smoke in the flat or on the stairs.",
        "The landlord repairs the roof.",
    ]


@pytest.mark.parametrize("length", [{}, *LENGTHS])
def test_a_piece_keeps_the_start_of_its_sentence_and_shows_its_cuts(length):
    searches = ", ".join(f"the {kind} search of room {room}" for kind in ("long", "costly") for room in range(15))
    text = f"The inquiry found no evidence, despite {searches}, that the minister took money from the builders."
    lines = gistill.summarize(text, **length).text.split("\n")
    assert all(line.startswith("The inquiry found no evidence") and "…" in line for line in lines)


def test_a_table_alone_gives_its_header_and_some_rows():
    towns = ["Aldor", "Brisk", "Corve", "Dunmar"]
    rows = [f"| {town} | {town} Cross | {911 * at + 70} |" for at, town in enumerate(towns)]
    header, *lines = gistill.summarize("\n".join(["| Town | Stop | People |", "|---|---|---|", *rows])).text.split("\n")
    assert header == "| Town | Stop | People |"
    assert lines
    assert set(lines) < set(rows)


def test_the_day_that_an_event_moves_away_from_is_left_out():
    thread = (
        "Hi all,\n\nThe Tuesday drill is postponed to 9 June. Please tell your teams.\n\nBest,\nIda\n\n"
        "On Mon, 4 May 2026, Tom Reed wrote:\n> The fire drill will take place on Tuesday in the yard. Wear boots.\n"
    )
    text = gistill.summarize(thread, sentences=3).text
    assert "postponed" in text
    assert "will take place" not in text


@pytest.mark.parametrize(
    "line", ["IN WITNESS WHEREOF the parties have signed this lease.", "See the file LICENSE for more details."]
)
def test_a_closing_formula_is_no_summary(line):
    assert line not in gistill.summarize(f"{LEASE}\n{line}", sentences=3).text
