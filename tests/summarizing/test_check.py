"""The check of written lines, and what a line that fails it gives way to."""

from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import FERRY, TOWER

from gistill import Summarizer
from gistill.runtime.locating import Models, english_vocabulary
from gistill.runtime.protocols import Draft, Traits
from gistill.summarizing.check import Checker
from gistill.summarizing.source import Source
from gistill.text.numbers import amounts
from gistill.text.scripts import script_of
from gistill.text.tokens import keys_of

COURT = """Ana Reis was cleared of theft on Monday. Ben Okafor was accused of fraud.
Ana and Ben ran the ferry company for twenty-five years. She has since moved to Velmora.
The court will not hear the appeal this winter. Carl Ionescu allegedly forged the harbour accounts.
The company denied that managers destroyed the ledgers. The council may close the old harbour.
The union plans to block the coast road. The harbour will reopen the north quay in May.
Ticket sales rose sharply last summer. The new ferry carries 200 passengers. The old pier has 40 berths.
Ilse Varga sued Ben Okafor over the contract. Dora Lind stole the anchor, a rival claimed.
The Australian owners paid $2.5 million for 1,000 shares in the U.S. firm."""

TALK = """Mira: I lost my passport at the station yesterday.
Tomas: That is bad luck. I broke my ankle playing tennis.
Mira: You should rest and take some aspirin.
Tomas: I will. The embassy issues new documents quickly."""


def checker(text):
    return Checker(Source.of([text]), english_vocabulary().is_common, script_of(text))


def kinds(text, line, before=None):
    return [fault.kind for fault in checker(text).faults(line, before)]


@pytest.mark.parametrize(
    ("line", "kind", "original"),
    [
        ("Greta Holm was cleared of theft.", "name", "Ana Reis was cleared"),
        ("The new ferry carries 300 passengers.", "number", "The new ferry carries"),
        ("The owners paid $2.5 billion for the shares.", "number", "The Australian owners"),
        ("The new ferry carries 40 passengers.", "number", "The new ferry carries"),
        ("The court will hear the appeal this winter.", "negation", "The court will not"),
        ("Managers destroyed the ledgers.", "negation", "The company denied"),
        ("Ana Reis was not cleared of theft.", "negation", "Ana Reis was cleared"),
        ("Carl Ionescu forged the harbour accounts.", "hedge", "Carl Ionescu allegedly"),
        ("The council closes the old harbour.", "hedge", "The council may"),
        ("The union blocks the coast road.", "hedge", "The union plans"),
        ("The harbour reopened the north quay.", "hedge", "The harbour will"),
        ("Dora Lind stole the anchor.", "hedge", "Dora Lind stole"),
        ("Ticket sales fell sharply last summer.", "opposite", "Ticket sales rose"),
        ("Ben Okafor was convicted of fraud.", "opposite", "Ben Okafor was accused"),
        ("Ana was accused of fraud.", "role", "Ben Okafor was accused"),
        ("Ben Okafor sued Ilse Varga over the contract.", "role", "Ilse Varga sued"),
        ("Ilse Varga sued Carl Ionescu over the contract.", "role", "Ilse Varga sued"),
        ("He has since moved to Velmora.", "role", "She has since"),
        ("The new ferry has 40 berths.", "join", "The old pier"),
        ("Ana Reis was cleared of theft and was accused of fraud.", "join", "Ben Okafor was accused"),
        ("Angry farmers burned tractors outside the court.", "invention", "The court will not"),
        ("Was cleared of theft on Monday.", "broken", "Ana Reis was cleared"),
    ],
)
def test_a_false_line_fails_and_points_to_what_the_source_says(line, kind, original):
    [verdict] = checker(COURT).verdicts(line)
    assert verdict.fault.kind == kind
    assert verdict.original.text.startswith(original)


