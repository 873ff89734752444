"""What the bundled Chinese writer is taught to write."""

import importlib
from pathlib import Path

import pytest

from gistill.files import Pair, open_corpus

BRIDGE = "新的跨江大桥预计明年建成通车，全长12公里。近日，上海市政府召开会议。市民表示欢迎。"
RUMOUR = "网传东港钢铁大规模裁员，引发员工担忧。记者多次致电。东港钢铁昨天否认了这一消息。"


@pytest.fixture
def taught(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "recipes")
    recipe = importlib.import_module("headline_pairs")
    return lambda pairs, varied: list(recipe.headline_pairs(open_corpus({"train": pairs})["train"], varied))


@pytest.mark.parametrize(
    ("text", "headline", "is_kept"),
    [
        (BRIDGE, "跨江大桥预计明年通车", True),
        (BRIDGE, "跨江大桥明年建成通车", False),  # the forecast was dropped
        (BRIDGE, "跨江大桥预计2030年通车", False),  # the text has no such figure
        (BRIDGE, "天堑终于变坦途", False),
        (RUMOUR, "东港钢铁否认大规模裁员", True),
        (RUMOUR, "东港钢铁大规模裁员", False),
    ],
)
def test_a_headline_that_misstates_its_text_is_not_taught(text, headline, is_kept, taught):
    assert taught([(text, headline)], varied=False) == [Pair(text, headline)] * is_kept


def test_other_forms_move_the_news_and_change_a_name_in_both_the_text_and_the_headline(taught):
    cities = ("上海", "北京", "广州", "深圳")
    text = "{}将新建三座图书馆，每天开放到深夜。市民们纷纷表示欢迎。具体的选址还在讨论之中。"
    pairs = [(text.format(city), f"{city}将新建三座图书馆") for city in cities * 10]
    forms = taught(pairs, varied=True)[len(pairs) :]
    assert all(form.summary in form.document for form in forms)
    assert 0.3 < sum(form.document.startswith(form.summary) for form in forms) / len(forms) < 0.7
    assert any(not form.summary.startswith(city) for form, city in zip(forms[::4], cities * 10, strict=True))
