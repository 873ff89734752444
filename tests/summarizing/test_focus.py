"""A summary on the topic that the reader asks about."""

import pytest
from stories import FERRY, TOWER

import gistill
from gistill import GistillError

SCHOOL = """The governors of Velmora High School met on Monday to review the year.
Pupil numbers rose to 940, the highest in the history of the school.
Spending exceeded income by 80,000 dollars, mostly because heating costs doubled.
The treasurer proposed to cover the deficit from savings and to raise the fees for clubs.
The football team won the county cup, and the swimmers came second in the league.
Three teachers will retire in June, and the school has begun to recruit their successors.
The roof of the science building leaks, and builders will repair it during the summer.
The canteen now serves a vegetarian lunch every day, which most pupils like.
The governors will meet again in September to elect a new chair."""
CHINESE = (
    "东港中学校董会周一召开会议，回顾了过去一年的工作。学生人数增加到九百四十人，是建校以来最多的一年。"
    "全年支出比收入多出八十万元，主要原因是取暖费用上涨。校足球队赢得了全县比赛的冠军，游泳队获得第二名。"
    "三位教师将在六月退休，学校已经开始招聘新人。食堂现在每天供应素食午餐，多数学生表示喜欢。"
)


@pytest.mark.parametrize(
    ("text", "focus", "expected"),
    [
        (SCHOOL, "the roof", "science building"),
        (SCHOOL, "What happens to the teachers?", "retire"),
        (SCHOOL, "the budget", "80,000"),
        (SCHOOL, "sport", "county cup"),
        (SCHOOL, "hiring", "recruit"),
        (SCHOOL, "food", "vegetarian"),
        (CHINESE, "食堂", "素食"),
        (CHINESE, "预算", "八十万元"),
        (CHINESE, "體育", "足球队"),
    ],
)
def test_the_topic_is_found_in_its_own_or_in_other_words(text, focus, expected):
    summary = gistill.summarize(text, focus=focus).text
    assert expected in summary
    assert "940" not in summary
    assert "九百四十" not in summary


def test_one_story_of_several_is_picked_out():
    lines = gistill.summarize(f"{TOWER}\n\n{SCHOOL}\n\n{FERRY}", focus="the ferry accident", sentences=3).text
    assert all(line in FERRY for line in lines.split("\n"))


@pytest.mark.parametrize(("text", "focus"), [(SCHOOL, "volcanoes"), (FERRY, "chess openings"), (CHINESE, "火山")])
def test_a_text_with_nothing_on_the_topic_says_so(text, focus):
    with pytest.raises(GistillError, match=f'nothing on "{focus}"'):
        gistill.summarize(text, focus=focus)


def test_that_fails_no_other_text():
    school, ferry = gistill.Summarizer.load().summarize_many([SCHOOL, FERRY], focus="lifeboats", strict=False)
    assert "nothing on" in school.error
    assert "lifeboats" in ferry.text


def test_a_request_that_names_no_topic_gets_the_whole():
    assert "ran aground" in gistill.summarize(FERRY, focus="Summarize the main points").text


BRIDGE = """Orrin, a market town in the hills, opened a footbridge over the river on Sunday after a long campaign.
The footbridge has two steel towers and links the old quarter with the railway.
Its builder, the Orrin Works Company, received £9 million for the job.
Children from four schools sang at the opening, and the mayor cut a ribbon.
However, anglers complain that the new lights frighten the trout at night.
Two other villages upstream hope to get crossings of their own."""


@pytest.mark.parametrize("options", [{}, {"sentences": 1}])
@pytest.mark.parametrize(
    ("focus", "place"), [("cost", 2), ("the price", 2), ("How much did it cost?", 2), ("trout", 4)]
)
def test_the_answer_comes_without_lines_off_the_topic(focus, place, options):
    assert gistill.summarize(BRIDGE, focus=focus, **options).text == BRIDGE.split("\n")[place]


def test_an_answer_that_leans_back_beats_a_line_on_something_else():
    text = BRIDGE.replace("Its builder, the Orrin Works Company, received", "They were paid")
    assert "£9 million" in gistill.summarize(text, focus="cost", sentences=1).text


def test_a_heading_tells_the_topic_of_its_sentences():
    lines = SCHOOL.split("\n")
    text = (
        f"# The year\n\n{lines[0]}\n\n## Achievements\n\n{lines[4]}\n\n## Staff\n\n{lines[5]}\n\n## Meals\n\n{lines[7]}"
    )
    assert gistill.summarize(text, focus="achievements").text == lines[4]
