"""How long a summary is, and where it is cut."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import FERRY, TOWER

import gistill
from gistill import GistillError
from gistill.summarizing.limits import Limit, count_words
from gistill.text.sentences import split_sentences

REPORT = (
    "东港市政府周一公布了未来五年的公共交通规划，计划新建三条地铁线路，总长度约九十公里。"
    "规划总投资约六百亿元，资金主要来自市财政和专项债券。"
    "第一条线路将连接老城区和新机场，预计明年春季开工，四年后通车。"
    "市交通局介绍，目前全市每天约有两百万人次乘坐公交车，早晚高峰拥堵严重。"
    "地铁建成后，从老城区到机场的时间将从七十分钟缩短到二十五分钟。"
    "部分沿线居民担心施工噪音影响生活，希望政府尽早公布补偿方案。"
    "市政府承诺，夜间十点以后停止地面施工，并为沿线学校安装隔音窗。"
    "规划还提出新增八百辆电动公交车，逐步淘汰现有的柴油车辆。"
    "专家认为，轨道交通能否盈利，取决于沿线住宅和商业的开发速度。"
    "规划草案即日起公开征求意见，市民可以在一个月内通过网站或来信提出建议。"
)


def prose(sentences):
    """Sentences of about twenty words, no two alike."""
    draw = random.Random(0)
    nouns = ["".join(draw.choices("bdgklmnprst", k=2)) + draw.choice(["an", "or", "ul"]) for _ in range(3_000)]
    links = ["of the", "and a", "with the", "near a", "for the", "under a"]
    phrases = ([f"{draw.choice(nouns)} {draw.choice(links)}" for _ in range(5)] for _ in range(sentences))
    return " ".join(f"The {' '.join(each)} {draw.choice(nouns)} was {draw.choice(nouns)}." for each in phrases)


def test_the_usual_length_grows_from_a_few_sentences_to_a_page():
    article, paper, book = (count_words(gistill.summarize(prose(size)).text) for size in (35, 250, 6_000))
    assert 30 <= article <= 80
    assert 100 <= paper <= 260
    assert 350 <= book <= 700


@pytest.mark.parametrize("text", [TOWER, FERRY, REPORT])
@pytest.mark.parametrize("count", [1, 2, 5, 99])
def test_so_many_whole_sentences_are_given_in_order(text, count):
    sentences, lines = split_sentences(text), gistill.summarize(text, sentences=count).text.split("\n")
    assert len(lines) == min(count, len(sentences))
    assert lines == [sentence for sentence in sentences if sentence in lines]


@pytest.mark.parametrize("ratio", [0.02, 0.2, 0.6, 1])
def test_a_ratio_is_a_share_of_the_words(ratio):
    text = prose(400)
    assert ratio - 0.005 < count_words(gistill.summarize(text, ratio=ratio).text) / count_words(text) <= ratio


def test_a_ratio_too_small_for_a_sentence_gives_one():
    assert gistill.summarize(FERRY, ratio=0.01).text in split_sentences(FERRY)


@pytest.mark.parametrize("options", [{}, {"max_chars": 200}, {"model": "zh"}])
def test_a_chinese_report_gets_several_whole_sentences(options):
    lines = gistill.summarize(REPORT, **options).text.split("\n")
    assert len(lines) >= 3
    assert set(lines) < set(split_sentences(REPORT))


@pytest.mark.parametrize(
    "sentence",
    [
        "A retired nurse was arrested for the murder of his wife on Monday, but was later cleared of all involvement.",
        "The new cough syrup is safe for young children at low doses (below 5 mg) and can be given at home.",
        "Prices in the three northern provinces, which depend on imported fuel, rose last year by 2.8 per cent.",
        "The harbour trust will not only replace all the cranes on the eastern quay but also dredge the channel.",
    ],
)
@pytest.mark.parametrize("words", [8, 16])
def test_a_sentence_is_whole_or_shows_that_it_was_cut(sentence, words):
    cut = gistill.summarize(
        f"By Ilse Varga\n\n{sentence} {sentence.replace('.', ', it is said.')}", max_words=words
    ).text
    assert cut.endswith("…")
    assert sentence.startswith(cut[:-1])
    story = f"{sentence} Officials will publish a full report in March."
    assert gistill.summarize(story, max_words=words).text == "Officials will publish a full report in March."


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        ("The ferry sank.\nAll were saved.", Limit(words=5), "The ferry sank."),
        ("The ferry sank.\nAll were saved.", Limit(lines=1), "The ferry sank."),
        ("The ferry was towed to port, where it sank.", Limit(words=6), "The ferry was towed to port…"),
        ("The new harbour tower is 412 metres tall.", Limit(words=6), "The new harbour tower is…"),
        ("Dr. O'Neil didn't pay.", Limit(chars=15), "Dr. O'Neil…"),
        ("东港市新图书馆正式开放，首日接待读者八千人", Limit(chars=12), "东港市新图书馆正式开放…"),
        ("东港市新图书馆正式开放", Limit(chars=9), "东港市新图书馆…"),
        ("Unthinkable things happen.", Limit(chars=4), "Unt…"),
    ],
)
def test_a_cut_falls_between_words(text, limit, expected):
    assert limit.fit(text) == expected


@given(
    st.lists(st.sampled_from([*FERRY.split()[:9], "图书馆", "，", "(", "3.5"]), min_size=1).map(" ".join),
    st.integers(1, 30),
)
def test_a_cut_is_a_marked_start_within_the_limit(text, size):
    for limit in (Limit(words=size), Limit(chars=size)):
        fitted = limit.fit(text)
        assert limit.allows(fitted)
        assert fitted == text or (fitted.endswith("…") and text.startswith(fitted[:-1]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sentences": 2, "max_words": 30}, "only one of --sentences and --max-words"),
        ({"headline": True, "abstractive": True}, "only one of --headline and --abstractive"),
        ({"plain": True, "focus": "fog"}, "only one of --plain and --focus"),
        ({"sentences": 0}, "--sentences must be a whole number"),
        *(({"ratio": ratio}, "--ratio must be above 0") for ratio in (0, -0.1, 20, float("nan"), "half")),
        *(({"focus": focus}, "--focus has no words") for focus in ("", " \n", "?")),
    ],
)
def test_a_wrong_request_is_named(options, message):
    with pytest.raises(GistillError, match=message):
        gistill.summarize(FERRY, **options)


@pytest.mark.parametrize("chars", range(55, 75, 4))
def test_the_last_of_a_limit_is_not_filled_with_a_credit(chars):
    assert "林海" not in gistill.summarize(f"{REPORT}东港地铁规划报道组林海", max_chars=chars).text


def test_nor_with_a_scrap():
    text = f"{FERRY} Islanders were not pleased."
    assert not any("pleased" in gistill.summarize(text, max_words=words).text for words in range(20, 26))


def test_a_part_of_a_quotation_that_fits_does_not_replace_the_story():
    story = FERRY.split("\n")[0]
    text = f'{story} "The crew had been on deck since noon and were tired. Now the sea is paying us back."'
    assert gistill.summarize(text, max_words=7).text == "A ferry carrying 214 passengers ran aground…"
