"""The headlines that an English sentence holds: one stretch of its main clause, less its asides."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gistill.text.clauses import GOVERNING, asides, ends, has_verb, is_balanced, is_quoted, parts, starts
from gistill.text.english import AUXILIARIES, word_set
from gistill.text.references_back import reference_back

HEADLINE_WORDS = 28  # at most
FULL_HEADLINE_WORDS = 8  # A long sentence cut to fewer, as "We propose a new method", has seldom kept its point.
_UNDONE = AUXILIARIES | word_set("hope plan intend want need")
_BY_OFFERING = re.compile(
    r"\b(?P<we>[Ww]e) (?P<aim>[a-z]+ (?:[a-z]+ ){0,2}(?:this|these|such|them|it)\b[\w -]{0,50}?) "
    r"(?:and (?P<verb>propose|introduce|present|develop)|by (?P<stem>propos|introduc|present|develop)ing)(?= )"
)
_TO_SOLVE_IT = re.compile(
    r"(?<=\b[Ww]e propose )to (?:address|solve|tackle|overcome) (?:this|these) [a-z]+ (?:by|with|using) (?!\S+ing\b)"
)


def direct(sentence: str) -> str:
    """From "We close this gap by proposing a model", which points at what a headline lacks, to "We propose a model"."""
    sentence = _TO_SOLVE_IT.sub("", sentence)
    found = _BY_OFFERING.search(sentence)
    if not found or not (GOVERNING | _UNDONE).isdisjoint(parts(found["aim"])[2]):
        return sentence
    verb = found["verb"] or found["stem"] + "e" * found["stem"].endswith(("s", "c"))
    return f"{sentence[: found.start()]}{found['we']} {verb}{sentence[found.end() :]}"


def shortenings(sentence: str, fewest_words: int, most_words: int) -> Iterator[str]:
    """Each has a capital, and no full stop."""
    tokens, words, keys = parts(direct(sentence))
    if "?" in sentence:
        return
    stops = list(ends(words, keys))
    for start in starts(words, keys):
        if reference_back(keys[start:]):
            continue
        own = [aside for aside in asides(words, keys) if aside[0] > start]
        brackets = [aside for aside in own if keys[aside[0]] in "(["]
        for dropped in (brackets, *([*brackets, aside] for aside in own), own):
            for end in stops:
                kept = [at for at in range(start, end) if not any(at in aside for aside in dropped)]
                if not kept or kept[-1] != end - 1 or not has_verb(words, keys, kept, end == len(words)):
                    continue
                text = words[start] + "".join(
                    " " * (words[at] not in ",;:" and tokens[before].end() < tokens[at].start()) + words[at]
                    for before, at in pairwise(kept)
                )
                if (
                    fewest_words <= len(text.split()) <= most_words
                    and is_balanced(text)
                    and not is_quoted(words, start)
                ):
                    yield text[0].upper() + text[1:] if words[start].islower() else text
