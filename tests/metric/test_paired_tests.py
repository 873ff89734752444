from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistill.metric import paired_difference, paired_differences


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.mark.parametrize("errors", [0.5, 1, 2, 2.5])
def test_p_value_and_interval_are_those_of_normal_theory(errors):
    baseline, gains = noise(2, 400)
    gains = (gains - gains.mean()) / gains.std() + errors / 20
    found = paired_difference(10 * baseline + gains, 10 * baseline)
    assert found.p_value == pytest.approx(2 * NormalDist().cdf(-errors), rel=0.1, abs=0.012)
    assert found.interval == pytest.approx(((errors - 1.96) / 20, (errors + 1.96) / 20), abs=0.012)
    assert found.adjusted_p_value == found.p_value


def test_adjusting_keeps_false_alarms_among_equal_systems_rare():
    trials = [paired_differences(list(noise(6, 100, seed=seed))).values() for seed in range(30)]
    assert sum(any(test.p_value < 0.05 for test in tests) for tests in trials) >= 7
    assert sum(any(test.adjusted_p_value < 0.05 for test in tests) for tests in trials) <= 4


def test_a_clear_gain_survives_among_many_systems():
    systems = noise(12, 200)
    systems[-1] += 1
    assert all(
        test.adjusted_p_value < 0.01 for (ours, _), test in paired_differences(list(systems)).items() if ours == 11
    )


@pytest.mark.parametrize(
    ("wins", "ties", "p_value"), [(0, 9, 1), (1, 0, 1), (4, 0, 0.125), (4, 96, 0.125), (30, 0, 1 / 1001)]
)
def test_a_few_wins_prove_no_more_than_the_sign_test_allows(wins, ties, p_value):
    assert paired_difference([0.3] * wins + [0.1] * ties, [0.1] * (wins + ties)).p_value == pytest.approx(p_value)


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.sampled_from([0, 100 / 3, 50, 100])] * 3), min_size=1, max_size=20), st.integers(0, 9))
def test_a_pair_is_the_same_alone_and_from_the_other_side(texts, seed):
    systems = list(zip(*texts, strict=True))
    together = paired_differences(systems, seed=seed)
    assert sorted(together) == [(1, 0), (2, 0), (2, 1)]
    found, mirrored = together[2, 1], -paired_difference(systems[1], systems[2], seed=seed)
    assert [found.mean, *found.interval, found.p_value] == pytest.approx(
        [mirrored.mean, *mirrored.interval, mirrored.p_value]
    )
    assert 0 < found.p_value <= found.adjusted_p_value <= 1
