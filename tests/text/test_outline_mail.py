import pytest
from text.outlines import PROSE, both_line_ends, check

from gistill.text.blocks import Part
from gistill.text.outline import outline


def messages(text, found):
    """What each mail says, oldest first."""
    said = [sentence for sentence in found.sentences if found.blocks[sentence.block].kind != "aside"]
    return [" ".join(s.text for s in said if start <= s.start < end) for start, end in found.mails]


@both_line_ends
def test_a_reply_above_the_mails_that_it_quotes(newline):
    text, found = check(
        """
        a|Hi all,

        p|The picnic is off.

        a|Best regards,
        a|Ana Ortiz
        a|Head of Events | Harbour Trust
        a|+44 20 7946 0000

        p|PS Keep your tickets.

        a|This e-mail is confidential. If you got it in error, delete it.

        a|On Tue, 5 Mar 2024 at 09:10, Ben Li <ben@example.com>
        a|wrote:
        p|> It may rain on Friday, so I would like to know whether we have
        p|> a tent that is large enough.
        |>
        a|> Ben
        |>
        a|> On Mon, 4 Mar 2024, Ana wrote:
        p|>> The picnic is on Friday.
        """,
        newline,
    )
    assert messages(text, found) == [
        "The picnic is on Friday.",
        "It may rain on Friday, so I would like to know whether we have a tent that is large enough.",
        "The picnic is off. PS Keep your tickets.",
    ]


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize(
    "dates",
    [
        ("Date: Mon, 4 Mar 2024 11:00:00 +0000\n", "Date: Mon, 4 Mar 2024 13:00:00 +0000\n"),
        ("Sent: Monday, March 4, 2024 11:00 AM\n", "Sent: Monday, March 4, 2024 1:00 PM\n"),
        ("发送时间：2024年3月9日 11:00\n", "发送时间：2024年3月10日 9:00\n"),
        ("", ""),
    ],
)
def test_a_thread_pasted_either_way_has_each_mail_once(dates, step):
    first = f"From: Ana\n{dates[0]}Subject: Picnic\n\nDear Ben,\nThe picnic is on Friday at noon.\nThanks,\nAna\n"
    second = f"From: Ben\n{dates[1]}Subject: Re: Picnic\n\nIt is cancelled.\n\n-----Original Message-----\n{first}"
    text = "\n".join([first, second][::step])
    found = outline(Part(text))
    assert messages(text, found) == ["The picnic is on Friday at noon.", "It is cancelled."]
    kinds = [found.blocks[sentence.block].kind for sentence in found.sentences if "noon" in sentence.text]
    assert sorted(kinds) == ["aside", "paragraph"]


def test_a_signature_needs_no_farewell():
    check("""
        a|Dear Ben,
        p|Can we move the launch?

        a|Ana Ortiz
        a|Product Manager, Acme Inc.
        a|M: +1 555 0100
        """)


def test_a_reply_below_its_quotation():
    text = "On 4 March 2024, Ana wrote:\n> Is the picnic on?\n\nIt is off."
    assert messages(text, outline(Part(text))) == ["Is the picnic on?", "It is off."]


def test_a_forwarded_mail_is_content():
    text = f"See below.\n\n---------- Forwarded message ---------\nFrom: Ana\nSubject: Bridge\n\n{PROSE}"
    assert messages(text, outline(Part(text))) == [PROSE, "See below."]
