import re
import subprocess
import sys
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

import pytest
from command_line import gistill, tiny_model
from explained import HOSTILE, REPORT, SHORT, STORY, Page, chosen, dictated, summarizer
from hypothesis import given
from hypothesis import strategies as st
from stories import FERRY, TOWER

from gistill import Summarizer
from gistill.runtime.locating import Models
from gistill.runtime.protocols import Traits
from gistill.views.explanation import explanation_page
from gistill.views.folding import stretches
from gistill.views.gist_chart import gist_chart
from gistill.views.marking import Mark, Piece, marked
from gistill.views.verdicts import score_of


@given(st.text(max_size=12), st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=5))
def test_pieces_add_up_to_the_text_and_to_each_mark(text, edges):
    marks = [Mark(min(start, len(text)), min(end, len(text)), "m", at) for at, (start, end) in enumerate(edges)]
    pieces = marked(text, marks)

    assert "".join(piece.text for piece in pieces) == text
    for mark in marks:
        covered = [piece.text for piece in pieces if str(mark.number) in piece.attributes.get("data-m", "").split()]
        assert "".join(covered) == text[mark.start : mark.end]


def test_markup_stays_text_and_links_hold_after_astral_characters():
    traced = dictated(summarizer(), [HOSTILE], "{{ 7*7 }} came first.\n</script><img src=x> the ferry sank.")
    page = Page(explanation_page(traced, ["<b>\udcff.txt"]))

    assert page.text("text") == HOSTILE
    assert page.summary == traced.summary.text
    assert [tag["tag"] for tag in page.tags if tag["tag"] in ("script", "img", "b")] == ["script", "script"]
    assert "".join(page.data["words"]) == HOSTILE.replace(" ", "")
    assert len(traced.summary.spans) > 1
    for number, span in enumerate(traced.summary.spans):
        copied = traced.summary.text[span.start : span.end]
        assert page.text("text", "data-link", number) == page.text("summary", "data-link", number) == copied


@pytest.mark.parametrize(
    ("preset", "changes", "maps", "has_chart", "note"),
    [
        ("gign", {}, ["attention"], True, "a replay"),
        ("gign", {"model.gist": "global", "loss.consistency": 0}, ["attention"], False, "nothing subtracted"),
        ("mls", {}, ["attention", "high", "sum"], False, "No gist"),
        ("seq2seq", {}, [], False, "no attention"),
    ],
)
def test_a_page_shows_what_its_model_has(preset, changes, maps, has_chart, note):
    page = Page(explanation_page(dictated(summarizer(preset, changes=changes), [STORY], SHORT)))

    assert [tag["data-map"] for tag in page.tags if "data-map" in tag] == maps
    assert any(tag["tag"] == "polyline" for tag in page.tags) == has_chart
    assert note in page.text("note")


def test_a_hub_model_gets_links_and_its_inventions_marked():
    hub = Models(SimpleNamespace(network=None, traits=Traits(512, 50), reads=bool))  # all that a trace asks of one
    traced = dictated(Summarizer(hub), [STORY], "It carries 18 of 180 people.", slice(2, 3), unsupported=["18"])
    page = Page(explanation_page(traced))

    assert "pretrained" in page.text("note")
    assert page.text("summary", "data-unsupported") == "18"
    assert page.text("text", "data-read") == "It carries 180 people and 24 cars."
    assert page.data["steps"] == []


def test_the_gist_chart_puts_values_on_their_grid_lines():
    [replayed] = dictated(summarizer(), [STORY], "Gulls sat").passes
    values = [(1.0, 1.0), (1.5, 0.5), (0.25, -0.25)]
    steps = [replace(s, gist_size=a, gist_likeness=b) for s, (a, b) in zip(replayed.steps, values, strict=True)]
    chart = gist_chart([replace(replayed, steps=steps)])

    labels = dict(chart.ticks)
    assert [labels[float(point.split(",")[1])] for point in chart.sizes[0].split()] == ["1", "1.5", "0.25"]
    assert [labels[float(point.split(",")[1])] for point in chart.likenesses[0].split()] == ["1", "0.5", "-0.25"]
    assert (labels[0], labels[chart.height]) == ("1.5", "-0.25")


