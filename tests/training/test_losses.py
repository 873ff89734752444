import numpy as np
import pytest
import tiny
import torch

from gistill.models.inputs import Example
from gistill.runtime.live import LiveEngine
from gistill.runtime.search import Hypothesis, search
from gistill.settings import LossSettings, change, preset_settings
from gistill.text.vocabulary import END, LINE
from gistill.training import self_critical
from gistill.training.losses import accumulate_gradient, loss_weights
from gistill.training.steps import pass_size


@pytest.mark.parametrize(("preset", "size"), [("gign", "small"), ("gign", "paper"), ("mls", "small")])
def test_accumulated_batches_give_the_gradient_of_one(preset, size):
    pairs = tiny.letter_pairs()

    def gradient(*parts):
        model = tiny.model(preset, size, {"loss.contrast_group": 2} if size == "small" else {})
        accumulate_gradient(model, [tiny.batch(model, part) for part in parts], loss_weights(model.settings.loss, 0.7))
        return {name: parameter.grad for name, parameter in model.network.named_parameters()}

    torch.testing.assert_close(gradient(pairs[:2], pairs[2:]), gradient(pairs), rtol=1e-3, atol=1e-5)


def test_the_phases_mix_as_in_equation_16():
    settings = LossSettings(coverage=2, coverage_from=0.5, consistency=0.4, rl=0.75, rl_from=0.9)
    mixes = [loss_weights(settings, progress) for progress in (0.1, 0.6, 0.95)]
    found = [[mix[name] for name in ("nll", "coverage", "consistency", "rl")] for mix in mixes]
    assert found == [[1, 0, 0.4, 0], [1, 2, 0.4, 0], [0.25, 0.5, 0.1, 0.75]]


def test_the_reward_is_summary_level_and_ignores_marks():
    vocabulary = tiny.model(words=["a", "b", "."]).vocabulary
    a, b, stop, own = range(5, 9)
    assert self_critical.reward([b, own, LINE, a], [a, stop, LINE, b, own, END, 0], vocabulary) == 1
    assert self_critical.reward([a, stop], [a, b, own, stop, END], vocabulary) == pytest.approx(0.5)


@pytest.mark.parametrize(("sample", "direction"), [([5, 6, 7], 1), ([9, 10], -1), ([6, 9, 9], 0)])
def test_a_sample_becomes_likelier_by_how_it_compares_with_greedy(sample, direction, monkeypatch):
    model, greedy, drawn = tiny.model(), [5, 9, 9], sample
    network, batch = model.network, tiny.batch(model, [(list("abcdef"), list("abc"))])
    monkeypatch.setattr(
        self_critical, "search", lambda *_, sample, **__: [[Hypothesis(drawn if sample else greedy, 0, 0, True)]]
    )

    def likelihood():
        return network.teacher_force(network.encode(batch), torch.tensor([[*drawn, END]])).log_probs.sum().detach()

    before = likelihood()
    self_critical.self_critical_loss(model, network.encode(batch), batch.target).backward()
    torch.optim.SGD(network.parameters(), lr=1e-3).step()
    assert (likelihood() - before).sign() == direction


def test_self_critical_training_alone_raises_the_reward():
    model = tiny.model(changes={"model.target_tokens": 6})
    network, batch = model.network, tiny.batch(model, [(list("abcdef"), list("bcd"))] * 32)
    engine, optimizer = LiveEngine(network), torch.optim.Adam(network.parameters(), lr=0.01)

    def mean_reward():
        encoding = engine.encoding_of(network.encode(batch))
        found = search(engine, encoding, beam=1, max_tokens=6, sample=np.random.default_rng(0))
        return (
            sum(self_critical.reward(draft.tokens, batch.target[0].tolist(), model.vocabulary) for [draft] in found)
            / 32
        )

    before = mean_reward()
    for _ in range(30):
        optimizer.zero_grad()
        self_critical.self_critical_loss(model, network.encode(batch), batch.target).backward()
        optimizer.step()
    assert mean_reward() > before + 0.15


def test_only_a_heavy_batch_is_split_and_never_inside_a_contrast_group():
    def size(preset, tokens, changes=()):
        return pass_size(change(preset_settings(preset, "paper"), dict(changes)), [Example(np.zeros(tokens))])

    assert size("gign", 400) == 16
    assert size("mls", 20) == 64
    assert size("mls", 200) < size("mls", 100) < 64
    assert size("gign", 4_000, {"loss.contrast_group": 8}) == 8 > size("gign", 4_000)
