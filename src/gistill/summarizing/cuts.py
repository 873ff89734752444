"""Where an English sentence may be shortened without breaking it or changing what it claims.

A small decoder that may skip anywhere writes fragments and false sentences. These are the skips left to it.
"""

from collections.abc import Iterator
from itertools import islice, pairwise, product, takewhile

import regex

from gistill.text.english import (
    AUXILIARIES,
    CONJUNCTIONS,
    FUNCTION_WORDS,
    MODALS,
    NEGATIONS,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    THIRD_PERSON,
    is_clause,
    link_length,
    looks_finite,
    word_set,
)
from gistill.text.quotes import enclosures
from gistill.text.tokens import Tokens, is_word

_FEWEST_WORDS = 6
_MOST_ASIDES, _MOST_ENDS = 3, 6
_DATELINE = regex.compile(
    r"(?:\p{Lu}[\w.'’ ,-]{0,50})?\((?:CNN|Reuters|AP|AFP|UPI|\w+\.com)[\w .]{0,20}\) ?(?:--|[—–-])? ?"
    r"|\p{Lu}[\p{Lu}. ]{3,25}(?:, [\w. ]{2,20})? (?:--|[—–-]) "
    r"|(?:[-*+•·▪●–]|\(?\d{1,2}[.)]) "
)
_PICTURE_WORDS = word_set("pictured left right above below centre center inset file stock")
# Without a stretch that has one of these, the rest would claim more than the source does.
_QUALIFIERS = NEGATIONS | word_set(
    """if unless until except excluding only provided providing assuming barring whether subject pending depending
    according said says say saying told tells tell claims claimed claim alleged alleges allege allegedly reportedly
    reported reports supposedly apparently possibly perhaps probably believe believes believed suggests suggest
    suggested warned warns argued argues argue wrote writes heard insisted insists fear fears estimate estimates
    predict predicts false falsely wrongly untrue denied denies deny hoax myth rumour rumor theory dream film novel
    scenario simulation fake"""
)
_OPENING_PHRASE = word_set(
    """in on at after before during despite following since although though while whilst last earlier yesterday today
    now recently here speaking over throughout"""
)
_APPOSITIVE = word_set("who whose which a an from of aged now both known also born based including formerly")
_AFTER_A_COMMA = SUBORDINATORS | word_set("who whose which where with despite such but and just in at a an")
_WITHOUT_A_COMMA = word_set("after following despite while because when during amid but ahead thanks")
_NEEDS_MORE = (FUNCTION_WORDS - word_set("him them it me you one here there")) | word_set(
    """just shortly soon only even immediately long right well seconds minutes moments hours days weeks months years
    hour day week month year comes came come coming named looking look looks looked sought partly largely mainly
    simply anything happened happens occurred emerged began said says added told asked know knew go going went"""
)
_WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
_PERIODS = _WEEKDAYS | word_set("week weekend month year night morning season summer winter")
_RANKS = word_set("most least best worst first second third only last top record one few all every legal illegal")
_YEAR = regex.compile(r"(?:19|20)\d\d")
_DAY_PARTS = word_set("morning afternoon evening night")


