"""Words that point at others: whether a headline has those too, and the name that 他表示 stands for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import ClauseSentence, Text
from gistill.summarizing.headlines.shape import Shape
from gistill.text import chinese

_PRONOUN = re.compile("[他她](?![们人俩])")
_SOMEBODY = re.compile(r"(?<![其吉排利])[他她](?![人乡国])")
_SOMEBODY_ELSE = re.compile("^(?:作为|[和与跟像])[^，]*，")  # or only a title
_SOMETHING = re.compile(r"(?<!其)它|(?<![尤极及与土])其(?![他它实中次余间后])")
_THAT_ONE = re.compile(
    r"""(?<![应活不本])该(?![如怎何不去做有是买用给往向由]) | (?<![因如彼从就由对为至特])此(?![前外时刻起])
      | ^这 | 这(?![样么是也就才不并还将已在对让使意标说表可正又都被给]) | 那(?![么样是就些]|[^，]*的)
      | 如[此是](?![^，]{2,}[？呢]) | (?:^|(?<=，))(?:双方|[两二][人者]|两家) | 上述 | [前后]者 | 对方
      | [下上]面是 | 以下[是几] | (?:^|(?<=，))以上 | 如下 | 图为 | 本[文篇] | (?<![论正原英中全散博])文中
      | 也不例外 | 其中之一 | 于此""",
    re.VERBOSE,
)


def points_outside(headline: str, has_speaker: bool) -> bool:
    """Whether it has a pronoun or a "this" with nothing before it to stand for."""
    if (found := _SOMEBODY.search(headline)) and not has_speaker and not _has_somebody(headline[: found.start()]):
        return True
    said = re.split("[：，]", headline, maxsplit=1)[-1] if has_speaker else headline
    if (found := _SOMETHING.search(said)) and not _has_noun(said[: found.start()]):
        return not has_speaker or found[0] == "它"
    return bool((found := _THAT_ONE.search(said)) and not _has_statement(said[: found.start()]))


def _has_somebody(text: str) -> bool:
    text = _SOMEBODY_ELSE.sub("", text)
    is_named = any(tag.startswith(("nr", "eng")) for _, tag in chinese.tagged(text))
    return is_named or bool(wording.SOMEONE.search(text)) or "们" in text


def _has_noun(text: str) -> bool:
    """Outside a phrase that only sets the scene."""
    clauses = (Shape(clause) for clause in text.split("，") if clause)
    return any(shape.has_subject and not shape.is_prepositional for shape in clauses)


def _has_statement(text: str) -> bool:
    """Before the present clause; or a noun, as in 星河这家公司."""
    *earlier, own = re.split("[，：；]|——", text)
    is_apposed = own.endswith(("”", "》")) or any(
        tag.startswith(("n", "eng", "j")) for _, tag in chinese.tagged(own)[-1:]
    )
    stated = (Shape(clause) for clause in earlier if clause and not _only_leads_in(clause))
    return is_apposed or any(shape.has_predicate for shape in stated)


def _only_leads_in(clause: str) -> bool:
    return bool(
        wording.SUBORDINATE.search(clause) or wording.EVIDENCE.search(clause) or wording.HEARSAY.fullmatch(clause)
    )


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
