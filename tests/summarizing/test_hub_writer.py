"""The hub writer, against transformers' own `generate` on t5-small and on tiny random models."""

import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch

from gistill import Summarizer
from gistill.errors import GistillError
from gistill.runtime.hub import HubWriter
from gistill.runtime.hub.cache import cached
from gistill.runtime.locating import Models, english_vocabulary
from gistill.summarizing.check import Checker
from gistill.summarizing.source import Source

transformers = pytest.importorskip("transformers")
ctranslate2 = pytest.importorskip("ctranslate2")

T5 = "google-t5/t5-small"
STORY = (
    "The city council voted on Tuesday to close the old harbour bridge for two years. Engineers found "
    "deep cracks in three of its steel supports during an inspection last month. The repairs will cost "
    "about 40 million dollars, and the state will pay half of that. Mayor Linda Park said that the bridge "
    "was no longer safe for heavy traffic. About 30,000 cars cross it every day. A free ferry will run "
    "every ten minutes while the bridge is closed. Shop owners near the harbour fear that they will lose "
    "customers, and have asked the council for lower taxes. The bridge opened in 1931 and was last repaired "
    "in 1988. Work is due to begin in March. The council will hold a public meeting next week to explain "
    "the new bus routes. Schools on the north shore will start half an hour later, so that pupils can "
    "arrive on time. The police expect long queues on the ring road during the first weeks."
)
WORDS = sorted(set(STORY.lower().replace(".", "").replace(",", "").split()))


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("GISTILL_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="module")
def t5(cache):
    return HubWriter.load(T5)


def save_tiny(folder, kind, **generation):
    """A random model that follows its input, with a tokenizer of the architecture's own class."""
    if kind == "Bart":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *map(chr, range(33, 127))]
        tokenizer = transformers.BartTokenizer(vocab={p: i for i, p in enumerate(pieces)}, merges=[])
    else:
        pieces = ["<pad>", "</s>", "<mask_1>", "<mask_2>", "<unk>", "<n>", "▁", *(f"▁{w}" for w in WORDS)]
        tokenizer = transformers.PegasusTokenizer(
            vocab=[(piece, 0.0) for piece in pieces], additional_special_tokens=["<mask_1>"]
        )
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(tokenizer),
        d_model=32,
        max_position_embeddings=64,
        init_std=0.3,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    torch.manual_seed(0)
    model = getattr(transformers, f"{kind}ForConditionalGeneration")(config).eval()
    model.generation_config.update(**{"max_length": 8, "no_repeat_ngram_size": 1} | generation)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


@pytest.fixture
def bart(tmp_path):
    save_tiny(tmp_path / "bart", "Bart", forced_bos_token_id=0)
    return tmp_path / "bart"


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def texts_of(writer, texts, **options):
    """Each text's drafts, each on one line."""
    return [[" ".join(draft.text.split()) for draft in drafts] for drafts in writer.write(texts, **options)]


def refusal(name, **options):
    with pytest.raises(GistillError) as caught:
        HubWriter.load(str(name), **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_t5_writes_what_transformers_writes(t5):
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5)
    model = transformers.T5ForConditionalGeneration.from_pretrained(T5)
    settings = dict(model.config.task_specific_params["summarization"])
    source = tokenizer(settings.pop("prefix") + STORY, return_tensors="pt")
    expected = tokenizer.decode(model.generate(**source, **settings)[0], skip_special_tokens=True)

    [drafts] = texts_of(t5, [STORY])

    assert len(drafts) == 4
    # int8 may swap close beams, so the reference need only be among them.
    words = expected.replace(" .", ".").split()
    assert max(SequenceMatcher(None, words, draft.split()).ratio() for draft in drafts) > 0.9
    assert t5.count([STORY]) == [len(tokenizer(STORY, add_special_tokens=False).input_ids)]
    assert t5.traits.window == 512 - len(tokenizer("summarize:").input_ids)


@pytest.mark.parametrize(("kind", "forced"), [("Bart", {"forced_bos_token_id": 0}), ("Pegasus", {})])
def test_tiny_models_write_what_transformers_writes(tmp_path, monkeypatch, kind, forced):
    # Layers this narrow are too coarse for int8 arithmetic, so the int8 weights are run in floats.
    translator = ctranslate2.Translator
    monkeypatch.setattr(ctranslate2, "Translator", lambda path, **_: translator(path, compute_type="float32"))
    model, tokenizer = save_tiny(tmp_path, kind, **forced)
    texts = [" ".join(WORDS[start : start + 6]) for start in range(0, 80, 4)]
    markers = [i for i in tokenizer.all_special_ids if i != tokenizer.eos_token_id]

    def generate(text):
        source = tokenizer(text, return_tensors="pt")
        # Unlike suppress_tokens, bad words give way to a forced first token.
        [ids] = model.generate(**source, bad_words_ids=[[marker] for marker in markers])
        return " ".join(tokenizer.decode(ids, skip_special_tokens=True).replace("<n>", " ").split())

    expected = [[generate(text)] for text in texts]
    written = texts_of(HubWriter.load(str(tmp_path)), texts, beam=1)

    assert len({draft for [draft] in expected}) > 3
    # Random weights have near ties, which rounding can break the other way.
    assert sum(ours == theirs for ours, theirs in zip(written, expected, strict=True)) >= 12


