"""What every architecture promises."""

import pytest
import tiny
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from gistill.models.trail import LONGEST_RUN, extend_trail
from gistill.text.vocabulary import END, START, UNKNOWN
from gistill.training.losses import accumulate_gradient, loss_weights

every_arrangement = pytest.mark.parametrize(("preset", "size", "changes"), tiny.ARRANGEMENTS)


@every_arrangement
@torch.no_grad()
def test_steps_give_distributions_with_the_teacher_forced_scores(preset, size, changes):
    model = tiny.model(preset, size, changes)
    network, batch = model.network, tiny.batch(model, tiny.letter_pairs())
    memory = network.encode(batch)
    forced = network.teacher_force(memory, batch.target).log_probs
    state, tokens = network.start(memory), torch.full((4, 1), START)
    for target, expected in zip(batch.target.T, forced.T, strict=True):
        step = network.step(memory, state, tokens)
        state, tokens = step.state, target[:, None]
        assert_close(step.log_probs.exp().sum(2), torch.ones(4, 1))
        assert_close(step.log_probs[:, 0].gather(1, tokens)[:, 0] * (target != 0), expected, rtol=1e-4, atol=1e-4)


@every_arrangement
@torch.no_grad()
def test_a_batch_equals_its_rows_alone(preset, size, changes):
    model, pairs = tiny.model(preset, size, changes), tiny.letter_pairs()

    def scores(some):
        batch = tiny.batch(model, some)
        return model.network.teacher_force(model.network.encode(batch), batch.target).log_probs.sum(1)

    assert_close(scores(pairs), torch.cat([scores([pair]) for pair in pairs]), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("preset", ["gign", "mls"])
@pytest.mark.parametrize(("gate", "bfloat16"), [(-200, False), (200, False), (0, True)])
def test_loss_and_gradients_stay_finite(preset, gate, bfloat16):
    model = tiny.model(preset, changes={"loss.rl": 0.9})
    model.network.output.gate.bias.data.fill_(gate)
    batch = tiny.batch(model, [*tiny.letter_pairs(), (["x"], ["x", "a"])])
    losses = accumulate_gradient(model, [batch], loss_weights(model.settings.loss, progress=1.0), bfloat16)
    assert torch.tensor(list(losses.values())).isfinite().all()
    assert all(parameter.grad.isfinite().all() for parameter in model.network.parameters())


def test_unknown_words_get_ids_of_their_own_in_each_document():
    model = tiny.model("gign", "paper")
    batch = tiny.batch(model, [(["x", "a", "y", "x"], ["y", "z", "a"]), (["z"], ["z"])])
    first, a = model.vocabulary.generated, model.vocabulary.index["a"]
    assert batch.source[0].tolist() == [UNKNOWN, a, UNKNOWN, UNKNOWN]
    assert batch.copies.tolist() == [[first, a, first + 1, first], [first, 0, 0, 0]]
    assert batch.target.tolist() == [[first + 1, UNKNOWN, a, END], [first, END, 0, 0]]


def test_salience_labels_reach_past_the_first_400_tokens():
    batch = tiny.batch(tiny.model(), [(["a"] * 500 + ["x", "y", "b"], ["x", "y", "y"])])
    assert batch.salient[0, 499:].int().tolist() == [[0, 0, 0], [1, 0, 1], [1, 1, 0], [0, 0, 0]]


@given(st.lists(st.integers(1, 3), min_size=1, max_size=12), st.lists(st.integers(1, 3), min_size=1, max_size=8))
def test_the_trail_is_the_longest_common_suffix(source, written):
    trail = torch.zeros(1, 1, len(source), dtype=torch.int8)
    for token in written:
        trail = extend_trail(trail, torch.tensor([source]), torch.tensor([[token]]))
    expected = [
        max(
            n
            for n in range(min(LONGEST_RUN, end, len(written)) + 1)
            if source[end - n : end] == written[len(written) - n :]
        )
        for end in range(1, len(source) + 1)
    ]
    assert trail[0, 0].tolist() == expected