class _Cuts:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.keys = tokens, tokens.keys
        found = enclosures(tokens)
        self.pairs = found.pairs
        self.is_indivisible = bool(found.unclosed or found.unopened) or "?" in self.keys[-2:]
        dateline = _DATELINE.match(tokens.text)
        self.start = sum(end <= dateline.end() for _, end in tokens.spans[:-1]) if dateline else 0
        if len(tokens) > self.start + 8:
            self.start += link_length(self.keys[self.start :])
        quoted = {at for first, last in self.pairs for at in range(first + 1, last + 1)}
        self.outside = [at for at in range(self.start + 1, len(tokens)) if at not in quoted]
        self.commas = [at for at in self.outside if self.keys[at] == ","]
        self.dashes = [at for at in self.outside if self._is_dash(at)]

    def key(self, at: int) -> str:
        return self.keys[at] if at < len(self.keys) else ""

    def _is_dash(self, at: int) -> bool:
        """A spaced hyphen is one, except in pre-tokenized text, where every hyphen is spaced."""
        spaced_hyphen = self.keys[at] == "-" and self.tokens.gap_before(at) and not self.tokens.text.endswith(" .")
        return self.keys[at] == "--" or bool(spaced_hyphen and self.key(at + 1) and self.tokens.gap_before(at + 1))

    def _can_go(self, first: int, end: int) -> bool:
        return _QUALIFIERS.isdisjoint(self.keys[first:end])

    def _is_capitalized(self, at: int) -> bool:
        return at < len(self.keys) and self.tokens.surface(at)[0].isupper()

    def clutter(self) -> Iterator[range]:
        """What no summary wants: a dateline, a bullet, footnote marks, and links to pictures or other sentences."""
        keys = self.keys
        yield range(self.start)
        for first, last in self.pairs:
            inner = keys[first + 1 : last]
            is_footnote = keys[first] == "[" and not any(map(str.isalpha, inner)) and not self.tokens.gap_before(first)
            if is_footnote or (keys[first] == "(" and not _PICTURE_WORDS.isdisjoint(inner[:2])):
                yield range(first, last + 1)
        for first, last in pairwise(self.commas):
            word = keys[first + 1]
            is_link = word in _PICTURE_WORDS or word in ("however", "meanwhile")
            if word == "pictured" or (last == first + 2 and is_link and looks_finite(self.key(last + 1))):
                yield range(first, last + 1)
        for at in self.outside[:12]:
            modifies_verb = keys[at - 1] in AUXILIARIES or looks_finite(self.key(at + 1))
            if keys[at] == "also" and modifies_verb and {"but", "and", ","}.isdisjoint(keys[self.start : at]):
                yield range(at, at + 1)

    def starts(self) -> list[int]:
        later = self._after_opening_phrase() if self.keys[self.start] in _OPENING_PHRASE else self._after_role()
        return [self.start, later] if later and self._can_go(self.start, later) else [self.start]

    def _first_verb(self, start: int) -> int:
        return next((at for at in range(start, len(self.keys)) if looks_finite(self.keys[at])), start)

    def _after_opening_phrase(self) -> int | None:
        """The phrase goes on if its comma only parts a list, a date or a place."""
        after = self.commas[0] + 1 if self.commas else len(self.keys)
        subject = self.keys[after : self._first_verb(after)]
        if not subject or subject[0] in RELATIVES | CONJUNCTIONS | PREPOSITIONS or subject[0].endswith("ing"):
            return None
        stands_alone = (THIRD_PERSON | {"it", "its", ",", "and"}).isdisjoint(subject) and not subject[0].isdigit()
        return after if stands_alone else None

    def _after_role(self) -> int | None:
        """Where the full name starts in "Veteran ferry captain Ilse Varga has ..."."""
        name = min([self._first_verb(self.start), *self.commas[:1]]) - 2
        if name <= self.start + 1 or not (self._is_capitalized(name) and self._is_capitalized(name + 1)):
            return None
        role = self.tokens.surface(name - 1)
        is_role = role.islower() and len(role) > 3 and not role.endswith(("ing", "s"))
        is_plain = all(
            is_word(key) and (key == "the" or key not in FUNCTION_WORDS) for key in self.keys[self.start : name]
        )
        return name if is_role and is_plain else None

    def asides(self) -> Iterator[range]:
        return (cut for cut in self._asides() if self._can_go(cut.start, cut.stop))

    def _asides(self) -> Iterator[range]:
        keys = self.keys
        if aside := self._on_the_subject():
            yield aside
        if len(self.dashes) == 2:
            yield range(self.dashes[0], self.dashes[1] + 1)
        for first, last in self.pairs:
            # Later sentences may use an abbreviation that is introduced here.
            defines = last == first + 2 and sum(map(str.isupper, self.tokens.surface(first + 1))) > 1
            if keys[first] == "(" and first in self.outside and self.tokens.gap_before(first) and not defines:
                yield range(first, last + 1)
        for at in self.outside:
            if keys[at] == "on" and self.key(at + 1) in _WEEKDAYS and keys[at - 1] not in _NEEDS_MORE:
                end = at + 2 + (self.key(at + 2) in _DAY_PARTS)
                ends_phrase = self.key(end) in PREPOSITIONS | SUBORDINATORS | {"that", "."}
                # "The vote takes place" needs its day, and "did not open on Monday" is about that day.
                has_other_news = is_clause(keys[self.start : at - 3]) or self.key(end) != "."
                if ends_phrase and has_other_news and NEGATIONS.isdisjoint(keys[:at]):
                    yield range(at, end)

    def _on_the_subject(self) -> range | None:
        """It runs from the first comma to the one before the verb, whatever commas it holds."""
        if not self.commas or self.keys[self.start] in PREPOSITIONS | SUBORDINATORS | _OPENING_PHRASE:
            return None
        first, opener = self.commas[0], self.key(self.commas[0] + 1)
        is_age = opener.isdigit() and len(opener) < 3 and self.key(first + 2) == ","
        if not (is_age or opener in _APPOSITIVE) or any(map(looks_finite, self.keys[self.start : first])):
            return None
        verbs = [at for at in self.commas[1:] if looks_finite(self.key(at + 1))]
        return range(first, verbs[-1] + 1) if len(verbs) == 1 else None

    def ends(self) -> Iterator[int]:
        """Where the main clause is over and an afterthought begins."""
        return (at for at in self.outside[:-2] if self._begins_afterthought(at) and self._can_end(at))

    def _begins_afterthought(self, at: int) -> bool:
        key, following, before = self.keys[at], self.keys[at + 1], self.keys[self.start : at]
        if key == ",":
            in_a_list = any(0 < abs(at - other) < 7 for other in self.commas)
            is_ambiguous = following in ("and", "a", "an", "in", "at") or following.endswith("ing")
            is_hearsay = self.keys[at + 1 : at + 4] in (["it", "has", "emerged"], ["it", "has", "been"])
            return is_hearsay or (not in_a_list if is_ambiguous else following in _AFTER_A_COMMA)
        if key == ";" or at in self.dashes:
            return ":" not in before and (key == ";" or len(self.dashes) == 1)
        if not (NEGATIONS.isdisjoint(before) and self.tokens.gap_before(at)) or self._is_capitalized(at):
            return False
        if key == "and":
            new_clause = following in AUXILIARIES or following in ("he", "she", "they")
            second_verb = looks_finite(following) and not looks_finite(before[-1])
            return (new_clause or second_verb) and {"between", "both", "either"}.isdisjoint(before[-8:])
        if key in ("in", "at", "last", "this", "earlier"):
            return self._is_closing_place_or_time(at)
        if key == "as":
            return following in ("he", "she", "they") and {"as", "same", "such"}.isdisjoint(before)
        # "... will close when it rains" would become a plain prediction.
        is_condition = key in ("when", "while", "during", "after") and not MODALS.isdisjoint(before)
        is_general = key in ("when", "while", "during") and not any(word.endswith("ed") for word in before)
        return key in _WITHOUT_A_COMMA and not (is_condition or is_general) and "only" not in before

    def _is_closing_place_or_time(self, at: int) -> bool:
        before, following = self.keys[self.start : at], self.keys[at + 1]
        is_place = self.keys[at] in ("in", "at") and (self._is_capitalized(at + 1) or _YEAR.fullmatch(following))
        is_time = self.keys[at] in ("last", "this", "earlier") and not _PERIODS.isdisjoint(self.keys[at + 1 : at + 3])
        # "The tallest tower in Peru" and "40 deaths last year" hold only there and then.
        is_bounded = any(key in _RANKS or key.endswith("est") or key[0].isdigit() for key in before[-10:])
        follows_its_verb = looks_finite(before[-1]) or before[-1].endswith(("ing", "en", "orn", "est"))
        is_last = len(self.keys) - at < 9 and not any(map(looks_finite, self.keys[at:]))
        return bool(is_place or is_time) and is_last and is_clause(before[:-2]) and not (is_bounded or follows_its_verb)

    def _can_end(self, at: int) -> bool:
        last = self.keys[at - 1]
        closes = (is_word(last) and last not in _NEEDS_MORE) or last in ")\"'%"
        # A verb right after a later comma or dash is the main one, still to come.
        verb_to_come = any(mark > at and looks_finite(self.key(mark + 1)) for mark in self.commas + self.dashes)
        # In "A man injured in a fall after a party has died", the first verb is only a participle.
        subject = list(takewhile(lambda key: not looks_finite(key), self.keys[self.start : at]))
        verb = self.start + len(subject)
        maybe_participle = self.keys[verb] not in AUXILIARIES and self.key(verb + 1) in PREPOSITIONS
        main_verb_later = maybe_participle and not AUXILIARIES.isdisjoint(self.keys[at:])
        if "," not in subject and not RELATIVES.isdisjoint(subject):
            main_verb_later |= AUXILIARIES.isdisjoint(self.keys[verb + 2 : at])
        return (
            closes
            and not verb_to_come
            and not (main_verb_later and is_word(self.keys[at]))
            and self._can_go(at, len(self.keys))
        )


