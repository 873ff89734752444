"""The baseline that every system has to beat: the start of the document."""

from collections.abc import Sequence
from statistics import median

from gistill.files import Pair
from gistill.text.scripts import script_of
from gistill.text.sentences import split_sentences

_PAIRS_JUDGED = 200


def lead_baseline(pairs: Sequence[Pair], k: int | None) -> tuple[str, list[str]]:
    """Its name and summaries. The references decide the unit and, unless `k` is given, the length."""
    references = [pair.summary for pair in pairs[:_PAIRS_JUDGED]]
    one_sentence = median(len(split_sentences(reference)) for reference in references) <= 1
    chinese = median(script_of(reference) == "Chinese" for reference in references) > 0.5
    if one_sentence and chinese:
        k = k or 20
        return f"lead-{k}-chars", [" ".join(pair.document.split())[:k] for pair in pairs]
    k = k or (1 if one_sentence else 3)
    return f"lead-{k}", ["\n".join(split_sentences(pair.document)[:k]) for pair in pairs]
