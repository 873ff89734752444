import json
import subprocess
import sys

import pytest

from gistill.errors import GistillError
from gistill.files import Pair, Pairs, open_corpus, refuse_overwrite


def line(document):
    return json.dumps({"document": document, "summary": "s", "title": "t"}) + "\n"


def by_split(data, **options):
    return {split: [pair.document for pair in pairs] for split, pairs in open_corpus(data, **options).items()}


@pytest.mark.parametrize(
    "names",
    [
        ("train-0.jsonl", "train-1.jsonl.gz", "validation.jsonl", "test.jsonl"),
        ("Training/a.jsonl", "Training/test.jsonl", "dev/a.jsonl", "test/b/a.jsonl"),
        ("data/news_train_1.jsonl", "data/news_train_2.jsonl", "data/news.val.jsonl", "data/news-test.jsonl"),
    ],
)
def test_a_folder_names_its_splits(write, names):
    for name, document in zip(names, "abcd", strict=True):
        write(f"c/{name}", line(document))
    for other in ("README.txt", "PART_III.txt", "latest.jsonl", ".train.jsonl", "train.py"):
        write(f"c/{other}", line("other"))
    assert by_split("c") == {"train": ["a", "b"], "validation": ["c"], "test": ["d"]}
    assert [path.as_posix() for path in open_corpus("c")["test"].paths] == [f"c/{names[3]}"]


def test_data_without_split_names(write):
    write("c/b.jsonl", line("b"))
    write("c/README.txt", "About this corpus")
    assert by_split(write("c/a.jsonl", line("a"))) == {"all": ["a"]}
    assert by_split("c") == {"all": ["a", "b"]}


def test_the_parts_of_lcsts_are_its_splits(write):
    for part in ("I", "II", "III"):
        write(f"PART_{part}.txt", f"<doc id=0>\n<summary>s</summary>\n<short_text>{part}</short_text>\n</doc>")
    assert by_split(".") == {"train": ["I"], "validation": ["II"], "test": ["III"]}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["c/train.jsonl", "c/train.jsonl.gz"], "copies of each other"),
        (["c/a/train.jsonl", "c/b/train.jsonl"], "several corpora, such as a, b"),
        (["c/README.md"], "no files of pairs"),
        ([], "no such file or folder"),
    ],
)
def test_a_folder_that_is_not_one_corpus(write, names, message):
    for name in names:
        write(name, line("a"))
    with pytest.raises(GistillError, match=message):
        open_corpus("c")


def test_a_dict_of_splits(write):
    write("c/train.jsonl", line("a"))
    held_out = write("c/test.jsonl", line("b"))
    data = {"train": "c", "dev": held_out, "test": [("c", "s")]}
    assert by_split(data) == {"train": ["a"], "validation": ["b"], "test": ["c"]}
    assert by_split(open_corpus(data)) == by_split(data)
    with pytest.raises(GistillError, match="c has no validation split"):
        open_corpus({"validation": "c"})
    with pytest.raises(GistillError, match='"document" is not the name of a split'):
        open_corpus({"document": ["a"], "summary": ["s"]})


def test_a_generator_can_be_read_twice():
    whole = Pair("a\n\nb", "c", "7", ("c", "d"), ("a", "b"), 2)
    items = [("x", "y"), {"Document": "x", "summary": "z"}, whole, ("x", ["y", "z"]), ("x", None), "xy"]
    pairs = open_corpus(iter(items))["all"]
    assert list(pairs) == list(pairs) == [Pair("x", "y"), Pair("x", "z"), whole, Pair("x", "y", "", ("y", "z"))]
    assert pairs.skipped.count == 2
    assert whole not in open_corpus(pairs, min_score=3)["all"]