@pytest.mark.parametrize(
    "line",
    [
        "Reis was cleared of theft.",
        "Ana Reis has since moved to Velmora.",
        "Ben ran the ferry company for 25 years.",
        "Ana Reis was cleared of theft and Ben Okafor was accused of fraud.",
        "The court refuses to hear the appeal.",
        "Carl Ionescu is suspected of forging the accounts.",
        "The old harbour could be closed by the council.",
        "Ben Okafor was sued by Ilse Varga.",
        "A rival says that Dora Lind stole the anchor.",
        "Owners from Australia bought 1000 shares of the US firm for $2,500,000.",
        "There is room for about 190 passengers on the new ferry.",
    ],
)
def test_a_sound_paraphrase_passes(line):
    assert kinds(COURT, line) == []


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        ("{} lost a passport at the station.", "Mira", "Tomas"),
        ("{} broke an ankle while playing tennis.", "Tomas", "Mira"),
        ("{} has a bad ankle.", "Tomas", "Mira"),
        ("{} suggests rest and aspirin.", "Mira", "Tomas"),
        ("The two talk, and {} says that the embassy issues documents quickly.", "Tomas", "Mira"),
    ],
)
@pytest.mark.parametrize(
    "labels", [("Mira", "Tomas"), ("Speaker 1", "Speaker 2"), ("#Guest1#", "#Guest2#"), ("Mira Lind", "Tomas Lind")]
)
def test_words_and_deeds_stay_with_their_speaker(line, right, wrong, labels):
    def labelled(text):
        return text.replace("Mira", labels[0]).replace("Tomas", labels[1])

    assert kinds(labelled(TALK), labelled(line.format(right))) == []
    assert "speaker" in kinds(labelled(TALK), labelled(line.format(wrong)))


def test_a_speaker_who_repeats_a_question_in_the_answer_has_not_asked_it():
    talk = "Mira: When does the bakery open?\nTomas: The bakery opens at dawn.\nMira: Thanks, I will go there."
    assert kinds(talk, "Mira asks when the bakery opens.") == kinds(talk, "Tomas says the bakery opens at dawn.") == []
    assert kinds(talk, "Mira and Tomas ask about the bakery.") == []
    for line in ("Tomas asks when the bakery opens.", "Mira says the bakery opens at dawn.", "Tomas thanks Mira."):
        assert kinds(talk, line) == ["speaker"]


def test_a_turn_passes_under_its_own_name_though_another_said_its_words_first():
    talk = "Mira: I love the old harbour.\nTomas: Do you? The old harbour is dirty.\nMira: I know."
    assert kinds(talk, "Tomas: The old harbour is dirty.") == []
    assert "speaker" in kinds(talk, "Tomas: I love the old harbour.")


VOYAGE = """Norland Lines has bought a yacht for Ben Reis, 37, the son of Carl Reis.
The company will repay the harbour loan. Ben Reis took the yacht out in January and sailed it to
Port Velmora without a crew. The mayor signed the permit. Crowds met him at Port Velmora."""


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Ben Reis, 37, took the yacht out in January.", []),
        ("Carl Reis took the yacht out in January.", ["role"]),
        ("Norland Lines will repay the harbour loan.", []),
        ("Norland Lines signed the permit.", ["join"]),
        ("Crowds met him at Port.", ["broken"]),
        ("NL has bought a yacht.", []),
        ("A yacht was bought for the RH.", ["name"]),  # though "repay the harbour" has those initials
    ],
)
def test_a_name_stays_whole_and_with_its_own_deeds(line, expected):
    assert kinds(VOYAGE, line) == expected


def test_a_line_is_not_said_twice():
    line = "Reis was cleared of theft."
    assert summary_from([f"{line}\n{line}"], COURT) == line


def test_a_pronoun_needs_the_right_person_before_it():
    line = "She has since moved to Velmora."
    assert kinds(COURT, line, "Ana Reis was cleared of theft.") == []
    assert kinds(COURT, line, "Dora Lind is a sailor.") == kinds(COURT, line) == ["role"]


@pytest.mark.parametrize("text", [COURT, TALK, TOWER, FERRY])
def test_the_sources_own_sentences_pass(text):
    verdicts = checker(text).verdicts(Source.of([text]).text)
    assert [verdict.fault for verdict in verdicts if verdict.fault] == []


