"""What holds for any text under any options."""

import sys
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from stories import FERRY

from gistill import GistillError, Summarizer
from gistill.settings.options import Options
from gistill.summarizing.limits import count_words

BUNDLED = Summarizer.load()
PIECES = [
    *FERRY.split(". ")[:3],
    *("The ferry", "It sank.", "We agreed to wait.", "not", "12 died.", "But", "Паром сел.", "é", "🙂", "\u200b"),
    *("图书馆今天开放", "他否认了。", "（记者 周岚）", "，", "。", "：", ".", ",", ":", '"', "(", "…", "=====", "\t"),
    *("\n", "\n\n", "\r\n", "\n- ", "\n1. ", "\n(a) ", "\n# ", "\n> ", "\nAna: ", "\nBen: ", "\n| a | 1 |", "\n```\n"),
    *("\n\nDo not:\n- ", "\nReferences\n", "\n3 May 2026: ", "\nFrom: Ana\nSubject: Fog\n\n", "if fog lifts " * 25),
]
documents = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join)
lengths = st.one_of(
    st.just({}),
    *(st.fixed_dictionaries({name: st.integers(1, 40)}) for name in ("sentences", "max_words", "max_chars")),
    st.fixed_dictionaries({"ratio": st.sampled_from([0.01, 0.5, 1])}),
)
ways = st.sampled_from([{}, {}, {"extractive": True}, {"plain": True, "beam": 1}, {"headline": True, "beam": 1}])
extras = st.fixed_dictionaries(
    {}, optional={"by_section": st.just(True), "keywords": st.just(3), "focus": st.sampled_from(["ferry", "图书馆"])}
)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.lists(documents, min_size=1, max_size=2), min_size=2, max_size=2), lengths, ways, extras)
def test_a_summary_is_within_its_limits_true_to_its_spans_and_the_same_in_a_batch(texts, length, way, extra):
    options = Options(**length, **extra)
    with suppress(GistillError):  # Some of them are rivals.
        options = Options(**length, **extra, **way)
    summaries = BUNDLED.summarize_batch(texts, options)
    assert summaries[1].text == BUNDLED.summarize_batch(texts[1:], options)[0].text
    for given_texts, summary in zip(texts, summaries, strict=True):
        text = summary.text
        if summary.error:
            assert any(
                cause in summary.error for cause in ("nothing on", "anything to say on", "script", "the language")
            )
        else:
            assert text or not any(map(str.isalnum, "".join(given_texts)))
        assert len(text) <= (options.max_chars or sys.maxsize)
        assert count_words(text) <= (options.max_words or sys.maxsize)
        for part in [section.summary for section in summary.sections] or [text]:
            assert part.count("\n") < (options.sentences or sys.maxsize)
        for span in summary.spans:
            assert text[span.start : span.end] == given_texts[span.document][span.source_start : span.source_end] != ""
