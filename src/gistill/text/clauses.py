"""Where an English sentence can be parted: the start of its main clause, its asides, and the places where it could end.

Nothing is parted from what governs it: a negation, a condition, or whoever merely says or fears it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from gistill.text.english import AUXILIARIES, FUNCTION_WORDS, NEGATIONS, looks_finite, word_set

# A word with what clings to it, or a mark that parts phrases.
_TOKEN = re.compile(r"(?<!\S)[(\[]|[)\]—]|[,;:](?!\d)|[.!?]+$|(?:[^\s)\]—,;:.!?]|[,;:](?=\d)|[.!?]+(?![.!?]|$))+")
_ABBREVIATION = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
PLACE_IN_A_PICTURE = r"(?:(?:far|top|bottom|front|second) )?(?:left|right|cent(?:re|er)|middle|above|below|inset)"
_GLOSS = re.compile(
    r"(?:born |c\. |[A-Z]|\d{1,2} [A-Z]|(?=\d{4} ?[-–])).*\b(?:1\d|20)\d\d[a-z]?"  # the dates of a life or a cited work
    rf"|(?:the )?\w*[A-Z][\w-]*[A-Z]s?|{PLACE_IN_A_PICTURE}|(?:pictured|an?|the|who|which|also|formerly|née)\b\D*"
)
_ADVERB = re.compile(r"(?:\w{4}ly|wise|orrow|night)$")  # but not Sally
_DEFINED = re.compile(r"(?:is|was|are|were) (?:an?|the)")
_IN_THIS_WORK = re.compile(r"\b(?:in this (?:paper|work|study|article|project)|(?:^|(?<=, ))here)(?: ,)?$")
_DASHES = word_set("- -- – —")
PAUSES = _DASHES | word_set(", ; : ( [")
_CLOSERS = {",": ",", "(": ")", "[": "]"} | {dash: dash for dash in _DASHES}
_CONDITIONS = word_set("if unless whether provided providing assuming suppose supposing except until only should")
_DOUBTS = word_set(
    """according allege alleges alleged allegedly allegations claim claims claimed reportedly reports supposedly
    rumour rumours rumor rumors suspect suspects suspected fear fears feared believe believes believed thought think
    thinks suggest suggests apparently possibly perhaps maybe probably argue argues argued deny denies denied heard
    theory false falsely fake hoax untrue wrongly warn warns warned predict predicts insist insists insisted"""
)
GOVERNING = NEGATIONS | _CONDITIONS | _DOUBTS
_CONTRASTS = word_set("but yet although though however admitting conceding confessing retracting")
# What follows these verbs and "that" is a fact.
_FACTIVE = word_set(
    "show shows showed shown find finds found demonstrate demonstrates confirmed discovered revealed announced"
)
SAYING = word_set("say says said told tell tells wrote reported")
REPORTING = SAYING - {"reported"} | word_set("saying ruled held that")
# These begin what a clause can do without. Most prepositions do not: "safe at low doses", "blamed for".
TAILS = word_set("after amid following despite while whilst which who during ahead yesterday")
SPANS = word_set("minutes hours day days week weeks month months year years decade decades century just shortly soon")
PLACES_AND_TIMES = word_set("in on at near")
_LINKS = word_set("here however meanwhile thus therefore additionally furthermore moreover specifically instead")
OPENERS = _LINKS | word_set(
    """in on at after as with for during following since despite although though while when by from to now today
    yesterday last finally first based motivated inspired building"""
)
_RANKS = word_set("only sole first second third last most least worst top")
_PRESENT = word_set("concerns raises relates arises examines investigates explores reveals")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_GREETINGS = word_set("greetings attention all team folks everyone fyi note reminder update")
_SPEAKING = word_set("I We You The This These Please Attached Here As On In Our There please attached")
_NAMED_BEFORE = word_set("club company firm team side band star pair couple")
_JUDGING = word_set("call calls consider considers deem deems")  # "call his post at Yale unacceptable"
_SUBJECTS = word_set("the a an we our")
_NOT_IN_A_FACT = word_set("that them these him")  # A second fact, or a word for what stood before "showed that".
_CLAUSE_SUBJECTS = word_set("he she they it the a an his her their")
_LISTED = ((" 1", " 2"), (" i", " ii"), ("( a", "( b"))
# An opening that still waits for its main clause.
_WAITING = re.compile(
    r"(?:(?:^|[:;] )(?:rather than|instead of|by \S+ing)|\bthat if"
    r"|^(?:\S+ ){1,3}?(?:day|week|month|year)s? after) [^,]*$"
)
_RELATIVES = word_set("who whom whose which that where when")
_EMBEDDING = word_set("that whether how why what")
_SUBORDINATE = word_set("while although though when as after since")
_TO_COME = word_set("is are be will would can could may might must only")
_ON_FILM = re.compile(r"this is the (?:\S+ )?moment")
_COUNTS = word_set("two three four five six dozens hundreds thousands")
_NO_SUBJECTS = word_set("he she they it his her their its these those such both but and which who so please if watch")
NO_ENDS = FUNCTION_WORDS | PAUSES | REPORTING | word_set("because including namely allegedly reportedly apparently")
_QUOTE_OPENS, _QUOTE_CLOSES = re.compile(r"(?<![\w.,!?])['\"‘“](?=\S)"), re.compile(r"(?<=\S)['\"’”](?!\w)")


def parts(sentence: str) -> tuple[list[re.Match[str]], list[str], list[str]]:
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


def ranks(keys: Sequence[str]) -> bool:
    """Whether something is called the only or the most, which holds only among those that the next words name."""
    return any(
        ((before == "the" or before.endswith("'s")) and (key in _RANKS or key.partition("-")[0].endswith("est")))
        or (before, key) == ("one", "of")
        or (before in ("just", "only") and key[0].isdigit())
        for before, key in pairwise(keys)
    )


def is_label(words: Sequence[str]) -> bool:
    """As a caption's "Close call:", but not a speaker's "Ana Li:"."""
    is_phrase = (3 <= len(words) <= 5 and words[-2].islower()) or (len(words) == 2 and "-of-" in words[0])
    return is_phrase and words[-1] == ":" and words[0].lower() not in _SUBJECTS


def _is_address(words: Sequence[str], following: str) -> bool:
    """As a mail's "Ana," or "Reminder:", after which a sentence starts anew."""
    if not 2 <= len(words) <= 4 or not all(word.istitle() or word.isupper() for word in words[:-1]):
        return False
    if words[0] in ("Hi", "Hello", "Dear"):
        return words[-1] in PAUSES
    if words[-1] == ":":
        return len(words) == 2 and words[0].lower() in _GREETINGS
    name = words[0].lower()
    is_name = name not in FUNCTION_WORDS | OPENERS | WEEKDAYS and not _ADVERB.search(name)
    return words[-1] == "," and following in _SPEAKING and is_name


