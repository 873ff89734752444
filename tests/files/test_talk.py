"""Subtitles and mail."""

from email.message import EmailMessage

import pytest
from file_fixtures import STORY, blocks_of, error_of, read, text_of
from hypothesis import given
from hypothesis import strategies as st

from gistill.text.outline import outline

VOTE, WORK, SHOPS = STORY


def cues(texts, kind="srt"):
    mark, names = (",", "{}") if kind == "srt" else (".", "3f2a-{}/0")
    timed = (
        f"{names.format(at + 1)}\n00:00:{at:02}{mark}000 --> 00:00:{at:02}{mark}900\n{text}\n\n"
        for at, text in enumerate(texts)
    )
    return "WEBVTT\n\n" * (kind == "vtt") + "".join(timed)


@pytest.mark.parametrize("name", ["a.{}", "a.txt"])
@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_cues_become_running_speech(write, kind, name):
    source = cues(
        ["[Music]", "The <i>bridge</i> opens\nin", "2031", "for cars &amp; trams.", "- Good.\n- Is it?"], kind
    )
    assert text_of(write(name.format(kind), source.replace("\n", "\r\n"), "utf-8-sig")) == (
        "The bridge opens in 2031 for cars & trams.\n\nGood.\n\nIs it?"
    )
    assert "times are broken" in error_of(write(f"a.{kind}", source.replace("--> 00:00:02", "--> 0x")))


@pytest.mark.parametrize("label", ["<v {}>", "{}: ", "[{}]: "])
def test_each_speaker_has_turns(write, label):
    said = [("Ana Ruiz", "We should build"), ("Ana Ruiz", "the bridge."), ("Ben", "I agree.")]
    source = cues([label.format(name) + words for name, words in said], "vtt") + "NOTE checked by hand\n"
    assert blocks_of(write("a.vtt", source)) == [
        ("turn", "Ana Ruiz: We should build the bridge."),
        ("turn", "Ben: I agree."),
    ]
    assert [sentence.speaker for sentence in outline(*read("a.vtt")[0].source).sentences] == ["Ana Ruiz", "Ben"]


def test_a_voice_is_a_speaker_whatever_its_name(write):
    source = cues(["<v Ana>We build.</v>", "<v j. de wit>No.</v> <v 5550100>No.</v>"], "vtt")
    assert text_of(write("a.vtt", source)).split("\n\n") == ["Ana: We build.", "j. de wit: No.", "5550100: No."]


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@pytest.mark.parametrize("text", ["if a <x and y> b", "a set {1, 2} in C:\\new", "in\n2031", "after\n\na blank line"])
def test_no_word_of_a_cue_is_lost(write, kind, text):
    source = cues([text, "{\\an8}(SIGHS) and", text], kind)
    assert text_of(write(f"a.{kind}", source)).split() == f"{text} and {text}".split()


TTML = (
    '<?xml version="1.0"?><tt xmlns="http://www.w3.org/ns/ttml"><head><metadata>Draft</metadata></head><body><div>'
    '<p begin="10t" dur="20t">The <span>bridge</span><br/>opens</p><p>in May.</p></div></body></tt>'
)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.ttml", TTML),
        ("a.xml", TTML),
        ("a.sbv", "0:00:01.000,0:00:02.000\nThe bridge opens\n\n0:00:02.000,0:00:03.000\nin May.\n"),
        ("a.txt", "[00:01.000 --> 00:02.000]  The bridge opens\n[00:02.000 --> 00:03.000]  in May.\n"),
    ],
    ids=["ttml", "xml", "sbv", "whisper"],
)
def test_other_captions(write, name, source):
    assert text_of(write(name, source)) == "The bridge opens in May."


def test_rolling_captions_say_each_line_once(write):
    texts = [" \nso<00:00:00.500><c> today</c>", "so today\n ", "so today\nwe build", "we build\na bridge"]
    assert text_of(write("a.vtt", cues(texts, "vtt"))) == "so today we build a bridge"


def test_substation_subtitles(write):
    lines = [
        r"Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\b1}大桥\N明年通车。",
        "Comment: 0,0:00:03.00,0:00:04.00,D,,0,0,0,,x",
    ]
    assert text_of(write("a.ass", "\n".join(["[Script Info]", "[V4+ Styles]", "[Events]", *lines]))) == "大桥明年通车。"


