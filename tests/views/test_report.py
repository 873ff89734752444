import json
import re
from dataclasses import replace

import pytest
import typer
from browser import complaints, one, texts
from explained import Page
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from gistill.cli.evaluate import evaluate as command
from gistill.errors import GistillError
from gistill.evaluation import evaluate
from gistill.metric import rouge
from gistill.metric.tokens import TokenIds
from gistill.views.cases import case_at, choose_cases
from gistill.views.matching import Matcher
from gistill.views.report import report_page, write_report

MARKUP = '</div><script>document.title = "run"</script><img src="x"> {{ 7*7 }} & 🙂'
STORY = "The ferry reached Zürich at dawn. Most of the crew slept. Ana Lind steered."
REFERENCE = "A ferry reaches Zürich. Lind was one of the people awake."


def coloured(excerpt, kind):
    runs = "".join(piece.text if f"data-{kind}" in piece.attributes else "|" for piece in excerpt.pieces)
    return list(filter(None, runs.split("|")))


def only_case(document, reference, summary):
    return case_at(evaluate([(document, reference)], predictions={"mine": [summary]}), 0)


def run(*arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test.jsonl").write_text(json.dumps({"document": STORY, "summary": REFERENCE}))
    (tmp_path / "mine.html").write_text("The ferry left.\n")
    return tmp_path


def test_english_is_coloured_by_stems_and_faults_are_marked():
    summary = "🙂 ferries reach UNK with obama .\nthe crew slept till 9 .\nthe crew slept till lind woke ."
    case = only_case(STORY, REFERENCE, summary)
    written = case.summaries[1]
    assert "".join(piece.text for piece in written.pieces) == summary
    assert {kind: coloured(written, kind) for kind in ("phrase", "word", "unknown", "lacking", "repeated")} == {
        "phrase": ["ferries reach"],
        "word": ["the", "lind"],
        "unknown": ["UNK"],
        "lacking": ["obama", "9"],
        "repeated": ["the crew slept till"],
    }
    assert coloured(case.documents[0], "salient") == ["ferry reached Zürich"]


def test_chinese_is_coloured_by_characters():
    case = only_case("东港市新图书馆开放，藏书120万册。", "东港图书馆开放", "北 京 图 书 馆 藏 书")
    assert (coloured(case.summaries[1], "phrase"), coloured(case.summaries[1], "lacking")) == (["图 书 馆"], ["北 京"])
    assert (coloured(case.documents[0], "salient"), case.language) == (["东港", "图书馆开放"], "zh")


words = st.lists(st.sampled_from(["cat", "Cats,", "dog", "ran", "猫"]), min_size=1, max_size=9, unique=True).map(
    " ".join
)


@given(words, words)
def test_as_many_words_are_coloured_as_rouge_1_counts(summary, reference):
    summary = summary.replace("cat", "bird")
    marks = Matcher([reference], TokenIds("words")).in_summary(summary)
    count = sum(len(summary[mark.start : mark.end].split()) for mark in marks)
    assert count == round(rouge(summary, reference).precision.rouge1 * len(summary.split()) / 100)


def test_the_sample_ignores_scores_and_the_extremes_stand_apart():
    pairs = [(STORY, REFERENCE)] * 100
    graded = [" ".join(REFERENCE.split()[: place // 10 + 1]) for place in range(100)]
    result = evaluate(pairs, predictions={"a": graded, "b": ["x"] * 100})
    drawn, extremes = choose_cases(result, 8)
    assert len(drawn) == 8 and len(extremes) == 2 and min(extremes) >= 90 and not set(drawn) & set(extremes)
    assert choose_cases(replace(result, systems=[result["b"]] * 2), 8) == (drawn, [])
    assert choose_cases(replace(result, seed=1), 8)[0] != drawn
    page = report_page(result, 8).decode()
    assert page.count('<article class="card case">') == 10
    assert "8 of the 100 texts, drawn at random with seed 0" in page
    assert b"<article" not in report_page(result, 0)


def test_huge_texts_are_cut_and_the_page_says_so():
    row = {"documents": ["storm came " * 500] * 12, "references": [f"storm {number} " * 400 for number in range(6)]}
    page = report_page(evaluate([row], predictions={"mine": [" ".join(map(str, range(5000)))]})).decode()
    assert len(page) < 80_000
    assert all(note in page for note in ("Documents not shown: 2", "References not shown: 2", "Characters not shown"))


def test_the_command_writes_a_report_beside_the_data_and_replaces_it_only_when_told(files):
    arguments = [".", "--predictions", "mine.html", "--report", "report.html", "--format", "json"]
    ran = run(*arguments)
    assert (json.loads(ran.stdout)["count"], ran.stderr) == (1, "Wrote report.html\n")
    page = (files / "report.html").read_bytes()
    with pytest.raises(GistillError, match="replace it with --overwrite"):
        run(*arguments)
    run(*arguments, "--overwrite")
    assert (files / "report.html").read_bytes() == page
    assert sorted(path.name for path in files.iterdir()) == ["mine.html", "report.html", "test.jsonl"]


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ("test.jsonl", "ends in .html"),
        ("mine.html", "would overwrite the input"),
        ("link.html", "would overwrite"),
        ("missing/report.html", "a folder that exists"),
        ("folder.html", "a file's name"),
        ("x" * 248 + ".html", "cannot write"),
    ],
)
@pytest.mark.parametrize("data", ["test.jsonl", "."])
def test_a_bad_path_is_refused_before_any_model_is_loaded(files, data, report, message):
    (files / "link.html").symlink_to("test.jsonl")
    (files / "folder.html").mkdir()
    with pytest.raises(GistillError, match=message):
        run(data, "--predictions", "mine.html", "--model", "./no-model", "--report", report, "--overwrite")


def test_python_guards_the_inputs_too(files):
    with pytest.raises(GistillError, match="would overwrite the input"):
        write_report(evaluate("test.jsonl", predictions="mine.html"), "mine.html", overwrite=True)


def test_without_documents_no_source_is_shown(tmp_path):
    (path := tmp_path / "outputs.jsonl").write_text(json.dumps({"reference": "Ana won.", "mine": "Ben won."}))
    body = report_page(evaluate(path, prediction_columns="mine")).decode().partition("<body>")[2]
    assert not re.search("<h4>Source|data-lacking|Paired tests", body)


def test_the_best_system_is_marked_and_no_folder_is_named(tmp_path):
    (data := tmp_path / "test.jsonl").write_text(f"{json.dumps({'document': STORY, 'summary': REFERENCE})}\n" * 3)
    outputs = {"a/out.txt": "A ferry.", "b/out.txt": REFERENCE, "b/other.txt": "Nothing."}
    for name, summary in outputs.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{summary}\n" * 3)
    html = report_page(evaluate(data, predictions=[tmp_path / name for name in [*outputs, "b/other.txt"]]))
    page = Page(html)

    [best] = page.all("best")
    assert best.split()[:3] == ["b/out.txt", "Best", "100.00"]
    assert page.text("verdict").split()[:5] == ["b/out.txt", "has", "the", "best", "ROUGE-1,"]
    assert all(f"<h4>{name}</h4>".encode() in html for name in ("a/out.txt", "other.txt", "other.txt (2)"))
    assert tmp_path.name.encode() not in html


def test_a_tie_has_no_winner_and_a_label_keeps_its_slash():
    page = Page(report_page(evaluate([(STORY, REFERENCE)], predictions={"a/b": [REFERENCE], "c": [REFERENCE]})))

    assert "a/b and c tie" in page.text("verdict")
    assert len(page.all("best")) == 2


def test_in_a_browser_text_stays_text_and_the_page_fits_a_phone(browser, tmp_path):
    row = {"id": MARKUP, "document": f"{STORY} {MARKUP}", "summary": f"{REFERENCE} {MARKUP}"}
    write_report(evaluate([row], predictions={MARKUP: [f"Ferries reach. {MARKUP}"]}), tmp_path / "report.html")
    browser.set_window_size(500, 800)
    browser.get((tmp_path / "report.html").as_uri())
    assert texts(browser, ".given .text") == [row["document"], row["summary"]]
    assert texts(browser, ".written h4")[1] == texts(browser, "h3 small")[0] == MARKUP
    assert texts(browser, "script, img") == []
    assert one(browser, ".written [data-phrase]").value_of_css_property("background-color") != "rgba(0, 0, 0, 0)"
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert complaints(browser) == []
