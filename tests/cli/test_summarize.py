import csv
import io
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_line import gistill, sentence, start, tiny_model, write_rows

from gistill import GistillError, Summarizer, Summary
from gistill.files import MAX_DOCUMENT_CHARS, limits
from gistill.settings.options import Options

ONE, TWO, THREE = map(sentence, (1, 2, 3))
STORY = "The council voted on Friday to build a bridge. Work starts in May. The old ferry keeps running until then."


@pytest.fixture
def summarize(summarize):
    Path("a.txt").write_text(ONE)
    Path("b.txt").write_text(TWO)
    return summarize


def answering(monkeypatch, answer):
    """Stand in for the model, for summaries that a tiny one would not write."""
    monkeypatch.setattr(
        Summarizer, "summarize_batch", lambda _, texts, options: [answer(part.text) for (part,) in texts]
    )


def table(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_one_input_gives_its_bare_summary_and_several_are_labelled(summarize):
    for ran in (summarize("a.txt"), summarize(stdin=ONE.encode("utf-16")), summarize("a.txt", "--output", "-")):
        assert (ran.code, ran.out, ran.err) == (0, f"{ONE}\n", [])
    assert summarize("b.txt", "-", stdin=ONE.encode()).out == f"==> b.txt <==\n{TWO}\n\n==> - <==\n{ONE}\n\n"


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--max-words 9 --extractive", {"max_words": 9, "extractive": True}),
        ("--max-chars 30 --plain --beam 2", {"max_chars": 30, "plain": True, "beam": 2}),
        ("--no-plain --device cpu", {"plain": False}),
    ],
)
def test_a_json_line_is_what_the_library_gives(summarize, model, monkeypatch, flags, options):
    expected = Summarizer.load(model).summarize(STORY, **options).to_dict()
    asked, real = {}, Summarizer.summarize_batch
    monkeypatch.setattr(Summarizer, "summarize_batch", lambda *given: asked.update(vars(given[2])) or real(*given))
    assert summarize("--format", "jsonl", *flags.split(), stdin=STORY.encode()).records == [{"id": "-", **expected}]
    assert asked.items() >= ({"plain": None} | options).items()


def test_names_alone_which_skip_the_parser_get_its_defaults(summarize):
    Path("story.txt").write_text(STORY)
    for inputs in (["story.txt"], ["a.txt", "missing.txt", "story.txt"], []):
        direct, parsed = (gistill("summarize", *words, stdin=STORY.encode()) for words in (inputs, ["--", *inputs]))
        assert direct == parsed
        assert "council" in direct.out


def test_bad_and_blank_rows_keep_their_places(summarize):
    rows = [{"text": ONE}, "{broken", {"text": " "}, {"text": "Привет, как дела у тебя?"}, {"text": TWO}]
    ran = summarize(write_rows("t.jsonl", rows), "missing.txt", "a.txt", "--format", "jsonl")
    assert [record["summary"] for record in ran.records] == [ONE, "", "", "", TWO, "", ONE]
    errors = [record["error"] for record in ran.records if "error" in record]
    assert [error.split(": ")[0] for error in errors] == ["t.jsonl:2", "t.jsonl:4", "missing.txt"]
    counts = ["1 row is blank, and got an empty summary.", "3 of 7 documents could not be summarized."]
    assert (ran.code, ran.err) == (1, [*(f"error: {error}" for error in errors), *counts])


def test_blank_rows_alone_are_no_failure(summarize):
    ran = summarize(stdin=f"id,text\n7,\n8,{ONE}\n9, \n".encode())
    assert ran.out == f"==> 7 <==\n\n\n==> 8 <==\n{ONE}\n\n==> 9 <==\n\n\n"
    assert (ran.code, ran.err) == (0, ["2 rows are blank, and got an empty summary."])


def test_together_says_which_document_a_span_is_from(summarize):
    Path("story.txt").write_text(STORY)
    ran = summarize("a.txt", "missing.txt", "story.txt", "--together", "--extractive", "--format", "jsonl")
    (record,) = ran.records
    assert (ran.code, record["ids"], len(ran.err)) == (1, ["a.txt", "story.txt"], 1)
    assert 1 in [span["document"] for span in record["spans"]]
    for span in record["spans"]:
        source = Path(record["ids"][span["document"]]).read_text()
        assert source[span["source_start"] : span["source_end"]] == record["summary"][span["start"] : span["end"]]


