import re

from hypothesis import given, settings
from hypothesis import strategies as st

from gistill.text.blocks import Block, Part
from gistill.text.outline import outline

# The words that a sentence may lose are those of these markers, and none of them has a "z" or a "桥".
MARKERS = [*("# ", "== ", " ==", "- ", "1. ", "2.1 ", "(a) ", "一、", "第三章 ", "> ", ">> ", "[00:12] ", "**", "2 ")]
MARKERS += ["Ana: ", "Ben: ", "王明：", "(CNN)", "LONDON (Reuters) - ", "（记者 某某）"]
OTHERS = [
    *" \t|.。?:,)\r\x1c\u2028\xa0\ud800²①",
    *["\n"] * 8,
    "\n\n",
    "\r\n",
    "    ",
    "```",
    "---",
    "====",
    "1 2 3 4 5",
]
OTHERS += ["From: a@b.c\nSubject: x", "On 4 March 2024, Al wrote:", "Thanks,", "Hi,", "References", "Contents"]
OTHERS += ["Table 1: ", "[1] A. Li, 2019.", "-----Original Message-----"]
WORDS = ["Zoo", "the zoo is so lazy. ", "we buzz and ", "size " * 60, "桥", "大桥" * 50]
TEXTS = st.lists(st.sampled_from(MARKERS + OTHERS + WORDS * 3), max_size=40).map("".join) | st.text()


@st.composite
def parts(draw):
    text = draw(TEXTS)
    edges = sorted(draw(st.lists(st.integers(0, len(text)), max_size=6)))
    kinds = st.sampled_from(["heading", "paragraph", "item", "turn", "table", "reference", "aside"])
    return Part(text, tuple(Block(draw(kinds), *span) for span in zip(edges[::2], edges[1::2], strict=False)))


def bare(text):
    return re.sub(r"[\s>]", "", text)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TEXTS.map(Part) | parts())
def test_blocks_and_sentences_are_in_order_and_lose_no_words(part):
    text, found = part.text, outline(part)
    for spans in ([b[1:3] for b in found.blocks], [s[:2] for s in found.sentences], sorted(found.mails)):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
        assert all(start < end and text[start:end] == text[start:end].strip() for start, end in spans)
    assert bare("".join(text[block.start : block.end] for block in found.blocks)) == bare(text)
    for sentence in found.sentences:
        block = found.blocks[sentence.block]
        assert block.start <= sentence.start and sentence.end <= block.end
        assert bare(sentence.text) == bare(text[sentence.start : sentence.end])
        assert sentence.text == " ".join(sentence.text.split())
        assert not sentence.speaker or block.kind == "turn"
    if not any(block.kind == "turn" for block in found.blocks):
        said = "".join(sentence.text for sentence in found.sentences)
        assert [said.count(letter) for letter in "z桥"] == [text.count(letter) for letter in "z桥"]