def test_a_fine_tuners_settings_win_over_those_inherited_for_the_task(bart):
    edit_json(bart / "config.json", task_specific_params={"summarization": {"num_beams": 3, "max_length": 40}})
    [drafts] = texts_of(HubWriter.load(str(bart)), [STORY])
    assert len(drafts) == 3
    assert max(map(len, drafts)) < 8


def test_varied_drafts_hold_more_sentences_than_the_beams(t5):
    beams, varied = (writer.write([STORY])[0] for writer in (t5, t5.varied))
    assert len({draft.text.split()[0] for draft in varied}) == len(beams) - 1 == 3
    sentences = [{line for draft in drafts for line in draft.text.split("\n")} for drafts in (beams, varied)]
    assert len(sentences[1]) > len(sentences[0])


def test_a_summary_is_made_of_whole_lines_that_pass_the_check(t5):
    summarizer = Summarizer(Models(t5, T5))
    summary = summarizer.summarize(STORY)
    checker = Checker(Source.of([STORY]), english_vocabulary().is_common)
    assert summary.made == "written"
    assert all(verdict.is_faithful and verdict.text.endswith(".") for verdict in checker.verdicts(summary.text))
    assert summarizer.summarize(STORY, sentences=4).text.count("\n") == 3
    assert "\n" not in summarizer.summarize(STORY, headline=True).text
    assert summarizer.summarize(STORY, max_words=3).text.endswith("…")


def test_drafts_depend_on_neither_the_batch_nor_the_spacing(t5):
    text = STORY[:330]
    together = texts_of(t5, [STORY, " \n", text.replace(" ", " \r\n")])
    assert together[1:] == [[], *texts_of(t5, [text])]


def test_texts_written_side_by_side_get_the_drafts_that_they_get_alone(bart):
    texts = [STORY[:40], STORY, "", STORY[20:90]]
    writer = HubWriter.load(str(bart), threads=2)
    assert writer.traits.texts_at_once > 1
    assert texts_of(writer, texts) == [texts_of(writer, [text])[0] for text in texts]


def test_a_text_is_cut_exactly_at_the_window(bart):
    writer = HubWriter.load(str(bart))
    full = "abcdefg" * 8 + "uvwxyz"
    assert writer.count([full]) == [writer.traits.window] == [62]
    assert texts_of(writer, [full + " and more" * 500]) == texts_of(writer, [full])


def test_max_words_sets_the_length(t5):
    for goal in (15, 40, 80):
        [[draft]] = texts_of(t5, [STORY * 2], beam=1, max_words=goal)
        assert 0.7 * goal <= len(draft.split()) <= 2 * goal


def test_a_huge_max_words_stays_within_the_decoders_positions(tmp_path):
    save_tiny(tmp_path, "Bart", no_repeat_ngram_size=0, suppress_tokens=[0, 2, 5], forced_eos_token_id=None)
    [[draft]] = texts_of(HubWriter.load(str(tmp_path)), [STORY], beam=1, max_words=10_000)
    assert len(draft) == 63


def test_a_short_source_is_not_padded_to_the_minimum(t5):
    [drafts] = texts_of(t5, ["The meeting moved to Friday because the manager was ill."])
    assert t5.count(drafts)[0] < 20  # the model's own minimum is 30


def test_markers_in_a_text_are_ordinary_text(t5, bart):
    markers = ["</s>", "<unk>", "<extra_id_0>", "<pad>"]
    assert min(t5.count(markers)) > 3
    assert HubWriter.load(str(bart)).count(markers) == [len(marker) for marker in markers]


def test_unknown_characters_leave_no_marker(t5):
    [drafts] = texts_of(t5, ["Dr. Żółć 🙂 \ud83d won the {big} prize in 北京 on Friday, the judges said."])
    assert "prize" in drafts[0]
    assert not any(marker in draft for draft in drafts for marker in ("<", "⁇"))


@pytest.mark.parametrize("options", [{"beam": 0}, {"max_words": 0}])
def test_senseless_options_are_refused(t5, options):
    with pytest.raises(GistillError, match="at least 1"):
        texts_of(t5, [STORY], **options)


def test_a_converted_model_needs_neither_the_hub_nor_transformers(t5):
    script = """
import sys
sys.modules["transformers"] = sys.modules["huggingface_hub"] = None
sys.addaudithook(lambda event, _: event == "socket.connect" and sys.exit("network"))
from gistill.runtime.hub import HubWriter, gistill_folder
print(gistill_folder(sys.argv[1]), HubWriter.load(sys.argv[1]).write([sys.argv[2]], beam=1)[0][0].text)
"""
    result = python(script, T5, STORY)
    assert result.stdout == f"None {t5.write([STORY], beam=1)[0][0].text}\n", result.stderr


