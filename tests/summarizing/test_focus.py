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