def is_verb(word: str) -> bool:
    return word.islower() and (looks_finite(word) or word in _PRESENT)


def has_verb(words: Sequence[str], keys: Sequence[str], kept: Sequence[int], is_whole: bool) -> bool:
    """Outside any aside or relative clause. A whole sentence may have a present tense that we do not know."""
    is_main = True
    if keys[kept[0]] in OPENERS and (commas := [at for at in kept if keys[at] == ","]):
        kept = [at for at in kept if at > commas[0]]
    elif keys[kept[0]] in _SUBORDINATE and not is_whole:
        return False
    for before, at in pairwise(kept):
        if keys[at] in PAUSES or keys[at] in ("who", "which", "that", "whose"):
            is_main = keys[at] == "," and not is_main
        elif is_main and (keys[at] == "not" or keys[before] == "we"):
            return True
        elif (
            is_main
            and is_verb(words[at])
            and keys[before] not in _SUBJECTS
            and {"of", "by"}.isdisjoint(keys[at + 1 : at + 2])
        ):
            return True  # Not so for "the injured", "remains of" or "led by".
    return is_whole and any(word.islower() and word.endswith("s") and word not in FUNCTION_WORDS for word in words)


def starts(words: Sequence[str], keys: Sequence[str]) -> Iterator[int]:
    """The sentence's own start, and the main clause's after a label, an opening phrase or "showed that"."""
    for at, key in enumerate(keys):
        before, last = keys[:at], keys[at - 1]
        if not (GOVERNING.isdisjoint(before) and REPORTING.isdisjoint(before[:-1])):
            return
        is_link = not at and (key in _LINKS or keys[:2] == ["in", "this"])
        is_speech = not at and words[0][0] in "'\"‘“" and not REPORTING.isdisjoint(keys)
        if _is_address(words[:at], words[at]):
            yield at
            continue
        openings = ((words[:size], words[size]) for size in range(2, min(6, len(words))) if not at)
        if any(_is_address(start, word) or (is_label(start) and word[0].isupper()) for start, word in openings):
            continue
        if at and key == "the" and keys[at + 1 : at + 2] and keys[at + 1].removesuffix("'s") in _NAMED_BEFORE:
            continue  # "Though Lyn won, the club's owner ..."
        if key in _NO_SUBJECTS or is_link or is_speech or not key[:1].isalnum():
            continue
        is_subject = key in _SUBJECTS or words[at][0].isupper()
        after_opening = (
            last == ","
            and keys[1 if keys[0] == "but" else 0] in OPENERS
            and "," not in before[:-1]
            and "," not in takewhile(lambda word: not is_verb(word), words[at : at + 8])
        )
        after_label = is_label(words[:at]) and words[at][0].isupper()
        after_fact = _NOT_IN_A_FACT.isdisjoint(keys[at:]) and (
            (last == "that" and at > 1 and keys[at - 2] in _FACTIVE)
            or (before[-2:] == ["been", "revealed"] and key in _SUBJECTS)
        )
        after_scene = key == "we" and _IN_THIS_WORK.search(" ".join(before[-5:]))
        after_link = before in (["but"], ["however", ","]) and key not in OPENERS
        after_frame = (is_subject or key in _COUNTS) and _ON_FILM.fullmatch(" ".join(before))
        if (
            not at
            or after_frame
            or after_fact
            or after_scene
            or after_link
            or (is_subject and (after_opening or after_label))
        ):
            yield at


