import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistill.text.sentences import sentences_of, split_sentences

STORY = (
    "The council voted on Tuesday to rebuild the harbour bridge that Mayor Ana Ortiz closed in March. "
    "Dr. Li, who inspected it for the U.S. Army, put the cost at $3.50 a resident. "
    '"It is cheap. It is also overdue," she said. Work starts on May 15. '
    "Ms. Collins of the Harbour Trust disagreed."
)
CHINESE = (
    "国家航天局今天发布消息，探测器历经约400天的飞行，与小行星成功交会，并开始科学探测。"
    "专家表示：“这是一次重要的突破。我们还会继续观测！”随后团队用iPhone拍下了现场，全程约184.5分钟。"
    "下一步的计划是什么？官方尚未公布。"
)


@pytest.mark.parametrize(
    "marked",
    [
        'Dr. Li likes fruit, e.g. pears. |"It is cheap." |She left.',
        "Dr. Żółć O'Neil didn't pay $3.50 (in Zürich) for XK-4471 🙂. |Ms. Collins did.",
        'He said: "I go. |You stay. |We meet at 5 p.m. on Friday." |Then he left.',
        "'It hurts. |It really does,' she said. |The players' bus left. |It's late.",
        'He said "never. |Nobody closed the quote. |The story goes on.',
        "“Why?” he asked. |“Stop!” Ana shouted. |(It was late. |All slept.) |Morning came.",
        "It is tall.[12] |It is old... and it leans. |See www.example.com today.",
        "1. Open the box. |Take it out.",
        "It was shown earlier.11 |We extend it.3,5-7 |He called it “new.”8 |It is (in part).9 |So be it.",
        "It was shown.[3, 4] |We extend it.[^x] |We test it.[1][5–7] |Does it hold?[^note-2] |It does.",
        "It rose 2.8 per cent in v1.2 We Love, at No.10 Downing Street, says the Sept.11 Commission.",
        "See fig.3 A and Li et al.[3, 4] for more on data.1 and data.2 files.",
        "I did it myself.|I went home.|It's late, isn't it?|However, we stayed.",
        "In the U.S.A we use ASP.NET and call file.Name() or list.It() on user.Name at Amazon.In today.",
        "Really?! |Yes.",
        "the u.s. army left . |ms. clark said no . |it cost 6.5 . |why ? |nobody knows .",
        'he said : " we won . |it is over . " |" why ? " she asked . |" no . " |they left .',
        "ehr said : ' let 's go . |let 's win . ' |the players ' bus came . |' it hurts , ' she said .",
        "' it was dark . |' we ran , ' she said . |' we hid . '",
        "he said `` we won . '' |-lrb- they lost . -rrb- |it rained .",
        "今天很好。|明天呢？|不知道！",
        "他说：“好。|不好！”|然后走了。",
        "苹果发布iPhone 15,售价5.5万元.|销量很好.|DDDs排序靠前,对吗?|对!",
        "原则有二：1.解决问题；2.从人开始。|就这些……也许吧。",
        "《谁动了我的奶酪？》一书很畅销。|“加油！”的喊声不断。",
        "Это первое. |Это второе.",
        "यह पहला है। |यह दूसरा है।",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split_sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Council approves the harbour bridge", "Work starts in May."],
        ["Police arrest a man in east London", "The suspect is 34 and from Leeds", "He denies the charge"],
        ["police arrest a man in east london", "the suspect is 34 and from leeds", "he denies the charge"],
        ["a woman loses her gym membership .", "the gym called her manner improper", "she disagrees ."],
        ["Bring these things with you to the", "- tent and all of its pegs and", "- two litres of water."],
        ["Ana: I was thinking about the trip and", "Ben: Not again, please."],
        ["国家航天局发布消息", "探测器历经约400天的飞行，与小行星成功交会，并开始科学探测。"],
        ["a b c", "d e f"],
    ],
)
def test_a_line_break_that_is_no_wrap_ends_a_sentence(lines):
    assert split_sentences("\n".join(lines)) == lines


@pytest.mark.parametrize("width", [40, 60, 72, 80])
@pytest.mark.parametrize("text", [STORY, STORY.lower().replace(". ", " . "), CHINESE], ids=["cased", "lower", "zh"])
def test_wrapping_changes_no_sentence(text, width):
    wrapped = "\r\n".join(textwrap.wrap(text, width))
    assert len(split_sentences(text)) >= 5
    assert split_sentences(wrapped) == split_sentences(text)


def test_a_heading_stays_apart_from_a_wrapped_paragraph():
    text = "Harbour Bridge\n" + textwrap.fill(STORY, 60) + "\n\nPhoto: the bridge in 1990"
    assert split_sentences(text) == ["Harbour Bridge", *split_sentences(STORY), "Photo: the bridge in 1990"]


def test_spans_are_offsets_in_the_text_as_given():
    found = sentences_of("  Żółć  🙂 left.\r\n\r\n好。对！ ")
    assert list(found) == [(2, 15, "Żółć 🙂 left."), (19, 21, "好。"), (21, 23, "对！")]
    assert list(sentences_of(" \n\t")) == []


PIECES = [*"aB1 \n\r\t.!?\"'”)。好，…\x1c\u2028\xa0\ud800", "Dr. ", " . ", "and some more words to wrap"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_spans_are_trimmed_ordered_and_cover_the_text(text):
    spans = [(start, end) for start, end, _ in sentences_of(text)]
    pieces = [text[start:end] for start, end in spans]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert ["".join(piece.split()) for piece in pieces] == [
        sentence.replace(" ", "") for sentence in split_sentences(text)
    ]


@pytest.mark.parametrize(
    ("unit", "repeats", "count"),
    [("=", 100_000, 1), (".", 100_000, 1), ("word ", 400_000, 1), ("好。", 30_000, 30_000)],
)
def test_long_input(unit, repeats, count):
    assert len(split_sentences(unit * repeats)) == count


@pytest.mark.parametrize("word", ["May", "no", "ill", "me", "art"])
def test_an_ordinary_word_is_no_abbreviation(word):
    assert len(split_sentences(f"The answer was {word}. Gulls sat on pier No. 4 all day.")) == 2


@pytest.mark.parametrize(
    "first",
    [
        "It grew.²³",
        "It grew.[a]",
        "It grew.(12)",
        "It grew.*",
        "It grew (p < 0.05).4",
        "It grew in 2019.14",
        "So did the UK.3",
    ],
)
def test_any_mark_of_a_note_stays_with_its_sentence(first):
    assert split_sentences(f"{first} We extend it.") == [first, "We extend it."]


def test_a_version_is_no_note():
    assert len(split_sentences("It runs on Unity 2019.4 LTS and on VOL.2 Deluxe.")) == 1