def test_a_folder_is_converted_again_only_when_it_changes(bart, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GISTILL_CACHE", str(tmp_path / "own"))
    HubWriter.load(str(bart))
    assert len(texts_of(HubWriter.load(str(bart)), [STORY])[0]) == 4
    assert capsys.readouterr().err.count("Converting") == 1

    edit_json(bart / "generation_config.json", num_beams=2)
    assert len(texts_of(HubWriter.load(str(bart)), [STORY])[0]) == 2
    assert len(list((tmp_path / "own").rglob("model.bin"))) == 1


@pytest.mark.parametrize("file", ["model.bin", "tokenizer.json", "checksums.json"])
def test_a_damaged_cache_names_the_folder_to_delete(bart, tmp_path, monkeypatch, file):
    monkeypatch.setenv("GISTILL_CACHE", str(tmp_path / "own"))
    HubWriter.load(str(bart))
    [damaged] = (tmp_path / "own").rglob(file)
    damaged.write_bytes(damaged.read_bytes()[:-4] + b"oops")
    assert f"{damaged.parent} is damaged" in refusal(bart)
    shutil.rmtree(damaged.parent)
    assert HubWriter.load(str(bart)).traits.window == 62


def test_a_killed_conversion_leaves_nothing_that_is_used(tmp_path):
    script = """
import os, pathlib, sys
from gistill.runtime.hub.cache import cached
cached(pathlib.Path(sys.argv[1]), lambda folder: ((folder / "half").touch(), os._exit(9)))
"""
    entry = tmp_path / "model" / "v1"
    assert python(script, entry).returncode == 9
    cached(entry, lambda folder: (folder / "whole").touch())
    assert {file.name for file in entry.parent.rglob("*")} == {"v1", "whole", "checksums.json"}


def test_concurrent_loads_convert_once(tmp_path):
    fills, together = [], threading.Barrier(4)

    def fill(folder):
        fills.append(folder)
        (folder / "weights").write_bytes(bytes(20_000_000))

    def load(_):
        together.wait()
        return cached(tmp_path / "model" / "v1", fill)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(load, range(4)))) == len(fills) == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "bert", "architectures": None}, "is a bert model"),
        ({"architectures": ["BartForSequenceClassification"]}, "Choose a BART, T5 or Pegasus summarizer"),
        ({"quantization_config": {}}, "already quantized"),
        ({"decoder_layers": 2}, "lacks weights"),
    ],
)
def test_other_models_are_refused(bart, changes, message):
    edit_json(bart / "config.json", **changes)
    assert message in refusal(bart)


@pytest.mark.parametrize(
    ("file", "message"),
    [("config.json", "config.json"), ("tokenizer.json", "no tokenizer"), ("model.safetensors", "convert")],
)
def test_an_incomplete_folder_is_refused(bart, file, message):
    (bart / file).unlink()
    assert message in refusal(bart)


def test_an_unknown_device_is_refused(bart):
    assert "on abacus" in refusal(bart, device="abacus")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert "hub extra" in refusal("bart")


def test_a_models_code_is_never_run(bart, tmp_path):
    (bart / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    edit_json(bart / "config.json", auto_map={"AutoConfig": "custom.Config"})
    edit_json(bart / "tokenizer_config.json", auto_map={"AutoTokenizer": ["custom.Tokenizer", None]})
    assert HubWriter.load(str(bart)).traits.window == 62
    assert not (tmp_path / "ran").exists()


def test_a_pickle_may_hold_only_tensors(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    model, _ = save_tiny(tmp_path, "Bart")
    (tmp_path / "model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    assert HubWriter.load(str(tmp_path)).traits.window == 62

    torch.save(model.state_dict() | {"extra": Payload()}, tmp_path / "pytorch_model.bin")
    assert "more than tensors" in refusal(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_hub_failures_are_one_line(tmp_path):
    class EmptyHub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(404)
            self.send_header("X-Error-Code", "RevisionNotFound" if "/v9/" in self.path else "RepoNotFound")
            self.end_headers()

    script = """
import os
from gistill.runtime.hub import HubWriter
for name in ["nobody/nothing", "some/model@v9", "./no/such/folder", "offline/model"]:
    os.environ["HF_HUB_OFFLINE"] = str(name == "offline/model")
    try:
        HubWriter.load(name)
    except ValueError as error:
        print(type(error).__name__, error)
"""
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyHub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        result = python(script, HF_ENDPOINT=endpoint, HF_HOME=str(tmp_path), NO_PROXY="127.0.0.1")
        server.shutdown()
    causes = ["open to you", "no such revision", "neither a model folder", "out of reach"]
    assert result.returncode == 0, result.stderr
    for line, cause in zip(result.stdout.splitlines(), causes, strict=True):
        assert line.startswith("GistillError") and cause in line
