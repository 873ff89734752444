import json
import lzma
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from gistill.errors import GistillError
from gistill.metric import MEASURES, paired_difference, rouge, summary_lcs_f1

# Few distinct tokens give many equally long subsequences, where scorers are apt to differ.
SENTENCES = st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=9), min_size=1, max_size=4)
REFERENCE_SCORER = RougeScorer(list(MEASURES))


def text_of(sentences):
    return "\n".join(" ".join(map(str, sentence)) for sentence in sentences)


def f1(result):
    return [getattr(result, measure) for measure in MEASURES]


def test_see_et_al_table(data):
    with lzma.open(data / "see2017" / "outputs.jsonl.xz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    result = rouge([row["pointer-gen-cov"] for row in rows], [row["reference"] for row in rows])
    assert [result.rouge1, result.rouge2, result.rougeLsum] == pytest.approx([39.53, 17.28, 36.38], abs=0.02)


@settings(max_examples=300)
@given(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3))
def test_agrees_with_rouge_score(prediction, references):
    texts = [text_of(reference) for reference in references]
    expected = REFERENCE_SCORER.score_multi(texts, text_of(prediction))
    assert f1(rouge(text_of(prediction), texts)) == pytest.approx([100 * expected[m].fmeasure for m in MEASURES])


@given(SENTENCES, SENTENCES)
def test_precision_recall_and_the_reward_agree_with_rouge_score(prediction, reference):
    expected = REFERENCE_SCORER.score(text_of(reference), text_of(prediction))
    result = rouge(text_of(prediction), text_of(reference))
    assert result.precision == pytest.approx([100 * expected[measure].precision for measure in MEASURES])
    assert result.recall == pytest.approx([100 * expected[measure].recall for measure in MEASURES])
    assert summary_lcs_f1(prediction, reference) == pytest.approx(expected["rougeLsum"].fmeasure)


def test_the_reward_of_nothing_is_zero():
    assert summary_lcs_f1([], []) == summary_lcs_f1([[]], [[1]]) == summary_lcs_f1([[1]], [[]]) == 0


def test_chinese_counts_characters_with_repeats():
    assert f1(rouge("今天天气很好", "今天天气不好"))[:3] == pytest.approx([500 / 6, 60, 500 / 6])


def test_a_latin_word_in_chinese_is_one_token_unless_characters_are_counted():
    assert rouge("苹果发布iPhone", "警方查获iPhone").rouge1 == pytest.approx(20)
    by_character = rouge("苹果发布ＩＰｈｏｎｅ！", "警方查获iPhone", tokens="characters")
    assert by_character.rouge1 == pytest.approx(60)
    assert "tokens:characters" in by_character.signature


@pytest.mark.parametrize("text", ["Совет одобрил новый мост.", "परिषद ने नए पुल को मंज़ूरी दी।", "สภาอนุมัติสะพาน"])
def test_any_script_scores_100_against_itself(text):
    assert f1(rouge(text, text)) == [100] * 4


def test_vowel_signs_and_accents_belong_to_their_word():
    assert rouge("पुल", "पल").rouge1 == rouge("Zürich", "rich").rouge1 == 0
    assert rouge("Zu\u0308rich", "ZÜRICH").rouge1 == 100


def test_regular_and_irregular_forms_match():
    assert rouge("Children bought bridges", "child buy bridge").rouge1 == 100


def test_sentence_order_matters_to_l_but_not_to_lsum():
    result = rouge("a b c\nd e f", "d e f\na b c")
    assert (result.rougeL, result.rougeLsum) == (50, 100)
    assert "pred-sentences:lines" in result.signature


def test_prose_on_one_line_is_split_and_the_signature_says_so():
    result = rouge("Ana left early. Ben came late.", "Ben came late.\nAna left early.")
    assert (result.rougeL, result.rougeLsum) == (50, 100)
    assert "pred-sentences:split|ref-sentences:lines" in result.signature


def test_an_empty_prediction_scores_zero_and_stays_in_the_mean():
    result = rouge(["", ".", "the bridge", "."], ["the bridge"] * 3 + ["."])
    assert result.per_text == {measure: [0, 0, 100, 0] for measure in MEASURES}
    assert f1(result) == [25] * 4


def test_5000_tokens_against_5000():
    words = [f"w{number}" for number in range(5000)]
    result = rouge(" ".join(words[1000:] + words[:1000]), " ".join(words))
    assert f1(result) == pytest.approx([100, 100 * 4998 / 4999, 80, 80])


def test_intervals_are_seeded_and_as_wide_as_theory_says():
    predictions, references = ["a", "b"] * 200, ["a"] * 400
    result = rouge(predictions, references, confidence=True)
    assert result == rouge(predictions, references, confidence=True)
    assert result.intervals != rouge(predictions, references, confidence=True, seed=1).intervals
    assert result.intervals["rouge1"] == pytest.approx((50 - 1.96 * 2.5, 50 + 1.96 * 2.5), abs=0.6)
    assert "seed:0" in result.signature
    assert rouge(predictions, references).intervals is None


def test_pairing_finds_a_gain_far_smaller_than_the_spread_of_scores():
    generator = random.Random(0)
    baseline = [generator.uniform(0, 90) for _ in range(100)]
    gain = paired_difference([score + generator.uniform(0, 1) for score in baseline], baseline)
    assert 0.3 < gain.interval.low < gain.mean < gain.interval.high < 0.7
    with pytest.raises(GistillError, match="1 scores with 100"):
        paired_difference([1], baseline)


@pytest.mark.parametrize(
    ("predictions", "references", "options", "message"),
    [
        (["a", "b"], ["a"], {}, "2 predictions and 1 references"),
        (["a", "b"], "ab", {}, "2 predictions and 1 references"),
        ([], [], {}, "0 predictions"),
        (["a"], [[]], {}, "Prediction 1 has an empty list"),
        (["a", None], ["a", "b"], {}, "Pair 2 holds a NoneType"),
        (["a"], [None], {}, "Pair 1 holds a NoneType"),
        ("a", "a", {"tokens": "chars"}, '"words" or "characters"'),
        ("a", "a", {"confidence": True, "seed": -1}, "0 or more"),
    ],
)
def test_mistakes(predictions, references, options, message):
    with pytest.raises(GistillError, match=message):
        rouge(predictions, references, **options)
