"""The mail that cancels or moves what a thread has planned, and the thread's last word."""

from collections.abc import Sequence

from gistill.summarizing.seats.accounts import Account
from gistill.summarizing.seats.seating import Bar, Seat, Seating
from gistill.summarizing.seats.wording import Statement, content
from gistill.text.dates import CALENDAR_WORDS, MONTH, WEEKDAY
from gistill.text.patterns import Lazy

CHANGE = Lazy(
    r"\b(?:cancel|postpon|resched|call\w* (?:\w+ ){0,3}off|(?:is|are|'s) off\b|scrap|pull\w* the plug|shelv|abandon"
    r"|on hold|back on\b|defer|suspend|(?:not|n't|no longer) (?:be |going to )?(?:go(?:ing)? ahead|tak\w+ place|happen"
    r"|held|hold)|put (?:\w+ )?(?:off|back)\b)|取消|推迟|延期|延后|顺延|改期|暂停|暂缓|停办|叫停|作罢|不再举"
    r"|不[办开搞去]了|照常|恢复"
)
_MOVE = Lazy(
    r"\b(?:mov(?:e|ed|es|ing)|postpon|resched|push|shift|switch|relocat|delay|br\w+ (?:\w+ )?forward|instead|chang"
    r"|new (?:date|time|venue|place)|(?:will|is|are) now|now (?:on|at|in)|no longer)|改[到在为至成]|[挪移换][到至]|提前"
    r"|推迟|延期|调整|变更"
)
_NEGATION = Lazy(r"\b(?:not|no|cannot|unable)\b|n't|[不没无]")
_NEWS = Lazy(
    r"\b(?:we|no|not|please|decided|everyone)\b|n't|我们|大家|决定|[不请]"
)  # rather than how the writer heard it
_REGRET = Lazy(r"\b(?:unfortunately|sorry|afraid|regret|bad news|apolog)|抱歉|遗憾|不好意思")
_SUPPOSED = Lazy(r"[?？]$|\b(?:if|unless|in case|might|may have|should we|cancellation (?:fee|policy))\b|如果|万一|若")
_ACKNOWLEDGING = Lazy(
    r"\W*(?:thanks?|many thanks|noted|ok|okay|got it|great|sounds|understood|no (?:problem|worries)|see you|will do"
    r"|fine|too bad|(?:what|that's) a (?:shame|pity)|sorry to hear|(?:please )?let (?:me|us) know|hope)\b|收到|好的"
    r"|谢谢|明白|了解|知道了|辛苦"
)
_WHEN = Lazy(
    rf"\b(?:{WEEKDAY}|\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}|{MONTH} \d\d?|\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d)\b"
    r"|\d\d?月\d\d?[日号]|(?:周|星期)[一二三四五六日天]|[\d一二两三四五六七八九十]+点"
)
_NEW_THING = Lazy(r"\b(?:an?|our)(?: [\w-]+){1,4}")
_LEFT = Lazy(r"(?:\bfrom|\bnot(?: on| at)?|instead of|rather than|原定于?|由|从|而不是)\s?(?:\w+day,? )?$")


def last_word(mails: Sequence[Account]) -> Seating:
    """The latest change of plan, and then whatever the last mail has to say."""
    telling = [(at, said) for at, mail in enumerate(mails) if at and (said := list(filter(_tells, mail.statements)))]
    if not telling:
        return Seating()
    seating = Seating()
    for at, said in reversed(telling):
        if changes := _changes(said, mails[:at], is_last=at == telling[-1][0]):
            seating = change_of_plan(changes, said, mails[:at])
            if at == telling[-1][0]:
                return seating
            break
    said = telling[-1][1]
    news = [each for each in said if _NEWS.search(each.text) or _times(each)] or said
    return seating + Seating([Seat("last mail", _places(news), is_owed=not seating.seats)])


def change_of_plan(changes: list[Statement], said: list[Statement], earlier: Sequence[Account]) -> Seating:
    """A new time has a seat too, and an earlier statement of the old one is stale."""
    known = {time for account in earlier for time in _WHEN.findall(account.text)}
    moved = [
        each
        for each in said
        if _times(each) - known and (each in changes or _MOVE.search(each.text) or each.place - 1 in _places(changes))
    ]
    seats = [Seat("change", _places([each for each in changes if each in moved] or changes))]
    if not moved:
        return Seating(seats)
    if not set(moved) & set(changes):
        seats.append(Seat("change", _places(moved)))
    if not any(_MOVE.search(each.text) for each in (*changes, *moved)):
        return Seating(seats)
    times = set().union(*map(_times, said))
    about = frozenset().union(*(each.content for each in (*changes, *moved)))
    kinds = set(map(_kind, set().union(*map(_times, moved))))
    barred: dict[int, Bar] = {
        each.place: "superseded"
        for account in earlier
        for each in account.statements
        if each.content & about and any(_kind(time) in kinds for time in _times(each) - times)
    }
    return Seating(seats, barred)


def plan_of(seating: Seating, accounts: Sequence[Account]) -> Seating:
    """The statement of what has moved has a seat in spite of its old date, where the move is printed after it."""
    changes = [place for seat in seating.seats if seat.claim == "change" for place in seat.places]
    said = (each.content for account in accounts for each in account.statements if each.place in changes)
    about = frozenset().union(*said) - content(" ".join(CALENDAR_WORDS))
    naming = [each for each in accounts[0].statements if each.content & about]
    if not (naming and naming[0].place in seating.barred and naming[0].place < min(changes)):
        return Seating()
    is_needed = len(naming) == 1 or about & content(" ".join(_NEW_THING.findall(naming[0].text)))
    return Seating([Seat("plan", [naming[0].place])] if is_needed else [])


def _tells(statement: Statement) -> bool:
    if CHANGE.search(statement.text) and not _ACKNOWLEDGING.match(statement.text):
        return True
    return len(statement.content) > (5 if _ACKNOWLEDGING.match(statement.text) else 1) or bool(
        _times(statement) and _MOVE.search(statement.text)
    )


def _changes(said: list[Statement], earlier: Sequence[Account], is_last: bool) -> list[Statement]:
    """By the surest sign that any of them has. Only the last mail gets the benefit of a doubt."""
    stated = [each for each in said if not _SUPPOSED.search(each.text)]
    plan = earlier[0].content
    signs = [
        [each for each in stated if CHANGE.search(each.text)],
        [
            each
            for each in stated
            if _MOVE.search(each.text) and (_times(each) or each.content & plan or "instead" in each.text)
        ],
    ]
    if is_last:
        regrets = any(_REGRET.search(each.text) for each in said)
        signs.append([each for each in stated if _NEGATION.search(each.text) and each.content & plan and regrets])
    found = next(filter(None, signs), [])
    # "The party is off" comes before "I will cancel the cake".
    return found[:1] + [each for each in found[1:] if _times(each)]


def _times(statement: Statement) -> set[str]:
    """Those that hold, and not those that it moves away from."""
    text = statement.text
    found = _WHEN.compiled.finditer(text)
    times = [time for time in found if not _LEFT.search(text[max(time.start() - 25, 0) : time.start()])]
    move = _MOVE.search(text)  # "Thursday's audit is postponed to 21 May"
    return {time[0] for time in [time for time in times if move and time.start() > move.start()] or times}


def _kind(time: str) -> str:
    return "hour" if ":" in time or time.endswith(("am", "pm", "点")) else "day"


def _places(statements: Sequence[Statement]) -> list[int]:
    return [statement.place for statement in statements]