def test_names_and_numbers_that_the_source_lacks_are_listed():
    check = checker("The U.S. firm built three towers, 412 metres tall, for 1,000 people in Velmora.")
    assert check.unsupported("Workers from the US built 3 towers for 1000 people in Velmora.") == []
    lacking = check.unsupported("Paris has a tower of 324 metres, like New York and five others.")
    assert lacking == ["Paris", "324", "New York", "five"]
    assert checker("东港市新图书馆开放，藏书120万册。").unsupported("北京图书馆藏书300万册") == ["300", "北京"]


@given(st.integers(1, 999), st.sampled_from([("thousand", "k", 3), ("million", "m", 6), ("billion", "bn", 9)]))
def test_a_number_has_one_value_however_it_is_written(number, scale):
    word, letter, power = scale
    whole = number * 10**power
    for text in (f"{whole:,}", str(whole), f"{number} {word}", f"{number}{letter}", f"{number}.0 {word}"):
        assert [value for _, _, value in amounts(keys_of(text))] == [str(whole)]


@given(st.lists(st.sampled_from([*keys_of(COURT + TALK), "Ana", "Mira", "Ben", "🙂", "9" * 400]), min_size=1))
def test_any_line_gets_a_verdict_whose_words_are_its_own(words):
    line = " ".join(words)
    for text in (COURT, TALK):
        assert all(set(fault.words.split()) <= set(words) for fault in checker(text).faults(line))


@dataclass
class Scripted:
    """A writer that says what it is told to."""

    drafts: list[str]
    traits: Traits
    network = None

    def reads(self, script):
        return True

    def count(self, texts):
        return [len(text.split()) for text in texts]

    def write(self, texts, **_):
        return [[Draft(text, -rank) for rank, text in enumerate(self.drafts)] for _ in texts]


def summary_from(drafts, text, pools_drafts=False, **options):
    writer = Scripted(drafts, Traits(500, 40, pools_drafts=pools_drafts))
    return Summarizer(Models(writer)).summarize(text, **options).text


@pytest.mark.parametrize("pools_drafts", [False, True])
@pytest.mark.parametrize("joined", ["Ana was accused of fraud.", "The new ferry will close in May."])
def test_halves_of_two_sentences_are_not_joined(joined, pools_drafts):
    text = "Ana was cleared of theft. Ben was accused of fraud. The new ferry is fast. The old pier will close in May. "
    text += FERRY
    assert summary_from([joined], text, pools_drafts, plain=True) == joined
    summary = summary_from([joined], text, pools_drafts)
    assert joined not in summary
    assert all(line in text for line in summary.split("\n"))


def test_a_false_chinese_headline_gives_way_to_a_clause_of_the_source():
    text = "白川银行原行长涉嫌挪用公款，金额高达两亿元。案件正在进一步侦办之中。"
    writer = Scripted(["白川银行原行长挪用公款"], Traits(500, 16))
    assert Summarizer(Models(writer)).summarize(text).text.startswith("白川银行原行长涉嫌挪用公款")


def test_a_faithful_draft_beats_a_likelier_false_one():
    drafts = ["Ana was accused of fraud.", "Okafor was accused of fraud."]
    assert summary_from(drafts, COURT) == drafts[1]


def test_a_line_that_fails_gives_way_to_the_sources_own_where_there_is_room():
    draft = "The court will hear the appeal.\nReis was cleared of theft."
    assert summary_from([draft], COURT) == "The court will not hear the appeal this winter.\nReis was cleared of theft."
    assert summary_from([draft], COURT, max_words=12) == "Reis was cleared of theft."


def test_a_turn_that_stands_in_for_a_line_keeps_its_speaker():
    summary = summary_from(["Mira lost a passport.\nMira broke an ankle playing tennis."], TALK)
    assert summary == "Mira lost a passport.\nTomas: I broke my ankle playing tennis."
