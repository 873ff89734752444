"""GIGN on a T5, against transformers' own T5 and against itself."""

import numpy as np
import pytest
import tiny
import tiny_base
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from gistill.models.inputs import Example, Inputs
from gistill.runtime.base import open_base
from gistill.runtime.live import LiveEngine
from gistill.runtime.locating import open_writer
from gistill.runtime.search import replay
from gistill.settings import preset_on_base
from gistill.text.subwords import spell
from gistill.text.vocabulary import END, LINE, PAD, START, UNKNOWN
from gistill.training.export import export
from gistill.training.losses import accumulate_gradient, loss_weights

FLAN = "google/flan-t5-small"
PAIRS = [*tiny.orders(2), ("Rain fell.", "Rain.")]
WITH_UNKNOWN_PIECES = [*PAIRS, ("A buyer called Żó asked for 10² maps.", "Żó ordered 10² maps.")]


def batch_of(model, pairs):
    tokenizer = model.tokenizer
    return tiny.batch(model, [(tokenizer.keys(text), tokenizer.summary_keys(summary)) for text, summary in pairs])


def inputs_of(model, texts):
    sources = [Example.of(model.vocabulary, model.tokenizer.keys(text)).source for text in texts]
    return Inputs.of(sources, model.vocabulary, model.settings.model.copying)


@torch.no_grad()
def assert_writes_as(reference, model, pairs):
    batch = batch_of(model, pairs)
    processor = model.tokenizer.processor
    theirs = torch.tensor([processor.piece_to_id(word) for word in model.vocabulary.words])
    labels = theirs[batch.target]
    logits = reference(theirs[batch.source], attention_mask=batch.source != PAD, labels=labels).logits
    # Our padding, start and line tokens share T5's padding row, so the others are compared among themselves.
    ordinary = [UNKNOWN, END, *range(LINE + 1, len(theirs))]
    engine = LiveEngine(model.network)
    for row, (text, _) in enumerate(pairs):
        target = batch.target[row][batch.target[row] != PAD].tolist()
        steps = replay(engine, engine.encode(inputs_of(model, [text])), target)
        found = torch.tensor(np.array([step.log_probs[0, 0, ordinary] for step in steps])).log_softmax(1)
        expected = logits[row, : len(target), theirs[ordinary]].log_softmax(1)
        torch.testing.assert_close(found.exp(), expected.exp(), atol=2e-5, rtol=2e-3)


@pytest.mark.parametrize("feed_forward", ["gated-gelu", "relu"])
def test_untrained_additions_change_nothing(tmp_path, feed_forward):
    reference = tiny_base.save(tmp_path, feed_forward_proj=feed_forward)
    assert_writes_as(reference, tiny_base.tuned(tmp_path, trained=False), PAIRS)


def test_untrained_it_is_flan_t5():
    pair = "The council voted on Tuesday to close the old bridge for two years. " * 11, "The bridge will close."
    reference = transformers.T5ForConditionalGeneration.from_pretrained(open_base(FLAN).folder).eval()
    assert_writes_as(reference, tiny_base.tuned(FLAN, trained=False), [pair])


@pytest.mark.parametrize("preset", ["gign", "pgn", "transformer"])
def test_steps_alone_give_distributions_with_the_scores_of_a_teacher_forced_batch(base, preset):
    model = tiny_base.tuned(base, preset)
    batch, engine = batch_of(model, WITH_UNKNOWN_PIECES), LiveEngine(model.network)
    forced = model.network.teacher_force(model.network.encode(batch), batch.target).log_probs.detach()
    for row, (text, _) in enumerate(WITH_UNKNOWN_PIECES):
        target = batch.target[row][batch.target[row] != PAD].tolist()
        steps = np.array(
            [step.log_probs[0, 0] for step in replay(engine, engine.encode(inputs_of(model, [text])), target)]
        )
        np.testing.assert_allclose(np.exp(steps).sum(1), 1, atol=1e-4)
        np.testing.assert_allclose(steps[range(len(target)), target], forced[row, : len(target)], atol=2e-4)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_every_part_of_ours_learns_and_no_weight_of_the_base_is_among_them(base, bfloat16):
    model = tiny_base.tuned(base, changes={"loss.rl": 0.5})
    accumulate_gradient(model, [batch_of(model, WITH_UNKNOWN_PIECES)], loss_weights(model.settings.loss, 1.0), bfloat16)
    for name, parameter in model.network.named_parameters():
        assert parameter.grad.isfinite().all() and parameter.grad.any(), name
    assert model.network.state_dict().keys().isdisjoint(open_base(str(base)).weights())


def test_int8_graphs_follow_the_network_and_ignore_their_neighbours(tmp_path):
    tiny_base.save(tmp_path / "base", width=256)  # wide enough to be rounded
    model = tiny_base.tuned(tmp_path / "base")
    model.save(tmp_path / "model")
    export(tmp_path / "model")
    assert b"MatMulIntegerToFloat" in (tmp_path / "model" / "decoder.onnx").read_bytes()
    graphs, texts = open_writer(tmp_path / "model").engine, [text for text, _ in reversed(PAIRS)]

    def first_step(engine, texts):
        _, memory, state = engine.encode(inputs_of(model, texts))
        return np.exp(engine.step(memory, state, np.full((len(texts), 1), START)).log_probs[0, 0])

    alone = first_step(graphs, texts[:1])
    np.testing.assert_allclose(first_step(graphs, texts), alone, atol=1e-5)
    assert 0 < np.abs(first_step(LiveEngine(model.network), texts[:1]) - alone).sum() < 0.1


@given(st.lists(st.sampled_from(["Dr.", "Żółć", "didn't", "$3.50", "🙂", "</s>", "<unk>", "10²", "½", "{a}", "“x”"])))
def test_pieces_spell_their_text_again(words):
    tokenizer, text = open_base(FLAN).tokenizer(preset_on_base("gign", FLAN)), " ".join(words)
    assert spell(pieces := tokenizer.pieces(text)) == text
    assert not {"</s>", "<unk>"} & set(pieces)