def mail(text, subject="Picnic", day=1, **content):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", subject
    message["Date"], message["Message-ID"] = f"{day:02} Mar 2031 10:00:00 +0000", "<1@example.org>"
    message.set_content(text, **content)
    return message


def test_a_plain_part_that_points_to_the_page_gives_way_and_a_signed_mail_names_its_attachment(write):
    message = mail(f"To read this mail, open https://example.org/view/{'x' * 300}")
    message.add_alternative(f"<p>{VOTE}</p>", subtype="html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    signed = f"Content-Type: multipart/signed; boundary=s\n\n--s\n{message}\n--s--\n"
    for encoding in ("utf-8", "utf-16"):
        (document,) = read(write("a.eml", signed, encoding))
        assert document.text == VOTE
        assert "(plan.pdf)" in document.notice


@pytest.mark.parametrize("name", ["a.eml", "1700.M42"])
@pytest.mark.parametrize(
    ("text", "content"),
    [
        (f"Hi,\n\nIt’s agreed. {VOTE}", {"cte": "quoted-printable"}),
        ("会议改到周五。", {"cte": "base64", "charset": "gb2312"}),
        ("会議は金曜日です。", {"charset": "iso-2022-jp"}),
    ],
)
def test_a_mail_is_decoded(write, name, text, content):
    header = "From: Zoë <zoe@example.org>\nDate: Sat, 01 Mar 2031 10:00:00 +0000\nSubject: Picnic"
    assert blocks_of(write(name, bytes(mail(text, **content)))) == [("aside", header), ("paragraph", text)]


@pytest.mark.parametrize(("old", "new"), [(b"\n", b"\r\n"), (b"\n", b"\r"), (b"=\n", b"=  \n")])
def test_a_mail_with_other_line_ends(write, old, new):
    assert blocks_of(write("a.eml", bytes(mail(VOTE, cte="quoted-printable")).replace(old, new)))[1][1] == VOTE


def test_a_mail_in_html_or_flowed_text(write):
    html = "<style>p{}</style><div>Hi,<br>It is\n off.</div><blockquote>Is it on?<br>Ben</blockquote>"
    assert blocks_of(write("a.eml", bytes(mail(html, subtype="html"))))[1][1] == "Hi,\nIt is off.\n\n> Is it on?\n> Ben"
    flowed = mail("It is \noff.\n-- \nZoë", params={"format": "flowed"})
    assert blocks_of(write("a.eml", bytes(flowed)))[1][1] == "It is off.\n-- \nZoë"


def test_attachments_are_named_and_a_cut_mail_is_an_error(write):
    message = mail(VOTE)
    message.add_alternative(f"<p>{VOTE}</p>", subtype="html")
    message.add_attachment(SHOPS, filename="notes.txt")
    message.add_attachment(mail(WORK, day=1))
    (document,) = read(write("a.eml", bytes(message)))
    assert [document.text.count(text) for text in STORY] == [1, 1, 0]
    assert "notes.txt" in document.notice
    assert "end is missing" in error_of(write("a.eml", bytes(message)[:-100]))


def test_a_mailbox_has_each_thread_oldest_first(write):
    mails = [
        mail("It is cancelled.\n\n> The picnic is on Friday.", "RE: Picnic", 3),
        mail(">From now on we park outside.", "Parking", 2),
        mail("The picnic is on Friday."),
    ]
    box = b"".join(b"From zoe@example.org Sat Mar  1 10:00:00 2031\n%s\n" % bytes(message) for message in mails)
    bodies = [text.split("\n")[0] for kind, text in blocks_of(write("a.mbox", box)) if kind == "paragraph"]
    assert bodies == ["The picnic is on Friday.", "It is cancelled.", "From now on we park outside."]
    assert len(outline(*read("a.mbox")[0].source).mails) == 3


def test_a_pasted_mail_is_plain_text(write):
    text = f"From: Zoë\nSubject: Picnic\n\n{VOTE}"
    assert text_of(write("a.txt", text)) == text


@given(st.lists(st.text("Aa :：-.>[]<v>\n1♪", max_size=12), max_size=8), st.sampled_from(["srt", "vtt"]))
def test_any_cues_are_read(tmp_path_factory, texts, kind):
    path = tmp_path_factory.getbasetemp() / f"cues.{kind}"
    path.write_text(cues(texts, kind), "utf-8")
    (document,) = read(path)
    assert "cannot be read (" not in document.error if document.error else blocks_of(path)
