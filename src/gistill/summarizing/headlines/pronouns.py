"""他表示 can open a headline once it has the name of whoever spoke in the sentence before."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import ClauseSentence, Text
from gistill.text import chinese

_PRONOUN = re.compile("[他她](?![们人俩])")


def with_names(sentences: Sequence[ClauseSentence]) -> list[ClauseSentence]:
    named = list(sentences[:1])
    for sentence in sentences[1:]:
        clauses = sentence.clauses
        clause = next((clause for clause in clauses if clause.role != "scene"), clauses[0])
        goes_on = _PRONOUN.match(clause.text.plain) and clause.role == "speech" and not clause.is_quoted
        if goes_on and sentence.number - named[-1].number < 2 and (name := _only_person(named[-1])):
            clauses = [replace(each, whole=name + each.text[1:]) if each is clause else each for each in clauses]
            sentence = replace(sentence, clauses=clauses)
        named.append(sentence)
    return named


def _only_person(sentence: ClauseSentence) -> Text | None:
    """Who speaks in it, if that is a person's name and it mentions nobody else."""
    clause = next((clause for clause in sentence.clauses if clause.role not in ("scene", "limit")), None)
    if not clause or clause.is_quoted or not wording.SPEECH_EVENT.search(clause.text.plain):
        return None
    words, end = clause.shape.words, 0
    for at, (word, tag) in enumerate(words[:-1]):
        end += len(word)
        if tag == "nr" and wording.PERSON.fullmatch(word) and words[at + 1][1] in ("v", "p", "d", "t"):
            is_subject = all(tag not in ("p", "c") for _, tag in words[:at]) and at < (clause.shape.verb or 0)
            rest = sentence.plain.partition(word)[2].replace(word, "")
            has_other = wording.SOMEONE.search(rest) or any(tag.startswith("nr") for _, tag in chinese.tagged(rest))
            return clause.text[end - len(word) : end] if is_subject and not has_other else None
    return None
