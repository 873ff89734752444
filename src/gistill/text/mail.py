"""A thread's mails, their order, and the quoted copies among them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from gistill.text.dates import Date
from gistill.text.letters import find_courtesies, header_at, is_letter
from gistill.text.lines import Line, claim
from gistill.text.tokens import words_of

_NOW: Date = (9999, 0, 0, 0)
_COPIED_SHARE = 0.8


@dataclass(eq=False)
class _Mail:
    """A mail, or the part of one that follows a quotation inside it."""

    header: Sequence[Line]
    chain: int  # a mail and those that it quotes share this number
    nesting: int = 0  # how many quotations deep it is
    date: Date | None = None
    is_reply: bool = False
    body: list[Line] = field(default_factory=list)


def find_mails(lines: Sequence[Line]) -> list[tuple[int, int]]:
    """Set aside all but the messages, each once. Returns the mails' spans, oldest first, without the copies."""
    mails = _split(lines)
    if not any(mail.header for mail in mails) and not is_letter([line for line in lines if not line.quoted]):
        return []
    for mail in mails:
        claim(mail.header, "aside")
        find_courtesies(mail.body)
    copies = _copies(mails) if len(mails) > 1 else set()
    for mail in copies:
        for line in mail.body:
            line.kind = None
        claim(mail.body, "aside")
    return [
        ((mail.header or mail.body)[0].start, mail.body[-1].end)
        for mail in _oldest_first(mails)
        if mail.body and mail not in copies
    ]


def _split(lines: Sequence[Line]) -> list[_Mail]:
    mails: list[_Mail] = []
    quoting: list[_Mail] = []  # the mails that a line with fewer ">" would return to
    at = 0
    while at < len(lines):
        line, above = lines[at], mails[-1] if mails else None
        if header := header_at(lines, at):
            mail = _Mail(lines[at : header.end], len(mails), 0, header.date, header.is_reply)
            # Outlook's header is the same on a quoted mail and on the next one pasted, but no mail quotes a later one.
            later = above and above.date and header.date and header.date > above.date and len(mail.header) > 2
            while quoting and quoting[-1].body[0].quoted > line.quoted:
                above = quoting[-2] if len(quoting) > 1 else above
                quoting.pop()
            if above and (line.quoted or (header.introduces_quote and not later)):
                mail.chain, mail.nesting = above.chain, above.nesting + 1
            elif not above and header.introduces_quote and header.end < len(lines) and lines[header.end].quoted:
                mail.nesting = 1
            mails.append(mail)
            at = header.end
            continue
        if above is None:
            mails.append(_Mail((), 0, line.quoted))
        elif above.body and line.quoted > above.body[0].quoted:
            mails.append(_Mail((), above.chain, above.nesting + 1))
        elif above.body and line.quoted < above.body[0].quoted:
            while quoting and quoting[-1].body[0].quoted > line.quoted:
                quoting.pop()
            resumed = quoting[-1].nesting if quoting else max(above.nesting - 1, 0)
            mails.append(_Mail((), above.chain, resumed))
        mails[-1].body.append(line)
        if len(mails[-1].body) == 1:
            quoting.append(mails[-1])
        at += 1
    return mails


def _copies(mails: Sequence[_Mail]) -> set[_Mail]:
    """The quoted mails whose words the thread already has, however they were wrapped or cut."""
    seen: set[tuple[str, ...]] = set()
    copies = set()
    for mail in sorted(mails, key=lambda mail: mail.nesting):
        words = words_of(" ".join(line.text for line in mail.body if line.kind != "aside"))
        phrases: set[tuple[str, ...]] = set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}
        if mail.nesting and len(phrases & seen) >= _COPIED_SHARE * len(phrases):
            copies.add(mail)
        seen |= phrases
    return copies


def _oldest_first(mails: Sequence[_Mail]) -> list[_Mail]:
    chains = [list(chain) for _, chain in groupby(mails, lambda mail: mail.chain)]
    # Text above the first header is the reply to what follows.
    dates = [chain[0].date if chain[0].header else _NOW for chain in chains]
    if all(dates):
        backwards = (dates[0] or _NOW) > (dates[-1] or _NOW)
        order = sorted(range(len(chains)), key=lambda at: (dates[at], -at if backwards else at))
        chains = [chains[at] for at in order]
    elif not mails[0].header or (mails[0].is_reply and not chains[-1][0].is_reply):
        chains.reverse()
    return [mail for chain in chains for mail in sorted(chain, key=lambda mail: -mail.nesting)]
