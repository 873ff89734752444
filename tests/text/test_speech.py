import pytest

from gistill.text.speech import false_starts


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("I think the theatre in May is a fine idea, Ana.", 0),
        ("Is it in the shared folder?", 0),
        ("It is in the sh shared folder.", 1),
        ("We saw the top of the of the case.", 1),
        ("So this is The project is late.", 2),
        ("Is not a large difference.", 2),
    ],
)
def test_false_starts(text, count):
    assert false_starts(text) == count
