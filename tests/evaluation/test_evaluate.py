import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from gistill import Summary
from gistill.cli.evaluate import evaluate as command
from gistill.errors import GistillError
from gistill.evaluation import evaluate

NAMES = ["Ana", "Ben", "Cy", "Di"]
ROWS = [
    {
        "id": name,
        "document": f"It rained. Roads shut. Schools shut. {name} won. All cheered.",
        "summary": f"{name} won.\nAll cheered.",
    }
    for name in NAMES
]
WRITTEN = [f"{name} won." for name in NAMES]


def write(path, rows):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


@pytest.fixture
def pairs(tmp_path):
    return write(tmp_path / "pairs.jsonl", ROWS)


class FourthSentence:
    """Stands in for a Summarizer."""

    def summarize_many(self, texts, **options):
        self.texts, self.options = texts, options
        return (str(text).split(". ")[3] + "." for text in texts)


def run(*arguments):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_a_model_is_scored_beside_lead_3(pairs):
    model, calls = FourthSentence(), []
    result = evaluate(pairs, [model], limit=2, max_words=9, progress=lambda *call: calls.append(call))
    assert [system.name for system in result] == ["lead-3", "model"]
    assert result.lead.summaries == ["It rained.\nRoads shut.\nSchools shut."] * 2
    assert (result.lead.length, result["model"].length, result.reference_length) == (6, 2, 4)
    gain = result["model"].versus_lead["rouge1"]
    assert [gain.mean, *gain.interval] == pytest.approx([200 / 3] * 3)
    assert model.options == {"max_words": 9, "strict": False}
    assert calls == [("model", done, 2) for done in range(3)]


def test_several_documents_go_together_and_every_reference_counts():
    model = FourthSentence()
    documents = ["A. B. C. Di won. E.", "F."]
    result = evaluate([{"documents": documents, "references": ["Nothing.", "Di won."]}], model)
    assert model.texts == [documents]
    assert result["model"].rouge.rouge1 == 100


@pytest.mark.parametrize(
    ("pair", "lead", "name", "text"),
    [
        (("It rained. Roads shut. Ana won.", "Ana won."), None, "lead-1", "It rained."),
        (("It rained. Roads shut. Ana won.", "Ana won."), 2, "lead-2", "It rained.\nRoads shut."),
        (("今天下雨。" * 9, "连日下雨"), None, "lead-20-chars", "今天下雨。" * 4),
        (("今天下雨。" * 9, "连日下雨"), 4, "lead-4-chars", "今天下雨"),
        (("今天下雨。" * 9, "下雨了。路滑。"), None, "lead-3", "今天下雨。\n今天下雨。\n今天下雨。"),
    ],
)
def test_the_baseline_fits_the_references(pair, lead, name, text):
    baseline = evaluate([pair], predictions={"mine": ["x"]}, lead=lead).lead
    assert (baseline.name, baseline.summaries) == (name, [text])


def test_chinese_baseline_on_lcsts(data):
    scores = evaluate(data / "lcsts", predictions={"none": [""] * 725}, tokens="characters").lead.rouge
    assert [scores.rouge1, scores.rouge2, scores.rougeL] == pytest.approx([24.8, 14.1, 21.8], abs=0.06)


def test_a_folder_gives_its_test_split_and_counts_leaks(tmp_path):
    write(tmp_path / "train.jsonl", [{**ROWS[0], "document": ROWS[0]["document"].upper()}])
    write(tmp_path / "test.jsonl", ROWS)
    result = evaluate(tmp_path, FourthSentence())
    assert (result.count, result.seen_in_training) == (4, 1)
    assert result.notices == ["1 of the 4 documents also occur in the training split."]
    assert evaluate(tmp_path, predictions={"mine": ["x"]}, split="train").seen_in_training is None
    with pytest.raises(GistillError, match=r"no validation split \(it has: train, test\)"):
        evaluate(tmp_path, FourthSentence(), split="dev")


