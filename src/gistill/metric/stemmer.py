"""Stemming as the original ROUGE does it: WordNet's irregular forms first, then Porter's algorithm."""

from functools import cache
from importlib.resources import files

# Steps 2 to 4 of Porter (1980), with the two changes in his own later programs: "bli" and "logi".
# fmt: off
_DOUBLE_SUFFIXES = {
    "ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize", "bli": "ble",
    "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize", "ation": "ate",
    "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful", "ousness": "ous", "aliti": "al",
    "iviti": "ive", "biliti": "ble", "logi": "log",
}
_SUFFIXES = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""}
_ENDINGS = dict.fromkeys([
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ion", "ou", "ism",
    "ate", "iti", "ous", "ive", "ize",
], "")
# fmt: on
_STEPS = [(rules, tuple(rules), least) for rules, least in [(_DOUBLE_SUFFIXES, 1), (_SUFFIXES, 1), (_ENDINGS, 2)]]
_LETTER_KINDS = bytes(ord("v" if chr(code) in "aeiou" else "y" if chr(code) == "y" else "c") for code in range(256))


def stem(word: str) -> str:
    """The form by which a lower-case word is matched. Short words and other alphabets stay as they are."""
    if len(word) <= 3 or not word.isascii():
        return word
    return _irregular_forms().get(word) or porter(word)


def porter(word: str) -> str:
    """Porter's stem of a lower-case ASCII word."""
    if len(word) <= 2:
        return word
    word = _strip_inflection(word)
    for rules, suffixes, least_measure in _STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            base = word.removesuffix(suffix)
            if _measure(base) >= least_measure and (suffix != "ion" or base.endswith(("s", "t"))):
                word = base + rules[suffix]
    if word.endswith("e") and _measure(word[:-1]) > _ends_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _strip_inflection(word: str) -> str:
    """Step 1: plurals, -ed, -ing and a final y."""
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif not word.endswith("ss"):
        word = word.removesuffix("s")
    if word.endswith("eed"):
        word = word[:-1] if _measure(word[:-3]) else word
    elif word.endswith(("ed", "ing")) and b"v" in _shape(base := word[: -2 if word[-1] == "d" else -3]):
        if base[-2:] == base[-1] * 2 and _shape(base).endswith(b"c"):
            word = base if base[-1] in "lsz" else base[:-1]
        elif base.endswith(("at", "bl", "iz")) or (_measure(base) == 1 and _ends_short(base)):
            word = base + "e"
        else:
            word = base
    return word[:-1] + "i" if word.endswith("y") and b"v" in _shape(word[:-1]) else word


def _shape(word: str) -> bytearray:
    """A "c" for each consonant and a "v" for each vowel. A y is a vowel after a consonant."""
    shape = bytearray(word, "ascii").translate(_LETTER_KINDS)
    at = -1
    while (at := shape.find(b"y", at + 1)) >= 0:
        shape[at] = ord("v" if at and shape[at - 1] == ord("c") else "c")
    return shape


def _measure(word: str) -> int:
    return _shape(word).count(b"vc")


def _ends_short(word: str) -> bool:
    return _shape(word).endswith(b"cvc") and word[-1] not in "wxy"


@cache
def _irregular_forms() -> dict[str, str]:
    folder = files(__package__) / "wordnet"
    lists = (folder.joinpath(f"{kind}.exc").read_text("ascii") for kind in ["noun", "adv", "verb", "adj"])
    return dict(line.split()[:2] for text in lists for line in text.splitlines())
