"""A shortening claims no more than its sentence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.text.english import word_set
from gistill.text.shortening import shortenings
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
        ("Ana, Attached is the budget for next year.", "Attached is the budget for next year"),
        ("Parsers are slow, and in this paper we propose a faster one.", "We propose a faster one"),
        ("Ana Li (born 4 May 1950) is a Danish poet.", "Ana Li is a Danish poet"),
        ("But a local binman has been exposed as the culprit.", "A local binman has been exposed as the culprit"),
        ("This is the moment a thief was caught in the act.", "A thief was caught in the act"),
        ("Dear Ana, Ola has added you to the crew list.", "Ola has added you to the crew list"),
        ("Based on tests with small boats, we propose a new hull.", "We propose a new hull"),
        ("We lift these limits and propose a hull for ice.", "We propose a hull for ice"),
        ("Here, we close this gap by introducing a hull for ice.", "We introduce a hull for ice"),
        ("To save fuel, here we present a hull for ice.", "We present a hull for ice"),
        ("Ola Berg (b. 1945) is a Norwegian pilot.", "Ola Berg is a Norwegian pilot"),
        ("Sally, I have signed the berth contract.", "I have signed the berth contract"),
        ("This is the moment two pilots were saved.", "Two pilots were saved"),
        ("The ferry has called at all three ports: Oslo, Bergen and Alta.", "The ferry has called at all three ports"),
        ("We propose to solve this problem with a hull for ice.", "We propose a hull for ice"),
        ("Li angered the crew by selling the ferry.", "Li angered the crew"),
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
        ("The driver was drunk, police said.", "police said"),
        ("The driver was drunk, said Ana Li, a neighbour.", "said Ana Li"),
        ("The drug is approved (in adults) for migraine.", "in adults"),
        ("The firm broke the Harbours (Scotland) Act last year.", "(Scotland) Act"),
        ("Ola is one of 70 people who have the disease.", "the disease"),
        ("The old shop is, in fact, a hospital for dolls.", "hospital"),
        ("The case concerns a row between the trust, a charity, and the press.", "the press"),
        ("The team has played in Oslo, Bergen, Alta, and Narvik.", "Narvik"),
        ("The office is shut from Monday, July 10 to Friday, July 14.", "July 14"),
        ("We show that our model, which we call Ola, generates good maps.", "maps"),
        ("The loss was felt by all but in Alta -- the north at least -- it was cheered.", "cheered"),
        ("Many tasks including, for example, parsing, can be done faster.", "parsing"),
        ("We study deep nets and show that the hard part of them is the start.", "nets"),
        ("The codes were made for use on the Harbour Corpus.", "Corpus"),
        ("We have met and we urge -- with the state -- that all trips be put off.", "trips"),
        ("Li's last chance has faded after Ola, his horse in the race was withdrawn.", "withdrawn"),
        ("The firm broke the Legal Aid, Sentencing and Courts Act.", "Act"),
        ("A father has discovered that photos of him were stolen.", "father"),
        ("While the crew kept the ferry afloat, the pilot has fled.", "pilot"),
        ("The ferry will be closed when the wind is strong.", "wind"),
        ("Based on the promising results of tests on small boats, we propose a new hull.", "propose"),
        ("Though Lyn won on Sunday, the club's owner is unhappy.", "Lyn"),
        ("Rivals have written to the board and call her post at Yale unacceptable.", "unacceptable"),
        ("Li sued the pair because they were related to a driver who hit his son.", "his son"),
        ("We cannot close this gap by proposing a new hull.", "cannot"),
        ("We will study this later and propose a new hull.", "will"),
        ("We give an account of how small boats, such as skiffs, ride a wave.", "wave"),
        ("We study, in this paper, a hull for ice.", "hull"),
        ("Ana Li was one of the main figures in the Norwegian ferry trade.", "ferry trade"),
        ("The pier was shut because: the piles have rotted.", "piles"),
        ("Critics loved Harbour Wars - The Last Ferry.", "Last Ferry"),
        ("Li believes that if Lyn are able to win in Oslo, then they can save the season.", "season"),
        ("A year after the ferry was sold in Oslo, fares have doubled.", "fares"),
        ("This appeal concerns the scope and the lawfulness, of a harbour rule.", "rule"),
        ("Measuring ten feet, the hut, built in 1950, is the price of a house.", "hut"),
        ("Ola, also known as Olav is the first album by Li, released in 1991.", "album"),
        ("Li earned twice as much as the mayor did.", "mayor"),
    ],
)
def test_what_governs_a_claim_stays_with_it(sentence, governor):
    assert all(governor in line for line in all_of(sentence))


@pytest.mark.parametrize(
    ("sentence", "stub"),
    [
        ("We propose a new way: by measuring the tide, we save fuel.", "tide"),
        ("Li has got into all three schools: Alta College, Oslo College, Bergen College.", "Alta College"),
        ("Ana, As Li is away and the crew is ill, I have hired a pilot.", "ill"),
        ("Guards were posted at the port, allegedly after a threat.", "allegedly"),
        ("We propose a new way: rather than guessing the tide, we measure it.", "tide"),
    ],
)
def test_it_does_not_end_on_what_opens_the_next_clause(sentence, stub):
    lines = all_of(sentence)
    assert lines and not any(line.endswith(stub) for line in lines)


def test_a_numbered_list_is_not_cut_after_its_first_item():
    lines = all_of("We propose a boat with two parts: (1) a hull for ice, which is steel, and (2) a sail.")
    assert lines and all("(2)" in line for line in lines if "(1)" in line)


@given(st.lists(st.sampled_from([*sorted(word_set("the Ana has sold we that and in not 3,000 U.S.")), *",():—'.?"])))
def test_it_only_leaves_words_out(tokens):
    for line in all_of(sentence := " ".join(tokens)):
        remaining = iter(words_of(sentence))
        assert all(word in remaining for word in words_of(line))
