import textwrap

import pytest

from gistill.text.blocks import Part
from gistill.text.outline import outline

PROSE = "The council voted on Tuesday to rebuild the harbour bridge, which has been closed since March."


def check(marked, newline="\n"):
    """Each line is `k|text`, where k is the initial of the kind of block that holds it (T for a table)."""
    rows = [line.partition("|") for line in textwrap.dedent(marked).strip("\n").split("\n")]
    text = newline.join(line for _, _, line in rows)
    found, at, seen = outline(Part(text)), 0, []
    for _, _, line in rows:
        last = at + len(line) - 1
        kinds = [block.kind for block in found.blocks if block.start <= last < block.end and line.strip("> ")]
        seen.append(("T" if kinds[0] == "table" else kinds[0][0]) + "|" + line if kinds else line and "|" + line)
        at += len(line) + len(newline)
    assert seen == ["".join(row) for row in rows]
    return text, found


def texts(text, *blocks):
    return [sentence.text for sentence in outline(Part(text, blocks)).sentences]


both_line_ends = pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
