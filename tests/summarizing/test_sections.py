"""Summaries by section, and key phrases."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gistill
from gistill.summarizing.limits import count_words
from gistill.summarizing.trace import trace

PARTS = {
    "Harbour": "The harbour handled a record number of ships this year. Dredging of the harbour channel ended in May. "
    "Larger ships can now dock at any tide. The pilots have asked for a second launch.",
    "Schools": "Two primary schools opened in the northern suburbs. Classes in the older schools remain crowded. "
    "The council hired forty teachers over the summer. School meals are now free for younger children.",
    "Budget": "The city spent less than it earned for the third year. Most of the surplus will repay old debt. "
    "Property taxes are to stay at their present rate. The auditors found no fault in the accounts.",
}
OPENING = "This report tells residents what the city did last year."
REPORT = f"# City report\n\n{OPENING}\n\n" + "".join(f"## {name}\n\n{text}\n\n" for name, text in PARTS.items())


def headings(text, **options):
    return [section.heading for section in gistill.summarize(text, by_section=True, **options).sections]


def test_each_section_is_summarized_from_its_own_text():
    summary = gistill.summarize(REPORT, by_section=True, sentences=2)
    assert [section.heading for section in summary.sections] == ["City report", *PARTS]
    for section in summary.sections[1:]:
        lines = section.summary.split("\n")
        assert len(lines) == 2
        assert all(line in PARTS[section.heading] for line in lines)
    assert summary.text == "\n".join(section.summary for section in summary.sections)
    copied = [REPORT[span.source_start : span.source_end] for span in summary.spans]
    assert copied == [summary.text[span.start : span.end] for span in summary.spans] == summary.text.split("\n")


def test_subsections_belong_to_their_section_and_back_matter_to_none():
    text = "".join(f"{at} {name}\n\n{at}.1 Last year\n\n{body}\n\n" for at, (name, body) in enumerate(PARTS.items(), 1))
    thanks = "Acknowledgements\n\nWe thank the staff of the city for all their help with this report.\n\n"
    references = "References\n\nHale, J. (2019). Ports and cities. Town Notes, 12, 1-9."
    assert headings(f"{OPENING}\n\n{text}{thanks}{references}") == ["", *PARTS]


def test_a_text_without_headings_is_one_section_and_so_is_each_of_several():
    assert headings(PARTS["Budget"]) == [""]
    summary = gistill.summarize(list(PARTS.values()), by_section=True, sentences=1)
    assert (len(summary.sections), summary.origins) == (3, [0, 1, 2])


@settings(max_examples=25)
@given(st.integers(1, 130))
def test_a_limit_holds_for_the_whole(words):
    assert 0 < count_words(gistill.summarize(REPORT, by_section=True, max_words=words).text) <= words
    assert 0 < len(gistill.summarize(REPORT, by_section=True, max_chars=6 * words).text) <= 6 * words


def test_a_limit_is_shared_by_all_sections_that_it_has_room_for():
    assert headings(REPORT, max_words=45) == ["City report", *PARTS]
    assert len(headings(REPORT, max_words=21)) == 2


def test_a_ratio_is_of_the_whole():
    whole = count_words(REPORT)
    assert 0.3 * whole < count_words(gistill.summarize(REPORT, by_section=True, ratio=0.5).text) <= 0.5 * whole
    assert gistill.summarize(REPORT, by_section=True, ratio=1).text.count("\n") == 12


def test_a_focus_leaves_out_the_sections_that_are_off_its_topic():
    assert headings(REPORT, focus="teachers") == ["Schools"]
    with pytest.raises(gistill.GistillError, match="nothing on"):
        headings(REPORT, focus="volcano")


def test_a_writer_writes_for_each_section():
    text = "一、港口\n\n今年港口货物吞吐量创下新高，航道疏浚工程已经完工。大型船舶可以全天靠泊。\n\n"
    text += "二、教育\n\n北部新区新建了两所小学，全市新招聘教师四十名。低年级学生的午餐免费。"
    summary = gistill.summarize(text, by_section=True, headline=True)
    assert [section.heading for section in summary.sections] == ["港口", "教育"]
    assert summary.text.count("\n") == 1


def test_the_explanation_has_the_lines_that_were_chosen():
    summarizer = gistill.Summarizer.load()
    summary = summarizer.summarize(REPORT, by_section=True, max_words=30)
    ratings = trace(summarizer, REPORT, summary).reasons.ratings
    assert [REPORT[each.start : each.end] for each in ratings if each.outcome == "chosen"] == summary.text.split("\n")


@pytest.mark.parametrize(
    ("text", "whole", "torn"),
    [
        (
            "The Bank of England raised interest rates on Thursday. Higher interest rates will hurt first-time buyers, "
            "lenders in New York said. The Bank of England expects inflation to fall. Many first-time buyers fear that "
            "the interest rate will rise again.",
            {"Bank of England", "first-time buyers", "New York"},
            {"England", "York", "time buyers", "rates", "interest"},
        ),
        (
            "人工智能正在改变医疗行业。多家医院已经使用人工智能分析医学影像。专家认为，医学影像的诊断速度将明显提高。",
            {"人工智能", "医学影像"},
            {"人工", "智能", "影像"},
        ),
        (
            "L'énergie solaire progresse dans le pays. Les communes misent sur l'énergie solaire pour leurs écoles. "
            "Mais elles attendent toujours les aides que le gouvernement avait promises aux communes.",
            {"énergie solaire", "communes"},
            {"solaire", "avait", "leurs", "l'énergie"},
        ),
    ],
)
def test_keywords_are_whole_phrases_as_the_source_spells_them(text, whole, torn):
    keywords = gistill.summarize(text, keywords=8).keywords
    assert whole <= set(keywords)
    assert not torn & set(keywords)
    assert all(keyword in text for keyword in keywords)
    assert not any(one.lower() in other.lower() for one in keywords for other in keywords if one is not other)


@pytest.mark.parametrize("way", [{}, {"by_section": True}, {"headline": True}, {"plain": True}, {"focus": "ships"}])
def test_keywords_come_with_any_way_and_leave_the_summary_as_it_is(way):
    summary = gistill.summarize(REPORT, keywords=3, **way)
    assert len(summary.keywords) == 3
    assert summary.text == gistill.summarize(REPORT, **way).text


@given(st.text("ab Z-'.,:&1的港口é\n#", max_size=60))
def test_any_text_has_keywords_and_sections_or_none(text):
    (summary,) = gistill.summarize_many([text], keywords=3, by_section=True, extractive=True)
    assert all(keyword in text for keyword in summary.keywords)
    assert "\n".join(section.summary for section in summary.sections) == summary.text