def test_predictions_are_matched_by_id_in_any_order(pairs, tmp_path):
    rows = [{"id": name, "summary": text} for name, text in zip(NAMES, WRITTEN, strict=True)]
    assert evaluate(pairs, (), write(tmp_path / "a.jsonl", rows[::-1])).systems[0].summaries == WRITTEN
    partial = write(tmp_path / "b.jsonl", rows[:2])
    assert evaluate(pairs, (), partial, limit=2).systems[0].summaries == WRITTEN[:2]
    with pytest.raises(GistillError, match=r'2 predictions, but none for 2 of the 4 pairs .* "Cy"'):
        evaluate(pairs, (), partial)
    with pytest.raises(GistillError, match="ids that repeat"):
        evaluate(pairs, (), write(tmp_path / "c.jsonl", [rows[1], *rows[1:]]))


def test_foreign_ids_are_matched_by_order_with_a_notice(pairs, tmp_path):
    rows = [{"id": f"{number}.txt", "summary": text} for number, text in enumerate(WRITTEN)]
    result = evaluate(pairs, (), write(tmp_path / "out.jsonl", rows))
    assert result.systems[0].summaries == WRITTEN
    assert "matched by order" in result.notices[0]


def test_a_blank_line_is_an_empty_prediction(pairs, tmp_path):
    result = evaluate(pairs, (), write(tmp_path / "out.txt", ["Ana won.", "", "Cy won.", ""]))
    assert result.systems[0].rouge.per_text["rouge1"] == pytest.approx([200 / 3, 0, 200 / 3, 0])
    assert "2 of 4 summaries are empty" in result.notices[0]


@pytest.mark.parametrize(
    ("lines", "limit", "expected"),
    [
        ("a - - b c d", None, "a c d"),  # one for each row
        ("a b c d", None, "a c d"),  # one for each usable row
        ("a c d", None, "a c d"),  # one for each pair that is scored
        ("a - - b c d", 2, "a c"),
        ("a", 1, "a"),
        ("a c", 2, "2 predictions, but .* 3 pairs to score in 6 rows"),  # or are these the first two rows?
        ("a - b c d", None, "5 predictions, but .* 3 pairs to score in 6 rows"),
    ],
)
def test_rows_left_out_never_shift_the_predictions(tmp_path, lines, limit, expected):
    rows = [ROWS[0], "{broken", {**ROWS[0], "summary": None}, {**ROWS[1], "score": 1}, *ROWS[2:]]
    arguments = write(tmp_path / "pairs.jsonl", rows), (), write(tmp_path / "out.txt", lines.split())
    if "predictions" in expected:
        with pytest.raises(GistillError, match=expected):
            evaluate(*arguments, limit=limit, min_score=3)
    else:
        result = evaluate(*arguments, limit=limit, min_score=3)
        assert result.systems[0].summaries == expected.split()
        assert result.skipped == 2
        assert "pairs.jsonl:2" in result.notices[0]


def test_a_column_of_predictions_without_documents(tmp_path):
    rows = [
        {"reference": "Ana won.", "summary": "Ana won."},
        {"reference": "", "summary": "Skipped."},
        {"reference": "Cy won.", "summary": ""},
    ]
    result = evaluate(write(tmp_path / "outputs.jsonl", rows), prediction_columns="summary")
    assert (result.lead, result["summary"].versus_lead) == (None, None)
    assert result["summary"].rouge.per_text["rouge1"] == [100, 0]
    assert any("no lead baseline" in notice for notice in result.notices)


def test_a_column_of_predictions_beside_documents(tmp_path):
    rows = [{**row, "mine": text} for row, text in zip(ROWS, WRITTEN, strict=True)]
    result = evaluate(write(tmp_path / "outputs.jsonl", rows), prediction_columns=["mine", "mine"], limit=3)
    assert [system.name for system in result] == ["lead-3", "mine", "mine (2)"]
    assert result["mine"].summaries == WRITTEN[:3]


def test_an_empty_shard_does_not_shift_a_column_of_predictions(tmp_path):
    write(tmp_path / "test-0.jsonl", [])
    write(tmp_path / "test-1.jsonl", [{**row, "mine": text} for row, text in zip(ROWS, WRITTEN, strict=True)])
    assert evaluate(tmp_path, prediction_columns="mine", limit=2)["mine"].summaries == WRITTEN[:2]


