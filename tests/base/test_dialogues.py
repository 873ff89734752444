"""How a model on a base reads a dialogue, and draws its drafts."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import tiny
import tiny_base
from hypothesis import given
from hypothesis import strategies as st

from gistill.metric import rouge
from gistill.models.inputs import Example, Inputs
from gistill.runtime.base import open_base
from gistill.runtime.sampling import agreements, draws
from gistill.runtime.search import replay
from gistill.settings import change, preset_on_base
from gistill.summarizing.source import Source
from gistill.summarizing.write import Prompt
from gistill.text.cast import cast_of
from gistill.text.subwords import spell
from gistill.text.vocabulary import END

FLAN = "google/flan-t5-small"
TALK = """Speaker 1: I'm late, since I have lost my map. Can you help me?
Speaker 12: Yes. Alex said "I can draw one". I read about World War I with Speaker 1.
Speaker 1: Thank you."""


def test_speakers_get_unused_names_and_say_them_in_place_of_i():
    cast = cast_of(TALK)
    assert cast.text.splitlines() == [
        "Sam: Sam is late, since Sam has lost Sam's map. Can you help Sam?",
        'Jordan: Yes. Alex said "I can draw one". Jordan read about World War I with Sam.',
        "Sam: Thank you.",
    ]
    summary = "Speaker 12 gives Speaker 1's map to Alex and Samuel."
    assert cast.named(summary) == "Jordan gives Sam's map to Alex and Samuel."
    assert cast.labelled(cast.named(summary)) == summary


def test_real_names_and_other_texts_stay():
    assert cast_of("Mira: Are you well?\nTomas: I am.").text == "Mira: Are you well?\nTomas: Tomas is."
    for text in ("", "I lost my map.\nNote 1: I found it.\nNote 2: My thanks to you."):
        assert cast_of(text).text == text


@given(st.lists(st.sampled_from(["\n", "\nA\\1: ", "\n#B2#: ", "\nb2: ", "I", "'ve", " my ", '"', "you?", "\ud800"])))
def test_any_labels_come_back_as_they_were(parts):
    cast = cast_of("".join(parts))
    assert all(cast.labelled(name) == label for label, name in cast.stand_ins.items())


def test_a_dialogue_is_read_alike_in_training_and_in_use():
    settings = preset_on_base("gign", FLAN)
    tokenizer = open_base(FLAN).tokenizer(settings)
    timed = "\n".join(f"[10:0{number}] {line}" for number, line in enumerate(TALK.splitlines()))
    assert tokenizer.keys(timed) == tokenizer.keys(Source.of([timed]).text) == tokenizer.keys(TALK)
    assert tokenizer.summary_keys("Speaker 1 is late.", TALK) == tokenizer.pieces("Sam is late.")
    unnamed = open_base(FLAN).tokenizer(change(settings, {"base.names_speakers": False}))
    assert "Speaker 1: I'm late" in spell(unnamed.keys(TALK))


def test_an_excerpt_names_the_speaker_of_a_turn_whose_opening_it_lacks(base):
    sentences = Source.of([TALK]).sentences
    prompt = Prompt(tiny_base.tuned(base).writer, [sentences[0], sentences[4]], None)
    assert prompt.text.splitlines()[1].startswith("Speaker 12: I read")


@pytest.fixture(scope="module")
def writer(base):
    return tiny_base.tuned(base).writer


def test_drawn_drafts_differ_and_have_the_models_own_scores(writer):
    source = Example.of(writer.base.vocabulary, writer.tokenizer.keys(tiny.orders(1)[0][0])).source
    encoding = writer.engine.encode(Inputs.of([source], writer.base.vocabulary, True))
    [drawn] = draws(writer.engine, encoding, 6, [3], 8, [])
    assert len(drawn) == 6
    assert max(Counter(tuple(each.tokens) for each in drawn).values()) < 3
    for each in drawn:
        tokens = [*each.tokens, END]
        steps = replay(writer.engine, encoding, tokens)
        assert 3 <= len(each.tokens) <= 8
        assert each.log_prob == pytest.approx(
            sum(step.log_probs[0, 0, token] for step, token in zip(steps, tokens, strict=True)), abs=1e-3
        )


def test_a_text_gets_the_same_drafts_alone_and_in_a_batch(writer):
    texts = [text for text, _ in tiny.orders(3)]
    alone = [writer.varied.write([text])[0][0].text for text in texts]
    assert [drafts[0].text for drafts in writer.varied.write(texts)] == alone


def test_a_beam_that_is_asked_for_and_a_model_without_draws_search(writer):
    texts = [tiny.orders(1)[0][0]]
    assert writer.varied.write(texts, beam=4) == writer.write(texts) != writer.varied.write(texts)
    searching = replace(writer, settings=change(writer.settings, {"search.draws": 0}))
    assert searching.varied.write(texts) == writer.write(texts)


def test_agreement_is_the_mean_rouge_against_the_other_drafts():
    texts = ["the map is lost", "the map is lost", "the old map is here", "rain fell"]
    for number, share in enumerate(agreements(texts)):
        scores = [rouge([texts[number]], [[other]]) for other in texts[:number] + texts[number + 1 :]]
        assert 100 * share == pytest.approx(np.mean([[score.rouge1, score.rouge2] for score in scores]))
