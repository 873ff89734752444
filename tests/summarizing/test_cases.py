"""What other summarizers get wrong, for our own writer in each of its ways and for a hub model."""

import textwrap
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stories import FERRY, LIBRARY, TOWER, filler, ramble

import gistill
from gistill import GistillError, Summarizer
from gistill.files import MAX_DOCUMENT_CHARS
from gistill.runtime.locating import Models
from gistill.settings import change
from gistill.summarizing import pipeline
from gistill.summarizing.weigh import weigh
from gistill.text.sentences import split_sentences

BUNDLED = Summarizer.load()


@pytest.fixture(scope="module", params=["choosing", "writing", "hub"])
def summarizer(request):
    if request.param == "writing":
        writer = Models.load("en", "cpu", 1).named
        return Summarizer(Models(replace(writer, settings=change(writer.settings, {"search.rewrite": False})), "free"))
    return Summarizer.load("google-t5/t5-small" if request.param == "hub" else "en")


def test_blank_text_is_an_error_alone_and_an_empty_summary_among_others(summarizer):
    with pytest.raises(GistillError, match="empty"):
        summarizer.summarize(" \r\n")
    assert [bool(str(summary)) for summary in summarizer.summarize_many(["", "It rained.", "\n"])] == [
        False,
        True,
        False,
    ]


def test_a_short_text_is_never_padded(summarizer):
    assert str(summarizer.summarize("The meeting moved to Friday.\n")) == "The meeting moved to Friday."
    text = "The meeting moved to Friday. Bring the new maps."
    assert 0 < len(str(summarizer.summarize(text))) <= len(text)


@pytest.mark.parametrize("words", [3, 12, 30])
def test_a_word_limit_holds_and_the_summary_closes(summarizer, words):
    text = str(summarizer.summarize(TOWER, max_words=words))
    assert 0 < len(text.split()) <= words
    assert text.endswith({3: "…", 12: (".", "…"), 30: "."}[words])


def test_a_larger_limit_gives_a_fuller_summary_past_the_trained_length(summarizer):
    short, long = (len(str(summarizer.summarize(f"{TOWER}\n{FERRY}", max_words=words)).split()) for words in (40, 190))
    assert short <= 40
    assert 100 < long <= 190


def test_what_is_copied_keeps_its_case_accents_and_spacing():
    sentence = "Dr. Żółć O'Neil didn't pay $3.50 (in Zürich) for XK-4471 🙂."
    story = f"{sentence} Dr. Żółć O'Neil will pay for XK-4471 next week, a court heard. {filler(12)}"
    for options in ({}, {"plain": True}, {"extractive": True}):
        text = str(BUNDLED.summarize(story, **options))
        assert "Żółć O'Neil" in text
        assert "XK-4471" in text
        assert not any(wrong in text for wrong in ("<unk>", " n't", "$ 3", "( in", "zürich"))


def test_markers_are_ordinary_text(summarizer):
    story = f"The </s> tag and the <unk> tag broke the NUM parser in Velmora on Friday. {FERRY}"
    summary = summarizer.summarize(story, extractive=True, max_words=100)
    assert "The </s> tag and the <unk> tag broke the NUM parser" in str(summary)
    assert len(str(summarizer.summarize(story)).split()) > 10


def test_no_name_or_number_is_invented_and_spans_point_at_the_source(summarizer):
    story = textwrap.fill(f"🙂 {TOWER}", 60)
    summary = summarizer.summarize(story)
    assert (summary.unsupported, summary.read) == ([], 1.0)
    assert all(word.strip(".,").lower() in story.lower() for word in str(summary).split() if not word.islower())
    assert all(
        str(summary)[span.start : span.end] == story[span.source_start : span.source_end] for span in summary.spans
    )
    assert sum(span.end - span.start for span in summary.spans) > len(str(summary)) / 2


def test_the_story_is_found_behind_repeated_notices(summarizer):
    notices = "".join(
        f"We value your privacy, so please review our settings page. Offer {n} ends soon for all members.\n"
        for n in range(180)
    )
    assert str(summarizer.summarize(notices + FERRY)) == str(summarizer.summarize(FERRY))


def test_the_story_is_found_behind_notices_that_vary(summarizer):
    assert str(summarizer.summarize(f"{filler(300)}\n{FERRY}")) == str(summarizer.summarize(FERRY))


def test_a_story_pasted_three_times_is_no_notice():
    assert "ran aground" in str(BUNDLED.summarize(f"{FERRY}\n" * 3 + "Thanks for reading."))


