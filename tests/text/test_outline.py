import pytest
from text.outlines import PROSE, both_line_ends, check, texts

from gistill.text.blocks import Block, Part
from gistill.text.outline import outline


@both_line_ends
def test_a_contract(newline):
    _, found = check(
        """
        h|SERVICES AGREEMENT

        h|Contents
        a|1. Definitions ........ 2
        a|2. Payment ............ 3

        p|This Agreement is made on 1 March 2024 between Harbour Ltd (the
        p|"Supplier") and the Council of Eastport (the "Customer").

        h|1. DEFINITIONS
        i|1.1\tThe "Services" are the works that are set out in Schedule 1
        i|    and any others that the parties agree in writing under clause
        i|    2.2 of this Agreement.
        i|1.2\tThe Supplier shall:
        i|    (a) keep the bridge open; and
        i|    (b) report each month.

        h|2. Payment
        h|2.1 Fees
        p|The Customer shall pay each invoice within the period of days set at
        p|30. Late sums bear interest at the rate that the Bank has published.

        a|Page 2 of 9
        """,
        newline,
    )
    said = [sentence.text for sentence in found.sentences]
    assert {"DEFINITIONS", "Fees", "keep the bridge open; and", "The Supplier shall:"} <= set(said)
    assert any(sentence.endswith("under clause 2.2 of this Agreement.") for sentence in said)
    assert any(sentence.endswith("set at 30.") for sentence in said)
    assert [block.level for block in found.blocks if block.kind == "heading"][-3:] == [1, 1, 2]


@both_line_ends
def test_a_readme(newline):
    _, found = check(
        """
        h|Ferry
        h|=====
        a|[![build](https://example.com/b.svg)](https://example.com)

        p|Ferry copies files between machines.
        p|Note: it needs Python 3.11.

        h|## Install ##
        a|```sh
        a|# not a heading
        a|pip install ferry
        a|```
        p|Then run it:

        a|    ferry --from here --to there

        i|- Fast
        i|- [x] Resumes a copy that
        i|  Windows broke off.

        T|| Option | Meaning |
        T||---|---|
        T|| `-q` | Say nothing of the files that it skips. |

        p|> It saved us a day
        p|> in every week.

        h|=== History ===
        p|It began in 2019.[^1]

        a|[^1]: As a shell script.
        """,
        newline,
    )
    said = {sentence.text for sentence in found.sentences}
    assert {"Ferry", "Install", "History", "Resumes a copy that Windows broke off."} <= said
    assert [block.level for block in found.blocks if block.kind == "heading"] == [1, 2, 2]
    assert not any(sentence.speaker or ">" in sentence.text for sentence in found.sentences)


@both_line_ends
def test_a_paper_pasted_from_a_pdf(newline):
    check(
        """
        h|Abstract
        p|We study how bridges age when they stand in salt
        p|water, and find that paint matters the most.
        h|1 Introduction
        p|Bridges rust, as Smith (2019) and others have
        p|shown for the harbours of the north, and as
        p|Table 1 shows for the three that we visited.
        T|Bridge Age Rust Cost
        T|North 41 0.32 12.5
        T|South 17 0.11 3.0
        a|Table 1: Age and rust of the bridges that we
        a|visited in the spring.
        h|2 Method
        p|We scraped each beam and weighed what came off
        p|it on a scale that we had carried with us.
        a|3
        h|References
        r|Ana Smith and Ben Jones. 2019. Rust in the north.
        r|In Proceedings of the Bridge Society, pages 1–9.
        r|Wei Li. 2021. Paint and how long it lasts in salt
        r|water. Journal of Coatings, 4(2):11–19.
        h|Appendix A
        p|The scale was made in 1990 and is still exact.
        """,
        newline,
    )


def test_minutes():
    _, found = check(
        """
        h|HARBOUR TRUST BOARD

        p|Date: 4 March 2024
        p|Present: Ana Ortiz, Ben Li

        h|1. Budget
        p|The board went through the figures for the year.
        T|Item        Plan     Spent
        T|Paint       1,200    1,450
        T|Night crew  9,000    8,100
        p|Action: Ben is to ask for a second quote.

        h|2. Next meeting
        p|Action: Ana will book the hall.
        """
    )
    assert not any(sentence.speaker for sentence in found.sentences)


