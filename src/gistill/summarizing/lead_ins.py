"""What a list item, or a piece of an over-long sentence, would say falsely without: the words that lead into it."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from gistill.summarizing.sentence import Sentence
from gistill.text.closing import is_closed
from gistill.text.patterns import Lazy

_POINTS_AHEAD = Lazy(r"(?i)\b(?:following|follows|below|these)\b|下列|以下|如下|下述")
_NEGATES = (
    r"\b(?:not?|never|none|nobody|nothing|neither|nor|cannot|without|if|unless|whether|except|den(?:y|ie[sd])|false"
    r"|pas|jamais|nicht|kein\w*|не|нельзя)\b|n['’]t|[不没沒无無未非否勿禁]|如果|倘若"
)
_GOVERNS = Lazy(f"(?i){_NEGATES}")
_QUALIFIES = Lazy(
    rf"(?i){_NEGATES}|\b(?:non-|out of scope|avoid|prohibit|forbid|banned|exclu|reject|declined|unsupported|myths?\b"
    r"|misconception|mistakes|rumou?rs|propos|planned|to-?do|roadmap|wish|when\b)|[谣謠]言|[误誤][区區]|除外"
)
_STARTS_AFRESH = Lazy(r"(?i)(?:but|so|now|however|okay|ok|anyway|well)\b|但|可是|不过|所以|那么|另外|接下来")
_COUNTER = Lazy(r"(\d+)|([ivx]+)|([a-z])|([A-Z]+)|([一二三四五六七八九十]+)")
_REACH = 60  # characters at a piece's end, from which a negation may govern the next piece
_MOST_PIECES = 16  # with more, a stretch is speech that happens to end in a stop
_DEEPEST = 3  # lists inside each other


class _List(NamedTuple):
    style: str  # of its items' markers
    lead_ins: tuple[Sentence, ...]


def with_lead_ins(sentences: Sequence[Sentence], text: str, breaks: Container[int]) -> list[Sentence]:
    """The sentences of one document. `breaks` are the ends of the pieces after which their sentence goes on."""
    return list(_in_lists(list(_in_pieces(sentences, breaks)), text))


def is_governed(sentence: Sentence) -> bool:
    """Whether a lead-in negates it, or makes it a mere case or plan."""
    return any(_QUALIFIES.search(each.text) for each in sentence.lead_ins)


def _in_pieces(sentences: Sequence[Sentence], breaks: Container[int]) -> Iterator[Sentence]:
    run: list[Sentence] = []
    for sentence in sentences:
        if run and sentence.block is not run[0].block:  # The last piece had no words.
            yield from _pieces(run)
            run = []
        if sentence.end in breaks:
            run.append(sentence._replace(lacks_start=bool(run), lacks_end=True))
        elif run:
            yield from _pieces([*run, sentence._replace(lacks_start=True)])
            run = []
        else:
            yield sentence
    yield from _pieces(run)


def _pieces(run: list[Sentence]) -> Iterator[Sentence]:
    """A written sentence keeps its start and what negates. In speech without stops, only a near negation tells."""
    is_written = 0 < len(run) <= _MOST_PIECES and is_closed(run[-1].text)
    lead_ins: tuple[Sentence, ...] = ()
    for at, piece in enumerate(run):
        yield piece if _STARTS_AFRESH.match(piece.text) and not is_written else piece._replace(lead_ins=lead_ins)
        if not is_written:
            lead_ins = (piece,) if _GOVERNS.search(piece.text[-_REACH:]) else ()
        elif at == 0 or _GOVERNS.search(piece.text):
            lead_ins = (*lead_ins, piece)


def _in_lists(sentences: Sequence[Sentence], text: str) -> Iterator[Sentence]:
    open_lists: list[_List] = []  # the innermost last
    before: Sentence | None = None
    heading: tuple[Sentence, ...] = ()
    for block, group in groupby(sentences, attrgetter("block")):
        own = list(group)
        if block.kind == "item":
            style = _style(own[0], text)
            styles = [each.style for each in open_lists]
            if before and _leads_in(before, own[0], is_sibling=styles[-1:] == [style]):
                outer = open_lists[-1].lead_ins if open_lists else heading
                open_lists.append(_List(style, (*outer, before._replace(lead_ins=()))[-_DEEPEST:]))
            elif style in styles:
                del open_lists[len(styles) - styles[::-1].index(style) :]
            else:
                open_lists.append(_List(style, open_lists[-1].lead_ins if open_lists else heading))
            del open_lists[: -2 * _DEEPEST]
            own = [
                each._replace(lead_ins=open_lists[-1].lead_ins + each.lead_ins) if at == 0 or each.lacks_start else each
                for at, each in enumerate(own)
            ]
        else:
            open_lists = []
        if block.kind == "heading":
            governs = own[-1].text.endswith((":", "：")) or (before and _QUALIFIES.search(own[-1].text))
            heading = (own[-1],) if governs or _GOVERNS.search(own[-1].text) else ()
        yield from own
        before = own[-1]


def _style(item: Sentence, text: str) -> str:
    """Its indent and its marker, whatever that counts: the same for (a) and (b), and another for 2.1."""
    ahead = text[max(item.block.start - 12, 0) : item.block.start].rpartition("\n")[2]
    marker = ahead * ahead.isspace() + text[item.block.start : item.start].rstrip()
    return _COUNTER.compiled.sub(lambda counter: str(counter.lastindex), marker)


def _leads_in(before: Sentence, item: Sentence, is_sibling: bool) -> bool:
    has_colon = before.text.rstrip("*_").endswith((":", "：", "—", "–", "-"))
    if not before.is_prose or is_sibling:  # Word and web pages may give a list's levels no markers to tell them by.
        return before.is_prose and has_colon
    is_unfinished = not is_closed(before.text) and before.block.kind != "item"
    return has_colon or is_unfinished or bool(_POINTS_AHEAD.search(before.text))