@given(st.lists(st.tuples(st.sampled_from([1, 90, 700, 30_000]), st.booleans()), max_size=30))
def test_folding_loses_nothing_and_hides_nothing_that_matters(sizes):
    pieces = [Piece("x" * size, {"data-link": str(at)} if matters else {}) for at, (size, matters) in enumerate(sizes)]
    found = list(stretches(pieces, lambda piece: bool(piece.attributes), 100_000))

    assert [piece for stretch in found for piece in stretch.pieces] == pieces
    assert not any(piece.attributes for stretch in found if stretch.folded for piece in stretch.pieces)
    assert not any(len(p.text) > 2000 and not p.attributes for each in found if not each.folded for p in each.pieces)


def test_chosen_sentences_get_the_figures_that_decided_and_no_decoder():
    traced = chosen([TOWER], max_words=60)
    page, (ratings, picks) = Page(explanation_page(traced)), vars(traced.reasons).values()

    sentences = TOWER.splitlines()
    assert sorted(sentences[pick.sentence] for pick in picks) == sorted(page.summary.splitlines())
    assert [page.text("source", "data-sentence", number) for number in range(len(sentences))] == sentences
    assert [figures[1] for figures in page.data["ratings"]] == list(map(score_of, ratings))
    assert len(picks) > 1
    for pick in picks:
        assert f"{pick.unsaid:.0%} still unsaid: {', '.join(pick.unsaid_words)}" in page.text("picks")
    best_loser = max((rating for rating in ratings if rating.outcome != "chosen"), key=score_of)
    assert page.all("quote")[len(picks)][:40] == TOWER[best_loser.start : best_loser.end][:40]
    assert page.all("attention") == page.all("gist") == page.all("steps") == []


@pytest.mark.parametrize("options", [{"sentences": 2}, {"sentences": 5}, {"sentences": 1, "focus": "schools"}])
def test_the_score_that_is_shown_is_the_one_that_decided(options):
    ratings, picks = vars(chosen([f"{TOWER}\n\n{FERRY}"], **options).reasons).values()

    outranked = [rating for rating in ratings if rating.outcome == "outranked"]
    assert max(score_of(ratings[pick.sentence]) for pick in picks) >= max(map(score_of, outranked))
    winning = min(score_of(ratings[pick.sentence], pick.gain) for pick in picks)
    assert winning >= max(score_of(rating, rating.gain_left) for rating in outranked)


def test_a_line_with_its_speaker_points_to_its_own_sentence():
    turns = (
        f"{name}: Let me see what we have. {line}" for name, line in zip(cycle(["Ana", "Ben"]), TOWER.splitlines())
    )
    page = Page(explanation_page(chosen(["\n".join(turns)], sentences=3)))

    numbers = [tag["data-sentence"] for tag in page.tags if tag.get("class") == "line unit"]
    for number, line in zip(numbers, page.all("line"), strict=True):
        assert line[:5] in ("Ana: ", "Ben: ")
        assert page.text("source", "data-sentence", number).endswith(line[5:])


def test_an_outcome_without_wording_goes_by_its_name():
    traced = chosen([TOWER], max_words=30)
    ratings = [
        each if each.outcome == "chosen" else replace(each, outcome="too dull") for each in traced.reasons.ratings
    ]
    page = Page(explanation_page(replace(traced, reasons=replace(traced.reasons, ratings=ratings))))

    assert "Too dull." in page.text("rivals")
    assert ["Too dull", ""] in page.data["outcomes"]