def test_a_chinese_report():
    _, found = check(
        """
        h|第三章 大桥维修
        h|一、总体情况
        p|一、二线城市的桥梁普遍老化，需要尽快维修。
        h|（一）资金安排
        i|1、市财政今年安排资金三亿元。
        i|2、其余资金由企业自筹。
        a|图1 大桥现状
        p|表2显示，维修费用逐年上升。
        h|参考文献
        r|[1] 王明. 桥梁维修研究[J]. 工程学报, 2019(2): 1-9.
        a|责任编辑：李华
        """
    )
    assert [block.level for block in found.blocks if block.kind == "heading"][:3] == [1, 2, 3]
    assert [sentence.text[:4] for sentence in found.sentences[:5]] == [
        "大桥维修",
        "总体情况",
        "一、二线",
        "资金安排",
        "市财政今",
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "Smith, A., & Jones, B. (2019). Rust in the north. Journal of Coatings, 4, 1-9.",
        "[12] A. Smith and B. Jones, “Rust in the north,” in Proc. Bridges, 2019.",
        "Smith AB, Jones C. Rust in the north. J Coat. 2019;4:1-9.",
    ],
)
def test_an_evident_entry_needs_no_heading(entry):
    check(f"p|{PROSE}\nr|{entry}\np|{PROSE}")


@pytest.mark.parametrize(
    "prose",
    [
        "Figure 2 shows that the rust spreads from the joints.",
        "Table 1 lists the bridges.\nTable 2 lists their costs.",
        "Smith, J. (2019) found that paint matters.",
        "[3] showed in 2019 that paint matters.",
        "By Monday the bridge was open again.",
        "Sales were 12, 15, 19, 22 and 31 in the years 2019, 2020, 2021, 2022 and 2023.",
        "It rusts.  We paint it.  It rusts again.\nWe wait.  It falls.  We build another.",
        "The  council   voted  on  Tuesday  to   rebuild  the\nbridge,  which   has  been  closed  since   the  fall.",
        "    The council met on Tuesday (as it does).\n    It voted for the bridge.",
        "Write a | b for either of them.\nWrite a | b | c for any of the three.",
        "J. Smith was the first to cross it.\nE. coli was found in the water.",
        "Note: the bridge is closed.\nWarning: we have not tested the ferry.",
        "When: Tuesday, if we can.\nWhere: I do not know yet.",
        "Copyright law does not cover a bridge.",
        "(17) suggested that the paint was at fault.",
    ],
)
def test_running_text_stays_as_it_is(prose):
    found = outline(Part(f"{PROSE}\n\n{prose}\n\n{PROSE}"))
    assert {block.kind for block in found.blocks} == {"paragraph"}
    assert " ".join(sentence.text for sentence in found.sentences).split() == f"{PROSE} {prose} {PROSE}".split()


def test_a_caption_and_a_table_inside_a_paragraph():
    table = "Bridge Age Rust North 41 0.32 12.5 South 17 0.11 3.0 East 29 0.25 7.5 West 8 0.02."
    found = outline(Part(f"{PROSE} Table 1: Rust by age. {table} {PROSE}"))
    assert [found.blocks[sentence.block].kind for sentence in found.sentences] == [
        *("paragraph", "aside", "table", "paragraph")
    ]


@both_line_ends
@pytest.mark.parametrize(
    "label",
    [
        *("{}: ", "[00:12] {}: ", "{} (00:12:05): ", "**{}:** ", "{}\n", "{}:\n", "{}  0:12\n", "{} (Chair): "),
        *("3/4/24, 9:15 PM - {}: ", "[2024-03-04 09:15] {}: ", "{}："),
    ],
)
def test_turns(label, newline):
    turns = [
        ("Ana Ortiz", ["Shall we paint it?", "I have a quote."]),
        ("Ben", ["Yes, if you can pay."]),
        ("Ana Ortiz", ["We can."]),
        ("Ben", ["Then we start in May."]),
    ]
    text = "\n".join(label.format(name) + " ".join(said) for name, said in turns).replace("\n", newline)
    found = outline(Part(text))
    assert [block.kind for block in found.blocks] == ["turn"] * 4
    assert [(s.speaker, text[s.start : s.end]) for s in found.sentences] == [
        (name, sentence) for name, said in turns for sentence in said
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("王明：我们先看预算。还差多少？\n李华：还差三万。\n王明：那就下周再定。", ["王明", "王明", "李华", "王明"]),
        ("09:15 <ana> is it down\n09:16 <ben> yes since noon\n09:16 <ana> ok", ["ana", "ben", "ana"]),
        ("Ana: I have a plan.\n\nIt is cheap.\n\nBen: Do you?\n\nAna: Yes.", ["Ana", "Ana", "Ben", "Ana"]),
        (
            "Host\nI welcome you.\nAna Li -- Chair\nWe grew.\nHost\nWho is next?\nBo Ray\nWhy?\nAna Li -- Chair\nLuck.",
            ["Host", "Ana Li", "Host", "Bo Ray", "Ana Li"],
        ),
        ("他表示：我们会修桥。\n专家指出：我们没有钱。", ["", ""]),
    ],
)
def test_speakers(text, speakers):
    assert [sentence.speaker for sentence in outline(Part(text)).sentences] == speakers


