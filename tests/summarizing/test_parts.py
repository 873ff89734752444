"""Cuts, checks, reading and keeping, without a model."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.summarizing.alignment import align
from gistill.summarizing.cuts import shortenings
from gistill.summarizing.keeping import Line, keep_lines
from gistill.summarizing.limits import Limit
from gistill.summarizing.reading import by_new_salience, fill_window
from gistill.summarizing.rendering import excerpt, render, sentence_slices
from gistill.summarizing.salience import Salience, grams_of
from gistill.summarizing.source import Source
from gistill.summarizing.standalone import antecedent, doubt_of, is_inside_quotation
from gistill.summarizing.trust import Checker
from gistill.text.tokens import tokenize
from gistill.text.vocabulary import Vocabulary


def versions(sentence):
    tokens = tokenize(sentence)
    return [excerpt(tokens, version) for version in shortenings(tokens)]


@pytest.mark.parametrize(
    ("sentence", "shorter"),
    [
        ("Velmora (CNN) -- The harbour wall fell into the sea.", "The harbour wall fell into the sea."),
        ("However, the harbour wall also fell into the sea.[12]", "The harbour wall fell into the sea."),
        (
            "Ilse Varga (pictured), 52, of Velmora, opened the new harbour wall.",
            "Ilse Varga opened the new harbour wall.",
        ),
        ("The ferry was towed to port after it lost its radar.", "The ferry was towed to port."),
        ("On top of that, the crew reached the nearest port.", "The crew reached the nearest port."),
        ("After a long night, the crew reached the nearest port.", "The crew reached the nearest port."),
        ("The crew reached the nearest port, where doctors met them.", "The crew reached the nearest port."),
        ("Veteran ferry captain Ilse Varga has won a bravery award.", "Ilse Varga has won a bravery award."),
    ],
)
def test_asides_and_afterthoughts_may_go(sentence, shorter):
    assert shorter in versions(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "The captain did not leave the ship because he was afraid.",
        "The captain stole the money from the safe, but he denies it.",
        "The captain stole the money from the safe, a rival said.",
        "The harbour will close for the winter when the ice returns.",
        "If the ice returns this winter, the harbour will close early.",
        "A sailor injured in a bad fall after a party has died.",
        "A sailor who ended up getting lost while racing still won the cup.",
        "The crane is now the tallest steel structure in Velmora.",
        'She said: "We reached the port after a long night, which was lucky."',
        "The port installed a new vessel traffic service (VTS) radar.",
        "The crew packed ropes, lamps, maps, and a spare radio.",
    ],
)
def test_no_cut_breaks_a_sentence_or_changes_its_claim(sentence):
    assert versions(sentence) == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "By Ilse Varga",
        "Scroll down for video.",
        "Figure 2: The harbour wall.",
        "Hi all,",
        "a method that moves the ferry to the nearest port.",
        "(1) The crew was trained with the new radar, and",
        "Results and discussion",
        "Ilse Varga celebrates with her crew at the quay.",
        'We are ready," she said.',
    ],
)
def test_bylines_captions_and_fragments_are_doubted(text):
    assert doubt_of(text) >= 0.3 > doubt_of("By noon the ferry had reached the harbour.")


def test_context_shows_pronouns_and_quotations():
    sentences = [
        "Ben was accused of fraud.",
        'He said: "It is false.',
        "The books are clean.",
        'Ask anyone."',
        "The trial began.",
    ]
    assert ["ben" in antecedent(sentences, at) for at in range(3)] == [False, True, False]
    assert [is_inside_quotation(sentences, at) for at in (1, 2, 4)] == [False, True, False]


def test_a_turn_of_a_dialogue_needs_its_speaker():
    turns = ["Ana: The ferry is late.", "Ben: I know.", "I forgot the fuel.", "Ana: Again?"]
    assert [antecedent(turns, at) for at in range(4)] == [set(), set(), {"ben"}, set()]


def checker(text):
    return Checker(Source([text]), {"workers", "police"}.__contains__)


def test_names_and_numbers_that_the_source_lacks_are_listed():
    check = checker("The U.S. firm built three towers, 412 metres tall, for 1,000 people in Velmora.")
    assert check.unsupported("Workers from the US built 3 towers for 1000 people in Velmora.") == []
    assert check.unsupported("Paris has a tower of 324 metres, like New York and five others.") == [
        "Paris",
        "324",
        "New York",
        "five",
    ]
    assert checker("东港市新图书馆开放，藏书120万册。").unsupported("北京图书馆藏书300万册") == ["300", "北京"]


@pytest.mark.parametrize(
    ("line", "misquoted"),
    [
        ("Ana was accused of fraud.", "Ben was accused of fraud."),
        ("The court will hear the case today.", "The court will not hear the case today."),
        ("Ben was accused of fraud.", None),
        ("Ilse opened the new tower.", None),
        ("Ana was cleared of theft and Ben was accused of fraud.", None),
    ],
)
def test_swapped_subjects_and_lost_negations_are_caught(line, misquoted):
    source = "Ana was cleared of theft. Ben was accused of fraud. "
    source += "The court will not hear the case today. Ilse Varga is mayor. Varga opened the new tower."
    found = checker(source).misquoted(line)
    assert (found and found.text) == misquoted


def test_torn_chinese_words_are_counted():
    check = checker("研究了活性官能团对宫殿壁画颜料的影响。")
    assert check.tears("官能团对壁画颜料的影响") == 0
    assert check.tears("活宫能团对壁画颜料的影响") >= 2


def test_rendering_spells_and_spaces_as_the_source_does():
    source = tokenize("The iPhone didn't cost $3.50 (in Zürich). Prices of XK-4471 rose.")
    vocabulary = Vocabulary(["the", "prices", "monday"], 3, {"monday": "Monday"}, "Latin")
    keys = tokenize("on monday , prices rose and the iphone did n't cost $ 3.50 ( in zürich ) for xk - 4471 .").keys
    assert (
        render(keys, align(keys, source.keys), source, vocabulary)
        == "On Monday, prices rose and the iPhone didn't cost $3.50 (in Zürich) for XK-4471."
    )


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        ("The ferry sank.\nAll were saved.", Limit(words=5), "The ferry sank."),
        ("The ferry was towed to port after it lost its radar.", Limit(words=9), "The ferry was towed to port."),
        ("The ferry was towed to the old port.", Limit(words=6), "The ferry was towed."),
        ("东港市新图书馆正式开放，首日接待读者八千人", Limit(chars=15), "东港市新图书馆正式开放"),
        ("The new harbour tower is 412 metres tall.", Limit(words=6), "The new harbour tower."),
        ("东港市新图书馆正式开放", Limit(chars=8), "东港市新图书馆"),
    ],
)
def test_a_limit_cuts_where_a_sentence_clause_or_word_ends(text, limit, expected):
    assert limit.fit(text) == expected


WORDS = ["fog", "ferry", "port", "crew", "radar", "tide"]
chances = st.fixed_dictionaries({word: st.tuples(st.floats(0.1, 1), st.floats(0, 0.1)) for word in WORDS}).map(Salience)
sentences = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=6)


@given(sentences, chances)
def test_lazy_reading_picks_what_a_full_comparison_picks(texts, salience):
    left, said = Source(["\n\n".join(texts)]).sentences, Counter()
    for sentence in by_new_salience(list(left), salience):
        worth = {other: salience.gain(grams_of(other.words), said) / (len(other.words) + 12) for other in left}
        assert worth[sentence] == pytest.approx(max(worth.values()))
        left.remove(sentence)
        said += grams_of(sentence.words)
    assert not left


def test_the_window_takes_new_salience_in_source_order():
    source = Source(["Dull words here. The crew was saved. The ferry sank. The ferry sank fast."]).sentences
    salience = Salience({"ferry": (0.9, 0), "sank": (0.9, 0), "crew": (0.5, 0)})
    assert fill_window(source, [4] * 4, 8, salience) == source[1:3]
    assert fill_window(source, [4] * 4, 16, salience) == source


@given(chances, st.integers(1, 6))
def test_keeping_finds_the_best_set_of_unrelated_lines(salience, limit):
    lines = [Line(word, place) for place, word in enumerate(WORDS)]

    def worth(chosen):
        return sum(salience.chances[line.text][0] for line in chosen) / (len(chosen) + 3)

    best = max(worth(chosen) for size in range(1, limit + 1) for chosen in combinations(lines, size))
    assert worth(keep_lines(lines, salience, 3, Limit(words=limit), 99)) == pytest.approx(best)


def test_a_pronoun_is_not_kept_after_the_wrong_person():
    lines = [
        Line("Ana was cleared.", 0),
        Line("Ben came late.", 1),
        Line("He stole gold.", 2, antecedent=frozenset({"ben"})),
    ]
    salience = Salience({"ana": (1, 0), "cleared": (1, 0), "stole": (1, 0), "gold": (1, 0), "ben": (0.1, 0)})
    for words in (6, 9):
        kept = keep_lines(lines, salience, 20, Limit(words=words), 99)
        assert lines[2] not in kept or lines[1] in kept


def test_a_draft_without_line_tokens_still_gets_one_sentence_a_line():
    source = tokenize("Dr. Li left.\nThe ferry sank.\nAll were saved.")
    keys = [*source.keys[:9], "<line>", *source.keys[9:]]
    lines = sentence_slices(keys, align(keys, source.keys), source, Vocabulary([], 0, {}, "Latin"))
    assert [" ".join(keys[line]) for line in lines] == ["dr . li left .", "the ferry sank .", "all were saved ."]


def test_a_sign_that_ends_a_name_keeps_its_space():
    source = tokenize("#Ana#: Why is C# slow?\n#Ben#: See #12.")
    keys = tokenize("#Ana# asks #Ben# why C# fails in #12").keys
    vocabulary = Vocabulary(["why"], 1, {}, "Latin")
    assert render(keys, align(keys, source.keys), source, vocabulary) == "#Ana# asks #Ben# why C# fails in #12"


def test_joined_halves_are_caught():
    check = checker("The new ferry carries 200 people. The old pier will close in May.")
    assert check.joins_halves("The new ferry will close in May.")
    assert check.joins_halves("Officials told reporters today: the new ferry carries old pier will close in May.")
    assert not check.joins_halves("Officials expect that the new pier will reopen soon.")
    assert not check.joins_halves("The new ferry carries 200 people, and the old pier will close.")


def test_a_dropped_closing_aside_takes_its_comma_along():
    tokens = tokenize("The captain was seen dining at the harbour with the mayor, Ilse Varga, on Monday.")
    versions = [excerpt(tokens, version) for version in shortenings(tokens)]
    assert "The captain was seen dining at the harbour with the mayor, Ilse Varga." in versions
    assert not any(version.endswith(",.") for version in versions)
