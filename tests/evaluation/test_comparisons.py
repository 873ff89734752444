import json
import random
from itertools import combinations

import pytest
from rich.cells import cell_len

from gistill.errors import GistillError
from gistill.evaluation import evaluate, paired_difference

WORDS = ["ferry", "harbour", "storm", "crew", "rescue", "coast", "night", "cargo"]
PAIRS = [("It rained all day. " + " ".join(WORDS), " ".join(WORDS))] * 60


def systems(count):
    """The higher the number, the more words of the reference."""
    generator = random.Random(0)
    return {
        f"system-{number}": [" ".join(generator.sample(WORDS, number + generator.randrange(2))) for _ in PAIRS]
        for number in range(1, count + 1)
    }


@pytest.fixture(scope="module")
def many():
    return evaluate(PAIRS, predictions=systems(7), seed=3)


def test_every_pair_is_tested_once_and_can_be_asked_from_either_side(many):
    printed = json.loads(json.dumps(many.to_dict(), allow_nan=False))
    names = [system.name for system in many]
    assert sorted((test["other"], test["system"]) for test in printed["comparisons"]) == list(combinations(names, 2))
    assert set(printed["comparisons"][0]["rouge2"]) == {"mean", "interval", "p_value", "adjusted_p_value"}

    found = many.compare("system-2", "system-5")["rouge1"]
    alone = paired_difference(*(many[name].rouge.per_text["rouge1"] for name in ("system-2", "system-5")), seed=3)
    assert found.mean == pytest.approx(many["system-2"].rouge.rouge1 - many["system-5"].rouge.rouge1)
    assert [*found.interval, found.p_value] == pytest.approx([*alone.interval, alone.p_value])
    assert many["system-2"].versus_lead == many.compare("system-2", "lead-1")
    with pytest.raises(GistillError, match="Name two of these systems: lead-1, system-1"):
        many.compare("system-2", "other")


def test_many_systems_are_printed_as_narrow_triangles(many):
    lines = str(many).splitlines()
    assert max(len(line) for line in lines if "tokens:" not in line) <= 125
    top = next(at for at, line in enumerate(lines) if line.startswith("ROUGE-1, row minus column"))
    gains = (many.compare("system-2", other)["rouge1"].mean for other in ("lead-1", "system-1"))
    assert lines[top + 3].split() == ["3", "system-2", *(f"{gain:+.2f}**" for gain in gains)]
    assert "adjusting for all 28 pairs" in str(many)
    assert "fewer than" not in str(many)


def test_few_systems_are_printed_pair_by_pair_with_a_caution_on_few_texts():
    text = str(evaluate(PAIRS[:3], predictions={"甲\x1b": ["storm"] * 3, "same": ["storm"] * 3}))
    lines = text.splitlines()
    at = next(at for at, line in enumerate(lines) if line.startswith("  vs 甲\\u001b"))
    assert lines[at + 1].split() == ["p=1.000"] * 4
    assert cell_len(lines[at].partition("[")[0]) == cell_len(lines[at - 2].partition("[")[0])
    assert "fewer than 50 texts" in text


def test_no_two_systems_share_a_name():
    result = evaluate(PAIRS[:1], predictions={"lead-1 (2)": ["a"], "lead-1": ["b"]})
    assert [system.name for system in result] == ["lead-1", "lead-1 (2)", "lead-1 (3)"]
