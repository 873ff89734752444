"""Lines that a reader must get, whatever their scores."""

from pathlib import Path

import pytest
import structured
import structured_more
from structured import mail, thread

import gistill
from gistill.summarizing.limits import count_words
from gistill.summarizing.seats.accounts import accounts_of
from gistill.summarizing.seats.topics import topics
from gistill.summarizing.source import Source
from gistill.summarizing.trace import trace
from gistill.views.explanation import explanation_page

MEETINGS = structured.MEETINGS | structured_more.MEETINGS
THREADS = structured.THREADS | structured_more.THREADS
REPORTS = structured.REPORTS | structured_more.REPORTS
LENGTHS = [{}, {"sentences": 1}, {"sentences": 2}, {"sentences": 4}, {"max_words": 45}]


def check(text, case):
    for length in LENGTHS:
        summary = gistill.summarize(text, **length).text
        assert case.holds in summary, length
        assert case.also in summary or length == {"sentences": 1}, length
        assert not case.lacks or case.lacks not in summary, length
        assert count_words(summary) <= length.get("max_words", 1000)
        assert summary.count("\n") < length.get("sentences", 1000)
        assert not any(scrap in summary for scrap in ("Yeah, okay", "Hi all", "regards", "Example Ltd", "祝好", ">"))


def reasons(text, **options):
    summarizer = gistill.Summarizer.load()
    return trace(summarizer, text, summarizer.summarize(text, **options)).reasons


def claims(text, **options):
    return [pick.claim for pick in reasons(text, **options).picks]


@pytest.mark.parametrize("name", MEETINGS)
def test_a_meeting_gives_its_decision(name):
    check(MEETINGS[name].text, MEETINGS[name])


@pytest.mark.parametrize("name", THREADS)
def test_a_thread_gives_its_last_change_however_it_was_pasted(name):
    mails = THREADS[name].text
    quoted = ""
    for each in mails:
        quoted = each + "".join(f"\n> {line}" for line in quoted.splitlines())
    for text in ("\n".join(mails), "\n".join(reversed(mails)), quoted, mails[::-1]):
        check(text, THREADS[name])


@pytest.mark.parametrize("name", REPORTS)
def test_the_later_report_wins_by_its_date_or_else_by_its_place(name):
    reports = REPORTS[name].text
    undated = [report.partition("\n\n")[2] for report in reports]
    for text in (reports, reports[::-1], undated, "\n\n".join(reports[::-1])):
        check(text, REPORTS[name])


@pytest.mark.parametrize(
    "reports",
    [
        [
            "Acme said that revenue rose 5% last year. Its shares gained.",
            "Borealis said that revenue rose 7% last year.",
        ],
        ["The storm in Arden destroyed 40 homes.", "The storm in Arden cut the power to 900 homes."],
        ["The fire in Arden killed 12 people.", "The fire in Arden injured 30 people."],
        ["Acme sold 300 vans in 2029.", "Acme sold 450 vans in 2030."],
        ["The fire in Arden killed 12 people.", "The Arden fire killed 12 people, and 3 of the dead were children."],
        ["Acme's revenue rose 5% in the year.", "Acme's staff turnover fell to 7% in the year."],
    ],
)
def test_figures_of_different_things_do_not_displace_each_other(reports):
    assert "superseded" not in [rating.outcome for rating in reasons(reports).ratings]


@pytest.mark.parametrize(("entry", "accounts"), [("", 1), ("\n\nThe fire spread.", 3), (": The fire spread.", 3)])
def test_dates_with_nothing_under_them_make_no_log(entry, accounts):
    text = f"A fire burned in Alta.\n\nMarch 18, 2018{entry}\n\nMarch 19, 2018{entry}\n\nThe town was rebuilt."
    assert len(accounts_of(Source.of([text]))) == accounts


def test_a_meeting_that_decides_nothing_has_no_seat():
    text = MEETINGS["announced"].text.rsplit("\n", 3)[0] + "\nMaya: We have not decided anything yet.\nTom: Bye."
    assert not any(claims(text))


def test_a_cancellation_that_does_not_fit_is_cut_rather_than_replaced():
    last = (
        "The workshop is cancelled because the trainer who was to lead both of the sessions has broken "
        "her leg in two places."
    )
    summary = gistill.summarize("\n".join(thread(last)), max_words=15).text
    assert summary.startswith("The workshop is cancelled")
    assert summary.endswith("…")


def test_a_supposed_cancellation_is_no_change():
    mails = [*thread(), mail("Cleo", 9, "If it snows we might cancel. The agenda and the slides are attached.")]
    assert "change" not in claims("\n".join(mails))


ENGLISH = (
    "The city opened its first tram line on Monday after six years of building. The line links the "
    "airport with the "
    "old harbour and has fourteen stops. Officials expect the trams to carry thirty thousand people "
    "a day. Shops along "
    "the line say that the works cost them many customers. A second line is planned for the northern "
    "suburbs."
)
CHINESE = (
    "今年全省粮食产量再创新高，小麦和玉米的收成都好于去年。农业部门表示，"
    "新品种的推广是粮食增产的主要原因。"
    "部分地区夏季遭遇干旱，但灌溉设施减轻了损失。粮食收购价格保持稳定，农民收入有所增加。"
    "明年全省将继续扩大高标准农田的面积。"
)