def test_a_long_document_is_weighed_to_its_end(summarizer):
    text = f"{ramble(250)}\n{TOWER}"
    summary = summarizer.summarize(text, focus="the Orrin Tower")
    assert (summary.read, "tower" in summary.text.lower()) == (1.0, True)
    assert max(start for _, start, _ in summary.window) >= text.index(TOWER)
    assert 0 < summarizer.summarize(text, plain=True).read < 0.5


@pytest.mark.parametrize(
    "text", [ramble(2500), "=" * 100_000, "ferry fog island " * 3000], ids=["long", "rule", "no stop"]
)
def test_huge_and_shapeless_texts_get_a_short_summary(text):
    assert 0 < len(str(BUNDLED.summarize(text))) < 3000


def test_a_text_past_the_limit_is_refused(summarizer):
    with pytest.raises(GistillError, match="limit of 2,000,000 characters"):
        summarizer.summarize("a " * MAX_DOCUMENT_CHARS)


def test_a_text_gets_the_same_summary_in_any_batch(summarizer):
    assert list(summarizer.summarize_many([TOWER + filler(20), FERRY]))[1] == summarizer.summarize(FERRY)


def test_hard_wraps_change_nothing(summarizer):
    paragraph = " ".join(FERRY.split())
    assert str(summarizer.summarize("\r\n".join(textwrap.wrap(paragraph, 60)))) == str(summarizer.summarize(paragraph))


def test_an_unreadable_script_names_the_way_out(summarizer):
    with pytest.raises(GistillError, match=r"Cyrillic script.*gistill train"):
        summarizer.summarize("Паром сел на мель у острова. Никто не пострадал.")
    with pytest.raises(GistillError, match="--model zh"):
        summarizer.summarize(LIBRARY)


def test_extractive_summaries_are_source_sentences_in_order():
    lines = str(gistill.summarize(TOWER, extractive=True)).split("\n")
    assert lines == [sentence for sentence in split_sentences(TOWER) if sentence in lines]


def test_documents_together_get_one_summary_of_them_all():
    documents = [TOWER, FERRY, FERRY]
    summary = gistill.summarize(documents, max_words=100)
    assert "Tower" in str(summary)
    assert str(summary).count("ran aground") == 1
    assert all(
        str(summary)[s.start : s.end] == documents[s.document][s.source_start : s.source_end] for s in summary.spans
    )


@pytest.mark.parametrize(
    "text", [LIBRARY, LIBRARY.replace("，", ",").replace("。", "."), LIBRARY.replace("自助", "Self Service")]
)
def test_chinese_gets_a_headline_also_in_a_mixed_batch(text):
    english, chinese = BUNDLED.summarize_many([FERRY, text])
    assert "ferry" in str(english)
    assert "图书馆" in str(chinese)
    assert len(str(chinese)) < 40
    assert 0 < len(str(BUNDLED.summarize(text, max_chars=15))) <= 15


def test_errors_come_in_their_turn():
    texts = [FERRY, "a " * MAX_DOCUMENT_CHARS, LIBRARY]
    assert [bool(summary.error) for summary in BUNDLED.summarize_many(texts, strict=False)] == [False, True, False]
    stream = BUNDLED.summarize_many(texts)
    assert str(next(stream))
    with pytest.raises(GistillError):
        next(stream)


def test_a_fault_of_ours_on_one_text_fails_no_other(monkeypatch):
    def faulty(task, models):
        return weigh(task, models) if "ferry" in task.source.numbering else [][0]

    monkeypatch.setattr(pipeline, "weigh", faulty)
    first, failed, last = BUNDLED.summarize_many([FERRY, TOWER, FERRY], strict=False)
    assert "IndexError" in failed.error
    assert first == last
    assert "ferry" in first.text


PIECES = [
    *FERRY.split()[:14],
    "图书馆",
    "开放",
    "。",
    "，",
    *[".", ",", ";", "-", "--", "(", ")", '"', "'", "“", "?", "But", "who", "on", "Monday", "12", "🙂", "�"],
    "\n",
    "\n\n",
]


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=60).map(" ".join),
    st.sampled_from([{}, {"plain": True}, {"extractive": True}]),
    st.none() | st.integers(1, 60),
)
def test_any_text_gets_a_summary_within_its_limits(text, way, chars):
    [summary] = BUNDLED.summarize_many([text], max_chars=chars, beam=2, **way)
    assert len(str(summary)) <= min(chars or len(text), len(text))
    assert str(summary) or not any(map(str.isalnum, text))
    assert all(
        str(summary)[span.start : span.end] == text[span.source_start : span.source_end] for span in summary.spans
    )
