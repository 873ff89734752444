"""Weighing texts and choosing among lines, without a model, beside plain sums over counted words."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.summarizing.limits import Limit
from gistill.summarizing.lines import Line, Room, best_lines
from gistill.summarizing.salience import Salience
from gistill.summarizing.source import Source
from gistill.summarizing.words import Words

WORDS = ["fog", "boat", "port", "crew", "radar", "wind"]
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=1, max_size=6)


def salience_of(sentences, once, again=0.0, pair=0.0):
    words = Words.of(Source.of([" ".join(sentence) + "." for sentence in sentences]))
    chances = np.array([once.get(word, 0.0) for word in words.numbering])
    pairs = pair * (words.bigram_words[1] < len(chances))
    return Salience.of(words, chances, np.full(len(chances), again), pairs)


def counted(sentences, source, once, again, pair):
    """The matches expected of these sentences: each further use of a word is less likely by one ratio."""
    uses = Counter(word for sentence in sentences for word in sentence if any(word in each for each in source))
    bigrams = {bigram for each in sentences for bigram in pairwise(each)} & {b for s in source for b in pairwise(s)}
    return sum(once[word] * again**use for word in uses for use in range(uses[word])) + len(bigrams) * pair * 0.3


@given(texts, texts, st.fixed_dictionaries(dict.fromkeys(WORDS, st.floats(0.1, 1))), st.floats(0, 0.9))
def test_gains_add_up_to_the_matches_expected_of_all_that_is_said(source, said, once, again):
    salience = salience_of(source, once, again, pair=0.3)
    for sentences, offers in ((said, salience.offers(said)), (source, salience.story)):
        unsaid, total = salience.nothing_said, 0.0
        for number in range(len(sentences)):
            assert offers.gains(unsaid)[number] == pytest.approx(offers.gain(number, unsaid))
            total, unsaid = total + offers.gain(number, unsaid), offers.after(number, unsaid)
        assert total == pytest.approx(counted(sentences, source, once, again, 0.3))


@given(texts, st.fixed_dictionaries(dict.fromkeys(WORDS, st.floats(0.1, 1))))
def test_the_lazy_order_is_that_of_a_full_comparison(source, once):
    salience, left, said = salience_of(source, once, 0.2), list(range(len(source))), []
    for number in salience.story.by_new_salience(list(left), salience.nothing_said):
        before = counted(said, source, once, 0.2, 0)
        worth = {
            at: (counted([*said, source[at]], source, once, 0.2, 0) - before) / (len(source[at]) + 12) for at in left
        }
        assert worth[number] == pytest.approx(max(worth.values()))
        left.remove(number)
        said.append(source[number])
    assert not left


@given(st.fixed_dictionaries(dict.fromkeys(WORDS, st.floats(0.1, 1))), st.integers(1, 6))
def test_unrelated_lines_are_kept_while_they_raise_the_expected_rouge(once, limit):
    lines, best_first = [Line(word, place) for place, word in enumerate(WORDS)], sorted(once.values(), reverse=True)
    kept = best_lines(lines, salience_of([WORDS], once), Room(Limit(words=limit), 99, 3))
    best = max(sum(best_first[:count]) / (count + 3) for count in range(1, limit + 1))
    assert sum(once[line.text] for line in kept) / (len(kept) + 3) == pytest.approx(best)


@pytest.mark.parametrize(("words", "expected"), [(3, {0}), (6, {1, 2}), (9, {0, 1, 2})])
def test_a_pronoun_comes_with_its_person_or_not_at_all(words, expected):
    lines = [Line("Ana won.", 0), Line("Ben sang badly.", 1), Line("He took gold.", 2, 0, frozenset({"ben"}), 1)]
    salience = salience_of([line.words for line in lines], {"ana": 0.5, "ben": 0.1, "took": 1, "gold": 1})
    assert {line.place for line in best_lines(lines, salience, Room(Limit(words=words), 99, 9, True))} == expected


def test_a_line_is_not_said_twice_in_other_words():
    lines = [Line("Fog hid port radar.", 0), Line("Radar port fog.", 1), Line("Crew swam.", 2)]
    salience = salience_of([line.words for line in lines], dict.fromkeys([*WORDS, "hid"], 0.9), again=0.9)
    assert [line.place for line in best_lines(lines, salience, Room(Limit(), 99, 99, True))] == [0, 2]
