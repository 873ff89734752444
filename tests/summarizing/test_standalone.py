"""A reader who has not seen the source understands each line."""

from pathlib import Path

import pytest
from stories import TOWER

import gistill
from gistill.summarizing.source import Source
from gistill.summarizing.standalone import (
    FRAGMENT,
    antecedent,
    doubt_of,
    introduction_of,
    is_inside_quotation,
    support_of,
)
from gistill.text.references_back import points_out, reference_back
from gistill.text.sentences import split_sentences
from gistill.text.tokens import keys_of


@pytest.mark.parametrize(
    "text",
    [
        "By Ilse Varga",
        "Scroll down for video.",
        "Figure 2: The harbour wall.",
        "Table 3 shows the depth of the channel in each year.",
        "Hi all,",
        "a method that moves the ferry to the nearest port.",
        "(1) The crew was trained with the new radar, and",
        "The council gave the following three reasons for the delay:",
        "Results and discussion",
        "Ilse Varga celebrates with her crew at the quay.",
        'We are ready," she said.',
    ],
)
def test_bylines_captions_and_fragments_are_doubted(text):
    assert doubt_of(text) >= FRAGMENT > doubt_of("By noon the ferry had reached the harbour.")


def test_small_talk_is_doubted():
    said = "We should order the steel casing from the northern plant."
    assert (
        doubt_of("Yeah, okay, I think that that is, uh, right.", is_speech=True) > 0.5 > doubt_of(said, is_speech=True)
    )


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("He left the port at dawn.", "person"),
        ("他随后离开了港口。", "person"),
        ("The 28-year-old wants to leave the club.", "person"),
        ("The pair were held overnight.", "link"),
        ("The crew, however, stayed on board.", "link"),
        ("Cependant, le port reste fermé.", "link"),
        ("This raised the cost by a third.", "thing"),
        ("该公司去年亏损两亿元。", "thing"),
        ("This paper studies tides.", None),
        ("Both Ana and Ben were cleared.", None),
        ("So far the port has stayed open.", None),
        ("其实港口一直开放。", None),
    ],
)
def test_an_opening_shows_what_it_leans_on(sentence, kind):
    assert reference_back(keys_of(sentence)) == kind


def test_context_shows_pronouns_and_quotations():
    text = 'Ben was accused of fraud. He said: "It is false. The books are clean. Ask anyone." The trial began.'
    source = Source.of([text])
    assert ["ben" in antecedent(source.texts, at) for at in (0, 1, 4)] == [False, True, False]
    assert [is_inside_quotation(source.story[:at]) for at in (1, 2, 4)] == [False, True, False]


ENGLISH = (
    "Ilse Varga and Tom Reed met on a quiet street last week. {} the Orrin Tower in Velmora, the highest building on "
    f"the coast, for 412 million dollars on Friday. {TOWER.split(chr(10), 2)[2]}"
)
CHINESE = (
    "东港钢铁的董事长林海上周到访西岭。{}宣布投资三十亿元建设西岭新钢厂，新钢厂将在三年内投产，并提供五千个就业岗位。"
    "西岭新钢厂选址在城北的工业园区，占地约两千亩。当地政府将为新钢厂修建一条专用铁路，并承担部分供电设施的费用。"
    "附近村民担心钢厂投产以后空气质量下降，已经向环保部门提交了意见。环保部门表示将在下个月举行公开听证会。"
    "业内人士认为，国内钢材需求近年来增长缓慢，新增产能面临不小的压力。西岭目前有三家小型钢厂，去年全部处于亏损状态。"
)


@pytest.mark.parametrize(
    "text",
    [
        *map(ENGLISH.format, ["The pair bought", "This led them to buy", "However, they bought", "They bought"]),
        *map(CHINESE.format, ["他", "该公司"]),
    ],
)
@pytest.mark.parametrize("options", [{}, {"sentences": 1}, {"sentences": 2}, {"max_words": 55}])
def test_the_best_sentence_comes_with_what_it_leans_on_or_gives_way(text, options):
    first, leaning = split_sentences(text)[:2]
    lines = gistill.summarize(text, **options).text.split("\n")
    assert leaning not in lines or lines[:2] == [first, leaning]


def test_without_its_opening_that_sentence_would_win():
    assert "412 million" in gistill.summarize(ENGLISH.format("Two investors bought"), sentences=2).text


def test_the_station_is_introduced_before_it_is_spoken_of():
    lines = gistill.summarize(Path(__file__).parents[2] / "examples/article.txt").text.split("\n")
    assert [line.split()[0] for line in lines if "station" in line][:2] == ["Velmora,", "The"]


def test_each_line_of_a_transcript_keeps_its_speaker():
    turns = [
        "Ana: Okay. The harbour crane broke down twice last month and delayed four ships.",
        "Ben: Yeah, okay.",
        "Ben: Right. A new harbour crane would cost two million and take a year to arrive.",
        "Ana: Mm-hmm.",
        "Cara: Hmm. Renting a crane until the spring would keep the ships moving.",
        "Ben: Yeah, okay.",
    ]
    text = "\n".join(turns)
    summary = gistill.summarize(text, sentences=3)
    assert summary.text.split("\n") == [f"{turn.partition(':')[0]}: {turn.partition('. ')[2]}" for turn in turns[::2]]
    assert all(summary.text[s.start : s.end] == text[s.source_start : s.source_end] for s in summary.spans)
    assert sum(span.end - span.start for span in summary.spans) > 0.9 * len(summary.text)