def test_each_line_names_its_file_and_is_one_link_however_its_source_wraps():
    files = {"tower.txt": TOWER.replace(" the ", "  the "), "ferry.txt": FERRY}
    page = Page(explanation_page(chosen(list(files.values()), max_words=90), list(files)))

    assert set(page.all("origin")) == set(files)
    for number, (line, name) in enumerate(zip(page.all("line"), page.all("origin"), strict=True)):
        assert line in " ".join(files[name].split())
        assert page.text("source", "data-link", number).replace(" ", "") == line.replace(" ", "")


def test_by_section_the_page_and_the_command_show_what_summarize_prints(tmp_path):
    (path := tmp_path / "report.txt").write_text(REPORT)
    flags = [path, "--by-section", "--keywords", 3, "--sentences", 2]
    ran = gistill("explain", *flags, "-o", tmp_path / "why.html")
    html = (tmp_path / "why.html").read_bytes()
    page = Page(html)

    [copied] = (tag["data-text"] for tag in page.tags if "data-text" in tag)
    assert ran.out == gistill("summarize", *flags).out == f"{copied}\n"
    assert [heading.lstrip("# ") for heading in page.all("section")] == ["The tower", "The <ferry> & the fog"]
    assert len(page.all("keyword")) == 3
    assert sorted(page.text("source", "data-sentence", at) for at in page.data["picks"]) == sorted(page.all("line"))
    assert tmp_path.name.encode() not in html


@pytest.mark.parametrize(("flags", "part"), [([], "picks"), (["--plain"], "attention")])
def test_explaining_needs_no_torch(tmp_path, flags, part):
    program = "import sys; sys.modules['torch'] = None; from gistill.cli import main; main()"
    command = [sys.executable, "-c", program, "explain", "--output", tmp_path / "why.html", *flags]
    subprocess.run(command, input=FERRY.encode(), check=True, capture_output=True)

    assert Page((tmp_path / "why.html").read_bytes()).all(part)


@pytest.fixture
def explain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tiny_model(Path("tiny"))
    Path("a.txt").write_text(STORY)
    Path("t.csv").write_text("id,text\n1,The first row.\n2,The second row.\n")
    Path("link.html").symlink_to("a.txt")
    return lambda line, **streams: gistill("explain", "--model", "tiny", *line.split(), **streams)


@pytest.mark.parametrize(
    ("line", "source", "note"),
    [
        ("a.txt --max-words 6", STORY, "a replay"),
        ("--extractive --max-words 6", STORY, "own sentences"),
        ("t.csv --row 2", "The second row.", "needed no model"),
        ("t.csv a.txt --together --max-words 6", f"The first row.The second row.{STORY}", "a replay"),
    ],
)
def test_the_command_writes_the_page_of_the_summary_it_prints(explain, line, source, note):
    ran = explain(f"{line} --output why.html", stdin=STORY.encode())

    page = Page(Path("why.html").read_bytes())
    assert (ran.code, re.sub(r"  \[.*\]", "", ran.out)) == (0, page.summary + "\n")
    assert 0 < len(page.summary.split()) <= 6
    assert page.text("text") == source
    assert note in page.text("note")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a.txt --output a.txt --overwrite", "would overwrite the input"),
        ("a.txt --output link.html --overwrite", "would overwrite the input"),
        ("a.txt --output tiny/config.json --overwrite", "trained model"),
        ("a.txt --output t.csv", "--overwrite"),
        ("a.txt --output tiny", "a file's name"),
        ("a.txt --output nowhere/why.html", "folder that exists"),
        ("t.csv --output why.html", "--row"),
        ("t.csv --row 3 --output why.html", "from 1 to 2"),
        ("gone.txt a.txt --row 2 --output why.html", "gone.txt"),
        ("--output why.html", "no text found"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(explain, line, cause):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*.*")}

    before = files()
    ran = explain(line)

    [message] = ran.err
    assert ran.code == 1
    assert cause in message
    assert files() == before
