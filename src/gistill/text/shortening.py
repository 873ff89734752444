"""The ways to shorten an English sentence so that it claims no more than it did.

A headline is one stretch of the main clause, less its asides. Nothing is dropped that governs what is kept: a
negation, a condition, or whoever merely says or fears it.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from gistill.text.english import AUXILIARIES, FUNCTION_WORDS, NEGATIONS, THIRD_PERSON, looks_finite, word_set
from gistill.text.references_back import reference_back

# A word with what clings to it, or a mark that parts phrases.
_TOKEN = re.compile(r"(?<!\S)[(\[]|[)\]—]|[,;:](?!\d)|[.!?]+$|(?:[^\s)\]—,;:.!?]|[,;:](?=\d)|[.!?]+(?![.!?]|$))+")
_ABBREVIATION = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_DASHES = word_set("- -- – —")
_PAUSES = _DASHES | word_set(", ; : ( [")
_CLOSERS = {",": ",", "(": ")", "[": "]"} | {dash: dash for dash in _DASHES}
_CONDITIONS = word_set("if unless whether provided providing assuming suppose supposing except until only should")
_DOUBTS = word_set(
    """according allege alleges alleged allegedly allegations claim claims claimed reportedly reports supposedly
    rumour rumours rumor rumors suspect suspects suspected fear fears feared believe believes believed thought think
    thinks suggest suggests apparently possibly perhaps maybe probably argue argues argued deny denies denied heard
    theory false falsely fake hoax untrue wrongly warn warns warned predict predicts insist insists insisted"""
)
_GOVERNING = NEGATIONS | _CONDITIONS | _DOUBTS
_CONTRASTS = word_set("but yet although though however")
# What follows these verbs and "that" is a fact.
_FACTIVE = word_set(
    "show shows showed shown find finds found demonstrate demonstrates confirmed discovered revealed announced"
)
_REPORTING = word_set("say says said told tell tells saying wrote ruled held that")
# These begin what a clause can do without. Most prepositions do not: "safe at low doses", "blamed for".
_TAILS = word_set("after amid following despite while whilst which who during ahead yesterday")
_SPANS = word_set("minutes hours day days week weeks month months year years decade decades century just shortly soon")
_PLACES_AND_TIMES = word_set("in on at near")
_LINKS = word_set("here however meanwhile thus therefore additionally furthermore moreover specifically instead")
_OPENERS = _LINKS | word_set(
    """in on at after as with for during following since despite although though while when by from to now today
    yesterday last finally first"""
)
_SETTINGS = _PLACES_AND_TIMES | word_set("last this earlier when while since inside outside")
_LIGHT = word_set("the a an has have had is was are were that also now")  # which a terse style leaves out
_FURTHER = word_set("and with due before alongside including attached")
_CLOSING = _PAUSES | word_set(") ]")
_CHANGING = word_set("former ex deputy vice attempted potential possible nearly almost most few second third")
_RANKS = word_set("only sole first second third last most least worst top")
_MOST_NEW_WORDS = 2
_SUBJECTS = word_set("the a an we our")
_NO_SUBJECTS = word_set("he she they it his her their its these those such both but and which who so please if watch")
_NO_ENDS = FUNCTION_WORDS | _PAUSES | _REPORTING
_QUOTE_OPENS, _QUOTE_CLOSES = re.compile(r"(?<![\w.,!?])['\"‘“](?=\S)"), re.compile(r"(?<=\S)['\"’”](?!\w)")


def shortenings(sentence: str, fewest_words: int, most_words: int) -> Iterator[str]:
    """Each has a capital, and no full stop."""
    tokens, words, keys = _parts(sentence)
    if "?" in sentence:
        return
    ends = list(_ends(words, keys))
    for start in _starts(words, keys):
        if reference_back(keys[start:]):
            continue
        asides = [aside for aside in _asides(words, keys) if aside[0] > start]
        for dropped in ([], *([aside] for aside in asides), asides):
            for end in ends:
                kept = [at for at in range(start, end) if not any(at in aside for aside in dropped)]
                if not kept or kept[-1] != end - 1 or not _has_verb(words, keys, kept, end == len(words)):
                    continue
                text = words[start] + "".join(
                    " " * (words[at] not in ",;:" and tokens[before].end() < tokens[at].start()) + words[at]
                    for before, at in pairwise(kept)
                )
                if (
                    fewest_words <= len(text.split()) <= most_words
                    and _is_closed(text)
                    and not _is_quoted(words, start)
                ):
                    yield text[0].upper() + text[1:] if words[start].islower() else text


def keeps_the_claim(sentence: str, version: str) -> bool:
    """Whether a writer's version leaves out only whole phrases that govern nothing, and adds only a word or two."""
    (_, words, keys), (_, _, own) = _parts(sentence), _parts(version)
    for change, start, end, first, last in SequenceMatcher(None, keys, own, autojunk=False).get_opcodes():
        if change != "equal" and not _may_replace(words, keys, start, end, own[first:last]):
            return False
    return True