def test_chained_corpora_report_together(write):
    first, second = (open_corpus(write(f"{name}.jsonl", line(name) + "{\n"))["all"] for name in "ab")
    both = Pairs.chain(first, second)
    assert [pair.document for pair in both] == ["a", "b"]
    assert (both.name, both.paths, both.skipped.count) == ("a.jsonl + b.jsonl", first.paths + second.paths, 2)
    assert both.fingerprint != Pairs.chain(second, first).fingerprint


def test_the_fingerprint_follows_content_and_options(write):
    def fingerprint(data, **options):
        return open_corpus(data, **options)["all"].fingerprint

    first = fingerprint(write("a.jsonl", line("a")))
    assert first == fingerprint(write("copy/a.jsonl", line("a")))
    others = [
        fingerprint("a.jsonl", summary_column="title"),
        fingerprint("a.jsonl", min_score=3),
        fingerprint(write("a.jsonl", line("b"))),
        fingerprint([("a", "b")]),
        fingerprint([("a", "c")]),
    ]
    assert len({first, *others}) == 6


def test_hugging_face_datasets_as_objects_and_by_name(write, monkeypatch):
    import datasets

    rows = datasets.Dataset.from_dict({"article": ["a", "b"], "highlights": ["s", "t"]})
    assert by_split(rows) == by_split(rows.to_pandas()) == {"all": ["a", "b"]}
    assert by_split(datasets.DatasetDict(train=rows, valid=rows)) == {"train": ["a", "b"], "validation": ["a", "b"]}

    published = {("someone/news", "3.0.0", "v1"): datasets.DatasetDict(test=rows, unlabelled=rows)}
    monkeypatch.setattr(datasets, "load_dataset", lambda name, config, revision: published[name, config, revision])
    assert by_split("someone/news:3.0.0@v1") == {"test": ["a", "b"]}
    with pytest.raises(GistillError, match="did not load as a Hugging Face dataset"):
        open_corpus("someone/else")
    write("corpora/a.jsonl", line("a"))
    for mistyped in ("corpora/news", "copora/a.jsonl"):
        with pytest.raises(GistillError, match="no such file or folder"):
            open_corpus(mistyped)


def test_importing_is_light_and_changes_nothing():
    heavy = {"torch", "pyarrow", "trafilatura", "docx", "pypdfium2", "datasets", "python_calamine"}
    code = f"import csv, sys, gistill.files; print({heavy} & set(sys.modules), csv.field_size_limit())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set() 131072\n"


def test_no_output_may_name_an_input_or_a_model_file(write, tmp_path):
    inputs = ["-", write("in/a.txt", "a"), write("docs/deep/b.txt", "b").parents[1]]
    write("model/config.json", "{}")
    write("model/model.safetensors", "")
    (tmp_path / "soft").symlink_to("in/a.txt")
    (tmp_path / "hard").hardlink_to(tmp_path / "docs/deep/b.txt")
    (tmp_path / "weights").symlink_to("model/model.safetensors")
    harmful = ["in/a.txt", "docs/../in/a.txt", "soft", "hard", "in", "docs", "docs/new.jsonl"]
    for output in [*harmful, "model/config.json", "weights"]:
        with pytest.raises(GistillError, match="Choose another output"):
            refuse_overwrite(tmp_path / output, inputs)
    for output in ["in/new.txt", "docs/model", "model/report.html", write("earlier.jsonl", "")]:
        refuse_overwrite(tmp_path / output, inputs)


def test_real_corpora(data):
    assert list(open_corpus(data / "cnndm")) == ["train", "validation", "test"]
    native = list(open_corpus(data / "lcsts" / "PART_III.txt", min_score=3)["all"])
    converted = list(open_corpus(data / "lcsts")["test"])
    assert len(native) == len(converted) == 725
    assert [(pair.summary, pair.score) for pair in native] == [(pair.summary, pair.score) for pair in converted]
    topic = next(iter(open_corpus(data / "duc2004")["test"]))
    assert (len(topic.documents), len(topic.references)) == (10, 4)
