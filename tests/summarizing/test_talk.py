"""Written summaries of dialogues: what is said of a speaker has to be what the turns give to that speaker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.runtime.locating import Models
from gistill.runtime.protocols import Draft
from gistill.summarizing.check import Checker
from gistill.summarizing.limits import Limit
from gistill.summarizing.source import Source
from gistill.summarizing.talk import agreed_lines, tells_who
from gistill.text.addressing import names_of
from gistill.text.cast import cast_of

TURNS = [
    ("Speaker 1", "Good morning, Ingrid. I have lost my ticket. Could you print a new ticket?"),
    ("Speaker 2", "Of course, Mr. Berg. I don't have any paper today. You should ask at the harbour office."),
    ("Speaker 1", "Is the ferry cancelled? I want to visit my sister."),
    ("Speaker 2", "The ferry leaves in a quarter of an hour. If it rains, I will close the pier."),
]
TALK = "\n".join(f"{label}: {words}" for label, words in TURNS)
CHECKER = Checker(Source.of([TALK]), Models().is_common("Latin"))


def agreed(*texts, **limits):
    return agreed_lines([Draft(text, 0.0) for text in texts], CHECKER, Limit(**limits))


@pytest.mark.parametrize(
    "line",
    [
        "Speaker 1 has lost Speaker 1's ticket.",
        "Mr. Berg wants to visit his sister.",
        "Mr. Berg asks Ingrid to print a new ticket.",
        "Ingrid doesn't have any paper.",
        "Ingrid advises Mr. Berg to ask at the harbour office.",
        "Ingrid tells Mr. Berg the ferry leaves in a quarter of an hour.",
        "Speaker 1 and Speaker 2 talk about the ferry.",
    ],
)
def test_the_turns_bear_out_a_true_line(line):
    assert line in CHECKER.vouched([line])


@pytest.mark.parametrize(
    "line",
    [
        "Ingrid has lost a ticket.",
        "Mr. Berg has lost Ingrid's ticket.",
        "Ingrid asks Mr. Berg to print a new ticket.",
        "Ingrid asks Speaker 2 to print a new ticket.",  # who is Ingrid
        "Ingrid and Speaker 2 talk about the ferry.",
        "Ingrid has paper.",
        "Mr. Berg tells Ingrid the ferry is cancelled.",  # He only asked.
        "Mr. Berg wants to ask at the harbour office.",
        "Ingrid will close the pier.",
        "Ingrid tells Mr. Berg the ferry leaves in an hour.",
        "Mr. Berg wants to visit the harbour office.",
        "Ingrid refuses to have any paper.",
        "Mr. Berg wants to visit my sister.",
        "Mr. Berg's ticket.",
    ],
)
def test_the_turns_do_not_bear_out_a_false_or_broken_line(line):
    assert line not in CHECKER.vouched([line])


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Speaker 2 asks Ingrid about the ferry.", "speaker"),
        ("Ingrid and Speaker 2 talk about the ferry.", "speaker"),
        ("Speaker 1 asks Ingrid about the ferry.", None),
        ("Mr. Berg describes Mr. Berg's sister.", None),
    ],
)
def test_no_writer_may_take_a_speakers_name_and_label_for_two_people(line, kind):
    [verdict] = CHECKER.verdicts(line)
    assert (verdict.fault and verdict.fault.kind) == kind


@pytest.mark.parametrize(
    ("words", "true", "false"),
    [
        ("We rented a car. Let's drive north.", "Ana and Ben will drive north.", "Ana and Ben rented a car."),
        ("I hope you can show Ola the town.", "Ben will show Ola the town.", "Ana will show Ola the town."),
        ("Visit Bergen. Oh, I'd probably go to Oslo.", "Ana suggests visiting Bergen.", "Ana suggests going to Oslo."),
        ("You met my new cook.", "Ana and Ben talk about Ana's new cook.", "Ana and Ben talk about Ben's new cook."),
        ("I need you to sign the form.", "Ana wants Ben to sign the form.", "Ben wants Ben to sign the form."),
        ("I want to try the soup.", "Ana wants to try the soup.", "'Ana wants to try the soup."),
    ],
)
def test_a_turn_is_not_read_for_more_than_it_says(words, true, false):
    checker = Checker(Source.of([f"Ana: {words}\nBen: All right.\nAna: Good.\nBen: Bye."]), Models().is_common("Latin"))
    vouched = checker.vouched([true, false])
    assert true in vouched
    assert false not in vouched


def test_a_claim_goes_to_the_right_speaker_and_a_false_half_is_left_out():
    assert agreed("Ingrid wants to visit a sister and Ingrid will close the pier.") == [
        "Mr. Berg wants to visit a sister."
    ]
    assert agreed("The pier is cancelled.") == []


def test_lines_of_several_drafts_come_in_the_order_of_the_talk_and_once():
    late, early = "Mr. Berg wants to visit his sister.", "Mr. Berg has lost his ticket."
    drafts = (f"{late}\n{early}", f"{late}\nMr. Berg lost the ticket.", f"{early}\n{late}")
    assert agreed(*drafts) == [early, late]
    assert agreed(*drafts, lines=1) == [late]


def test_notes_that_name_no_speaker_are_left_to_the_other_rules():
    assert tells_who([Draft("Ingrid has no paper.", 0.0)], CHECKER)
    assert not tells_who([Draft("Lost ticket. Sent to the harbour office.", 0.0)], CHECKER)


@given(st.lists(st.sampled_from([*TALK.split(), "and", "but", "tells", "asks", "about", "'s", "he", "#"]), max_size=12))
def test_whatever_is_borne_out_has_only_the_lines_own_words_and_the_speakers_names(words):
    for line in CHECKER.vouched([" ".join(words)]):
        assert set(line.replace(".", " ").replace(",", " ").split()) <= {
            *" ".join(words).replace(".", " ").replace(",", " ").split(),
            *("Ingrid", "Mr", "Berg"),
        }


def test_numbered_speakers_are_read_under_the_names_that_they_call_each_other():
    assert names_of(TURNS) == {"Speaker 1": "Mr. Berg", "Speaker 2": "Ingrid"}
    cast = cast_of(TALK)
    assert cast.text.startswith("Mr. Berg: Good morning, Ingrid. Mr. Berg has lost Mr. Berg's ticket.")
    assert cast.named("Speaker 2 helps.") == cast.labelled("Ingrid helps.") == "Ingrid helps."


@pytest.mark.parametrize(
    "words",
    [
        "This is my friend, Ola.",
        "I grew up in Portland, Oregon.",
        "Yogurt, because it keeps.",
        "Thanks, Doctor.",
        "The letter ends there. Yours, Ola.",
        "Thanks, Ola. Ola is kind, and Ola is early.",
    ],
)
def test_other_capitals_are_no_speakers_name(words):
    assert names_of([("Speaker 1", "And then?"), ("Speaker 2", words)]) == {}