def _may_replace(words: Sequence[str], keys: Sequence[str], start: int, end: int, new: Sequence[str]) -> bool:
    before, gone = keys[:start], keys[start:end]
    if len(new) > _MOST_NEW_WORDS or not _GOVERNING.isdisjoint(new):
        return False
    if end == len(keys) and start:
        if new or "only" in before or not _has_verb(words, keys, range(start), False):
            return False
        begins_phrase = gone[0] in _SETTINGS | _TAILS | _FURTHER or start in _ends(words, keys)
        is_open = before[-1] in _NO_ENDS | _SPANS or (gone[0] in _FURTHER and _is_verb(words[start - 1]))
        return begins_phrase and not is_open and _may_go(before, gone)
    if not (_GOVERNING | _CHANGING | THIRD_PERSON).isdisjoint(gone):
        return False
    while len(gone) > len(new) and gone[-1] in _LIGHT:
        gone, end = gone[:-1], end - 1
    if len(gone) <= len(new) + bool(new):  # another form of a word, or a word for a word
        return True
    if not start:
        is_opening = _REPORTING.isdisjoint(gone) and (
            (gone[0] in _OPENERS and gone[-1] == ",") or _is_label(words[:end])
        )
        return is_opening or end in _starts(words, keys) or _are_modifiers(words[:end], gone)
    following, has_verb = keys[end], any(map(_is_verb, words[start:end]))
    is_parted = (gone[0] in _PAUSES or before[-1] in _PAUSES) and (gone[-1] in _CLOSING or following in _PAUSES)
    is_relative = gone[0] in ("who", "which") and _is_verb(words[end])
    resumes = following in _PAUSES | _TAILS | _SETTINGS or following == "and" or _is_verb(words[end])
    is_setting = resumes and not has_verb and gone[0] in _SETTINGS | _TAILS and before[-1] not in _NO_ENDS | _SPANS
    is_modifier = following not in _NO_ENDS and _are_modifiers(words[start:end], gone)
    is_free = is_parted or ((is_relative or is_setting or is_modifier) and not _ranks(before))
    return is_free and _REPORTING.isdisjoint(gone)


def _are_modifiers(words: Sequence[str], keys: Sequence[str]) -> bool:
    """As "the Norwegian striker" before a name: no verb, figure or preposition."""
    return _GOVERNING.isdisjoint(keys) and all(
        key in _LIGHT or (key[:1].isalpha() and key not in _NO_ENDS | _CHANGING and not _is_verb(word))
        for word, key in zip(words, keys, strict=True)
    )


def _parts(sentence: str) -> tuple[list[re.Match[str]], list[str], list[str]]:
    """Its tokens; and but for its full stop, their text and their keys."""
    tokens = list(_TOKEN.finditer(sentence))
    words = [token[0] for token in tokens]
    if words and not words[-1].strip(".!"):
        stop = words.pop()
        if words and _ABBREVIATION.fullmatch(words[-1]):
            words[-1] += stop
    keys = [word.lower().strip("'\"‘’“”") or word for word in words]
    keys = ["not" if key.endswith(("n't", "n’t")) or key == "cannot" else key for key in keys]
    return tokens, words, keys


