"""A shortening claims no more than its sentence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.text.english import word_set
from gistill.text.shortening import keeps_the_claim, shortenings
from gistill.text.tokens import words_of


def all_of(sentence):
    return set(shortenings(sentence, 3, 40))


@pytest.mark.parametrize(
    ("sentence", "headline"),
    [
        ("Ana Li, 52, has resigned as mayor after a row over £9,000.", "Ana Li has resigned as mayor"),
        ("In this paper, we propose a faster parser, which needs no grammar.", "We propose a faster parser"),
        ("Tests on Monday showed that the bridge is safe.", "The bridge is safe"),
        ("The Harbour Trust (HT) has sold its last ferry in Oslo.", "The Harbour Trust has sold its last ferry"),
        ("The library will reopen at 9 a.m.", "The library will reopen at 9 a.m."),
    ],
)
def test_asides_openings_and_tails_may_go(sentence, headline):
    assert headline in all_of(sentence)


@pytest.mark.parametrize(
    ("sentence", "governor"),
    [
        ("Neighbours have voiced fears that the boy was taken by a gang in Leeds.", "fears"),
        ("The mayor took a bribe in Rome, her rival claimed.", "claimed"),
        ("According to a rumour, the firm has cut 500 jobs.", "rumour"),
        ("The plant will close in March, unless a buyer is found.", "unless"),
        ("If talks fail, the union will strike on Monday.", "If"),
        ("A teacher was arrested for murder on Tuesday, but was later cleared.", "cleared"),
        ("The drug is safe for young children at low doses.", "low doses"),
        ("The drug is safe in small doses (below 5 mg) and can be given at home.", "small doses"),
        ("The court has to decide whether the firm was entitled to refuse.", "whether"),
        ("No study has found that the dye causes cancer.", "No study"),
        ("The minister didn't resign after the vote.", "after the vote"),
        ("After the raids on Oslo, Bergen and Alta, the army has withdrawn.", "army"),
        ("We study the map f(x) on a torus.", "f(x)"),
        ("The issue is whether a time limit, which bars the claim, was lawful.", "lawful"),
        ("The coin was used in the years 310 BC – 298 BC.", "298"),
        ("The mother of the killer has written a book.", "mother"),
        ("Children with asthma are more likely to miss school.", "with asthma"),
    ],
)
def test_what_governs_a_claim_stays_with_it(sentence, governor):
    assert all(governor in line for line in all_of(sentence))


@given(st.lists(st.sampled_from([*sorted(word_set("the Ana has sold we that and in not 3,000 U.S.")), *",():—'.?"])))
def test_it_only_leaves_words_out(tokens):
    for line in all_of(sentence := " ".join(tokens)):
        remaining = iter(words_of(sentence))
        assert all(word in remaining for word in words_of(line))


@pytest.mark.parametrize(
    ("sentence", "version", "is_kept"),
    [
        ("The mayor, Ana Li, has resigned after a long row.", "The mayor resigned.", True),
        ("Norwegian striker Ola Berg scored twice on Sunday.", "Ola Berg scores twice.", True),
        ("The brother of the mayor was jailed for fraud.", "The mayor was jailed for fraud.", False),
        ("The former mayor was jailed for fraud.", "The mayor was jailed for fraud.", False),
        ("He would be the fifth inmate executed in Texas.", "He would be the fifth inmate in Texas.", False),
        ("Mary: The plan is a disaster.", "The plan is a disaster.", False),
        ("It was the only Irish firm to win.", "It was the only firm to win.", False),
        ("Li was the first to swim it and run it.", "Li was the first to swim it.", False),
        ("The firm has not cut any jobs.", "The firm has cut any jobs.", False),
        ("The mayor took a bribe, her rival claimed.", "The mayor took a bribe.", False),
        ("Ana was cleared and Ben was accused of fraud.", "Ana was accused of fraud.", False),
    ],
)
def test_a_writers_version_may_leave_out_only_what_governs_nothing(sentence, version, is_kept):
    assert keeps_the_claim(sentence, version) == is_kept