def test_none_is_an_empty_prediction():
    assert evaluate([("None won.", "None.")], predictions={"mine": [None]})["mine"].rouge.rouge1 == 0


def test_a_fractional_score_is_not_rounded_down():
    rows = [{**row, "score": score} for row, score in zip(ROWS, [0.9, "0.4", "3", "nan"], strict=True)]
    assert [repr(pair.score) for pair in evaluate(rows, FourthSentence(), min_score=0.5).pairs] == ["0.9", "3", "None"]


def test_a_notice_says_why_a_model_refused_texts(pairs):
    model = FourthSentence()
    model.summarize_many = lambda *_, **__: [Summary("Ana won."), *[Summary("", error="it is in Greek.")] * 3]
    assert evaluate(pairs, model).notices[0] == "model refused 3 of 4 texts. The first: it is in Greek."


@pytest.mark.parametrize(
    ("flags", "options"), [([], {}), (["--plain"], {"plain": True}), (["--no-plain"], {"plain": False})]
)
def test_the_command_passes_on_only_the_options_given(pairs, monkeypatch, flags, options):
    model = FourthSentence()
    monkeypatch.setattr("gistill.evaluation.systems._load", lambda *_: ("model", model))
    assert run(pairs, *flags).exit_code == 0
    assert model.options == {"strict": False, **options}


def test_control_characters_do_not_reach_a_terminal(pairs, tmp_path):
    result = run(pairs, "--predictions", write(tmp_path / "a\x9b2J.txt", [""] * 4), "--format", "json")
    assert "a\\u009b2J" in result.stdout
    assert "a\\u009b2J" in result.stderr


def test_the_data_given_as_its_own_predictions_is_noticed(pairs):
    assert "copy of the references" in evaluate(pairs, (), pairs).notices[0]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (WRITTEN[:3], {}, "3 predictions, but .* has 4 pairs.*--limit 3"),
        ([], {}, "0 predictions, but .* has 4 pairs"),
        ([{"summary": "a"}, "{broken"], {}, "out.txt:2: not valid JSON"),
        ([{"text": "a"}] * 4, {}, 'no column "summary"'),
        (WRITTEN, {"limit": 0}, "--limit is 0"),
        (WRITTEN, {"lead": 0}, "--lead is 0"),
        (WRITTEN, {"max_words": 5}, "--max-words applies to models"),
        (WRITTEN, {"split": "test"}, "Leave --split out"),
        (WRITTEN, {"prediction_columns": "mine"}, r'no column "mine" \(it has: id, document, summary\)'),
        (WRITTEN, {"prediction_columns": "summary"}, "no column of references"),
    ],
)
def test_mistakes(pairs, tmp_path, lines, options, message):
    with pytest.raises(GistillError, match=message):
        evaluate(pairs, (), write(tmp_path / "out.txt", lines), **options)


def test_the_command_prints_a_labelled_table_and_notices_apart(pairs, tmp_path):
    file = write(tmp_path / "out.txt", [*WRITTEN[:3], ""])
    result = run(pairs, "--predictions", file, "--precision-recall")
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum", "Length"] in rows
    assert ["precision", *["75.00"] * 4] in rows
    assert any(row[:3] == ["vs", "lead-3", "+50.00"] for row in rows)
    assert "tokens:words" in result.stdout
    assert result.stderr == f"{file}: 1 of 4 summaries are empty and score 0.\n"


def test_the_same_files_give_the_same_json_in_a_new_process_without_torch(pairs, tmp_path):
    file = write(tmp_path / "out.txt", [*WRITTEN[:3], "It rained."])
    printed = json.loads(run(pairs, "--predictions", file, "--format", "json").stdout)
    assert printed["systems"][0]["rouge1"]["versus_lead"]["mean"] == pytest.approx(50)
    script = (
        "import json, sys; from gistill.evaluation import evaluate; "
        "print(json.dumps(evaluate(sys.argv[1], (), sys.argv[2]).to_dict())); "
        "assert 'torch' not in sys.modules"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", script, pairs, file])) == printed
