"""Whether a sentence makes sense once it is taken out of its text, and what it needs before it if not."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from operator import attrgetter

from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.text.closing import is_closed
from gistill.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    FILLERS,
    FUNCTION_WORDS,
    SPEAKERS,
    looks_finite,
    word_set,
)
from gistill.text.patterns import Lazy, Pattern
from gistill.text.quotes import Enclosures, enclosures
from gistill.text.references_back import reference_back
from gistill.text.speech import false_starts
from gistill.text.tokens import is_cjk, is_word, keys_of, tokenize, words_of

FRAGMENT = 0.3  # the doubt in what is not a whole statement
NO_STATEMENT = 0.5  # and in what is hardly one at all

_FURNITURE = re.compile(
    r"""scroll down|click here|read more|all rights reserved|contributed to this|getty images|[©|]|we use cookies"""
    r"""|(?:file|stock) (?:photo|image|picture)|(?:photo|image|picture)(?:graph)?s?(?: credit)?:|intended recipient"""
    r"""|责任编辑|点击(?:查看|链接|阅读)|扫码关注|版权所有"""
)
_FURNITURE_WORDS = word_set(
    "scroll click read rights contributed getty © | cookies photo image picture photos images pictures photograph "
    "recipient 辑 击 码 版"
)
_FURNITURE_OPENING = Pattern(
    r"""(?ix)
    ^(?: by\ (?-i:[\p{Lu}]\S+\ [\p{Lu}][\w-]+) (?: $ | \.$ | ,\ (?-i:[\p{Lu}]) | \ for | \ and )
       | (?: published | (?:last\ )?updated | editor's\ note | from | to | cc | date | sent | subject | re | source
           | keywords | watch | read | related | video
           | signed | present | apologies | attendees | 原标题 | 原標題 )\ ?[:：]
       | in\ witness\ whereof | see\ .{1,40}\ for\ (?:more|details|further)
       | (?:fig(?:ure|\.)|table)\ ?\d+\ ?[.:]
       | (?:dear|hi|hello|thanks|thank\ you|regards|best\ wishes|sincerely|cheers)\b .{0,50}$
       | (?:i\ )?hope\ (?:you|this|all) | (?:please\ )?let\ (?:me|us)\ know | sign\ up | subscribe | follow\ us )"""
)
_REFUTES = re.compile(
    r"(?i)(?:but |however, )?(?:(?:this|that|it)(?: claim| story| idea)?(?: is| was|['’]s) (?:\w+ly )?"
    r"(?:false|untrue|wrong|not true|a myth|a hoax)|not true|false|wrong)[.!,;:]"
    r"|(?:但是?|然而)?，?(?:这|這|这种说法|這種說法)(?:是|纯属|純屬)(?:假的|[错錯][误誤]?的|[谣謠]言)"
)
_REFUTED = 0.9  # the doubt in a claim that the next sentence calls false
_ELSEWHERE = word_set("table tables figure figures fig figs eq equation appendix section 表 图")  # before a number
# A caption tells in the present tense what a named person is doing.
_CAPTION_VERBS = word_set(
    """celebrates celebrate poses pose smiles arrives walks stands sits leaps slots scores heads fires speaks waves
    watches gestures applauds reacts shakes lifts holds hugs kisses runs tries attempts challenges battles vies takes
    shares enjoys trains addresses attends leaves talks looks wheels strikes shoots controls tussles parades"""
)
_PLACES_IN_A_PICTURE = word_set("left right centre center middle above inset top bottom front")
_PLACED = 0.2
_PAUSES = frozenset(",;:")
_LEADING_ON = CONJUNCTIONS | _PAUSES | word_set("of the")
_FOREIGN_SMALL_WORDS = word_set("le la les de des du un une et en el los las y der die das ein eine und в на и с по")
_ROW = frozenset({"|"})  # the antecedent that a table's rows share
_WARMING_UP = FILLERS | {"and", "so", ",", "-"}
_GOING_ON = word_set("but because cause 'cause or which that 但 因 而")
_LEANING_TURN, _ROW_DOUBT = 0.25, 0.2
_FALSE_START, _IN_MID_SENTENCE = 0.05, 0.08
_LOWER_CASE_WORD = re.compile(r"[a-z-]+ ")
_KNOWN_NOUN = Lazy(
    r"\bthe (?:[a-z]+ )??([a-z]+)(?=[,.;'’]| (?:is|are|was|were|has|have|had|will|would|and|in|on|at|[a-z]+ed)\b)"
    r"|\b[Oo]ther ([a-z]+)s\b"
)
_NAMED_SUBJECT = Lazy(r"(?:Its|His|Her|Their)(?: [a-z]+){1,2}, (?:the )?[A-Z]")
_CONTRAST = Lazy(r"(?:But|However|Meanwhile|Yet)\b")
_OF_TWO = word_set("both neither latter former")
_PAIRING = word_set("and or nor two pair couple")
_AFTER_A_PRONOUN = word_set("in on at by for before after within next this last")
_MARKS = frozenset("\"'()[]《》【】")
_NOTHING_ENCLOSED = Enclosures([], [], [])
LONGEST_QUOTATION = 6
_FARTHEST_ANTECEDENT, _FARTHEST_INTRODUCTION = 5, 8


def doubt_of(text: str, is_cased: bool = True, is_speech: bool = False) -> float:
    """0 for a sentence of running text, up to 1 for one that no summary should hold."""
    keys = keys_of(text)
    words, present = list(filter(is_word, keys)), set(keys)
    if not words or _FURNITURE_OPENING.search(text) or (present & _FURNITURE_WORDS and _FURNITURE.search(text.lower())):
        return 1.0
    found, is_whole, is_chinese = _enclosures(text, keys), is_closed(text), any(map(is_cjk, words))
    size = len(words) / (1.5 if is_chinese else 1)
    signs: list[tuple[float, object]] = [
        (FRAGMENT, found.unclosed or found.unopened),
        (FRAGMENT, found.unopened and size < 8),  # the tail of a quotation
        (FRAGMENT, "?" in keys[-2:]),
        (FRAGMENT, "://" in text or "www." in text or ("@" in present and "." in text.partition("@")[2][:-1])),
        (FRAGMENT, size < 6),
        (FRAGMENT, size < 4),
        (FRAGMENT, present & _ELSEWHERE and _points_elsewhere(words)),
        (0.6, keys[-1] in _LEADING_ON),
        (FRAGMENT, keys[0] in _PAUSES),
        (0.2, not is_whole),
    ]
    if is_speech:
        hesitations = sum(map(FILLERS.__contains__, words)) + sum(map(str.__eq__, words, words[1:]))
        signs += [(min(0.4, 1.5 * hesitations / len(words)), True), (0.6, len({*words} - FUNCTION_WORDS - FILLERS) < 3)]
    if not is_chinese:
        signs += _signs_in_english(text, keys, found, is_whole, is_speech)
        signs += [(FRAGMENT, is_cased and not is_speech and text[0].islower() and keys[0] in FUNCTION_WORDS)]
        signs += [(0.5, sum(word[0].isdigit() for word in words) > len(words) / 2)]
    return min(1.0, sum(weight for weight, is_present in signs if is_present))


def _signs_in_english(
    text: str, keys: list[str], found: Enclosures, is_whole: bool, is_speech: bool
) -> list[tuple[float, object]]:
    quoted = {at for first, last in found.pairs for at in range(first, last)}
    verb = next((at for at, key in enumerate(keys) if key in _CAPTION_VERBS or looks_finite(key)), None)
    is_caption = verb and keys[verb] in _CAPTION_VERBS and f"{keys[verb - 1].title()} {keys[verb]}" in text
    is_seen = verb and keys[verb] in AUXILIARIES and "seen" in keys[verb : verb + 2]
    return [
        (0.3, is_caption or is_seen or "pictured" in keys),
        (_PLACED, any(keys[first + 1] in _PLACES_IN_A_PICTURE for first, _ in found.pairs if keys[first] == "(")),
        (0.05, not is_speech and any(key in SPEAKERS and at not in quoted for at, key in enumerate(keys))),
        (FRAGMENT, len(quoted) >= len(keys) - 2),
        (0.08, verb is None),
        (0.4, verb is None and not is_whole),
    ]


def _enclosures(text: str, keys: list[str]) -> Enclosures:
    return _NOTHING_ENCLOSED if _MARKS.isdisjoint(keys) else enclosures(tokenize(text))


def _points_elsewhere(words: list[str]) -> bool:
    """As "Table 2 shows" does. A section of a law, or a figure that is only cited at the end, leaves a statement."""
    return any(
        word in _ELSEWHERE and following[0].isdigit() and (word != "section" or words[at + 2 : at + 3] != ["of"])
        for at, (word, following) in enumerate(pairwise(words[: 1 + len(words) * 2 // 3]))
    )


def doubt_in_context(source: Source, place: int) -> float:
    """Of a sentence of the story."""
    sentence = source.story[place]
    if sentence.block.kind == "table":  # It is in the story only where tables are the document.
        return _ROW_DOUBT
    if any(_REFUTES.match(following.speech) for following in source.story[place + 1 : place + 2]):
        return _REFUTED
    text = sentence.speech
    if sentence.lead_ins and not sentence.lacks_start:
        text = sentence.line[:-1] + "." if text.endswith((";", "；")) else sentence.line
    doubt = doubt_of(text, source.is_cased, is_speech=bool(sentence.speaker))
    if source.is_cased and sentence.block.kind == "paragraph" and _LOWER_CASE_WORD.match(text):
        doubt = max(doubt, FRAGMENT)
    # Chinese has no verb forms to go by, so a missing stop is what shows a credit or a site's prompt.
    if source.is_unspaced and sentence.block.kind == "paragraph" and not is_closed(sentence.line):
        doubt = max(doubt, NO_STATEMENT)
    if sentence.speaker:  # What a turn leans on is mostly many turns back, so it cannot be brought along.
        keys = list(dropwhile(_WARMING_UP.__contains__, keys_of(sentence.speech)))
        if source.language == "en":
            doubt += min(_FALSE_START * false_starts(text), 0.25) + _IN_MID_SENTENCE * text[0].islower()
        goes_on = bool(keys) and keys[0] in _GOING_ON
        return min(1.0, doubt + _LEANING_TURN * (goes_on or reference_back(keys, is_speech=True) is not None))
    return max(doubt, FRAGMENT * is_inside_quotation(source.story[max(place - LONGEST_QUOTATION, 0) : place]))


def is_inside_quotation(earlier: Sequence[Sentence]) -> bool:
    """Whether the sentence after these, taken out, would pass a speaker's words off as the text's own."""
    for sentence in reversed(earlier):
        if '"' in sentence.keys or "'" in sentence.keys:
            found = enclosures(tokenize(sentence.text))
            if found.unclosed or found.unopened or found.pairs:
                return bool(found.unclosed)
    return False


def support_of(story: Sequence[Sentence], place: int) -> tuple[frozenset[str], int | None]:
    """What makes a sentence clear if it stands before it: a line with one of these words, or this sentence."""
    sentence = story[place]
    if sentence.block.kind == "table":
        header = bisect_left(story, (sentence.document, sentence.block.start), key=attrgetter("document", "start"))
        return (_ROW, header) if header < place else (frozenset(), None)
    if sentence.speaker or (sentence.lead_ins and not sentence.lacks_start):
        return frozenset(), None
    first = place
    while first > max(place - _FARTHEST_ANTECEDENT, 0) and story[first - 1].document == sentence.document:
        if story[first - 1].block.kind == "heading":
            break
        first -= 1
    words, anchor = _support([each.keys for each in story[first : place + 1]])
    return words, None if anchor is None else first + anchor


def introduction_of(story: Sequence[Sentence], place: int, anywhere: bool = False) -> tuple[str, int] | None:
    """A noun that a sentence takes as known, and the sentence that made it known.

    It is the subject, as in "The station has", or stands `anywhere`, as in "in the town" and "two other towns".
    """
    sentence = story[place]
    opening = bisect_left(story, sentence.document, key=attrgetter("document"))
    opening += story[opening].block.kind == "heading"
    if place <= opening or sentence.speaker:
        return None
    subject = _subject_noun(sentence)
    if subject and subject == sentence.keys[1] and subject in story[opening].keys:
        return subject, opening
    earlier = [opening, *range(max(place - _FARTHEST_INTRODUCTION, opening + 1), place)]
    others = list(map("".join, _KNOWN_NOUN.findall(sentence.text))) if anywhere else []
    for noun in filter(None, [subject, *others]):
        first = next((at for at in earlier if noun in story[at].keys), None)
        if first is not None and noun not in FUNCTION_WORDS and _introduces(story[first], noun):
            return noun, first
    return None


def _subject_noun(sentence: Sentence) -> str:
    """The last of up to two small words between an opening "The" and the verb."""
    if sentence.keys[0] == "the" and sentence.text[4:5].islower():
        for noun, following in pairwise(sentence.keys[1:4]):
            if noun in FUNCTION_WORDS:
                break
            if looks_finite(following) or following in (",", "'s"):
                return noun
    return ""


def _introduces(sentence: Sentence, noun: str) -> bool:
    """As "a port town", "the province's last plant" and "the Harbour Trust" do."""
    phrase = reversed(sentence.keys[: sentence.keys.index(noun)])
    determiner = next((key for key in phrase if key in FUNCTION_WORDS or key in _PAUSES), "")
    return sentence.is_prose and (determiner in ("a", "an", "'s") or f" {noun.title()}" in sentence.text)


def is_clear_at_the_start(text: str) -> bool:
    """It leans back only by a "However", or names who "Its owner" is. After another line it could still mislead."""
    link = _CONTRAST.match(text)
    return bool(_NAMED_SUBJECT.match(text) or (link and not _reference(keys_of(text[link.end() :]))))


def antecedent(sentences: Sequence[str], number: int) -> frozenset[str]:
    """Among lines that were written: the words of which the line before should have one."""
    texts = sentences[max(number - _FARTHEST_ANTECEDENT, 0) : number + 1]
    words, anchor = _support(list(map(keys_of, texts)))
    return words if words or anchor is None else _subject(words_of(texts[anchor]))


def _support(sentences: Sequence[list[str]]) -> tuple[frozenset[str], int | None]:
    """For the last of these. "He" leans on whoever was last named; "This" and "However" on the sentence before."""
    kind = _reference(sentences[-1]) if len(sentences) > 1 else None
    if kind != "person":
        return frozenset(), len(sentences) - 2 if kind else None
    earlier = range(len(sentences) - 2, -1, -1)
    anchor = next((at for at in earlier if reference_back(sentences[at]) != "person"), earlier[0])
    return _subject(list(filter(is_word, sentences[anchor]))), anchor


def _reference(keys: list[str]) -> str | None:
    """By its opening, or by a later "both" or "the latter" that has no noun, and no pair before it to stand for."""
    if (kind := reference_back(keys)) or _OF_TWO.isdisjoint(keys):
        return kind
    at = next(at for at, key in enumerate(keys) if key in _OF_TWO)
    before, after = keys[:at], keys[at + 1 :] or ["."]
    if not _PAIRING.isdisjoint(before):
        return None
    ends_phrase = not is_word(after[0]) and after[0] not in "-\"'"
    goes_on = after[0] in AUXILIARIES or (after[0] in _AFTER_A_PRONOUN and _PAIRING.isdisjoint(after))
    return "thing" if keys[at] == "latter" or ends_phrase or goes_on else None


def _subject(words: list[str]) -> frozenset[str]:
    telling = (word for word in words if word not in FUNCTION_WORDS and word not in _FOREIGN_SMALL_WORDS)
    return frozenset([word for word in telling if not looks_finite(word)][:3])
