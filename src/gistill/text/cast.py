"""A dialogue as a pretrained base follows it best: everyone has a name, and says it in place of "I"."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from gistill.text.addressing import names_of
from gistill.text.blocks import Part
from gistill.text.outline import outline

# Each is one piece for T5, and suits a man or a woman.
_STAND_INS = ("Alex", "Sam", "Jordan", "Taylor", "Robin", "Morgan", "Jamie", "Lee", "Chris", "Kim", "Charlie", "Terry")
# A quotation's "I" is somebody else, and that of "World War I" is nobody.
_FIRST_PERSON = re.compile(
    r"""(?:"[^"]*"|“[^“”]*”|\b(?:War|Part|Phase|Type|Stage|Class|Act) I\b)"""
    r"|(?<![\w./@-])(?:(?P<owner>[Mm]y)|(?P<self>I|me)(?P<verb> ?['’] ?(?:m|[Vv]e)| am| have)?)(?![\w/@-]|\.\w)"
)


@dataclass(frozen=True)
class Cast:
    text: str  # to be read
    stand_ins: dict[str, str]  # for labels such as "Speaker 2", which cost many pieces and differ in one
    names: dict[str, str] = field(default_factory=dict)  # that the dialogue itself gives those labels

    def named(self, summary: str) -> str:
        return _replaced(summary, self.stand_ins | self.names, re.IGNORECASE)

    def labelled(self, summary: str) -> str:
        return _replaced(summary, {name: label for label, name in self.stand_ins.items()})


@lru_cache(maxsize=1)  # A pair's summary is read right after its text.
def cast_of(text: str) -> Cast:
    """A text that is not mostly the turns of several speakers stays as it is."""
    found = outline(Part(text))
    sentences, is_english = found.sentences, found.language in ("en", "und")
    speakers = [sentence.speaker for sentence in sentences if sentence.speaker]
    if len(set(speakers)) < 2 or 2 * len(speakers) <= len(sentences):
        return Cast(text, {})
    turns = [
        (speaker, " ".join(sentence.text for sentence in turn))
        for (_, speaker), turn in groupby(sentences, attrgetter("block", "speaker"))
    ]
    names = names_of([turn for turn in turns if turn[0]]) if is_english else {}
    numbered = (label for label in dict.fromkeys(speakers) if any(map(str.isdigit, label)))
    stand_ins = dict(zip(numbered, (name for name in _STAND_INS if name not in text), strict=False))
    lines = (
        f"{speaker}: {_in_third_person(words, speaker) if is_english else words}" if speaker else words
        for speaker, words in turns
    )
    return Cast(_replaced("\n".join(lines), stand_ins | names, re.IGNORECASE), stand_ins, names)


def _in_third_person(words: str, speaker: str) -> str:
    def name(found: re.Match[str]) -> str:
        if found["self"]:
            return speaker + {"": "", "m": " is", "e": " has"}[(found["verb"] or "")[-1:]]
        return f"{speaker}'s" if found["owner"] else found[0]

    return _FIRST_PERSON.sub(name, words)


def _replaced(text: str, words: dict[str, str], flags: int = 0) -> str:
    if not words:
        return text
    others = list(words.values())
    pattern = "|".join(f"({re.escape(word)})" for word in words)
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: others[(found.lastindex or 0) - 1], text, flags=flags)
