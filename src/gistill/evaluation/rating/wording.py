"""What raters are told, in English and in Chinese."""

from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "zh"]


@dataclass(frozen=True)
class Guide:
    """One criterion. Excel shows it beside a score cell, where it has room for 255 characters."""

    name: str
    question: str
    anchors: dict[int, str]

    def __str__(self) -> str:
        return "\n".join([self.question, *(f"{score}: {anchor}" for score, anchor in self.anchors.items())])


@dataclass(frozen=True)
class Wording:
    instructions_tab: str
    ratings_tab: str
    title: str
    steps: tuple[str, ...]
    guides: dict[str, Guide]
    source: str
    reference: str
    summary: str
    empty: str
    bad_score: str


_ENGLISH = Wording(
    instructions_tab="Instructions",
    ratings_tab="Ratings",
    title="Rating summaries: sheet {rater}",
    steps=(
        "Open the Ratings tab. For each document, read the source and the reference, then the summaries below them.",
        "Give each summary three whole scores in the yellow cells, from 1 (worst) to 5 (best). "
        "2 and 4 lie between the descriptions below.",
        "Judge each criterion on its own. Summaries may tie, and their order means nothing.",
        "An empty summary gets 1 for all three. Leave a cell blank if you cannot judge.",
        "Work alone, leave the Item column as it is, and send this file back when you have saved it.",
    ),
    guides={
        "relevance": Guide(
            "Relevance",
            "Does it say what the reference says, true to the source?",
            {
                5: "All the main points, and nothing false.",
                3: "Some main points, or a minor error.",
                1: "Misses the point, or contradicts the source.",
            },
        ),
        "non_redundancy": Guide(
            "Non-redundancy",
            "Does every part add something new?",
            {
                5: "Nothing is said twice, and nothing is filler.",
                3: "One point is repeated, or there is some filler.",
                1: "Mostly repetition or filler.",
            },
        ),
        "readability": Guide(
            "Readability",
            "Is it grammatical and fluent?",
            {
                5: "Reads easily, without errors.",
                3: "Awkward or faulty in places, but clear.",
                1: "Hard or impossible to understand.",
            },
        ),
    },
    source="Source",
    reference="Reference",
    summary="Summary",
    empty="(empty)",
    bad_score="Enter a whole number from 1 to 5, or leave the cell blank.",
)

_CHINESE = Wording(
    instructions_tab="说明",
    ratings_tab="评分",
    title="摘要评分：第 {rater} 份",
    steps=(
        "请打开“评分”工作表。每篇文档先读原文和参考摘要，再读其下的待评摘要。",
        "请在黄色单元格中为每条摘要打三个整数分，1 分最差，5 分最好。2 分和 4 分介于下列描述之间。",
        "三项标准请分别判断。不同摘要可以同分，排列顺序没有任何含义。",
        "空摘要三项均打 1 分。无法判断时请留空。",
        "请独立完成，不要改动 Item 列，保存后交回本文件。",
    ),
    guides={
        "relevance": Guide(
            "相关性（Relevance）",
            "是否表达了参考摘要的内容，且忠于原文？",
            {5: "要点齐全，没有错误信息。", 3: "只有部分要点，或有小错。", 1: "偏离主旨，或与原文矛盾。"},
        ),
        "non_redundancy": Guide(
            "非冗余性（Non-redundancy）",
            "每一部分是否都带来新信息？",
            {5: "没有重复，也没有空话。", 3: "有一处重复，或有一些空话。", 1: "大部分是重复或空话。"},
        ),
        "readability": Guide(
            "可读性（Readability）",
            "是否合乎语法、通顺流畅？",
            {5: "通顺易读，没有语病。", 3: "个别地方生硬或有语病，但意思清楚。", 1: "难以理解或无法理解。"},
        ),
    },
    source="原文",
    reference="参考摘要",
    summary="待评摘要",
    empty="（空）",
    bad_score="请输入 1 到 5 的整数，或留空。",
)

WORDINGS: dict[str, Wording] = {"en": _ENGLISH, "zh": _CHINESE}
