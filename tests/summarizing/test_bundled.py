"""The bundled models do not change or get worse unnoticed.

After a change that is meant, read what `python tests/summarizing/test_bundled.py` writes into references.json.
"""

import json
from itertools import islice
from pathlib import Path

import pytest

import gistill
from gistill.files import open_corpus

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"
REQUESTS = {
    "article": ("article.txt", {}),
    "article in 30 words": ("article.txt", {"max_words": 30}),
    "article on its cost": ("article.txt", {"focus": "the cost"}),
    "article, plain": ("article.txt", {"plain": True}),
    "meeting": ("meeting.txt", {}),
    "Chinese headline": ("article-zh.txt", {}),
    "Chinese, plain": ("article-zh.txt", {"plain": True}),
    "Chinese sentences": ("article-zh.txt", {"sentences": 2}),
}


def summary_for(name):
    file, options = REQUESTS[name]
    return gistill.summarize((EXAMPLES / file).read_text(encoding="utf-8"), **options).text.split("\n")


@pytest.mark.parametrize("name", REQUESTS)
def test_the_reference_outputs_hold(name):
    assert summary_for(name) == json.loads((HERE / "references.json").read_text(encoding="utf-8"))[name]


# Each floor lies about half a point under what the bundled models score on these validation pairs.
@pytest.mark.parametrize(
    ("corpus", "step", "options", "floor"),
    [
        ("cnndm-cased", 5, {}, 43.4),
        ("cnndm-cased", 30, {"plain": True}, 38.1),
        ("papers-acl", 2, {"max_words": 96}, 45.1),
        ("meetings", 1, {"max_words": 110}, 34.4),
        ("zh-wikipedia", 3, {"max_words": 150}, 36.4),
        ("lcsts", 1, {}, 25.6),
    ],
)
def test_rouge_stays_above_its_floor(data, corpus, step, options, floor):
    pairs = list(islice(open_corpus(data / corpus)["validation"], 0, None, step))
    summaries = gistill.Summarizer.load().summarize_many((pair.document for pair in pairs), **options)
    assert gistill.rouge(list(map(str, summaries)), [pair.summary for pair in pairs]).rouge1 > floor


if __name__ == "__main__":
    references = json.dumps({name: summary_for(name) for name in REQUESTS}, ensure_ascii=False, indent=2)
    (HERE / "references.json").write_text(references + "\n", encoding="utf-8")
