"""Our optimizer, beside PyTorch's AdamW and Muon."""

import copy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from gistill.settings import TrainingSettings
from gistill.training.optimizer import Optimizer, orthogonalized

RATE, DECAY = 0.01, 0.2


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.hidden, self.gate = nn.Embedding(50, 40), nn.Linear(40, 64), nn.Linear(64, 1)


@given(st.integers(2, 40), st.integers(2, 40))
def test_singular_values_move_to_about_one_and_their_vectors_stay(rows, columns):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(rows, columns), full_matrices=False)
    found = left.T @ orthogonalized(left * torch.linspace(1, 20, len(right)) @ right) @ right.T
    assert found.diagonal().min() > 0.6 and found.diagonal().max() < 1.25
    torch.testing.assert_close(found, found.diagonal().diag(), atol=1e-3, rtol=0)


def test_no_gradient_is_no_update():
    assert not orthogonalized(torch.zeros(4, 6)).any()


@pytest.mark.parametrize("muon", [False, True])
def test_the_updates_are_pytorchs(muon):
    torch.manual_seed(0)
    ours = Net()
    theirs, before = copy.deepcopy(ours), copy.deepcopy(ours)
    optimizer = Optimizer(ours, TrainingSettings(muon=muon, weight_decay=DECAY), bfloat16=True)
    matrices = [theirs.embedding.weight, theirs.gate.weight] + [theirs.hidden.weight] * (not muon)
    groups = [{"params": matrices}, {"params": [theirs.hidden.bias, theirs.gate.bias], "weight_decay": 0}]
    references = [torch.optim.AdamW(groups, RATE, betas=(0.9, 0.99), weight_decay=DECAY)]
    if muon:
        references.append(torch.optim.Muon([theirs.hidden.weight], RATE, DECAY, adjust_lr_fn="match_rms_adamw"))
    for _ in range(4):
        for one, other in zip(ours.parameters(), theirs.parameters(), strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        optimizer.update(RATE)
        for reference in references:
            reference.step()
    for one, other, start in zip(ours.parameters(), theirs.parameters(), before.parameters(), strict=True):
        assert (one - other).norm() < 0.02 * (other - start).norm()
