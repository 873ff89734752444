from collections import Counter

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from gistill.evaluation.rating.agreement import agreement
from gistill.evaluation.rating.key import Item, Key
from gistill.evaluation.rating.scoring import tally


def test_alpha_of_the_published_example():
    """Krippendorff (2011), Computing Krippendorff's Alpha-Reliability: four observers, twelve units."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(score) for score in unit if score != "."] for unit in zip(*observers, strict=True)]
    assert agreement([unit] for unit in units).value == pytest.approx(0.815, abs=5e-4)


@given(st.lists(st.lists(st.integers(1, 5), max_size=4), max_size=12))
def test_alpha_is_nltks(units):
    counts = Counter(score for unit in units if len(unit) > 1 for score in unit)
    if len(counts) < 2:
        assert agreement([units]) is None
        return

    def ordinal(first, second):
        between = sum(counts[score] for score in range(min(first, second), max(first, second) + 1))
        return (between - (counts[first] + counts[second]) / 2) ** 2

    data = [(rater, place, score) for place, unit in enumerate(units) for rater, score in enumerate(unit)]
    assert agreement([units]).value == pytest.approx(AnnotationTask(data, distance=ordinal).alpha())


def relevance(table, authors=(["a"], ["b"])):
    """Tally relevance scores [rater, document, summary], where 0 is a blank."""
    raters, documents, _ = np.shape(table)
    keyed = [
        {
            "id": str(n),
            "summaries": [
                {"text": "", "systems": names, "items": [f"{rater} {n} {names}" for rater in range(raters)]}
                for names in authors
            ],
        }
        for n in range(documents)
    ]
    systems = [name for names in authors for name in names]
    key = msgspec.convert(
        {"data": "synthetic", "seed": 0, "raters": raters, "systems": systems, "documents": keyed}, Key
    )
    scores = {(Item(r + 1, d, s), "relevance"): int(score) for (r, d, s), score in np.ndenumerate(table) if score}
    return tally(key, scores, 0, [])


def test_intervals_follow_the_standard_error_over_documents():
    generator = np.random.default_rng(0)
    table = generator.integers(1, 4, (1, 200, 1)) + generator.integers(0, 3, (3, 200, 2))
    ratings, by_document = relevance(table), table.mean(0)
    for found, values in [
        (ratings.means["a"], by_document[:, 0]),
        (ratings.differences["a", "b"], by_document[:, 0] - by_document[:, 1]),
    ]:
        margin = 1.96 * values.std(ddof=1) / np.sqrt(200)
        assert found["relevance"].value == pytest.approx(values.mean())
        assert found["relevance"].interval == pytest.approx(values.mean() + np.array([-margin, margin]), abs=margin / 6)
    alpha = ratings.agreement["relevance"]
    assert alpha.value - 0.1 < alpha.interval.low < 0.5 < alpha.interval.high < alpha.value + 0.1  # half the variance


def test_raters_who_repeat_each_other_do_not_narrow_an_interval():
    table = np.random.default_rng(0).integers(1, 6, (1, 10, 2))
    assert relevance(table).means == relevance(table.repeat(5, 0)).means


def test_a_strict_rater_who_skips_a_system_makes_no_difference():
    ratings = relevance([[[5, 5], [4, 4], [3, 0]], [[1, 0], [2, 0], [0, 1]]])
    assert ratings.means["a"]["relevance"].value == 3  # each document weighs the same
    gap = ratings.differences["a", "b"]["relevance"]
    assert (gap.value, gap.interval, gap.documents) == (0, (0, 0), 2)


def test_a_shared_summary_counts_once_in_the_agreement():
    table = np.random.default_rng(0).integers(1, 6, (2, 6, 2))
    assert relevance(table).agreement == relevance(table, (["a", "twin"], ["b"])).agreement


def test_what_the_scores_cannot_give_is_left_open():
    ratings = relevance([[[4, 0]], [[0, 0]]])
    assert ratings.means["a"]["relevance"].interval is None
    assert ratings.means["b"] == ratings.differences["a", "b"] == ratings.agreement == dict.fromkeys(ratings.agreement)
    assert "There are no scores from rater 2." in ratings.notices
    assert "nan" not in f"{ratings} {ratings.to_dict()}"
