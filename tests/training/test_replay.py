"""A recorded step gives the gradient of a plain one."""

import pytest
import tiny
import torch
from torch.testing import assert_close

from gistill.training.losses import accumulate_gradient, loss_weights
from gistill.training.replay import Replay, to_fixed_size

every_arrangement = pytest.mark.parametrize(("preset", "size", "changes"), tiny.ARRANGEMENTS)


def gradient_of(network):
    flat = torch.cat([parameter.grad.flatten().cpu() for parameter in network.parameters()])
    network.zero_grad()
    return flat


@every_arrangement
def test_padding_to_a_fixed_size_changes_no_gradient(preset, size, changes):
    model = tiny.model(preset, size, changes)
    batch, weights = tiny.batch(model, tiny.letter_pairs()), loss_weights(model.settings.loss, 0.7)
    padded = to_fixed_size(batch, model.settings.model)
    assert padded.source.shape[1] > batch.source.shape[1]
    losses, gradient = accumulate_gradient(model, [batch], weights), gradient_of(model.network)
    assert accumulate_gradient(model, [padded], weights) == pytest.approx(losses, rel=1e-4)
    assert_close(gradient_of(model.network), gradient, rtol=1e-3, atol=1e-4)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@every_arrangement
def test_a_gpus_replay_gives_the_cpus_gradient_for_each_new_batch_and_phase(preset, size, changes):
    on_cpu, on_gpu = (tiny.model(preset, size, changes) for _ in range(2))
    on_gpu.network.cuda().train()
    replay = Replay(on_gpu)
    for seed, progress in enumerate([0.1, 0.1, 0.7, 0.7]):
        batch, weights = tiny.batch(on_cpu, tiny.letter_pairs(seed=seed)), loss_weights(on_cpu.settings.loss, progress)
        assert replay(batch, weights) == pytest.approx(accumulate_gradient(on_cpu, [batch], weights), rel=0.01)
        found, wanted = gradient_of(on_gpu.network), gradient_of(on_cpu.network)
        assert (found - wanted).norm() < 0.05 * wanted.norm()
