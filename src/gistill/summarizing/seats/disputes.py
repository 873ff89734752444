"""Where a later account contradicts an earlier one: by another figure, or by a denial."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from gistill.summarizing.seats.accounts import Account, names_in
from gistill.summarizing.seats.figures import CORRECTION, Figure, figures_in
from gistill.summarizing.seats.wording import Statement, content, is_chinese
from gistill.text.patterns import Lazy
from gistill.text.roots import root_of

_DENIAL = Lazy(
    r"\b(?:den(?:y|ies|ied|ying|ial)(?! (?:bail|entry|access|permission))|untrue|false|baseless|unfounded|groundless"
    r"|hoax|no (?:truth|plans?|intention|such)|not (?:true|correct|accurate)|incorrect|inaccurate|retract\w*|refuted?"
    r"|ruled out|(?:dismiss|reject|withdr[ae]w)\w* (?:\w+ ){0,2}(?:report|rumou?r|claim|stor)\w*|(?:was|were|is"
    r"|are) wrong)\b|否认|辟谣|不实|谣言|澄清|不属实|子虚乌有|并无|误传|假消息"
)
_ADMISSION = Lazy(r"\b(?:confirm|admit|acknowledg|conced)|证实|承认|确认")
_NEGATED = Lazy(
    r"(?:(?:\bnot|n't|\bnever|\bno(?: longer)?)\b|不会|没有|并未|不再|并非|不是|未曾)(?! only)(?P<what>[^,;，；。]+)"
)
_CHARGE = Lazy(r"\b(?:charge|accus|arrest|sued|indict)|指控|起诉|逮捕")  # which its denial does not undo
_HEARSAY = Lazy(
    r"\b(?:report|rumou?r|claim|stor[yi]|speculat|allegation|article|plan(?:s|ned|ning)?\b)\w*|传[闻言]|消息|报道|说法"
    r"|网传|计划"
)
_OUTRIGHT = Lazy(r"\b(?:revis|correct|toll\b|(?:up|down) from|den(?:y|ie)|untrue)|更正|修正|[升增降]至|否认|辟谣|不实")
_DISTINCT = 100  # a smaller figure may recur by chance
_OPENING = 2  # statements
_BRIEF = 10  # statements of a report that has only one thing to deny
_MOST_HELD = 12  # for each word, so that time grows no faster than the input

Item = TypeVar("Item")


class Dispute(NamedTuple):
    earlier: Statement
    later: Statement
    is_stale: bool = True  # or else the later statement needs the earlier to be understood


class _Earlier(Generic[Item]):
    """What the accounts so far have said, by its words."""

    def __init__(self) -> None:
        self._held: defaultdict[object, deque[tuple[Item, Account]]] = defaultdict(lambda: deque(maxlen=_MOST_HELD))

    def add(self, item: Item, account: Account, clues: Iterable[object]) -> None:
        for clue in clues:
            self._held[clue].append((item, account))

    def matching(self, later: Account, clues: Iterable[object]) -> dict[Item, Account]:
        found = dict(pair for clue in clues for pair in self._held.get(clue, ()))
        related = {account: later.may_update(account) for account in set(found.values())}
        return {item: account for item, account in found.items() if related[account]}


def disputes_in(accounts: Sequence[Account], matter: Container[int]) -> list[Dispute]:
    """Over the statements that `matter`, by their places."""
    return [*_denials(accounts, matter), *_revisions(accounts, matter)]


def _that_may_dispute(account: Account, matter: Container[int]) -> list[Statement]:
    """Deep in a long report, only a statement that says it corrects something is taken to."""
    return [
        statement
        for at, statement in enumerate(account.statements)
        if at < _OPENING
        or statement.place in matter
        or len(account.statements) <= _BRIEF
        or _OUTRIGHT.search(statement.text)
    ]


def _revisions(accounts: Sequence[Account], matter: Container[int]) -> Iterator[Dispute]:
    earlier = _Earlier[Figure]()
    revised: dict[Figure, list[Figure]] = {}  # by the latest account that gives the figure
    for account in accounts:
        figures = [figure for statement in _that_may_dispute(account, matter) for figure in figures_in(statement)]
        given = [figure for figure in figures if not figure.is_withdrawn]
        values = {(figure.kind, figure.value, figure.toll) for figure in given}
        by_statement = {figure.statement: figure for figure in reversed(given)}
        found: defaultdict[Figure, list[Figure]] = defaultdict(list)
        for figure in figures:
            if figure.is_withdrawn:
                successor = by_statement.get(figure.statement) or _successor_of(figure, given)
                olds = [old for old in earlier.matching(account, [figure.value]) if _is_restated(figure, old)]
                if successor and olds:
                    for old in olds if successor.statement is figure.statement else [*olds, figure]:
                        found[old].append(successor)
                continue
            is_correction = bool(CORRECTION.search(figure.statement.text))
            for old in earlier.matching(account, figure.clues):
                if figure.measures_the_same(old, is_correction):
                    found[old].append(figure)
        revised |= {old: [] if (old.kind, old.value, old.toll) in values else new for old, new in found.items()}
        for figure in given:
            if figure.statement.place in matter:
                earlier.add(figure, account, [*figure.clues, figure.value])
    return (Dispute(old.statement, new.statement) for old, successors in revised.items() for new in successors)


def _successor_of(withdrawn: Figure, given: Sequence[Figure]) -> Figure | None:
    """For "Earlier reports said 12", the figure of the same kind that stands nearest."""
    like = (
        new
        for new in given[:_MOST_HELD]
        if new.kind == withdrawn.kind and abs(new.statement.place - withdrawn.statement.place) <= _OPENING
    )
    return next((new for new in like if withdrawn.toll in (None, new.toll)), None)


def _is_restated(withdrawn: Figure, old: Figure) -> bool:
    counts_another = withdrawn.counted and old.counted and root_of(withdrawn.counted) != root_of(old.counted)
    is_same_matter = (
        withdrawn.statement.content & old.statement.content
        or old.toll
        or old.value >= _DISTINCT
        or CORRECTION.search(withdrawn.statement.text)
    )
    return withdrawn.kind == old.kind and not counts_another and bool(is_same_matter)


def _denials(accounts: Sequence[Account], matter: Container[int]) -> Iterator[Dispute]:
    earlier = _Earlier[Statement]()
    for number, account in enumerate(accounts):
        before = accounts[number - 1]
        for later in _that_may_dispute(account, matter) if number else ():
            if later.text.endswith(("?", "？")) or not (
                _NEGATED.search(later.text) or _DENIAL.search(later.text) or _ADMISSION.search(later.text)
            ):
                continue
            olds = [old for old in earlier.matching(account, later.content) if _contradicts(later, old)]
            yield from (Dispute(old, later, not _CHARGE.search(old.text)) for old in olds)
            if not olds and _denies_a_report(later, before) and account.may_update(before):
                yield Dispute(before.statements[0], later, is_stale=False)
        for statement in account.statements:
            if statement.place in matter:
                earlier.add(statement, account, statement.content)


def _denies_a_report(statement: Statement, before: Account) -> bool:
    """In other words than its own, or as "The company denied the story" does."""
    if not _DENIAL.search(statement.text) or _DENIAL.search(before.text):
        return False
    return len(before.statements) <= _BRIEF or bool(
        _HEARSAY.search(statement.text) and _HEARSAY.search(before.statements[0].text)
    )


def _denied(statement: Statement) -> list[frozenset[str]]:
    """The words of what it says is not so: those after a denial or a negation, or those before "is untrue"."""
    text, names = (
        statement.text,
        set(map(root_of, names_in(statement.speech))) if not is_chinese(statement.text) else set(),
    )
    claims = [negated["what"] for negated in _NEGATED.compiled.finditer(text)]
    for denial in _DENIAL.compiled.finditer(text):
        claims += [text[denial.end() :].partition(",")[0], text[: denial.start()].rpartition("，")[2]]
    found = (content(_HEARSAY.compiled.sub(" ", claim)) for claim in claims)
    # Every report of a story has its names, so they count only in a claim that has little else.
    return [words - names if len(words - names) > 1 or len(words) > 3 else words for words in found if len(words) > 1]


def _contradicts(later: Statement, old: Statement) -> bool:
    """It denies what was said, or admits what was denied."""
    if len(later.content & old.content) < 2 or bool(denied := _denied(later)) == bool(denied_before := _denied(old)):
        return False
    if denied_before and not _ADMISSION.search(later.text):
        return False
    affirmed = old.content if denied else later.content
    share = 0.5 if _DENIAL.search((later if denied else old).text) else 0.65
    return any(len(words & affirmed) >= max(2, share * len(words)) for words in denied or denied_before)
