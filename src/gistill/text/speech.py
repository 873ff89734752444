"""Where English speech, written down as it was spoken, breaks off and starts again."""

from itertools import pairwise

from gistill.text.english import FILLERS, FUNCTION_WORDS
from gistill.text.patterns import Lazy

_WORD = Lazy(r"[A-Za-z][\w'’]*")
_AFTER_A_WORD = Lazy(r"(?<=[a-z] )[A-Z][a-z]+(?=[,.?']| [a-zI])")
_OPENERS = (FUNCTION_WORDS | FILLERS) - {"may", "will", "first", "one", "am"}
_NO_SUBJECT = Lazy(r"(?i)(?:(?:uh|um|so|and|but|well|yeah),? )*(?:is|was|are|be|been|has|says|to|of) [^?]*$")


def false_starts(text: str) -> int:
    """A word broken off counts once, as in "the sh shared folder"; a sentence given up or without a start, twice."""
    words = [word for word in _WORD.findall(text.lower()) if word not in FILLERS]
    broken = sum(
        word not in FUNCTION_WORDS and (len(word) == 1 or (word != following and following.startswith(word)))
        for word, following in pairwise(words)
    )
    repeated = sum(words[at : at + 2] == words[at + 2 : at + 4] for at in range(len(words) - 3))
    given_up = sum(word.lower() in _OPENERS for word in _AFTER_A_WORD.findall(text))
    return broken + repeated + 2 * (given_up + bool(_NO_SUBJECT.match(text)))
