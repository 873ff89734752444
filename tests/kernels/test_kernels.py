import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from gistill.kernels.coverage import additive_scores, coverage_scan, plain_scan
from gistill.kernels.gru import fused_gru
from gistill.kernels.normalizer import target_logits
from gistill.models.dropout import Dropout

sizes = st.integers(1, 9)


def assert_same(fast, plain, inputs, tolerance):
    assert_close(fast, plain, rtol=tolerance, atol=tolerance)
    direction = torch.randn_like(plain)
    found, expected = (torch.autograd.grad(result, inputs, direction) for result in (fast, plain))
    assert_close(found, expected, rtol=10 * tolerance, atol=10 * tolerance)


@given(sizes, st.integers(1, 40), sizes, st.integers(1, 40), st.sampled_from([0.1, 1, 8]))
def test_the_fused_scan_equals_the_plain_one(batch, source, target, width, scale):
    torch.manual_seed(source * target)
    keys, queries = torch.randn(batch, source, width) * scale, torch.randn(batch, target, width)
    padding = torch.arange(source) >= torch.randint(1, source + 1, (batch, 1, 1))
    bias = (torch.randn(batch, target, source) * scale).masked_fill(padding, -torch.inf)
    inputs = [tensor.requires_grad_() for tensor in (keys, queries, torch.randn(width) / 3, torch.randn(width), bias)]
    steps = torch.randint(1, target + 1, (batch,))
    assert_same(coverage_scan(*inputs, steps), plain_scan(*inputs, steps), inputs, 1e-4)


@pytest.mark.parametrize("with_coverage", [True, False])
@pytest.mark.parametrize("source", [7, 400])
def test_a_step_of_any_size_scores_as_the_equation_says(source, with_coverage):
    torch.manual_seed(0)
    keys, queries, vector, weight = torch.randn(3, source, 512), torch.randn(3, 5, 512), *torch.randn(2, 512) / 10
    covered = torch.rand(3, 5, source) * with_coverage
    with torch.no_grad():
        found = additive_scores(keys, queries, vector, (covered, weight) if with_coverage else None)
    expected = (keys[:, None] + queries[:, :, None] + covered[..., None] * weight).tanh() @ vector
    assert_close(found, expected, rtol=1e-4, atol=1e-4)


def assert_logits_are_plain(rows, words, size, scale):
    torch.manual_seed(rows)
    inputs = [
        tensor.requires_grad_()
        for tensor in (torch.randn(rows, size) * scale, torch.randn(words, size), torch.randn(words))
    ]
    targets, logits = torch.randint(words, (rows,)), torch.nn.functional.linear(*inputs)
    plain = torch.stack([logits[torch.arange(rows), targets], logits.logsumexp(1)])
    assert_same(torch.stack(target_logits(*inputs, targets)), plain, inputs, 1e-5 * scale)


@given(sizes, sizes, sizes, st.sampled_from([1, 100]))
def test_target_logits_and_their_normalizer_equal_the_plain_ones(rows, words, size, scale):
    assert_logits_are_plain(rows, words, size, scale)


def test_in_bfloat16_the_likelihood_and_its_gradient_are_near_those_of_float32():
    torch.manual_seed(0)
    inputs = [tensor.requires_grad_() for tensor in (torch.randn(300, 16), torch.randn(9_000, 16), torch.randn(9_000))]
    targets = torch.randint(9_000, (300,))
    with torch.autocast("cpu", torch.bfloat16):
        logits, normalizer = target_logits(*inputs, targets)
    found = normalizer - logits
    expected = torch.nn.functional.cross_entropy(torch.nn.functional.linear(*inputs), targets, reduction="none")
    assert 0 < (found - expected).abs().max() < 0.15
    for one, other in zip(*(torch.autograd.grad(loss.sum(), inputs) for loss in (found, expected)), strict=True):
        assert (one - other).norm() < 0.03 * other.norm()


def test_a_vocabulary_of_several_slices_gives_the_same():
    assert_logits_are_plain(300, 9_000, 4, 3)


@given(sizes, sizes, sizes, st.integers(1, 40), st.sampled_from([1, 30]))
def test_the_fused_gru_equals_pytorchs(batch, length, size, hidden, scale):
    torch.manual_seed(batch * length)
    layer, inputs = torch.nn.GRU(size, hidden, batch_first=True), torch.randn(batch, length, size) * scale
    wanted = [inputs.requires_grad_(), *layer.parameters()]
    assert_same(fused_gru(layer, inputs), layer(inputs)[0], wanted, 2e-5 * scale + 2e-5)


@pytest.mark.parametrize("rate", [0.1, 0.7])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = Dropout(rate)(torch.ones(100_001, 4))
    assert_close((dropped == 0).float().mean(0), torch.full((4,), rate), rtol=0, atol=0.01)
    assert_close(torch.corrcoef(dropped.T), torch.eye(4), rtol=0, atol=0.02)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert Dropout(rate).eval()(dropped) is dropped
