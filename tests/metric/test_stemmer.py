from importlib.resources import files

from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from gistill.metric.stemmer import porter, stem

NLTK = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)
WORDNET = files("gistill.metric") / "wordnet"
SUFFIXES = (
    "s sses ies ss eed ed ing at bl iz y e ll ational tional enci anci izer bli alli entli eli ousli ization "
    "ation ator alism iveness fulness ousness aliti iviti biliti logi icate ative alize iciti ical ful ness "
    "al ance ence er ic able ible ant ement ment ent sion tion ion ou ism ate iti ous ive ize"
)


@settings(max_examples=200)
@given(st.text("aeoybclstwz1", max_size=6), st.sampled_from(["", "s", "ed", "ing", "ly"]))
def test_every_suffix_is_stripped_as_nltk_does(root, inflection):
    words = [root + suffix + inflection for suffix in ["", *SUFFIXES.split()]]
    assert [porter(word) for word in words] == [NLTK.stem(word) for word in words]


def test_real_words_are_stemmed_as_nltk_does():
    words = (WORDNET / "verb.exc").read_text().split()
    assert [porter(word) for word in words] == [NLTK.stem(word) for word in words]


def test_irregular_forms_come_first_and_short_words_stay():
    words = ["children", "went", "running", "was", "cats", "мосты"]
    assert [stem(word) for word in words] == ["child", "go", "run", "was", "cat", "мосты"]


def test_the_lists_ship_with_their_notice():
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in (WORDNET / "NOTICE").read_text()
