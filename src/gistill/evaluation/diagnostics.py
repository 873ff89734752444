"""What ROUGE does not show: how much a system copies, repeats and makes up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gistill.evaluation.findings import SIZES, Inspector
from gistill.files import Pair
from gistill.metric.tokens import TokenIds, Tokens


@dataclass(frozen=True)
class Diagnostics:
    """Shares are from 0 to 100, of all the summaries taken together. Those that need documents are None without."""

    length: float  # the mean, in ROUGE's tokens
    novel_1grams: float | None  # the share of n-grams that their document lacks
    novel_2grams: float | None
    novel_3grams: float | None
    novel_4grams: float | None
    repeated_1grams: float  # the share of n-grams that came earlier in their summary
    repeated_2grams: float
    repeated_3grams: float
    repeated_4grams: float
    unknown_words: float  # the share of words that are markers such as [UNK]
    with_unknown: float  # the share of summaries that have one
    unsupported: float | None  # the mean count of names and numbers that the document lacks
    with_unsupported: float | None  # the share of summaries that have one


def diagnose(
    pairs: Sequence[Pair], systems: Sequence[Sequence[str]], has_documents: bool, tokens: Tokens
) -> tuple[list[Diagnostics], Diagnostics]:
    """Those of each system's summaries, and those of all the references."""
    ids = TokenIds(tokens)
    tallies: list[Counter[str]] = [Counter() for _ in systems]
    references: Counter[str] = Counter()
    for pair, *summaries in zip(pairs, *systems, strict=True):
        inspector = Inspector(documents_of(pair, has_documents))
        for tally, summary in zip(tallies, summaries, strict=True):
            tally.update(_counts(summary, inspector, ids))
        for reference in pair.references or (pair.summary,):
            references.update(_counts(reference, inspector, ids))
    return [_shares(tally, has_documents) for tally in tallies], _shares(references, has_documents)


def documents_of(pair: Pair, has_documents: bool) -> tuple[str, ...]:
    return (pair.documents or (pair.document,)) if has_documents else ()


def _counts(summary: str, inspector: Inspector, ids: TokenIds) -> dict[str, int]:
    found = inspector.inspect(summary)
    counts = {
        "summaries": 1,
        "length": len(ids.encode(summary)),
        "unknown": len(found.unknown),
        "with_unknown": bool(found.unknown),
        "unsupported": len(found.unsupported),
        "with_unsupported": bool(found.unsupported),
    }
    for size, grams in zip(SIZES, found.grams, strict=True):
        counts[f"{size}grams"] = len(grams)
        counts[f"novel_{size}grams"] = sum(gram not in inspector.grams for gram in grams)
        counts[f"repeated_{size}grams"] = len(grams) - len(set(grams))
    return counts


def _shares(tally: Counter[str], has_documents: bool) -> Diagnostics:
    def share(part: str, *wholes: str) -> float:
        return 100 * tally[part] / max(sum(tally[whole] for whole in wholes), 1)

    def given_documents(value: float) -> float | None:
        return value if has_documents else None

    return Diagnostics(
        length=tally["length"] / tally["summaries"],
        novel_1grams=given_documents(share("novel_1grams", "1grams")),
        novel_2grams=given_documents(share("novel_2grams", "2grams")),
        novel_3grams=given_documents(share("novel_3grams", "3grams")),
        novel_4grams=given_documents(share("novel_4grams", "4grams")),
        repeated_1grams=share("repeated_1grams", "1grams"),
        repeated_2grams=share("repeated_2grams", "2grams"),
        repeated_3grams=share("repeated_3grams", "3grams"),
        repeated_4grams=share("repeated_4grams", "4grams"),
        unknown_words=share("unknown", "1grams", "unknown"),
        with_unknown=share("with_unknown", "summaries"),
        unsupported=given_documents(tally["unsupported"] / tally["summaries"]),
        with_unsupported=given_documents(share("with_unsupported", "summaries")),
    )