def _ranks(keys: Sequence[str]) -> bool:
    """Whether something is called the only or the most, which holds only among those that the next words name."""
    return any(
        (before == "the" or before.endswith("'s")) and (key in _RANKS or key.endswith("est"))
        for before, key in pairwise(keys)
    )


def _is_label(words: Sequence[str]) -> bool:
    """As a caption's "Close call:", but not a speaker's "Ana Li:"."""
    return 3 <= len(words) <= 5 and words[-1] == ":" and words[-2].islower() and words[0].lower() not in _SUBJECTS


def _is_verb(word: str) -> bool:
    return word.islower() and looks_finite(word)


def _has_verb(words: Sequence[str], keys: Sequence[str], kept: Sequence[int], is_whole: bool) -> bool:
    """Outside any aside or relative clause. A whole sentence may have a present tense that we do not know."""
    is_main = True
    if keys[kept[0]] in _OPENERS and (commas := [at for at in kept if keys[at] == ","]):
        kept = [at for at in kept if at > commas[0]]
    for before, at in pairwise(kept):
        if keys[at] in _PAUSES or keys[at] in ("who", "which", "that", "whose"):
            is_main = keys[at] == "," and not is_main
        elif is_main and (keys[at] == "not" or keys[before] == "we"):
            return True
        elif (
            is_main
            and _is_verb(words[at])
            and keys[before] not in _SUBJECTS
            and {"of", "by"}.isdisjoint(keys[at + 1 : at + 2])
        ):
            return True  # Not so for "the injured", "remains of" or "led by".
    return is_whole and any(word.islower() and word.endswith("s") for word in words)


def _starts(words: Sequence[str], keys: Sequence[str]) -> Iterator[int]:
    """The sentence's own start, and the main clause's after a label, an opening phrase or "showed that"."""
    for at, key in enumerate(keys):
        before, last = keys[:at], keys[at - 1]
        if not (_GOVERNING.isdisjoint(before) and _REPORTING.isdisjoint(before[:-1])):
            return
        is_link = not at and (key in _LINKS or keys[:2] == ["in", "this"])
        is_speech = not at and words[0][0] in "'\"‘“" and not _REPORTING.isdisjoint(keys)
        if key in _NO_SUBJECTS or is_link or is_speech or not key[:1].isalnum():
            continue
        is_subject = key in _SUBJECTS or words[at][0].isupper() or last in _CONTRASTS
        after_opening = (
            last == ","
            and keys[0] in _OPENERS
            and "," not in before[:-1]
            and "," not in takewhile(lambda word: not _is_verb(word), words[at : at + 8])
        )
        after_label = _is_label(words[:at]) and words[at][0].isupper()
        after_fact = "that" not in keys[at:] and (
            (last == "that" and at > 1 and keys[at - 2] in _FACTIVE)
            or (before[-2:] == ["been", "revealed"] and key in _SUBJECTS)
        )
        if not at or after_fact or (is_subject and (after_opening or after_label or before == ["but"])):
            yield at


def _asides(words: Sequence[str], keys: Sequence[str]) -> Iterator[range]:
    """Brackets, and what stands between two commas or dashes just before a verb."""
    at = 1
    while at < len(keys):
        if (closer := _CLOSERS.get(keys[at])) and closer in keys[at + 1 :]:
            closings = [place for place in range(at + 2, len(keys) - 1) if keys[place] == closer]
            if keys[at] not in "([":
                has_subject = keys[0] not in _OPENERS or "," in keys[:at]
                is_early = has_subject and not any(map(_is_verb, words[:at]))
                closings = [place for place in closings if is_early and _is_verb(words[place + 1])]
            inside = keys[at + 1 : closings[0]] if closings else []
            is_figure = keys[at] in "([" and any(map(str.isdigit, "".join(inside)))  # "(below 5 mg)"
            if inside and (_GOVERNING | _REPORTING).isdisjoint(inside) and not is_figure:
                yield range(at, closings[0] + 1)
                at = closings[0]
        at += 1