def test_captions_without_punctuation_come_in_readable_stretches():
    words = " ".join(word.strip(".,").lower() for word in TOWER.split())
    text = " ".join(f"{words} and then in week {week} we talked about it again" for week in range(10))
    lines = gistill.summarize(text, max_words=80).text.split("\n")
    assert 40 <= sum(len(line.split()) for line in lines) <= 80
    assert all(8 <= len(line.split()) <= 70 and line.strip("…") in text and "…" in line for line in lines)


@pytest.mark.parametrize(
    ("sentences", "topic"),
    [
        (
            [
                "Un ferry transportant deux cents passagers s'est échoué mardi près de l'île de Skarre.",
                "M. Varga, le maire, a ouvert la salle des fêtes pour la nuit.",
                "Les passagers du ferry ont été ramenés sur le continent avant l'aube.",
                "Le temps restera gris et frais pendant toute la semaine.",
                "Une enquête sur l'échouement du ferry commencera le mois prochain.",
            ],
            "ferry",
        ),
        (
            [
                "Паром с двумя сотнями пассажиров сел на мель у острова Скарре во вторник.",
                "Мэр открыл на ночь городской клуб на ул. Портовой для всех желающих.",
                "Пассажиров парома доставили на материк ещё до рассвета.",
                "Погода останется пасмурной и прохладной до конца недели.",
                "Расследование аварии парома начнётся в следующем месяце.",
            ],
            "аром",
        ),
        (
            [
                "火曜日の夜、乗客二百人を乗せたフェリーがスカレ島の近くで座礁した。",
                "町長は夜の間、公民館を開放すると発表した。",
                "フェリーの乗客は夜明け前に全員が本土へ運ばれた。",
                "天気は今週いっぱい曇りで涼しい日が続く見込みだ。",
                "フェリーの座礁についての調査は来月から始まる。",
            ],
            "フェリー",
        ),
        (
            [
                "جنحت عبارة تقل مئتي راكب قرب جزيرة سكار مساء الثلاثاء.",
                "فتح رئيس البلدية قاعة المدينة طوال الليل للجميع.",
                "نقلت قوارب الإنقاذ ركاب عبارة الجزيرة إلى البر قبل الفجر.",
                "سيبقى الطقس غائما وباردا حتى نهاية هذا الأسبوع.",
                "يبدأ التحقيق في جنوح عبارة الجزيرة خلال الشهر المقبل.",
            ],
            "عبارة",
        ),
    ],
    ids=["French", "Russian", "Japanese", "Arabic"],
)
def test_other_languages_are_split_and_summarized(sentences, topic):
    text = ("" if topic == "フェリー" else " ").join(sentences)
    assert gistill.summarize(text, sentences=5).text.split("\n") == sentences
    assert topic in gistill.summarize(text, sentences=1).text
    assert set(gistill.summarize(text).text.split("\n")) < set(sentences)


@pytest.mark.parametrize("options", [{}, {"sentences": 1}, {"max_words": 12}])
def test_a_claim_that_is_then_called_false_is_not_given_alone(options):
    claim = "Carrots give healthy adults much better night vision."
    text = f"{claim} This is simply false. Vitamin A helps only those who lack it. The tale began in a war."
    summary = gistill.summarize(text, **options).text
    assert claim not in summary or "false" in summary


@pytest.mark.parametrize(
    ("sentence", "leans"),
    [
        ("The council will vote on both next week.", True),
        ("Most members prefer the latter.", True),
        ("The mayor said that neither would be cheap.", True),
        ("The council will hear both sides next week.", False),
        ("Fares rose both in May and in June.", False),
        ("The tram and the bus were both on time.", False),
        ("Members heard the former mayor.", False),
    ],
)
def test_a_word_for_one_of_two_leans_back_from_anywhere(sentence, leans):
    story = Source.of([f"Engineers drew up plans for a tunnel and a bridge. {sentence}"]).story
    assert (support_of(story, 1)[1] == 0) == leans


@pytest.mark.parametrize(
    ("sentence", "as_subject", "anywhere"),
    [
        ("The clinic will treat children too.", ("clinic", 1), ("clinic", 1)),
        ("The new clinic has forty beds.", ("clinic", 1), ("clinic", 1)),
        ("Rents have doubled in the village.", None, ("village", 0)),
        ("Three other villages want the same.", None, ("village", 0)),
        ("The weather was fine all day.", None, None),
        ("The government has promised more nurses.", None, None),
    ],
)
def test_a_known_noun_is_traced_to_where_its_own_document_brought_it_in(sentence, as_subject, anywhere):
    text = f"Skarre, a fishing village, is growing fast. On Monday the government opened a small clinic. {sentence}"
    for earlier in ([], ["A clinic in a village far away has closed."]):
        story, shift = Source.of([*earlier, text]).story, len(earlier)
        found = [introduction_of(story, 2 + shift, wide) for wide in (False, True)]
        assert found == [each and (each[0], each[1] + shift) for each in (as_subject, anywhere)]


@pytest.mark.parametrize("options", [{"abstractive": True}, {"max_words": 45}, {"max_words": 60}])
def test_a_short_or_rewritten_summary_keeps_the_setting(options):
    summary = gistill.summarize(Path(__file__).parents[2] / "examples/article.txt", **options).text
    assert summary.startswith("Velmora")
    assert "paying us back" not in summary


@pytest.mark.parametrize(
    ("line", "points"),
    [("We propose a hull which solves these problems", True), ("We propose in this paper a hull such as Ola's", False)],
)
def test_a_headline_points_out_of_itself_wherever_its_pointer_stands(line, points):
    assert points_out(line) == points
