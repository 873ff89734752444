"""A network gives the same numbers as graphs and as live modules, at sizes that were never traced."""

import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import tiny
from numpy.testing import assert_allclose

from gistill import Summarizer
from gistill.models.inputs import Example, Inputs
from gistill.runtime.folder import GRAPHS, Stored
from gistill.runtime.graphs import GraphEngine
from gistill.runtime.live import LiveEngine, Model
from gistill.runtime.locating import model_folder
from gistill.runtime.rules import NoRepeats
from gistill.runtime.search import search
from gistill.text.vocabulary import LINE, START
from gistill.training.export import export

EXAMPLES = Path(__file__).parents[2] / "examples"
ARTICLES = {"en": EXAMPLES / "article.txt", "zh": EXAMPLES / "article-zh.txt"}
# The words of a batch, and the length of each source. Nothing has to be copied where all words are generated.
BATCHES = [("x", [1]), ("ab", [1, 1]), ("abc", [5]), ([*tiny.KNOWN, *"xyz"], [37, 1, 9, 2, 16, 70, 3])]


def graph_engine(folder):
    return GraphEngine(folder, Stored.read(folder), threads=1)


def batches(model):
    draw = random.Random(0)
    return [model.writer.inputs([draw.choices(words, k=size) for size in sizes]) for words, sizes in BATCHES]


def assert_same_steps(one, other, inputs, beams=(1, 2, 7, 7, 1, 3, 3, 3), atol=2e-4):
    """Beams are reordered at random, and are given any word that could have been written."""
    draw, count, width = np.random.default_rng(0), len(inputs.source), 1
    encodings = one.encode(inputs), other.encode(inputs)
    assert [encoding.documents for encoding in encodings] == [count, count]
    states, tokens = [encoding.state for encoding in encodings], np.full((count, 1), START)
    for following in beams[1:]:
        found = one.step(encodings[0].memory, states[0], tokens)
        expected = other.step(encodings[1].memory, states[1], tokens)
        assert_allclose(found.log_probs, expected.log_probs, atol=atol, rtol=1e-4, strict=True)
        assert found.signals.keys() == expected.signals.keys()
        for name, signal in expected.signals.items():
            assert_allclose(found.signals[name], signal, atol=atol, strict=True, err_msg=name)
        parents = (np.arange(count)[:, None] * width + draw.integers(width, size=(count, following))).ravel()
        states, width = [step.state.select(parents) for step in (found, expected)], following
        tokens = draw.integers(LINE, expected.log_probs.shape[2], size=(count, following))


def assert_same_search(one, other, inputs, beam):
    longest = 3 + 2 * np.arange(len(inputs.source))  # so documents leave the batch one by one
    options = {"beam": beam, "min_tokens": 2, "max_tokens": longest, "rules": [NoRepeats(3)], "keep_attention": True}
    found, expected = (search(engine, engine.encode(inputs), **options) for engine in (one, other))
    for ours, theirs in zip(found, expected, strict=True):
        assert [(each.tokens, each.complete) for each in ours] == [(each.tokens, each.complete) for each in theirs]
        assert [each.score for each in ours] == pytest.approx([each.score for each in theirs], abs=1e-4, rel=1e-5)
        if theirs[0].attention is not None:
            assert_allclose(ours[0].attention, theirs[0].attention, atol=1e-4)


def assert_engines_agree(model, folder):
    model.save(folder)
    export(folder, int8=False)
    graphs, live = graph_engine(folder), LiveEngine(model.network)
    for inputs in batches(model):
        assert_same_steps(graphs, live, inputs)
        for beam in (1, 6):
            assert_same_search(graphs, live, inputs, beam)
        if model.settings.model.salience:
            assert_allclose(graphs.salience(*inputs[:2]), live.salience(*inputs[:2]), atol=1e-5, strict=True)


@pytest.mark.parametrize(("preset", "size", "changes"), tiny.ARRANGEMENTS)
def test_both_engines_give_the_same_numbers(preset, size, changes, tmp_path):
    assert_engines_agree(tiny.model(preset, size, changes), tmp_path)


@pytest.mark.parametrize("preset", ["gign", "mls"])
def test_the_encoders_memory_is_the_same_and_the_scorer_in_int8_is_close(preset, tmp_path):
    (model := tiny.model(preset)).save(tmp_path)
    export(tmp_path)
    graphs, live = graph_engine(tmp_path), LiveEngine(model.network)
    for inputs in batches(model):
        found, expected = graphs.encode(inputs), live.encode(inputs)
        tensors = expected.memory.named("memory") | expected.state.named("state")
        assert {"memory.source.states", "memory.keys"} <= found.memory.keys()
        for name, array in (found.memory | found.state).items():
            assert_allclose(array, tensors[name].numpy(), atol=1e-4, err_msg=name)
        assert 0 < np.abs(graphs.salience(*inputs[:2]) - live.salience(*inputs[:2])).max() < 0.03


@pytest.mark.parametrize("name", ARTICLES)
def test_the_bundled_graphs_behave_as_a_fresh_export_and_as_the_network(name, tmp_path):
    fresh = shutil.copytree(model_folder(name), tmp_path / name, ignore=shutil.ignore_patterns(*GRAPHS))
    export(fresh)
    model, bundled = Model.load(fresh), graph_engine(model_folder(name))
    keys = model.tokenizer.keys(ARTICLES[name].read_text(encoding="utf-8"))
    inputs = model.writer.inputs([keys, keys[20:60], keys[:1]])
    assert_same_steps(bundled, graph_engine(fresh), inputs, atol=1e-5)
    assert_same_steps(bundled, LiveEngine(model.network), inputs, atol=2e-3)
    if model.settings.model.salience:
        source, cues, *_ = Inputs.of([Example.of(model.vocabulary, keys).source], model.vocabulary, False)
        assert_allclose(bundled.salience(source, cues), graph_engine(fresh).salience(source, cues), atol=1e-6)
        errors = np.abs(bundled.salience(source, cues) - LiveEngine(model.network).salience(source, cues))
        assert (errors.mean() < 0.005, errors.max() < 0.05) == (True, True)


@pytest.mark.parametrize("name", ARTICLES)
def test_a_texts_scores_depend_on_neither_its_batch_nor_the_threads(name):
    article = ARTICLES[name].read_text(encoding="utf-8")
    texts = [article[start : start + size] for start, size in ((0, 120), (30, 60), (5, 1500), (50, 9))]
    one, several = (Summarizer.load(name, threads=threads).models.named for threads in (1, 3))

    keys = one.tokenizer.keys(article)
    passages = [np.arange(len(keys)), np.arange(7, 30), np.arange(1)]
    for together, passage in zip(several.scorer.chances(keys, passages), passages, strict=True):
        assert np.array_equal(together, one.scorer.chances(keys, [passage])[0])

    drafts = several.write(texts * 8)  # enough for several batches
    assert drafts == one.write(texts * 8)
    for text, [best, *_] in zip(texts, drafts, strict=False):
        assert one.write([text])[0][0].score == pytest.approx(best.score, abs=1e-4)


def test_a_summary_depends_on_neither_its_batch_nor_the_threads():
    texts = [path.read_text(encoding="utf-8") * times for path in ARTICLES.values() for times in (1, 3)]
    alone = [Summarizer.load(threads=1).summarize(text) for text in texts]
    assert list(Summarizer.load(threads=3).summarize_many(texts)) == alone
