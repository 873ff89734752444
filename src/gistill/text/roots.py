"""A rough root for each word, under which its forms are counted together, in any language."""

import re

from gistill.text.memo import memoized

_ENDING = re.compile(r"(?<=...)(?:ies|ied|ings?|e[ds]?|y|(?<!s)s)$")
_LONGEST = 7  # letters; most languages inflect further on than that


@memoized
def root_of(key: str) -> str:
    return _ENDING.sub("", key)[:_LONGEST] if key.isalpha() else key