def test_together_is_refused_where_it_passes_the_limit(summarize, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_CHARS", len(ONE) + 1)
    (error,) = summarize("a.txt", "b.txt", "missing.txt", "--together").err
    assert error.startswith("error: --together, at b.txt: the text is over the limit")


def test_text_warns_of_what_was_not_read_or_is_unsupported(summarize, monkeypatch):
    answering(monkeypatch, lambda _: Summary("Ana won 5.", unsupported=["Ana", "5"], read=0.999))
    assert summarize("a.txt").err == [
        "a.txt: only 99% of the text was read.",
        "a.txt: the summary has what the source lacks: Ana, 5",
    ]


def test_a_table_is_written_back_with_its_own_columns(summarize):
    Path("t.csv").write_text(f'Notes;Summary;read;=x\n{ONE};"北京\r\nsaid ""no""";-5;@a\n=1+1;- b;+1; =c\n', "gb18030")
    assert summarize("t.csv", "--column", "notes", "--output", "out.csv").code == 0
    written = Path("out.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbf")
    header, first, second = table(written.decode())
    assert header == ["Notes", "Summary", "read", "'=x", "generated_summary", "generated_read", "unsupported", "error"]
    assert first == [ONE, '北京\r\nsaid "no"', "-5", "'@a", ONE, "1.0", "", ""]
    assert second[:5] == ["'=1+1", "'- b", "'+1", "'=c", "'=1+1"]


def test_a_column_that_only_a_late_row_has_is_kept(summarize):
    late = {"id": 7, "text": TWO, "summary": "mine", "tags": ["é"]}
    write_rows("t.jsonl", [*[{"text": ONE}] * 120, late])
    first, *_, last = summarize("t.jsonl", "--format", "jsonl").records
    assert (first["id"], first["generated_summary"], "summary" in first) == ("t.jsonl:1", ONE, False)
    assert last.items() >= (late | {"generated_summary": TWO}).items()
    header, *_, row = table(summarize("t.jsonl", "--format", "csv").out)
    assert (header[:5], row[:5]) == (
        ["text", "id", "summary", "tags", "generated_summary"],
        [TWO, "7", "mine", '["é"]', TWO],
    )


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize("others", [[], ["prediction"], ["generated_summary", "generated_summary_3"]])
def test_evaluate_scores_the_new_summaries_of_a_corpus(summarize, output, others):
    # Of the five words of each new summary, the reference has one.
    rows = [{"id": f"-x{n}", "text": sentence(n), "summary": "Friday"} | dict.fromkeys(others, "old") for n in range(3)]
    summarize(
        write_rows("corpus.jsonl", [rows[0], "{broken", {"id": "blank", "text": ""}, *rows[1:]]), "--output", output
    )
    ran = gistill("evaluate", "corpus.jsonl", "--predictions", output)
    assert (ran.code, "33.33" in next(line for line in ran.out.splitlines() if line.startswith(output))) == (0, True)
    assert not any("order" in line for line in ran.err)


@pytest.mark.parametrize("kind", ["text", "jsonl", "csv"])
def test_control_characters_do_not_reach_a_terminal(summarize, monkeypatch, kind):
    odd = "北京\x1b]0;x\x07\x9b2J\r\u202e"
    answering(monkeypatch, lambda text: Summary(text, unsupported=[text]))
    write_rows("t.jsonl", [{"id": odd, "text": odd}])
    ran = summarize("t.jsonl", f"{odd}.txt", "--format", kind, terminals=["stdout"])
    refused = summarize("a.txt", "--output", f"{odd}/out.txt")
    for shown in (ran.out, "\n".join(ran.err), *refused.err):
        assert "北京\\u001b" in shown
        assert not set(shown) & set("\x1b\x07\x9b\r\u202e")
    if kind == "jsonl":
        assert ran.records[0]["summary"] == odd


def test_the_bar_counts_on_a_terminal_once_a_run_lasts(summarize, monkeypatch):
    def slowly(text):
        deadline = time.monotonic() + 60
        while b"Summarizing" not in sys.stderr.buffer.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        return Summary(text)

    monkeypatch.setenv("TERM", "xterm")
    answering(monkeypatch, slowly)
    ran = summarize("a.txt", "b.txt", "--format", "jsonl", terminals=["stderr"])
    assert "2/2" in "".join(ran.err)
    assert len(ran.records) == 2


def test_no_input_on_a_terminal_is_an_error(summarize):
    ran = summarize(stdin=ONE.encode(), terminals=["stdin"])
    assert (ran.code, ran.out) == (1, "")
    assert "gistill summarize article.txt" in ran.err[0]


def test_results_come_before_the_input_is_read_to_its_end(summarize, monkeypatch):
    written, real = [], Summarizer.batches

    def watched(documents):
        for document in documents:
            written.append(Path("out.jsonl").read_bytes().count(b"\n"))
            yield document

    monkeypatch.setattr("gistill.runtime.cores.usable_cores", lambda: 1)
    monkeypatch.setattr(Summarizer, "batches", lambda self, documents, parts: real(self, watched(documents), parts))
    summarize(write_rows("t.jsonl", [{"text": ONE}] * 300), "--output", "out.jsonl")
    assert max(taken - done for taken, done in enumerate(written)) < 150


def test_a_closed_pipe_ends_quietly(summarize, model, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    write_rows("t.jsonl", [{"id": "北京", "text": ONE}] * 500)
    with start("summarize", "t.jsonl", "--model", model) as process:
        assert process.stdout.readline().decode() == "==> 北京 <==\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


MISTAKES = {
    "a.txt --max-words 5 --max-chars 9": "only one of --max-words and --max-chars",
    "a.txt --plain --extractive": "only one of --plain and --extractive",
    "a.txt --max-words 0": "at least 1",
    "a.txt --beam 99": "between 1 and",
    "a.txt --device gpu": 'no device "gpu"',
    "a.txt --model folder/none": "no model folder",
    "a.txt --resume": "Name it with --output",
    "a.txt --output a.txt --overwrite": "would overwrite the input",
    "folder --output folder/new.txt": "part of the input folder",
    "a.txt --output model/config.json --format text --overwrite": "trained model",
    "a.txt --model folder --output folder/c.txt --overwrite": "a file of the model",
    "a.txt --output b.txt": "b.txt exists",
    "a.txt --output b.txt --resume": "no journal",
    "a.txt --output folder": "is a folder",
    "a.txt --output none/out.txt": "there is no folder none",
    "a.txt --output out.xlsx": ".xlsx files are not written",
    "blank.txt --output new.txt": "blank.txt: no text found",
    "blank.txt --together": "blank.txt: no text found",
    "": "standard input: no text found",
    "missing.txt": "missing.txt: cannot be read",
    "long.txt": "over the limit",
    "half.txt half.txt --together": "over the limit",
    "t.jsonl --column body": 'no column "body"',
}
WITHOUT_TORCH = """
import contextlib, io, json, sys
from gistill.cli import main
for arguments in sys.argv[1:]:
    sys.argv[1:] = ["summarize", *arguments.split()]
    with contextlib.redirect_stderr(io.StringIO()) as err, contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    print(json.dumps([code, err.getvalue().splitlines(), "torch" in sys.modules]))
"""


def test_mistakes_are_one_line_before_torch_and_change_no_file(summarize):
    Path("folder").mkdir()
    tiny_model(Path("model"))
    half = "a " * (MAX_DOCUMENT_CHARS // 4 + 1)
    for name, text in {"folder/c.txt": THREE, "blank.txt": " \n", "half.txt": half, "long.txt": 2 * half}.items():
        Path(name).write_text(text)
    write_rows("t.jsonl", [{"text": ONE}])

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_TORCH, "--help", *MISTAKES], input=b" ")
    helped, *answers = map(json.loads, printed.splitlines())
    assert helped == [0, [], False]
    for cause, (code, lines, has_torch) in zip(MISTAKES.values(), answers, strict=True):
        assert (code, len(lines), has_torch) == (1, 1, False), cause
        assert lines[0].startswith("error: ")
        assert cause in lines[0]
    assert files() == before


@pytest.mark.parametrize("options", [{"beam": 65}, {"max_chars": 0}, {"plain": True, "extractive": True}])
def test_the_command_and_the_library_refuse_the_same_options(model, options):
    with pytest.raises(GistillError) as command:
        Options(**options)
    with pytest.raises(GistillError) as library:
        Summarizer.load(model).summarize(ONE, **options)
    assert str(command.value) == str(library.value)