@pytest.mark.parametrize(
    "text", [f"{ENGLISH}\n\n{CHINESE}", f"{CHINESE}\n\n{ENGLISH}", CHINESE + ENGLISH, [ENGLISH, CHINESE]]
)
@pytest.mark.parametrize("length", [{}, {"sentences": 2}, {"max_words": 45}, {"max_chars": 120}])
def test_both_languages_of_a_text_are_in_its_summary(text, length):
    lines = gistill.summarize(text, **length).text.split("\n")
    assert {line.isascii() for line in lines} == {True, False}
    assert all(line in ENGLISH or line in CHINESE for line in lines)


PAPER = """Shade and the growth of young oaks

1 Introduction

Oak woods are failing to renew themselves across much of Europe. Young oaks in old oak woods often die within
five years. Deer, mildew and shade have all been blamed for the loss of young oaks. We ask whether gaps in the
canopy help seedlings to survive.

2 Methods

The wood lies on clay and has not been felled for a century. We planted 600 seedlings in thirty fenced plots
and thinned the canopy over half of them. Each plot is ten metres wide.

Figure 1: Young oaks in the shade and in gaps of the oak wood, and the growth of young oaks in each.

3 Results

The first summer was unusually dry. Seedlings under gaps survived twice as often as those in full shade.
Mildew was present in every plot.

Plot | Oaks | Shade | Growth
A | 20 | 0.8 | 1.2
B | 20 | 0.3 | 2.9

Acknowledgements

We thank the owners of the oak wood for letting us study the growth of young oaks in shade.

References

Hale, J. (2019). Shade and the growth of young oaks in old oak woods. Forest Notes, 12, 1-9.
Ito, K. (2021). Young oaks, deer and shade in European oak woods. Woodland Studies, 4, 33-41.
"""


@pytest.mark.parametrize("length", [{}, {"sentences": 3}, {"max_words": 50}, {"sentences": 20}])
def test_a_paper_gives_its_aim_method_and_finding_and_no_apparatus(length):
    summary = gistill.summarize(PAPER, **length).text
    assert all(part in summary for part in ("We ask whether", "We planted", "survived twice as often"))
    assert not any(part in summary for part in ("Figure 1", "|", "We thank", "Forest Notes", "European oak woods"))


def test_a_focus_takes_the_seats_of_what_is_off_its_topic():
    assert "decision" not in claims(MEETINGS["announced"].text, focus="noise")


def test_the_explanation_says_which_line_had_a_seat_and_which_was_superseded():
    summarizer, reports = gistill.Summarizer.load(), REPORTS["a cost"].text
    page = explanation_page(trace(summarizer, reports, summarizer.summarize(reports)), ["a", "b"]).decode()
    assert "a correction of an earlier report" in page
    assert "Superseded" in page


def test_a_count_of_the_same_event_is_corrected_in_other_words():
    reports = [
        "12 June 2031. A fire at a paint factory in Dorne has forced 200 residents from their homes. Crews are there.",
        "14 June 2031. The council now says that 340 residents were moved out after the Dorne paint factory fire.",
    ]
    summary = gistill.summarize(reports, sentences=2).text
    assert "340" in summary
    assert "200" not in summary


@pytest.mark.parametrize(
    ("plan", "change"),
    [
        ("We are running a course on first aid for all drivers on 20 March.", "The course is postponed to 9 April."),
        ("An outside firm will do an audit of our fire doors on Tuesday.", "The audit has been moved to Friday."),
    ],
)
def test_what_has_moved_is_told_before_the_move_and_never_without_it(plan, change):
    mails = [mail("Ana", 3, f"{plan} Coffee will be served."), mail("Ben", 4, "Thanks, noted."), mail("Ana", 5, change)]
    assert gistill.summarize("\n".join(mails)).text.split("\n") == [plan, change]
    assert gistill.summarize("\n".join(mails), sentences=1).text == change
    assert plan not in gistill.summarize("\n".join(mails[::-1])).text
    mails[-1] = mail("Ana", 5, f"{change[:-1]}, since {'nobody at all could come and ' * 3}the room is taken.")
    assert plan not in gistill.summarize("\n".join(mails), max_words=16).text


def test_each_of_a_few_unrelated_documents_is_told_and_two_on_one_matter_count_as_one():
    article, paper = (Path(__file__).parents[2] / "examples" / name for name in ("article.txt", "paper.md"))
    for files in ([article, paper], [paper, article]):
        summary = gistill.summarize(files).text
        assert "tidal power station" in summary and "street trees" in summary
    story, other = article.read_text(encoding="utf-8"), paper.read_text(encoding="utf-8")
    retold = "\n\n".join(story.split("\n\n")[2:])
    assert [len(topics(Source.of(texts)).seats) for texts in ([story, retold], [story, other, retold])] == [0, 2]
