"""A folder whose graphs are harmed works without them, or says how to get them back."""

import json
import shutil

import pytest
import tiny
from command_line import gistill

from gistill import Summarizer
from gistill.runtime.folder import DECODER, ENCODER, GRAPHS, SCORER
from gistill.training.export import export

TEXT = tiny.orders(1)[0][0]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    tiny.model("mls").save(folder := tmp_path_factory.mktemp("exported"))
    export(folder)
    return folder


@pytest.fixture
def folder(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "model")


def summarize(folder):
    return gistill("summarize", "--model", folder, "--plain", stdin=TEXT.encode())


def assert_refused(folder, name):
    ran = summarize(folder)
    assert (ran.code, ran.out, len(ran.err)) == (1, "", 1)
    assert ran.err[0].startswith(f"error: {folder / name} cannot be run")
    assert ran.err[0].endswith(f"Run: gistill export {folder}")


def flipped(graph):
    """Within a number, so that the graph still parses."""
    at = graph.index(b"offset") + len(b"offset") + 2
    return graph[:at] + bytes([graph[at] ^ 1]) + graph[at + 1 :]


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("harm", [lambda graph: b"", lambda graph: graph[:-200], flipped], ids=["empty", "cut", "bit"])
def test_a_damaged_graph_is_one_line(folder, name, harm):
    (folder / name).write_bytes(harm((folder / name).read_bytes()))
    assert_refused(folder, name)


def test_a_graph_under_anothers_name_is_refused_until_it_is_exported_again(folder, exported):
    shutil.copy(folder / ENCODER, folder / DECODER)
    assert_refused(folder, DECODER)
    assert gistill("export", folder).code == 0
    assert summarize(folder) == summarize(exported)


@pytest.mark.parametrize(
    "other",
    [{"words": [*tiny.KNOWN, "more"]}, {"changes": {"model.heads": 4, "model.head_size": 3}}],
    ids=["other shapes", "the same shapes"],
)
def test_the_graphs_of_another_model_are_refused(folder, other):
    tiny.model("mls", **other).save(folder)
    assert_refused(folder, SCORER)


def test_a_changed_window_or_search_needs_no_new_graphs(folder):
    config = json.loads((folder / "config.json").read_text())
    config["settings"]["model"]["source_tokens"], config["settings"]["search"]["beam"] = 1000, 2
    (folder / "config.json").write_text(json.dumps(config))
    assert Summarizer.load(folder).models.runs_graphs
    assert summarize(folder).code == 0


@pytest.mark.parametrize("missing", [GRAPHS, [SCORER], [DECODER]])
def test_a_folder_that_lacks_graphs_runs_on_torch(folder, exported, missing):
    for name in missing:
        (folder / name).unlink()
    assert not Summarizer.load(folder).models.runs_graphs
    assert summarize(folder).out == summarize(exported).out != ""
