"""A reworded sentence claims no more than it did."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.text.english import word_set
from gistill.text.rewording import rewordings, shortened_like
from gistill.text.tokens import words_of


@pytest.mark.parametrize(
    ("sentence", "shortest"),
    [
        ("The bridge is safe, engineers said.", "Engineers said the bridge is safe."),
        ("Ana Li took a bribe, a court heard yesterday.", "A court heard Ana Li took a bribe."),
        ("However, Ana Li, 52, said that she had resigned.", "Ana Li said she had resigned."),
        ("Ana Li (left), who chairs the trust, has sold the ferry.", "Ana Li has sold the ferry."),
        ("The police charged a man on Monday with theft.", "The police charged a man with theft."),
        ("Ana Li, 52, who chairs it, spoke.", "Ana Li spoke."),
    ],
)
def test_details_go_and_whoever_says_it_comes_first(sentence, shortest):
    assert rewordings(sentence)[0] == shortest


@pytest.mark.parametrize(
    "sentence",
    [
        "Ana Li has died, her son said.",
        "A man was arrested in Alta, the Finnmark, Norway, Harbour Office said.",
        "'The bridge is safe,' engineers said.",
        "She wrote: 'My son Ola, 12, said that he was ill.'",
        "The ferry did not sail on Monday after the storm.",
        "The shop is open on Sunday for bread.",
        "The pictures in his book, Babies, reveal them as they swim, chubby-cheeked and playful.",
        "The boy, Ola Berg, was found.",
        "A watch with a blue face, rubber strap and red hands, is for sale.",
        "The mayor, who allegedly took a bribe, has resigned.",
        "Li said that the ferry was sold and that nobody knew.",
    ],
)
def test_what_cannot_be_spared_stays(sentence):
    assert rewordings(sentence) == [sentence]


WORDS = sorted(word_set("But Ana Li 52 said that the police not on Monday after left pictured was if"))


@given(st.lists(st.sampled_from([*WORDS, *",()'."]), min_size=1))
def test_no_word_is_added_and_no_negation_or_condition_lost(tokens):
    sentence = " ".join(tokens).replace(" ,", ",").replace(" .", ".").replace("( ", "(").replace(" )", ")")
    for line in rewordings(sentence):
        assert set(words_of(line)) <= set(words_of(sentence))
        assert "pictured" in tokens or {"not", "if"} & set(tokens) <= set(words_of(line))


@pytest.mark.parametrize(
    ("sentence", "version", "is_kept"),
    [
        ("Ana Li, the mayor, has sold the ferry after a row.", "Ana Li has sold the ferry.", True),
        ("As the crowd sat down in Oslo on Sunday, a fire began.", "As the crowd sat down in Oslo.", False),
        ("They were trapped in a system which punished them.", "They were trapped in a system.", False),
        ("Li said he did not bite Ola - before admitting it.", "Li said he did not bite Ola.", False),
        ("Norwegian striker Ola Berg scored twice on Sunday.", "Ola Berg scored twice.", True),
        ("Li was due to start this week.", "Li is due to start this week.", False),
        ("It carried 283 people from Oslo.", "It carried 283 people in Oslo.", False),
        ("The duchess was applauded by the crowd.", "The duchess applauded by the crowd.", False),
        ("Ola is one of 70 people who have the disease.", "Ola is one of 70 people.", False),
        ("Li wrote as her husband, Ola Berg, worked in Oslo.", "Li wrote as her husband, Ola Berg.", False),
        ("Li last won it on May 23, 2013.", "Li last won it on May 23.", False),
        ("Li has testified as a witness in other Oslo trials.", "Li has testified as a witness.", False),
        ("Li soaked a cloth in green tea.", "Li soaked a cloth.", False),
        ("Li has trained with Ola Berg.", "Li has trained with ola berg.", False),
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
    assert shortened_like(sentence, version) == (version if is_kept else sentence)


@pytest.mark.parametrize(
    ("sentence", "version", "expected"),
    [
        ("Li sold the ferry after a row.", "Li sells the ferry.", "Li sold the ferry."),
        ("Tests have shown that the pier is safe.", "the pier is safe.", "The pier is safe."),
        (
            "The mayor, Ana Li, was fined £90 after a row.",
            "The mayor was fined £90.",
            "The mayor, Ana Li, was fined £90.",
        ),
    ],
)
def test_its_safe_changes_are_kept_without_the_others(sentence, version, expected):
    assert shortened_like(sentence, version) == expected


def test_a_version_with_no_words_leaves_the_sentence_whole():
    assert shortened_like("A red ferry!!", "!!") == "A red ferry!!"
