"""A headline is made from the sentence in which a text states its point."""

import pytest

from gistill.runtime.locating import Models
from gistill.settings.options import Options
from gistill.summarizing.point import stating_the_point
from gistill.summarizing.task import plan
from gistill.summarizing.weigh import weigh

STORY = """A harbour town has voted to close its only bridge for two years.
Engineers from the county found deep cracks in the bridge, the piers and the harbour wall in March.
'The bridge is old. In this report we present the cost of the repairs to the town. It is high,' the mayor said."""
TEASER = """They are meant to be the ones who keep things tidy.
But a street sweeper in Alta has been fined for dumping sacks of rubbish in the harbour.
The harbour master found the sacks of rubbish on Monday and called the police."""
SCENE = """Alta was once the busiest herring port in the north.
But the town council has now closed the herring harbour and sold its last three boats.
The 90-year-old harbour had lost money since the herring left the fjord."""
CAPTION = """Ola Berg arriving at Alta Court ahead of his trial earlier today.
A ferry captain has been jailed for two years for a fraud that cost the harbour a million pounds.
Ola Berg sent the harbour false bills for fuel, the court heard."""
NAMED_FIRST = """Ola Berg, 52, told the harbour court that he had lost the fuel bills.
A ferry captain has been jailed for two years for a fraud that cost the harbour a million pounds.
Ola Berg sent the harbour false bills for fuel, the court heard."""
SAYING = """Most ferry captains would say that they are devoted to the harbour and its boats.
But Ola Berg has rowed across the fjord in a storm to save a stranded crew.
The crew had been without fuel since Monday."""
ONE_AUTHOR = """Tide tables are used by ferries, fishing boats and harbour pilots around the world.
In this paper I survey the tide models that harbours have built since 1990.
Most of the tide models ignore the wind, and so they err by up to a metre in narrow fjords."""
PAPER = """Tide tables are used by ferries, fishing boats and harbour pilots around the world.
Existing tide tables ignore the wind, and so they err by up to a metre in narrow fjords.
We propose a tide model that learns the effect of the wind from harbour gauges.
We then test the tide model on twelve fjords, with gauges and wind records from ten years."""
ABSTRACT = """Tide tables tell ferries and harbour pilots how deep the water in a fjord will be.
The tables ignore the wind, and so they err by up to a metre.
We treat tide tables as a learning problem and use harbour gauges to correct them for the wind.
Our tables err by a tenth as much."""
JUDGMENT = """The ferry Ola was built in 1998 and was sold to the appellant some years later.
The respondent runs the harbour at Alta and charges a fee for each berth.
The question in this appeal is whether a harbour may seize a ferry for unpaid fees.
The ferry was seized by the harbour on 4 May, when the fees for the berth stood at 9,000 pounds."""
MAIL = """I hope you had a good weekend and that the move went well.
Could you send me the signed berth contract before the board meets on Friday?
Please let me know if you have any questions about the contract or the board."""
ARTICLE = """# Early life
Berg was born in Alta in 1950 as the son of a harbour pilot and a teacher.
Berg is a Norwegian engineer who designs bridges for narrow fjords.
# Career
In 1981 Berg moved to Oslo, where a firm gave him an office by the harbour."""


def point_of(text, **options):
    models = Models.load(None, "cpu", 1)
    task = plan([text], models, Options(**options))
    return stating_the_point(task, weigh(task, models), task.source.story)[0].text


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (STORY, 0),
        (TEASER, 1),
        (SCENE, 1),
        (CAPTION, 1),
        (NAMED_FIRST, 1),
        (SAYING, 1),
        (TEASER.replace("But a", "However, a"), 1),
        (ONE_AUTHOR, 1),
        (PAPER, 2),
        (ABSTRACT, 2),
        (JUDGMENT, 2),
        (MAIL, 1),
        (ARTICLE, 2),
    ],
)
def test_each_kind_of_text_has_its_own_place_for_the_point(text, line):
    assert point_of(text.replace("\n", "\n\n")) == text.splitlines()[line]


def test_the_focus_outweighs_the_lead():
    assert "cracks" in point_of(STORY, focus="cracks in the piers")


def test_a_plan_that_was_called_off_is_not_the_point():
    thread = (
        "From: Ana\nDate: 3 May 2024\nSubject: Picnic\n\n"
        "The staff picnic will be held on Friday in the harbour park.\n\n"
        "From: Ola\nDate: 4 May 2024\nSubject: Re: Picnic\n\nThe picnic is cancelled because of the storm."
    )
    assert "cancelled" in point_of(thread)
