"""Hiding who wrote what: one layout for all summaries, random codes, and an order for each rater."""

import hashlib
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import regex

from gistill.evaluation.rating.key import KeyedDocument, KeyedSummary
from gistill.files import Pair

# Without digits and vowels, a code is never a number, a date or a word that a spreadsheet would correct.
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_SPACE_AFTER_CHINESE_MARK = regex.compile(r"(?<=[。！？；，、：][”’」』）]?) |(?<=\p{Han}[!?;,]) (?=\p{Han})")
# Habits of spelling that mark a system out, and that cannot be undone without editing what is to be rated.
_TELLS: dict[str, Callable[[str], object]] = {
    "is all in lower case": str.islower,
    "has spaces between its tokens": regex.compile(r"\w [.,。，](?:\s|$)|(?:\p{Han}{1,2} ){3}").search,
}


@dataclass(frozen=True)
class Block:
    """One document as a rater sees it."""

    pair: Pair
    summaries: list[tuple[str, str]]  # code and text


def one_paragraph(text: str) -> str:
    """Some systems write a sentence a line and others prose, which would tell them apart."""
    text = " ".join(text.encode(errors="replace").decode().split())
    return _SPACE_AFTER_CHINESE_MARK.sub("", text)


def blind(
    pairs: Sequence[Pair], systems: Mapping[str, Sequence[str]], raters: int
) -> tuple[list[KeyedDocument], list[list[Block]]]:
    """The documents for the key, and each rater's sheet."""
    documents = [
        KeyedDocument(id=pair.id, summaries=_distinct({name: texts[place] for name, texts in systems.items()}))
        for place, pair in enumerate(pairs)
    ]
    # Seeded by the secret itself: the same study repeats, another gets other codes, and no rater can replay it.
    secret = hashlib.sha256(ascii([pairs, dict(systems)]).encode()).hexdigest()
    codes = _codes(random.Random(secret))
    sheets = []
    for rater in range(raters):
        order = random.Random(f"{secret} {rater}")
        blocks = []
        for pair, document in zip(pairs, documents, strict=True):
            for summary in document.summaries:
                summary.items.append(next(codes))
            shown = [(summary.items[rater], summary.text) for summary in document.summaries]
            blocks.append(Block(pair, order.sample(shown, len(shown))))
        sheets.append(order.sample(blocks, len(blocks)))
    return documents, sheets


def giveaways(systems: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """A notice for each system whose spelling sets it apart from another."""
    for habit, shows in _TELLS.items():
        shares = {name: fmean(bool(shows(text)) for text in texts) for name, texts in systems.items()}
        for name, share in shares.items():
            if share - min(shares.values()) > 0.5:
                yield f"{name} {habit}, so raters can pick it out. Give all systems' summaries the same form."


def _distinct(summaries: Mapping[str, str]) -> list[KeyedSummary]:
    """The same text is shown once, so it cannot get two scores from one rater or count twice in the agreement."""
    authors: dict[str, list[str]] = {}
    for name, text in summaries.items():
        authors.setdefault(one_paragraph(text), []).append(name)
    return [KeyedSummary(text=text, systems=names, items=[]) for text, names in authors.items()]


def _codes(generator: random.Random) -> Iterator[str]:
    used = set()
    while True:
        code = "-".join("".join(generator.choices(_CODE_LETTERS, k=4)) for _ in range(2))
        if code not in used:
            used.add(code)
            yield code