def _ends(words: Sequence[str], keys: Sequence[str]) -> Iterator[int]:
    for at in range(2, len(keys)):
        key, following, rest = keys[at], words[at + 1 : at + 3], keys[at:]
        if keys[at - 1] in _NO_ENDS or (key in _TAILS and keys[at - 1] in _SPANS) or not _may_go(keys[:at], rest):
            continue
        # A clause that has begun since the last verb still waits for its own.
        since = list(takewhile(lambda word: not _is_verb(word), reversed(words[:at])))
        if (
            not {"that", "whether"}.isdisjoint(since)
            or ("and" in since and "," in since)
            or (key == "," and _is_verb_next(words[at:]))
        ):
            continue
        if key == "," and any(map(_is_verb, following[:1])) and not {"who", "which"}.isdisjoint(keys[:at]):
            continue
        named = [word for word in following if word != "the"][:1]
        is_setting = (
            key in _PLACES_AND_TIMES and any(word[0].isupper() for word in named) and not _is_verb(words[at - 1])
        )
        is_clause = key == "and" and not AUXILIARIES.isdisjoint(following[:1])
        is_in_list = (
            key == ","
            and "," in (keys[at - 2], *following[1:])
            and all(word[0].isupper() for word in (words[at - 1], *following[:1]))
        )
        is_range = key in _DASHES and any(map(str.isdigit, "".join(keys[at - 2 : at])))
        is_pause = (
            key in _PAUSES
            and not (is_in_list or is_range or following[:1] == ["along"])
            and not _goes_on_listing(words[at - 1], words[at + 1 : at + 7])
        )
        if is_pause or is_setting or is_clause or (key in _TAILS and not _is_verb(words[at - 1])):
            yield at
    yield len(keys)


def _is_verb_next(rest: Sequence[str]) -> bool:
    """After this comma or the next, as in "the mayor, Ana Li, was"."""
    following = [word for before, word in pairwise(rest) if before == ","]
    return not AUXILIARIES.isdisjoint(following[:2])


def _goes_on_listing(last: str, following: Sequence[str]) -> bool:
    """As in "a big, red bus" or "Ana, Ben and Li"."""
    first = following[0] if following else ""
    is_phrase = first.lower() in FUNCTION_WORDS or first.endswith(("ing", "ed")) or not _REPORTING.isdisjoint(following)
    return not is_phrase and (last.islower() or "and" in following)


def _may_go(kept: Sequence[str], rest: Sequence[str]) -> bool:
    """Whether the end of a sentence leaves the rest of it standing."""
    last_phrase = rest[max((at for at, key in enumerate(rest) if key in _PAUSES), default=0) :]
    is_afterthought = last_phrase[0] in _PAUSES and _TAILS.isdisjoint(last_phrase[:2])  # as in ", he claimed"
    # As in "did not die in Rome" and "was the first to win in Rome".
    is_limited = (not NEGATIONS.isdisjoint(kept) or _ranks(kept)) and rest[0] not in _PAUSES
    return (
        (_CONDITIONS | _CONTRASTS).isdisjoint(rest)
        and (_DOUBTS | NEGATIONS).isdisjoint(last_phrase if is_afterthought else ())
        and not is_limited
    )


def _is_quoted(words: Sequence[str], start: int) -> bool:
    return not _is_closed(" ".join(words[:start]))


def _is_closed(text: str) -> bool:
    """No quotation or bracket is left open."""
    return len(_QUOTE_OPENS.findall(text)) <= len(_QUOTE_CLOSES.findall(text)) and text.count("(") == text.count(")")
