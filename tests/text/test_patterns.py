import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistill.text import patterns, sentences, tokens, wrapping
from gistill.text.patterns import Pattern

ASCII = [chr(code) for code in range(128)]
PATTERNS = [
    value for module in (sentences, tokens, wrapping) for value in vars(module).values() if isinstance(value, Pattern)
]
PIECES = [*"aBN1 .!?,:'\"`()[]-_#\r\n\x1c\x7f", "n't", "'s", "cannot", "-RRB-", "Ms", "May", "was ", " said.", "Ana: "]
PIECES += ["it.", "11 We", "[3, 4] ", "[^x] ", "I went"]


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(ASCII), max_size=30).map("".join))
def test_both_engines_read_ascii_alike(text):
    for pattern in PATTERNS:
        quick, general = (
            [(match.span(), match.groups(), match.lastgroup) for match in engine.finditer(text)]
            for engine in (pattern.ascii, pattern.unicode)
        )
        assert quick == general, pattern.source


@pytest.mark.parametrize("name", patterns._IN_ASCII)
def test_a_property_keeps_its_ascii_members(name):
    pattern = Pattern(rf"[\p{{{name}}}]")
    assert list(filter(pattern.ascii.match, ASCII)) == list(filter(pattern.unicode.match, ASCII))


def test_ascii_text_is_read_without_the_regex_module():
    script = """
import sys
from gistill.text.scripts import script_of
from gistill.text.vocabulary import Tokenizer
text = 'Dr. Li did not like the pears that we\\nbought. "They are cheap," she said.'
print(Tokenizer(script_of(text), False).summary_keys(text).count("<line>"), "regex" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1", "False"]
