import errno
import json
import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import gistill
from gistill import GistillError
from gistill.cli.application import application
from gistill.files import Pair, Pairs, open_corpus
from gistill.models.inputs import Example
from gistill.training.cleaning import output
from gistill.training.cleaning.matcher import Matcher
from gistill.training.cleaning.overlap import overlap
from gistill.training.cleaning.relatedness import mismatched
from gistill.training.cleaning.words import Words

STORY = ("The council didn't close the bridge (yet) on Monday.", "Council keeps bridge open")
OTHER = ("A storm felled two oaks in the park.", "Storm fells two oaks")
THIRD = ("The library will open on Sundays from May.", "Library opens on Sundays")
ENGLISH = [f"w{number}" for number in range(3000)]
CHINESE = [chr(0x4E00 + number) for number in range(3000)]


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def reasons(out):
    return {row["place"]: row["reason"] for row in rows(out / "dropped.jsonl")}


def write(path, pairs):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps({"document": pair[0], "summary": pair[1]}) + "\n" for pair in pairs))
    return path


def extracts(count, words=ENGLISH):
    """Each summary takes three words from its document and adds one."""
    draw = random.Random(0)
    texts = (draw.sample(words, 13) for _ in range(count))
    return [(" ".join(text[:12]), " ".join(text[9:])) for text in texts]


def paraphrases(count, topics):
    """No summary shares a word with its document, but both are about one of a few topics."""
    draw = random.Random(0)
    return [
        (" ".join([*draw.sample(ENGLISH[:40], 4), *[f"d{topic}"] * 2]), f"s{topic} is t{topic}")
        for topic in (number % topics for number in range(count))
    ]


def strangers(count):
    draw = random.Random(0)
    return [(" ".join(draw.sample(ENGLISH[:2000], 6)), " ".join(draw.sample(ENGLISH[2000:], 4))) for _ in range(count)]


def spoiled(pairs, count):
    """The first `count` pairs pass their summaries on."""
    return [(pairs[row][0], pairs[(row + 1) % count][1]) for row in range(count)] + pairs[count:]


def unrelated(pairs, out, **options):
    gistill.clean(pairs, out, **options)
    return {int(place.split(":")[1]) - 1 for place, reason in reasons(out).items() if reason == "unrelated"}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("document", "summary", "reason"),
    [
        ("the council did n't close the bridge -lrb- yet -rrb- on monday .", "COUNCIL keeps bridge open.", "duplicate"),
        (STORY[0], "The bridge stays open", None),
        (OTHER[0], STORY[1], None),
        (OTHER[0], "Oaks, felled!", "too-short"),
        ("今天下午北京下了一场大雨。", "大雨！", "too-short"),
        ("今天下午北京下了一场大雨。", "Heavy rain in Beijing", "wrong-script"),
        ("今天下午北京下了一场大雨。", "ペキンでおおあめ", "wrong-script"),
        ("Apple showed the new iPhone today.", "苹果今天发布iPhone手机", "wrong-script"),
        ("Буря повалила два дуба в парке.", "Буря повалила дубы", "wrong-script"),
        (OTHER[0], "12 345 678", "wrong-script"),
        ("我们对比了iPhone和三星的新手机。", "iPhone 6 Plus vs Galaxy S5 对比", None),
    ],
)
def test_rules(out, document, summary, reason):
    result = gistill.clean([STORY, (document, summary)], out)
    assert reasons(out) == ({"train:2": reason} if reason else {})
    assert result.counts["train"][reason or "kept"] == len(rows(out / "train.jsonl"))


def test_a_shared_opening_or_a_moved_decimal_point_is_no_repeat(out):
    notice = "This site uses cookies. " * 400
    train = [(notice + end, "Shares rose again") for end in ("Up 1.25 points.", "Up 12.5 points.")]
    gistill.clean({"train": train, "test": [(notice + "Down.", "Shares fell again")]}, out)
    assert reasons(out) == {}


def test_leaks_leave_the_training_side_and_the_test_split_stays_whole(out):
    test = [STORY, STORY, ("Nothing happened.", "No")]
    data = {
        "train": [(STORY[0].upper(), "Another summary of it"), OTHER, THIRD, THIRD],
        "validation": [STORY, OTHER],
        "test": test,
    }
    gistill.clean(data, out)
    assert [(row["place"], row["reason"], row["same_as"]) for row in rows(out / "dropped.jsonl")] == [
        ("train:1", "leak", "validation:1"),
        ("train:2", "leak", "validation:2"),
        ("train:4", "duplicate", "train:3"),
        ("validation:1", "leak", "test:1"),
    ]
    kept = {name: [(pair.document, pair.summary) for pair in pairs] for name, pairs in open_corpus(out).items()}
    assert kept == {"train": [THIRD], "validation": [OTHER], "test": test}


