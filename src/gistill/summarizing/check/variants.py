"""What a line about a dialogue may have meant: each of its later claims alone, and the speakers changed about."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

_MOST_MENTIONS = 4


def variants_of(line: str, called: Mapping[str, str]) -> Iterator[str]:
    """`called` has the name that goes with each speaker's label."""
    mention = "|".join(map(re.escape, sorted({*called, *called.values()}, key=len, reverse=True)))
    subject = re.match(mention, line)
    claims = []
    for joint in re.finditer(rf",? (?:and|but|because|so|while) (?={mention}|[a-z]+s |will )", line):
        rest = line[joint.end() :]
        if not re.search(rf"(?:{mention})$", line[: joint.start()]):
            claims.append(rest if re.match(mention, rest) else subject and f"{subject[0]} {rest}")
    for version in (line, *filter(None, claims)):
        yield version
        between = re.split(rf"(?<!\w)(?:{mention})(?!\w)", version)
        if len(called) == 2 and len(between) <= _MOST_MENTIONS + 1:
            for names in product(called.values(), repeat=len(between) - 1):
                yield "".join(map(str.__add__, between, (*names, "")))