def asides(words: Sequence[str], keys: Sequence[str]) -> Iterator[range]:
    """Brackets, and what stands between two commas or dashes just before a verb."""
    at = 1
    while at < len(keys):
        if (closer := _CLOSERS.get(keys[at])) and closer in keys[at + 1 :]:
            closings = [place for place in range(at + 2, len(keys) - 1) if keys[place] == closer]
            if keys[at] not in "([":
                is_opening = keys[0] in OPENERS or keys[0].endswith(("ing", "ed"))  # "Measuring ten feet, the hut, ..."
                has_subject = not is_opening or "," in keys[:at]
                is_early = has_subject and not any(map(is_verb, words[:at]))
                closings = [place for place in closings if is_early and is_verb(words[place + 1])]
                closings = [place for place in closings if "-" not in words[place + 1]]  # "red-faced" is no verb.
            inside = keys[at + 1 : closings[0]] if closings else []
            is_needed = inside and keys[at] in "([" and not _is_gloss(words, at, closings[0])
            if keys[at] == "," and "and" in inside and words[at + 1].islower():  # "a cap, scarf and gloves,"
                is_needed = inside[0] not in FUNCTION_WORDS and not inside[0].endswith(("ed", "ing"))
            has_main_verb = not AUXILIARIES.isdisjoint(inside) and _RELATIVES.isdisjoint(inside) and inside[0] != "as"
            is_needed = is_needed or (keys[at] == "," and has_main_verb)
            is_needed = is_needed or keys[at - 1] in ("including", "as", "like", "example", "instance")
            if inside and (GOVERNING | REPORTING).isdisjoint(inside) and not is_needed:
                yield range(at, closings[0] + 1)
                at = closings[0]
        at += 1


def _is_gloss(words: Sequence[str], opening: int, closing: int) -> bool:
    """Whether brackets only explain. "(below 5 mg)" and "(in adults)" limit, and "Equality (Age) Act" is one name."""
    inside = " ".join(words[opening + 1 : closing])
    is_named = words[opening - 1][0].isupper() or inside[0].isupper()
    if is_named and _DEFINED.fullmatch(" ".join(words[closing + 1 : closing + 3])):  # "Ola (aka Olav) is a"
        return True
    is_in_a_name = words[opening - 1][0].isupper() and words[closing + 1][0].isupper() and inside.istitle()
    return bool(_GLOSS.fullmatch(inside)) and not is_in_a_name and words[opening - 1] not in FUNCTION_WORDS


