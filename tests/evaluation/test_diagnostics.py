import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistill.evaluation import evaluate
from gistill.evaluation.diagnostics import diagnose
from gistill.evaluation.findings import Inspector
from gistill.files import Pair

TOWER = "Workers in Velmora didn't finish the tower (412 metres). Ana Lind paid for it."
LIBRARY = "东港市新图书馆开放，藏书120万册。"


def diagnosed(documents, summaries):
    return diagnose([Pair(document, "x") for document in documents], [summaries], True, "words")[0][0]


lines = st.lists(st.lists(st.sampled_from(["cat", "dog", "ran", "猫"]), min_size=1, max_size=7), max_size=3)


@given(st.lists(st.tuples(lines, lines), min_size=1, max_size=3), st.integers(1, 4))
def test_shares_are_those_of_counting_one_by_one(pairs, size):
    novel = repeated = total = 0
    for document, summary in pairs:
        source = f" {' '.join(word for line in document for word in line)} "
        grams = [" ".join(line[at : at + size]) for line in summary for at in range(len(line) - size + 1)]
        novel += sum(f" {gram} " not in source for gram in grams)
        repeated += sum(gram in grams[:at] for at, gram in enumerate(grams))
        total += len(grams)
    texts = (["\n".join(" ".join(line) + " ." for line in text) for text in side] for side in zip(*pairs, strict=True))
    found = asdict(diagnosed(*texts))
    assert found[f"novel_{size}grams"] == pytest.approx(100 * novel / max(total, 1))
    assert found[f"repeated_{size}grams"] == pytest.approx(100 * repeated / max(total, 1))


@pytest.mark.parametrize(
    ("document", "summary"),
    [
        (TOWER, "Ana Lind paid for it. Workers in Velmora didn't finish the tower."),
        (TOWER, "workers in velmora did n't finish the tower -lrb- 412 metres -rrb- ."),
        (TOWER.lower().replace("didn't", "did n't"), "Workers in Velmora didn’t finish."),
        (LIBRARY, "藏书120万册。东港市新图书馆开放"),
        (LIBRARY, "东 港 市 新 图 书 馆 开 放"),
        ("北京 大学 今天 开学", "北京大学今天开学"),
    ],
)
def test_copying_is_never_novel_or_unsupported_however_it_is_spelled(document, summary):
    found = diagnosed([document], [summary])
    assert (found.novel_1grams, found.novel_4grams, found.unsupported, found.unknown_words) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("document", "summary", "lacking"),
    [
        (TOWER, "Ana Lind paid. Police say Ben Okafor built 324 metres.", ["ben okafor", "324"]),
        (TOWER, "ana lind paid . police say ben okafor built 324 metres .", ["ben okafor", "324"]),
        (TOWER, "UNK paid in paris , scorning [UNK] .", ["paris"]),
        (LIBRARY, "北京图书馆藏书300万册", ["300", "北京"]),
        (LIBRARY, "北 京 图 书 馆 藏 书 300 万 册", ["300", "北京"]),
        (LIBRARY, "北京图书馆\udc80", ["北京"]),
        ("आज बारिश हुई।", "कल धूप थी।", []),
        ("आज बारिश हुई।", "कल 40 लोग आए।", ["40"]),
    ],
)
def test_unsupported_names_and_numbers(document, summary, lacking):
    assert [name.lower() for name in Inspector([document]).inspect(summary).unsupported] == lacking


@pytest.mark.parametrize(
    "marker", ["UNK", "unk", "[UNK]", "<unk>", "< unk >", "-lsb- unk -rsb-", "<OOV>", "@@UNKNOWN@@", "__unk__", "⁇"]
)
def test_a_marker_is_one_unknown_word_and_no_other_fault(marker):
    found = diagnosed([TOWER, TOWER], [f"{marker} {marker} paid for it.", "Workers in Velmora."])
    assert (found.unknown_words, found.with_unknown) == (25, 50)
    assert (found.novel_1grams, found.repeated_1grams, found.unsupported) == (0, 0, 0)


def test_what_only_looks_like_a_marker():
    inspector = Inspector(["The parser prints <unk> for them."])
    assert inspector.inspect("An unknown drunk, unkind punk prints <unk>.").unknown == []
    assert inspector.inspect("新UNKUNK馆UNK5月").unknown == [(1, 4), (4, 7), (8, 11)]


def test_every_document_supports_and_every_reference_counts():
    row = {"documents": ["Ana won gold.", "Ben lost 3 races."], "references": ["Ana won.", "Cy lost 9 races."]}
    result = evaluate([row], predictions={"mine": ["Ben lost gold Ben"]})
    mine, references = result["mine"].diagnostics, result.reference_diagnostics
    assert (mine.novel_1grams, mine.novel_2grams, mine.unsupported) == (0, pytest.approx(200 / 3), 0)
    assert (references.length, references.unsupported, references.with_unsupported) == (3, 1, 50)
    assert result.lead.diagnostics.novel_4grams == 0


def test_without_documents_only_what_needs_them_is_left_out(tmp_path):
    (path := tmp_path / "outputs.jsonl").write_text(json.dumps({"reference": "Ana won.", "mine": "Ben won won UNK."}))
    result = evaluate(path, prediction_columns="mine")
    found = result.to_dict()["systems"][0]["diagnostics"]
    assert [name for name, value in found.items() if value is None] == [
        *(f"novel_{size}grams" for size in (1, 2, 3, 4)),
        *("unsupported", "with_unsupported"),
    ]
    assert (found["repeated_1grams"], found["unknown_words"]) == (pytest.approx(100 / 3), 25)
    assert (result.comparisons, result.reference_diagnostics.novel_1grams) == ([], None)


def test_checking_names_and_writing_the_report_import_no_torch():
    script = (
        "import sys, gistill; from gistill.views.report import report_page; "
        "result = gistill.evaluate([('Ana won.', 'She won.')], predictions={'mine': ['obama won .']}); "
        "report_page(result); assert result['mine'].diagnostics.unsupported == 1 and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_see_et_als_systems_fail_as_they_report(data):
    names = ["baseline", "pointer-gen", "pointer-gen-cov"]
    result = evaluate(data / "see2017", prediction_columns=names, limit=200)
    baseline, pointer, coverage = (result[name].diagnostics for name in names)
    assert baseline.with_unknown > 30 > 1 > max(pointer.with_unknown, coverage.with_unknown)
    assert min(baseline.repeated_3grams, pointer.repeated_3grams) > 10 > 1 > coverage.repeated_3grams
