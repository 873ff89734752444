import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from gistill.kernels.coverage import coverage_scan, plain_scan
from gistill.kernels.normalizer import log_normalizer

sizes = st.integers(1, 9)


def assert_same(fast, plain, inputs, tolerance):
    assert_close(fast, plain, rtol=tolerance, atol=tolerance)
    direction = torch.randn_like(plain)
    found, expected = (torch.autograd.grad(result, inputs, direction) for result in (fast, plain))
    assert_close(found, expected, rtol=10 * tolerance, atol=10 * tolerance)


@given(sizes, sizes, sizes, st.integers(1, 40), st.sampled_from([0.1, 1, 8]))
def test_the_fused_scan_equals_the_plain_one(batch, source, target, width, scale):
    torch.manual_seed(source * target)
    keys, queries = torch.randn(batch, source, width) * scale, torch.randn(batch, target, width)
    padding = torch.arange(source) >= torch.randint(1, source + 1, (batch, 1, 1))
    bias = (torch.randn(batch, target, source) * scale).masked_fill(padding, -torch.inf)
    inputs = [tensor.requires_grad_() for tensor in (keys, queries, torch.randn(width) / 3, torch.randn(width), bias)]
    steps = torch.randint(1, target + 1, (batch,))
    assert_same(coverage_scan(*inputs, steps), plain_scan(*inputs, steps), inputs, 1e-4)


@given(sizes, sizes, sizes, st.sampled_from([1, 100]))
def test_the_normalizer_is_logsumexp(rows, words, size, scale):
    torch.manual_seed(rows)
    inputs = [
        tensor.requires_grad_()
        for tensor in (torch.randn(rows, size) * scale, torch.randn(words, size), torch.randn(words))
    ]
    assert_same(log_normalizer(*inputs), torch.nn.functional.linear(*inputs).logsumexp(1), inputs, 1e-5 * scale)
