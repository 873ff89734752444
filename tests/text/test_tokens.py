from itertools import pairwise

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from gistill.text import scripts
from gistill.text.placeholders import PLACEHOLDERS, tokenize_with_placeholders
from gistill.text.quotes import balanced, enclosures
from gistill.text.scripts import script_counts, script_of
from gistill.text.tokens import is_cjk, keys_of, tokenize, words_of
from gistill.text.vocabulary import SPECIALS, Tokenizer

PIECES = ["a", "N", "'t", "'s", "’", "3", ".", ",", " ", "\n", "-", "好", "。", "é", "\u0301", "🙂", "<s>", "%", "年"]
texts = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@given(texts)
def test_tokens_are_in_order_and_leave_out_nothing_visible(text):
    tokens = tokenize(text)
    assert all(left[1] <= right[0] for left, right in pairwise(tokens.spans))
    assert all(key and key not in SPECIALS for key in tokens.keys)
    kept = "".join(map(tokens.surface, range(len(tokens))))
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


@given(texts, st.sampled_from(["Latin", "Chinese"]), st.booleans())
def test_the_fast_keys_are_the_tokens_keys(text, script, placeholders):
    tokenizer = Tokenizer(script, placeholders)
    assert tokenizer.keys(text) == tokenizer(text).keys


@pytest.mark.parametrize(
    ("raw", "tokenized"),
    [
        ("She didn’t (really) say “no”.", "she did n't -LRB- really -RRB- say `` no '' ."),
        (
            "It's a $3.50 well-made toy — we can't, and cannot.",
            "it 's a $ 3.50 well - made toy -- we ca n't , and can not .",
        ),
        ("O'Neil's U.S. trip…", "o'neil 's u.s. trip ..."),
        ("ｉＰｈｏｎｅ６发布，好！", "iphone6 发 布 , 好 !"),
    ],
)
def test_raw_and_tokenized_text_give_the_same_keys(raw, tokenized):
    assert tokenize(raw).keys == tokenize(tokenized).keys


def test_a_token_is_a_character_a_word_a_number_or_a_mark():
    assert tokenize("Żółć paid 1,200.50 in 北京!").keys == ["żółć", "paid", "1,200.50", "in", "北", "京", "!"]


def test_words_are_the_keys_without_the_marks():
    assert keys_of("It's 好, (really)!") == ["it", "'s", "好", ",", "(", "really", ")", "!"]
    assert words_of("It's 好, (really)!") == ["it", "'s", "好", "really"]
    assert list(filter(is_cjk, keys_of("é 好。あa"))) == ["好", "あ"]


@settings(max_examples=100, derandomize=True)
@given(st.text("好𠮷豈⺀，。“》）！\u0301\u0903\u200d\ufe0f\U000e0100").map("好{}".format))
def test_a_run_of_chinese_falls_into_its_graphemes(text):
    assert tokenize(text).spans == [match.span() for match in regex.finditer(r"\X", text)]


def test_placeholders_keep_their_values():
    tokens = tokenize_with_placeholders("2024年3月5日iPhone涨15.5%至88元★见http://example.com/a。", "Chinese")
    found = [(key, tokens.surface(at)) for at, key in enumerate(tokens.keys) if key.startswith("<")]
    assert found == [
        ("<date>", "2024年3月5日"),
        ("<latin>", "iPhone"),
        ("<percent>", "15.5%"),
        ("<number>", "88"),
        ("<special>", "★"),
        ("<url>", "http://example.com/a"),
    ]
    assert {key for key, _ in found} == PLACEHOLDERS
    assert tokenize_with_placeholders("NUM rose 5%", "Latin").keys == ["num", "rose", "<percent>"]


@pytest.mark.parametrize(
    ("script", "summary", "expected"),
    [
        ("Latin", "Ferry is late\nCrew is safe!", "ferry is late . <line> crew is safe !"),
        ("Latin", "A title", "a title"),
        ("Chinese", "渡轮晚点 船员平安", "渡 轮 晚 点 , 船 员 平 安"),
        ("Chinese", "渡轮 晚点 了", "渡 轮 晚 点 了"),
    ],
)
def test_training_targets(script, summary, expected):
    assert Tokenizer(script, False).summary_keys(summary) == expected.split()


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("The word 好 means good.", "Latin"),
        ("新款iPhone Pro Max今天发布", "Chinese"),
        ("今日は天気がいいです", "Japanese"),
        ("Паром опоздал.", "Cyrillic"),
        ("12 + 3", None),
    ],
)
def test_scripts(text, script):
    assert script_of(text) == script


@settings(max_examples=100, derandomize=True)
@given(st.text("azAZ09 _@[`{'\n£“—é好я"))
def test_scripts_are_counted_alike_with_and_without_letters_beyond_ascii(text):
    assert dict(script_counts(text)) == dict(scripts._count_words(text))


def test_marks_pair_with_the_latest_of_their_kind():
    found = enclosures(tokenize("[ ( ( aa ) 》 {"))
    assert (found.pairs, found.unclosed, found.unopened) == ([(2, 4)], [0, 1, 6], [5])


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ('She said: "We are ready.', 'She said: "We are ready."'),
        ("We are ready,” she said.", "“We are ready,” she said."),
        ("'We are ready.", "'We are ready.'"),
        ("It rained (a lot.", "It rained a lot."),
        ("The players' coach loved the '90s (a lot).", "The players' coach loved the '90s (a lot)."),
        ('The 12" pipe burst.', 'The 12" pipe burst.'),
        ("他称“渡轮晚点", "他称“渡轮晚点”"),
    ],
)
def test_quotes_and_brackets_are_balanced(broken, whole):
    assert balanced(tokenize(broken)) == whole