def ends(words: Sequence[str], keys: Sequence[str]) -> Iterator[int]:
    for at in range(2, len(keys)):
        key, following, rest = keys[at], words[at + 1 : at + 3], keys[at:]
        if keys[at - 1] in NO_ENDS or (key in TAILS and keys[at - 1] in SPANS) or not may_go(keys[:at], rest):
            continue
        # A clause that has begun since the last verb still waits for its own.
        since = list(takewhile(lambda word: not is_verb(word), reversed(words[:at])))
        if (
            not _EMBEDDING.isdisjoint(since)
            or ("and" in since and "," in since)
            or (key == "," and _is_verb_next(words[at:]))
        ):
            continue
        if key == "," and ":" in since:
            continue  # "all three ports: Oslo, Bergen and Bodø"
        if key == "," and following[:1] == ["of"] and words[at - 1].islower():
            continue  # "the scope and the lawfulness, of a rule"
        if key == "," and _closes_an_aside(words[:at], keys[:at], following[0] if following else ""):
            continue
        if _is_unfinished(keys[:at]) or (
            key in ("who", "which") and ("because" in keys[:at] or not _ends_indefinite(keys[:at]))
        ):
            continue
        if key in _DASHES and any(dash in _DASHES and word == "that" for dash, word in pairwise(rest)):
            continue  # "We urge -- with the state -- that ..."
        if key == "," and list(dropwhile(str.istitle, reversed(words[:at])))[:1] == ["after"]:
            continue  # "... after Ola, his horse, was withdrawn"
        if key in "([" and not PAUSES.issuperset(list(dropwhile(lambda each: each not in ")]", rest))[1:2]):
            continue  # A name or a phrase goes on after the bracket.
        named = [word for word in following if word != "the"][:1]
        is_setting = (
            key in PLACES_AND_TIMES
            and any(word[0].isupper() for word in named)
            and not (is_verb(words[at - 1]) or keys[at - 2] in AUXILIARIES or _is_bare_object(words[at - 2 : at]))
            and "to" not in keys[at + 2 : at + 5]  # "in Rome to visit", "on Monday to Friday"
        )
        is_clause = key == "and" and not (AUXILIARIES | {"which"}).isdisjoint(following[:1])
        is_clause = is_clause or _tells_how(words, keys, at)
        is_in_list = (
            key == ","
            and "," in (keys[at - 2], *following[1:])
            and all(word[0].isupper() for word in (words[at - 1], *following[:1]))
        ) or (key == "," and following[:1] in (["and"], ["or"]) and "," in keys[max(at - 5, 0) : at])
        is_range = key in _DASHES and any(map(str.isdigit, "".join(keys[at - 2 : at])))
        is_range = is_range or (key == "," and "".join([keys[at - 1], *following[:1]]).isdigit())  # or a date's year
        is_in_title = key in {":", *_DASHES} and all(word[0].isupper() for word in (words[at - 1], *following))
        is_pause = (
            key in PAUSES
            and not (is_in_list or is_range or is_in_title or following[:1] == ["along"] or keys[at - 1] in WEEKDAYS)
            and (key == ":" or not _goes_on_listing(words[at - 1], words[at + 1 : at + 7]))
        )
        if is_pause or is_setting or is_clause or (key in TAILS and not is_verb(words[at - 1])):
            yield at
    yield len(keys)


def _tells_how(words: Sequence[str], keys: Sequence[str], at: int) -> bool:
    """Whether a clause begins here that tells how or when a thing was done. Of what is to come, it is a condition."""
    key, following = keys[at], "".join(keys[at + 1 : at + 2])
    is_manner = key in ("by", "before") and following.endswith("ing")
    is_time = (
        key in ("when", "before", "as") and following in _CLAUSE_SUBJECTS and any(map(is_verb, words[at + 2 : at + 7]))
    )
    is_done = any(word.islower() and word.endswith("ed") for word in words[:at]) and _TO_COME.isdisjoint(keys[:at])
    is_compared = key == "as" and not {"as", "such", "same"}.isdisjoint(keys[:at])
    return (is_manner or is_time) and is_done and not (is_compared or is_verb(words[at - 1]) or keys[at - 1] in SPANS)


