import gzip

import numpy as np
import pytest
import safetensors.torch
import tiny
import tokenizers
import torch
from hypothesis import given
from hypothesis import strategies as st

from gistill import GistillError
from gistill.files import open_corpus
from gistill.models.inputs import Example
from gistill.settings import preset_settings
from gistill.text.digest import digest
from gistill.text.vocabulary import Tokenizer
from gistill.training import corpus as corpus_module
from gistill.training.batches import BatchOrder
from gistill.training.corpus import load_corpus
from gistill.training.data import prepare
from gistill.training.vectors import load_vectors

TOKENIZER = Tokenizer("Latin", placeholders=False)


@given(st.integers(1, 300), st.integers(1, 20), st.integers(0, 3))
def test_an_epoch_holds_every_pair_once(count, size, epoch):
    order = BatchOrder(np.arange(count), np.arange(count) % 17, size, seed=1)
    steps = range(epoch * order.per_epoch, (epoch + 1) * order.per_epoch)
    assert sorted(row for step in steps for row in order[step]) == list(range(count))


def test_batches_need_little_padding():
    sources, summaries = np.random.default_rng(0).integers([[50], [5]], [[800], [100]], (2, 4000))
    order = BatchOrder(np.arange(4000), sources, 16, 0, summaries)
    batches = [order[step] for step in range(order.per_epoch)]
    for lengths, most in ((sources, 1.05), (summaries, 1.15)):
        assert sum(lengths[rows].max() * len(rows) for rows in batches) < most * lengths.sum()


def test_the_cached_corpus_gives_the_examples_of_the_texts(monkeypatch):
    pairs = tiny.orders(120)
    load_corpus(open_corpus(pairs)["all"], TOKENIZER, 12)
    monkeypatch.delattr(corpus_module, "_write")
    corpus = load_corpus(open_corpus(pairs)["all"], TOKENIZER, 12)
    assert isinstance(corpus.numbers.base, np.memmap)

    model = tiny.model()
    model.vocabulary = vocabulary = corpus.vocabulary(np.arange(120), preset_settings().model, "Latin")
    assert vocabulary.index["ordered"] < vocabulary.generated <= vocabulary.index["shop"]
    assert pairs[0][1].split()[0].lower() not in vocabulary.index
    for (document, summary), cached in zip(
        pairs, corpus.examples(range(120), corpus.renumbering(vocabulary)), strict=True
    ):
        direct = Example.of(vocabulary, TOKENIZER.keys(document)[:12], TOKENIZER.summary_keys(summary))
        words, expected = np.concatenate(cached), np.concatenate(direct)
        assert (words[:, None] == words).tolist() == (expected[:, None] == expected).tolist()
        assert words.clip(max=len(vocabulary)).tolist() == expected.clip(max=len(vocabulary)).tolist()


def test_words_are_counted_once_a_text_in_the_chosen_rows(monkeypatch):
    monkeypatch.setattr(corpus_module, "_PAIRS_COUNTED_AT_ONCE", 7)
    corpus = load_corpus(open_corpus(tiny.orders(30))["all"], TOKENIZER, 100)
    rows, expected = np.r_[:5, 16:30:2, 29], np.zeros((2, len(corpus.words)), int)
    for source, summary in corpus.examples(rows, np.arange(len(corpus.words))):
        expected[0, source] += 1
        expected[1, summary] += 1
    assert corpus._uses(rows).tolist() == expected.tolist()


def test_two_processes_may_fill_the_cache_at_once(monkeypatch):
    pairs, write = open_corpus(tiny.orders(9, seed=7))["all"], corpus_module._write

    def overtaken(*arguments):
        monkeypatch.setattr(corpus_module, "_write", write)
        load_corpus(pairs, TOKENIZER, 100)
        return write(*arguments)

    monkeypatch.setattr(corpus_module, "_write", overtaken)
    assert len(load_corpus(pairs, TOKENIZER, 100)) == 9


def test_a_repeated_document_is_never_on_both_sides_of_the_split():
    data = prepare(open_corpus(tiny.orders(50) * 2), TOKENIZER, 100, 500, print)
    held_out = {digest(pair.document) for pair in data.validation}
    assert (len(held_out), len(data.rows)) == (5, 90)
    assert held_out.isdisjoint(data.corpus.digests[data.rows].tolist())


def test_test_documents_in_training_are_counted_in_any_spelling():
    train, notices = tiny.orders(20), []
    test = [(document.lower().replace(".", " ."), summary) for document, summary in train[:3]] + tiny.orders(4, seed=1)
    prepare(open_corpus({"train": train, "test": test}), TOKENIZER, 100, 500, notices.append)
    assert any(notice.startswith("3 of 7 test documents also occur in training") for notice in notices)


@pytest.mark.parametrize(("size", "header", "name"), [(5, "", "glove.txt"), (40, "4 40\n", "word2vec.vec.gz")])
def test_vectors_of_any_size_keep_their_geometry(tmp_path, size, header, name):
    vectors = torch.randn(4, size, generator=torch.Generator().manual_seed(0))
    lines = [
        " ".join([word, *map(str, vector.tolist())])
        for word, vector in zip(["A", "b", "c", "other"], vectors, strict=True)
    ]
    content = (header + " \r\n".join(lines)).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    model = tiny.model()
    assert load_vectors(model, str(tmp_path / name)) == 3
    ratios = torch.pdist(model.network.embedding.weight[5:8, :size].detach()) / torch.pdist(vectors[:3])
    assert ratios.max() == pytest.approx(ratios.min().item(), rel=1e-3)


def test_a_broken_line_of_vectors_is_named(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 2\nb 1 x\n")
    with pytest.raises(GistillError, match=r"v\.txt:2"):
        load_vectors(tiny.model(), str(tmp_path / "v.txt"))


def test_a_tokenizers_padding_stays_out_of_a_words_vector(tmp_path):
    pieces = {"[PAD]": 0, "[UNK]": 1, "a": 2, "b": 3, "c": 4}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(pieces, unk_token="[UNK]"))
    tokenizer.enable_padding(length=8)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    safetensors.torch.save_file({"shared.weight": torch.eye(5)}, tmp_path / "model.safetensors")
    assert load_vectors(tiny.model(), str(tmp_path)) == 3


def test_a_hub_models_embeddings_put_related_words_together():
    model = tiny.model(words=["north", "south", "dog", "cat", "red", "blue"])
    assert load_vectors(model, "google-t5/t5-small") == 6
    vectors = model.network.embedding.weight[5:].detach()
    assert (torch.cdist(vectors, vectors) + 99 * torch.eye(6)).argmin(1).tolist() == [1, 0, 3, 2, 5, 4]