def test_a_rule_can_be_switched_off(out):
    gistill.clean([STORY, STORY, (OTHER[0], "Oaks"), (OTHER[0], "风暴吹倒橡树")], out, allow=["duplicate", "too-short"])
    assert reasons(out) == {"train:4": "wrong-script"}


def test_low_scores_are_recorded_and_do_not_take_a_better_copy_with_them(out):
    pairs = [Pair(*STORY, score=1), Pair(*STORY, score=4), Pair(*OTHER)]
    gistill.clean({"train": pairs, "test": [Pair(*THIRD, score=2)]}, out, min_score=3)
    assert reasons(out) == {"train:1": "low-score", "test:1": "low-score"}
    assert {name: list(pairs) for name, pairs in open_corpus(out).items()} == {"train": pairs[1:]}


def test_every_field_survives_even_if_the_first_rows_lack_it(out):
    parts = ("Żółć won.\u2028Twice.", "She\r\nleft 🙂.")
    full = Pair("\n\n".join(parts), "Żółć won twice", "x-1", ("Żółć won twice", "She won"), parts, 5)
    pairs = [*(Pair(*pair) for pair in extracts(120)), full]
    gistill.clean(Pairs("mine", lambda _: pairs, lambda: pairs), out, filter="none")
    assert list(open_corpus(out)["train"]) == pairs


@pytest.mark.parametrize("words", [ENGLISH, CHINESE], ids=["English", "Chinese"])
def test_a_corpus_too_small_for_the_matcher_is_judged_by_overlap(out, words, capsys):
    assert unrelated(spoiled(extracts(60, words), 6), out, filter="both") == set(range(6))
    assert "overlap judges alone" in capsys.readouterr().err
    assert json.loads((out / "report.json").read_text())["filter"] == "overlap"


def test_overlap_is_the_default_and_says_that_steps_are_not_its_own(out, capsys):
    assert unrelated(spoiled(extracts(1000), 20), out, steps=5) == set(range(20))
    assert json.loads((out / "report.json").read_text())["filter"] == "overlap"
    assert "Add --filter both" in capsys.readouterr().err


def test_overlap_prefers_the_main_point_to_a_detail_a_teaser_and_an_invention():
    story = "The mill closes in May. The mill employs 300 weavers, and the weavers will protest. Rain is due today."
    poorer = ["Rain is due today", "The mill", "The mill closes on weavers after fraud by its owner"]
    pairs = [(story, summary) for summary in ["The mill closes on weavers", *poorer]] + extracts(50)
    words = Words.of(open_corpus(pairs)["all"], np.ones(len(pairs), bool))
    best, *others = (overlap(example, words.rarity) for example in words.crossed(range(4), range(4)))
    assert best > max(others)


@given(*[st.lists(st.integers(0, 8), min_size=1, max_size=12)] * 2)
def test_overlap_is_the_mean_of_two_weighted_shares(document, summary):
    rarity = np.arange(9, dtype=np.float32)  # 0 is a mark

    def share(weights, other):
        return sum(weights[word] for word in weights if word in other) / (sum(weights.values()) or 1)

    supported = share({word: word for word in summary}, document)
    covered = share({word: word * document.count(word) ** 0.5 for word in document}, summary)
    found = overlap(Example(np.array(document), np.array(summary)), rarity)
    assert found**2 == pytest.approx(supported * covered, abs=1e-6)


def test_a_document_without_tokens_does_not_shift_the_others(out):
    pairs = [("\x01\u200b", "w1 w2 w3"), *extracts(40)]
    assert unrelated(pairs, out, allow="wrong-script") == {0}


@pytest.mark.parametrize("name", ["overlap", "both"])
def test_a_filter_without_evidence_drops_nothing(out, name):
    assert unrelated(strangers(1000), out, filter=name) == set()


def test_the_matcher_finds_what_overlap_cannot(tmp_path):
    pairs = spoiled(paraphrases(2400, topics=30), 60)
    assert unrelated(pairs, tmp_path / "overlap", filter="overlap") == set()
    found = unrelated(pairs, tmp_path / "both", filter="both")
    assert len(found & set(range(60))) >= 50
    assert len(found - set(range(60))) <= 12


