"""What the bundled Chinese writer is taught to write."""

from pathlib import Path

import pytest

BRIDGE = "近日，江城市政府召开会议。新的跨江大桥预计明年建成通车，全长12公里。"
RUMOUR = "网传东港钢铁大规模裁员，引发员工担忧。记者多次致电。东港钢铁昨天否认了这一消息。"


@pytest.mark.parametrize(
    ("text", "headline", "target"),
    [
        (BRIDGE, "跨江大桥预计明年通车", "跨江大桥预计明年通车"),
        (BRIDGE, "跨江大桥明年建成通车", "新的跨江大桥预计明年建成通车"),  # the forecast was dropped
        (BRIDGE, "跨江大桥预计2030年通车", "新的跨江大桥预计明年建成通车"),  # the text has no such figure
        (BRIDGE, "天堑终于变坦途", None),
        (RUMOUR, "东港钢铁否认大规模裁员", "东港钢铁否认大规模裁员"),
        (RUMOUR, "东港钢铁大规模裁员", "网传东港钢铁大规模裁员，引发员工担忧"),
    ],
)
def test_a_headline_that_misstates_its_text_gives_way_to_the_texts_own_words(text, headline, target, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "recipes")
    from headline_pairs import target_for

    assert target_for(text, headline) == target