def _is_bare_object(words: Sequence[str]) -> bool:
    """As "for use" and "to work", which wait for their place."""
    return words[0] in ("for", "to") and words[1].islower()


def _is_unfinished(keys: Sequence[str]) -> bool:
    """As "is, in fact", "between the firm", "but in Oslo", "(1) a pier" and "In the plan that we made" are."""
    commas = [at for at, key in enumerate(keys) if key == ","]
    text = " ".join(keys)
    contrast = keys[keys.index("but", 1) + 1 :] if "but" in keys[1:] else []
    return (
        bool(commas and (keys[commas[-1] - 1] in AUXILIARIES or keys[commas[-1] - 2] == "we"))
        or any(f"{first} )" in text and f"{second} )" not in text for first, second in _LISTED)
        or (not PLACES_AND_TIMES.isdisjoint(contrast[:1]) and not any(map(is_verb, contrast)))
        or (keys[0] in _SUBORDINATE and not commas)
        or bool(_WAITING.search(text))
        or not _JUDGING.isdisjoint(keys[-5:])
        or ("between" in keys and "and" not in keys[keys.index("between") :])
        or (
            keys[0] in OPENERS - _LINKS
            and not commas
            and "we" in keys[2:]
            and not _IN_THIS_WORK.match(" ".join(keys[:3]))
        )
    )


def _ends_indefinite(keys: Sequence[str]) -> bool:
    """ "A man" needs no clause that says which. "The people" and "70 people" do."""
    return next((key for key in reversed(keys) if key in FUNCTION_WORDS or key[0].isdigit()), "") in ("a", "an")


def _closes_an_aside(words: Sequence[str], keys: Sequence[str], following: str) -> bool:
    """Whether the comma after these words ends an age, or an aside after which the sentence resumes."""
    resumes = following.islower() and (is_verb(following) or following.endswith("s")) and following != "as"
    return (keys[-2] == "," and words[-1].isdigit() and len(words[-1]) < 3) or (
        resumes and (not {"who", "which"}.isdisjoint(keys) or ("," in keys and is_verb(following)))
    )


def _is_verb_next(rest: Sequence[str]) -> bool:
    """After this comma or the next, as in "the mayor, Ana Li, was"."""
    following = [word for before, word in pairwise(rest) if before == ","]
    return not AUXILIARIES.isdisjoint(following[:2])


def _goes_on_listing(last: str, following: Sequence[str]) -> bool:
    """As in "a big, red bus" or "Ana, Ben and Li"."""
    first = following[0] if following else ""
    is_participle = first.islower() and first.endswith(("ing", "ed"))
    is_phrase = first.lower() in FUNCTION_WORDS or is_participle or not REPORTING.isdisjoint(following)
    return not is_phrase and (last.islower() or "and" in following)


def may_go(kept: Sequence[str], rest: Sequence[str]) -> bool:
    """Whether the end of a sentence leaves the rest of it standing."""
    last_phrase = rest[max((at for at, key in enumerate(rest) if key in PAUSES), default=0) :]
    is_afterthought = last_phrase[0] in PAUSES and TAILS.isdisjoint(last_phrase[:2])  # as in ", he claimed"
    # As in "did not die in Rome" and "was the first to win in Rome".
    is_limited = (not NEGATIONS.isdisjoint(kept) or ranks(kept)) and rest[0] not in PAUSES
    is_limited = is_limited or (rest[0] in PLACES_AND_TIMES and not {"other", "another"}.isdisjoint(rest[:2]))
    return (
        (_CONDITIONS | _CONTRASTS).isdisjoint(rest)
        and (_DOUBTS | NEGATIONS | SAYING).isdisjoint(last_phrase if is_afterthought else ())
        and not any(pause == "," and key in SAYING for pause, key in pairwise(rest))  # ", said Li, a friend"
        and not is_limited
    )


def is_quoted(words: Sequence[str], start: int) -> bool:
    return not is_balanced(" ".join(words[:start]))


def is_balanced(text: str) -> bool:
    """No quotation or bracket is left open."""
    return len(_QUOTE_OPENS.findall(text)) <= len(_QUOTE_CLOSES.findall(text)) and text.count("(") == text.count(")")