@pytest.mark.parametrize(
    "marked",
    [
        "LONDON (Reuters) - |The bridge fell.",
        "NEW YORK, July 17 (Reuters) - |The bridge fell.",
        "(CNN)|The bridge fell.",
        "Hong Kong (CNN) -- |The bridge fell.",
        "( cnn ) |the bridge fell .",
        "WASHINGTON — |The bridge fell.",
        "（记者 王明）|大桥今天通车。",
        "中新网北京3月1日电 (记者 王明)|大桥今天通车。",
        "新华社北京3月1日电|大桥今天通车。",
        "本报讯（记者王明）|大桥今天通车。",
        "1、|大桥今天通车。",
        "|The Associated Press (AP) said so.",
        "|The World Health Organization (WHO) - a UN body - said so.",
        "|We owe the news to a wire service (Reuters) - and to luck.",
        "|据统计局网站消息，物价上涨。",
        "|国家电网今天停电，大桥关闭。",
        "|1、2月份的销量下降。",
        "|3.5 million people crossed it.",
        "|12 Angry Men was shown on the bridge.",
        "|1984. That was the year.",
        "|3. Oktober ist der Tag, an dem die Brücke fiel.",
    ],
)
def test_a_sentence_starts_at_the_bar(marked):
    text = marked.replace("|", "")
    first = outline(Part(text)).sentences[0]
    assert (first.start, first.text) == (marked.index("|"), text[first.start : first.end])


def test_markers_and_credits_inside_a_paragraph():
    assert texts("1、先修桥。2、再修路。（记者 王明）") == ["先修桥。", "再修路。"]


def test_given_blocks_are_kept_and_their_paragraphs_refined():
    pieces = [
        ("heading", "It fell."),
        ("paragraph", "Figure 1: The bridge."),
        ("table", "a\nb"),
        ("item", "2. Mend it"),
    ]
    pieces += [("turn", "Ana: It is late. Go."), ("paragraph", "and the first half"), ("paragraph", "and the second.")]
    text = "\n".join(words for _, words in pieces)
    given = [Block(kind, at := text.index(words), at + len(words), 2 * (kind == "heading")) for kind, words in pieces]
    found = outline(Part(text, tuple(given)))
    assert found.blocks == [given[0], given[1]._replace(kind="aside"), *given[2:]]
    assert [(sentence.speaker, sentence.text) for sentence in found.sentences[4:]] == [
        *(("", "Mend it"), ("Ana", "It is late."), ("Ana", "Go."), ("", "and the first half"), ("", "and the second."))
    ]


def test_letters_under_roman_numerals():
    _, found = check(f"h|I. Introduction\np|{PROSE}\nh|II. Method\nh|A. Sampling\np|{PROSE}\nh|B. Scale\np|{PROSE}")
    assert [block.level for block in found.blocks if block.kind == "heading"] == [1, 1, 2, 2]


def test_a_line_without_its_stop_among_long_lines_is_no_wrap():
    cut = ["In part of his argument, counsel appeared to be taking what amounted", "to a point of pleading."]
    lines = [*cut, *[f"{PROSE} {PROSE}"] * 2, "The issue is whether the father should be allowed any contact with S"]
    assert texts("\n".join([*lines, "The parents parted in 1997."]))[-2:] == [lines[-1], "The parents parted in 1997."]


def test_a_speaker_with_a_long_title_is_not_quoted_as_the_one_before():
    chair = "The Deputy Chair (Hon. Member for the Northern Islands and Coast (Harbour Ward, Ind.))"
    text = f"Ana: Can we vote?\nBen: Yes, we can.\n{chair}: I call the vote.\nAna: I am for it.\nBen: So am I."
    assert [each.speaker for each in outline(Part(text)).sentences] == ["Ana", "Ben", "The Deputy Chair", "Ana", "Ben"]
