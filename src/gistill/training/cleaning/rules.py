"""The faults that need no learning: low scores, short or foreign summaries, leaks and duplicates."""

from array import array
from collections.abc import Collection

import numpy as np

from gistill.files import Pair, Pairs
from gistill.files.pairs import PairReader
from gistill.text.digest import digest
from gistill.text.scripts import script_counts
from gistill.text.tokens import is_word, tokenize
from gistill.training.cleaning.results import Verdict, Verdicts
from gistill.training.corpus import corpus_script

_FEWEST_WORDS = 3
# Low enough for a Chinese headline that is mostly product names.
_SCRIPT_SHARE = 0.2


def apply_rules(splits: dict[str, Pairs], min_score: float | None = None, allowed: Collection[str] = ()) -> Verdicts:
    """One pass over `splits`, which come in the order train, validation, test.

    Only `min_score` takes pairs from the test split, so that scores on it stay comparable.
    """
    reaches_score = PairReader(min_score=min_score).keeps
    faults, documents, summaries = array("B"), array("q"), array("q")
    rows = {}
    for split, pairs in splits.items():
        start, scripts = len(faults), {"Latin", "Chinese", corpus_script(pairs)}
        for pair in pairs:
            if not reaches_score(pair):
                faults.append(Verdict.LOW_SCORE)
            else:
                faults.append(Verdict.KEPT if split == "test" else _summary_fault(pair, scripts, allowed))
            documents.append(digest(pair.document))
            summaries.append(digest(pair.summary))
        rows[split] = slice(start, len(faults))
    found = Verdicts(rows, np.array(faults), np.zeros(len(faults), np.int64), np.full(len(faults), np.nan, np.float32))
    document_keys = np.array(documents)
    pair_keys = document_keys * 31 + np.array(summaries)
    for own in (own for split, own in rows.items() if split != "test"):
        if str(Verdict.LEAK) not in allowed:
            _mark_repeats(found, own, np.arange(own.stop, len(faults)), document_keys, Verdict.LEAK)
        if str(Verdict.DUPLICATE) not in allowed:
            _mark_repeats(found, own, _kept(found, own), pair_keys, Verdict.DUPLICATE)
    return found


def _summary_fault(pair: Pair, scripts: set[str], allowed: Collection[str]) -> Verdict:
    if str(Verdict.TOO_SHORT) not in allowed and sum(map(is_word, tokenize(pair.summary).keys)) < _FEWEST_WORDS:
        return Verdict.TOO_SHORT
    if str(Verdict.WRONG_SCRIPT) not in allowed and not scripts & _scripts(pair.summary) & _scripts(pair.document):
        return Verdict.WRONG_SCRIPT
    return Verdict.KEPT


def _scripts(text: str) -> set[str]:
    counts = script_counts(text)
    return {script for script, count in counts.items() if count >= _SCRIPT_SHARE * counts.total()}


def _kept(found: Verdicts, split: slice) -> np.ndarray:
    return split.start + np.flatnonzero(found.verdicts[split] == Verdict.KEPT)


def _mark_repeats(found: Verdicts, split: slice, originals: np.ndarray, keys: np.ndarray, verdict: Verdict) -> None:
    """Give `verdict` to the split's kept rows whose key first occurs at another row of `originals`."""
    known, first = np.unique(keys[originals], return_index=True)
    rows = _kept(found, split)
    rows = rows[np.isin(keys[rows], known)]
    twins = originals[first[np.searchsorted(known, keys[rows])]]
    found.twins[rows] = twins
    found.verdicts[rows[twins != rows]] = verdict
