from collections import Counter
from itertools import product

import literal_gign
import numpy as np
import pytest
import tiny
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

from gistill.runtime.live import LiveEngine
from gistill.runtime.rules import Banned, NoRepeats
from gistill.runtime.search import search, shortlist
from gistill.text.vocabulary import END, LINE, PAD, START


def encoded(model, pairs):
    with torch.no_grad():
        return model.network.encode(tiny.batch(model, pairs))


def searched(model, memory, **options):
    engine = LiveEngine(model.network)
    return search(engine, engine.encoding_of(memory), **options)


@torch.no_grad()
def rescore(model, memory, row, outputs):
    target = pad_sequence([torch.tensor([*tokens, END]) for tokens in outputs], batch_first=True)
    return (
        model.network.teacher_force(memory.select(torch.full((len(outputs),), row)), target).log_probs.sum(1).tolist()
    )


@pytest.mark.parametrize(("preset", "size", "changes"), tiny.ARRANGEMENTS)
def test_drafts_have_their_teacher_forced_scores_in_any_batch(preset, size, changes):
    model, pairs = tiny.model(preset, size, changes), tiny.letter_pairs()
    memory, longest = encoded(model, pairs), [3, 9, 5, 7]
    together = searched(model, memory, beam=3, min_tokens=2, max_tokens=longest)
    for row, drafts in enumerate(together):
        outputs = [draft.tokens for draft in drafts]
        assert [draft.log_prob for draft in drafts] == pytest.approx(rescore(model, memory, row, outputs), abs=1e-3)
        assert all(2 <= len(tokens) <= longest[row] and min(tokens) >= LINE for tokens in outputs)
        [alone] = searched(model, encoded(model, [pairs[row]]), beam=3, min_tokens=2, max_tokens=longest[row])
        assert [draft.tokens for draft in alone] == outputs


@pytest.mark.parametrize("penalty", [0, 1])
def test_a_wide_beam_finds_what_exhaustive_search_finds(penalty):
    model = tiny.model(words=["a", "b"])
    memory = encoded(model, [(["a", "x", "b"], [])])
    outputs = [list(tokens) for length in (1, 2, 3) for tokens in product(range(LINE, LINE + 4), repeat=length)]
    scores = [
        total / (len(tokens) + 1) ** penalty
        for tokens, total in zip(outputs, rescore(model, memory, 0, outputs), strict=True)
    ]
    [drafts] = searched(model, memory, beam=100, max_tokens=3, length_penalty=penalty)
    assert drafts[0].tokens == outputs[scores.index(max(scores))]


@torch.no_grad()
def test_a_beam_of_one_takes_the_likeliest_token_each_time():
    model = tiny.model()
    memory = encoded(model, tiny.letter_pairs(1))
    [[draft]] = searched(model, memory, beam=1, min_tokens=6, max_tokens=6)
    state = model.network.start(memory)
    for previous, token in zip([START, *draft.tokens], draft.tokens, strict=False):
        step = model.network.step(memory, state, torch.tensor([[previous]]))
        state = step.state
        assert token == LINE + step.log_probs[0, 0, LINE:].argmax()
    assert not draft.complete


def test_the_batched_search_writes_what_a_literal_one_does():
    model, pairs = tiny.model("gign", "paper"), tiny.letter_pairs()
    found = searched(model, encoded(model, pairs), beam=3, min_tokens=12, max_tokens=12, rules=[NoRepeats(3)])
    expected = [literal_gign.beam_search(model.network, tiny.batch(model, [pair]), 3, 12) for pair in pairs]
    assert [drafts[0].tokens for drafts in found] == expected


def test_samples_follow_the_models_distribution():
    model = tiny.model(words=["a", "b"])
    model.network.output.bias.data[PAD] = -30
    memory = encoded(model, [(["a", "x", "b"], [])])
    found = searched(
        model,
        memory.select(torch.zeros(4000, dtype=int)),
        beam=1,
        min_tokens=0,
        max_tokens=3,
        sample=np.random.default_rng(0),
    )
    counts = Counter(tuple(draft.tokens) for [draft] in found if draft.complete)
    outputs = [tokens for tokens, _ in counts.most_common(5)]
    expected = torch.tensor(rescore(model, memory, 0, outputs)).exp().tolist()
    assert [counts[tokens] / 4000 for tokens in outputs] == pytest.approx(expected, abs=0.02)


def test_blocking_stops_repeated_trigrams():
    model = tiny.model("gign", "paper")
    memory = encoded(model, tiny.letter_pairs())

    def repeats(rules):
        found = searched(model, memory, beam=3, min_tokens=20, max_tokens=20, rules=rules)
        outputs = [draft.tokens for drafts in found for draft in drafts]
        return sum(18 - len(set(zip(tokens, tokens[1:], tokens[2:], strict=False))) for tokens in outputs)

    assert repeats([]) > 0
    assert repeats([NoRepeats(3)]) == 0


def test_rules_that_leave_no_word_still_leave_a_draft():
    model = tiny.model(words=["a"])
    banned = np.ones((1, len(model.vocabulary)), bool)
    banned[0, [END, LINE + 1]] = False
    [drafts] = searched(
        model,
        encoded(model, [(["a"], [])]),
        beam=2,
        min_tokens=9,
        max_tokens=12,
        rules=[Banned(banned), NoRepeats(2)],
    )
    assert drafts[0].tokens == [LINE + 1] * 2


@given(st.integers(1, 5_000), st.integers(1, 12), st.floats(0, 1))
def test_the_shortlist_holds_each_rows_best_scores(words, count, banned):
    torch.manual_seed(words)
    scores = torch.randn(6, words).masked_fill(torch.rand(6, words) < banned, -torch.inf)
    tokens = torch.from_numpy(shortlist(scores.numpy(), count))
    assert torch.equal(scores.gather(1, tokens), scores.topk(min(count, words)).values)
    assert all(len(set(row)) == len(row) for row in tokens.tolist())