def test_the_matcher_does_not_vouch_for_pairs_it_memorized():
    words, every = Words.of(open_corpus(strangers(1200))["all"], np.ones(1200, bool)), np.arange(1200)
    matcher = Matcher(words, every, 100, 0, torch.device("cpu"), lambda _: None)
    own, crossed = words.crossed(every, every), words.crossed(every, mismatched(words, every, 0))

    def preferred(halves):
        return (matcher.scores(own, halves) > matcher.scores(crossed, halves)).mean()

    assert preferred(words.halves(every)) < 0.56
    assert preferred(1 - words.halves(every)) > 0.7


def test_the_seed_alone_decides_and_the_callers_generator_is_left_alone(tmp_path):
    written = []
    for number, seed in enumerate((1, 1, 2)):
        before = torch.manual_seed(number).get_state()
        gistill.clean(extracts(1000), tmp_path / str(number), filter="matcher", steps=2, threshold=0.6, seed=seed)
        assert torch.equal(torch.get_rng_state(), before)
        written.append(rows(tmp_path / str(number) / "dropped.jsonl"))
    assert written[0] == written[1] != written[2]


def test_the_command_counts_each_reason_and_lists_every_unreadable_row(tmp_path, out):
    table = tmp_path / "news.csv"
    table.write_text("\n".join(["a,b", *map(",".join, [STORY, STORY, *[(OTHER[0], "")] * 7, OTHER])]))
    before = table.read_bytes()
    out.mkdir()
    run = CliRunner().invoke(
        application(), ["clean", str(table), "--out", str(out), "--column", "a", "--summary-column", "b"]
    )
    assert run.stdout.split() == ["train", "unreadable", "7", "duplicate", "1", "kept", "2"]
    logged = (out / "unreadable.log").read_text().splitlines()
    assert logged == [f"{table}:{line}: the summary is blank." for line in range(4, 11)]
    assert table.read_bytes() == before
    assert list(open_corpus(out)) == ["train"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("data", "overwrite the input"),
        ("data/pairs.jsonl", "overwrite a file of the input"),
        ("data/clean", "inside the input"),
        ("link/clean", "inside the input"),
        ("full", "not an empty folder"),
        ("full/notes.txt/clean", "cannot write"),
        ("here", "current folder"),
    ],
)
def test_an_unsafe_output_is_refused(tmp_path, monkeypatch, target, message):
    write(tmp_path / "data" / "pairs.jsonl", [STORY])
    write(tmp_path / "full" / "notes.txt", [])
    (tmp_path / "link").symlink_to(tmp_path / "data")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(GistillError, match=message):
        gistill.clean(tmp_path / "data", tmp_path / target)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("stop", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), GistillError)],
)
def test_a_stopped_run_leaves_nothing(tmp_path, out, monkeypatch, stop, raised):
    def fail(_):
        # What a kill would leave at this moment is hidden from every reader.
        assert [path.name[0] for path in tmp_path.iterdir()] == ["."]
        raise stop

    monkeypatch.setattr(output.os, "fsync", fail)
    with pytest.raises(raised):
        gistill.clean([STORY, OTHER], out)
    assert list(tmp_path.iterdir()) == []


def test_data_that_grows_meanwhile_is_refused(out):
    passes = []

    def read(_):
        passes.append(Pair(f"Story {len(passes)}", "One more story"))
        return passes

    with pytest.raises(GistillError, match="changed while"):
        gistill.clean(Pairs("feed", read, list), out)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([STORY], {"filter": "lstm"}, "Choose both, overlap, matcher or none"),
        ([STORY], {"filter": "matcher"}, "needs 1,000 pairs .* Use --filter overlap"),
        ([STORY], {"threshold": float("nan")}, "between 0 and 1"),
        ([STORY], {"steps": 0}, "1 or more"),
        ([STORY], {"seed": -1}, "seed"),
        ([STORY], {"allow": ["short"]}, "Choose from too-short"),
        ({"test": [STORY]}, {}, "only a test split"),
        ({"train": [STORY], "test": [STORY]}, {}, r"would be left \(1 leak\)"),
        ([(STORY[0], " ")], {}, "1 unreadable; pairs:1: the summary is blank"),
    ],
)
def test_mistakes_are_named_and_write_nothing(out, data, options, message):
    with pytest.raises(GistillError, match=message):
        gistill.clean(data, out, **options)
    assert list(out.parent.iterdir()) == []
