"""A network's tokens as text, and a text as its tokens."""

import pytest
from stories import LIBRARY

from gistill.runtime.locating import Models
from gistill.runtime.rendering import render, sentence_slices
from gistill.text.alignment import align
from gistill.text.tokens import tokenize
from gistill.text.vocabulary import Vocabulary


def test_rendering_spells_and_spaces_as_the_source_does():
    source = tokenize("The iPhone didn't cost $3.50 (in Zürich). Prices of XK-4471 rose.")
    vocabulary = Vocabulary(["the", "prices", "monday"], 3, {"monday": "Monday"}, "Latin")
    keys = tokenize("on monday , prices rose and the iphone did n't cost $ 3.50 ( in zürich ) for xk - 4471 .").keys
    assert (
        render(keys, align(keys, source.keys), source, vocabulary)
        == "On Monday, prices rose and the iPhone didn't cost $3.50 (in Zürich) for XK-4471."
    )


def test_a_draft_without_line_tokens_still_gets_one_sentence_a_line():
    source = tokenize("Dr. Li left.\nThe ferry sank.\nAll were saved.")
    keys = [*source.keys[:9], "<line>", *source.keys[9:]]
    lines = sentence_slices(keys, align(keys, source.keys), source, Vocabulary([], 0, {}, "Latin"))
    assert [" ".join(keys[line]) for line in lines] == ["dr . li left .", "the ferry sank .", "all were saved ."]


def test_a_sign_that_ends_a_name_keeps_its_space():
    source = tokenize("#Ana#: Why is C# slow?\n#Ben#: See #12.")
    keys = tokenize("#Ana# asks #Ben# why C# fails in #12").keys
    vocabulary = Vocabulary(["why"], 1, {}, "Latin")
    assert render(keys, align(keys, source.keys), source, vocabulary) == "#Ana# asks #Ben# why C# fails in #12"


def test_rating_a_draft_gives_the_score_that_the_search_gave_it():
    writer = Models().writer("Chinese")
    texts = [LIBRARY, "东港大桥周一起封闭维修，工期两年，渡轮每十分钟一班。"]
    found = [
        [draft for draft in drafts if draft.complete][:count]
        for drafts, count in zip(writer.write(texts), (3, 2), strict=True)
    ]
    ratings = writer.rate(texts, [[draft.text for draft in drafts] for drafts in found])
    assert list(map(len, ratings)) == [3, 2]
    for drafts, own in zip(found, ratings, strict=True):
        assert own == pytest.approx([draft.score for draft in drafts], abs=0.02)
