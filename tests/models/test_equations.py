"""The fast passes against literal implementations of both papers."""

import literal_gign
import literal_mls
import pytest
import tiny
import torch
from torch.testing import assert_close

from gistill.models.gist import GistPool, consistency_loss
from gistill.training.losses import coverage_loss, supervised_losses

CLOSE = {"rtol": 1e-3, "atol": 5e-5}
TABLE_2 = {
    "pointer": ("pgn", {"model.coverage": False}),
    "coverage": ("pgn", {}),
    "global gist": ("pgn", {"model.gist": "global"}),
    "remaining gist": ("gign", {}),
}


@pytest.mark.parametrize("row", TABLE_2)
def test_gign_gives_the_literal_values_and_gradients(row):
    model = tiny.model(TABLE_2[row][0], "paper", TABLE_2[row][1])
    network, batch = model.network, tiny.batch(model, tiny.letter_pairs())
    log_probs, expected = literal_gign.losses(network, batch)
    memory = network.encode(batch)
    found = supervised_losses(model, memory, batch, int(batch.target.count_nonzero()), len(batch.target))

    assert_close(network.teacher_force(memory, batch.target).log_probs, log_probs, **CLOSE)
    assert_close({name: found[name] for name in expected}, expected, **CLOSE)
    gradients = tiny.gradients(network, sum(expected.values()))
    assert_close(tiny.gradients(network, sum(found[name] for name in expected)), gradients, **CLOSE)
    assert all(gradient.any() for gradient in gradients.values())


@pytest.mark.parametrize("copying", [False, True])
def test_mls_gives_the_literal_values_and_gradients(copying):
    model = tiny.model("mls", "paper", {"model.copying": copying})
    network, pairs = model.network, tiny.letter_pairs()
    batch = tiny.batch(model, pairs)
    forced = network.teacher_force(network.encode(batch), batch.target)
    expected = 0
    for row, pair in enumerate(pairs):
        alone = tiny.batch(model, [pair])
        log_probs = literal_mls.distributions(network, alone).log()
        targets = log_probs.gather(1, alone.target.T)[:, 0]
        assert_close(forced.log_probs[row, : len(targets)], targets, **CLOSE)
        if not copying:
            assert_close(forced.uniform[row, : len(targets)], log_probs.mean(1), **CLOSE)
        expected = expected + targets.sum()
    assert_close(
        tiny.gradients(network, forced.log_probs.sum()), tiny.gradients(network, expected), rtol=1e-3, atol=5e-4
    )


def test_coverage_counts_only_earlier_steps():
    attention = torch.tensor([[[1.0, 0], [1, 0]], [[1, 0], [0, 1]]])
    assert coverage_loss(attention).tolist() == [[0, 1], [0, 0]]


@pytest.mark.parametrize("scale", [1, 1000])
def test_the_running_gist_is_the_gist_of_the_steps_before(scale):
    torch.manual_seed(0)
    pool, states = GistPool(6, 8, 2), torch.randn(3, 7, 6) * scale
    running, scanned = pool.empty(3), pool.before_each(states)
    assert not scanned[:, 0].any()
    for step in range(1, 7):
        running = pool.advance(running, states[:, step - 1])
        expected = literal_gign.multi_head_pool(pool, states[:, :step], torch.ones(3, step, dtype=bool))
        assert_close(pool.read(running), expected, rtol=1e-3, atol=1e-4 * scale)
        assert_close(scanned[:, step], expected, rtol=1e-3, atol=1e-4 * scale)


def test_constant_gists_satisfy_the_cosine_loss_but_not_the_contrastive_one():
    constant, distinct = torch.ones(4, 4), torch.eye(4)
    assert consistency_loss(constant, constant, group=1).max() < 1e-6
    assert_close(consistency_loss(constant, constant, group=4), torch.full((4,), 4.0).log())
    assert consistency_loss(distinct, distinct, group=4).max() < 1e-3