def _has_main_clause(keys: list[str]) -> bool:
    if keys[0] in PREPOSITIONS | SUBORDINATORS | {"if"}:
        keys = keys[keys.index(",") + 1 :] if "," in keys else []
    return is_clause(keys) and (is_word(keys[-1]) or keys[-1] in ")\"'%")


def shortenings(tokens: Tokens) -> list[list[int]]:
    """The token positions of each allowed version of a sentence. The first is the fullest."""
    cuts, keys = _Cuts(tokens), tokens.keys
    clutter = {at for cut in cuts.clutter() for at in cut}
    fullest = [at for at in range(len(keys)) if at not in clutter]
    if cuts.is_indivisible or len(fullest) <= _FEWEST_WORDS:
        return [fullest if any(is_word(keys[at]) for at in fullest) else list(range(len(keys)))]
    full_stop = [at for at in fullest[-2:] if keys[at] in (".", "!")][-1:]
    asides = [(range(0), cut) for cut in islice(cuts.asides(), _MOST_ASIDES)]
    versions = [fullest]
    for start, end, dropped in product(cuts.starts(), [len(keys), *islice(cuts.ends(), _MOST_ENDS)], product(*asides)):
        kept = [at for at in fullest if start <= at < end and not any(at in cut for cut in dropped)]
        if kept[-1:] == full_stop and len(kept) > 1 and keys[kept[-2]] == ",":
            del kept[-2]  # It led to a closing aside that is gone.
        body = [keys[at] for at in kept]
        if sum(map(is_word, body)) < _FEWEST_WORDS or (end < len(keys) and not _has_main_clause(body)):
            continue
        if (version := kept + full_stop * (end < len(keys))) not in versions:
            versions.append(version)
    return versions
