import pytest
import torch
from explained import SHORT, STORY, dictated, summarizer

from gistill import Summarizer
from gistill.models.batch import collate
from gistill.models.inputs import Example
from gistill.summarizing.trace import trace
from gistill.text.vocabulary import START


def printed(traced):
    return [traced.summary.text[step.token.start : step.token.end] for each in traced.passes for step in each.steps]


def seen(traced, replayed):
    return " ".join(traced.documents[token.document][token.start : token.end] for token in replayed.source)


@pytest.mark.parametrize(
    ("preset", "size", "has"),
    [
        ("gign", "small", {"attention", "generating", "gist_size", "gist_likeness"}),
        ("pgn", "paper", {"attention", "generating"}),
        ("mls", "small", {"attention", "high_attention", "generating"}),
        ("mls", "paper", {"attention", "high_attention"}),
        ("seq2seq", "small", set()),
        ("seq2seq-attention", "paper", {"attention"}),
        ("transformer", "small", {"attention"}),
    ],
)
@torch.no_grad()
def test_the_replay_is_what_decoding_step_by_step_gives(preset, size, has):
    writer = summarizer(preset, size)
    [replayed] = dictated(writer, [STORY], SHORT).passes

    model = writer.models.named
    network = model.engine.network
    example = Example.of(model.vocabulary, model.tokenizer.keys(STORY), model.tokenizer.summary_keys(SHORT))
    batch = collate([example], model.vocabulary, model.settings.model)
    memory = network.encode(batch)
    state, previous = network.start(memory), START
    for step, token in zip(replayed.steps, batch.target[0].tolist(), strict=True):
        live = network.step(memory, state, torch.tensor([[previous]]))
        state, previous = live.state, token
        expected = dict(live.signals)
        if "gist_size" in has:
            rest, whole = live.signals["gist"][0, 0], memory.source.gist[0]
            expected["gist_size"] = (rest.norm() / whole.norm()).view(1, 1)
            expected["gist_likeness"] = (rest @ whole / rest.norm() / whole.norm()).view(1, 1)
        assert {name for name, value in vars(step).items() if value is not None} - {"token", "probability"} == has
        for name in has:
            assert getattr(step, name) == pytest.approx(expected[name][0, 0].tolist(), abs=1e-4)
        if step.probability is not None:
            assert step.probability == pytest.approx(live.log_probs[0, 0, token].exp().item(), abs=1e-4)


def test_steps_know_their_characters_and_only_read_sentences_are_attended():
    traced = dictated(summarizer(), ["Unread. 🙂", STORY], "The ferry starts\nIt takes 24 cars.", slice(-1, None))

    assert printed(traced) == ["The", "ferry", "starts", "", "", "It", "takes", "24", "cars", ".", ""]
    assert [step.token.key for step in traced.passes[0].steps if not step.token.end] == [".", "<line>", "</s>"]
    assert seen(traced, traced.passes[0]) == "It carries 180 people and 24 cars ."


def test_a_chinese_pause_is_a_step_without_characters():
    traced = dictated(summarizer(script="Chinese"), ["渡轮五月开通。票价保持不变。"], "渡轮五月开通 票价不变")

    assert printed(traced) == [*"渡轮五月开通", "", *"票价不变", ""]


def test_traditional_characters_are_replayed_as_the_simplified_ones_that_the_model_read():
    texts = [("渡輪將在五月開通。票價不變。", "渡輪將開通"), ("渡轮将在五月开通。票价不变。", "渡轮将开通")]
    traditional, simplified = (dictated(Summarizer.load("zh"), [source], line) for source, line in texts)

    assert printed(traditional) == [*"渡輪將開通", ""]
    assert [s.probability for s in traditional.passes[0].steps] == [s.probability for s in simplified.passes[0].steps]


def test_a_model_that_cannot_copy_sees_placeholders_and_unknown_words():
    steps = dictated(summarizer("mls", "paper"), [STORY], "The ferry takes 24.").passes[0].steps

    assert steps[3].token[:3] == ("<number>", 16, 18)
    assert [step.probability is None for step in steps] == [False, False, True, False, False, False]


def test_each_line_is_replayed_over_its_own_part_of_a_long_window():
    traced = dictated(summarizer(changes={"model.source_tokens": 9}), [STORY], "It takes 24 cars.\nGulls sat.")

    assert [seen(traced, each) for each in traced.passes] == [
        "It carries 180 people and 24 cars .",
        "Gulls sat on the pier .",
    ]


def test_no_word_of_a_long_summary_is_lost():
    words = [f"w{number}" for number in range(45)]
    text = f"{' '.join(words)}.\nThe ferry starts.\nGulls sat."
    traced = dictated(summarizer(), [STORY], text)

    assert [len(each.steps) for each in traced.passes] == [20, 20, 7, 9]
    assert list(filter(None, printed(traced))) == [*words, ".", "The", "ferry", "starts", ".", "Gulls", "sat", "."]


def test_a_plain_summary_is_replayed_over_the_cut_source_alone():
    writer = summarizer(changes={"model.source_tokens": 8})
    traced = trace(writer, [STORY], writer.summarize(STORY, plain=True))

    assert {seen(traced, each) for each in traced.passes} == {"The ferry starts in spring . Gulls sat"}
