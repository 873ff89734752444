"""The names that two speakers give each other or themselves, where a transcript only numbers them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gistill.text.english import FILLERS, FUNCTION_WORDS, word_set

_TITLE = r"(?:(?:Mrs?|Ms|Dr)\.? |Miss |Professor )"
_NAME = rf"(?P<name>{_TITLE}?[A-Z][a-z]+)"
_GREETING = r"(?i:hi|hello|hey|morning|afternoon|evening|bye|thanks|thank you|thank you very much|sorry|excuse me)"
_CALLS = re.compile(
    rf"(?:, |\b{_GREETING}[.!]? |[.!?] (?={_TITLE})){_NAME}(?=(?<!Mr)(?<!Mrs)(?<!Ms)(?<!Dr)[.!?]|, [a-zI])"
)
# Any word has a capital there, so this counts only as a dialogue opens.
_OPENS_WITH_CALL = re.compile(rf"^(?:So )?{_NAME}, (?:you|I|we|are|is|do|did|have|can|could|will|would|let|wh|how)")
_INTRODUCES = re.compile(
    rf"\b(?:[Mm]y name(?: is|'s)|I am|I'm|[Tt]his is(?= [^.]* (?:speaking|calling))) "
    rf"(?P<name>{_TITLE}?[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[.,!]| from | with | and | speaking| calling)"
)
# As in "This is my friend, Ola", "Norwegian, Danish" and "Yours, Ola", the name after the comma is not the listener's.
_LEADS_TO_ANOTHER = re.compile(
    r"\b(?:is|m|am|meet) (?:my|your|our|his|her|the|an?)(?: \w+){1,2}$|[a-z,] [A-Z][a-z]+$"
    r"|\b(?:Yours|Love|[Rr]egards|[Ss]incerely)$"
)
_NO_NAMES = (
    FILLERS
    | FUNCTION_WORDS
    | word_set(
        """mom mum mommy dad daddy honey dear darling sweetie baby sir madam miss mr mrs ms dr doctor waiter waitress
        officer man god gosh wow hey hi hello bye goodbye thanks sorry please sure fine good great look listen
        say welcome really actually anyway maybe today tomorrow monday tuesday wednesday thursday friday
        saturday sunday"""
    )
)


def names_of(turns: Sequence[tuple[str, str]]) -> dict[str, str]:
    """For the labels of turns (label, words). A name that both use for the other, or mostly talk of, is nobody's."""
    labels = list(dict.fromkeys(label for label, _ in turns))
    if len(labels) != 2 or not all(any(map(str.isdigit, label)) for label in labels):
        return {}
    whole = " ".join(words for _, words in turns)
    uses: Counter[tuple[str, str]] = Counter()
    for at, (label, words) in enumerate(turns):
        uses.update((label, name) for name in _names(_INTRODUCES, words, whole))
        for calls in (_CALLS, *[_OPENS_WITH_CALL] * (at < 2)):
            uses.update((labels[label == labels[0]], name) for name in _names(calls, words, whole))
    found: dict[str, str] = {}
    for (label, name), count in uses.most_common():
        if whole.count(name) <= 2 * count and sum(other == name for _, other in uses) == 1:
            found.setdefault(label, name)
    return found


def _names(pattern: re.Pattern[str], words: str, whole: str) -> Iterator[str]:
    for found in pattern.finditer(words):
        last = found["name"].split()[-1].lower()
        is_another = found[0][0] == "," and _LEADS_TO_ANOTHER.search(words[max(found.start() - 60, 0) : found.start()])
        if not (last in _NO_NAMES or f" {last} " in whole or is_another):
            yield found["name"]
