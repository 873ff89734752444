"""What surrounds one mail's message: its header, greeting, signature and disclaimer."""

from collections.abc import Sequence
from typing import NamedTuple

from gistill.text.dates import Date, date_in
from gistill.text.lines import Line, claim
from gistill.text.patterns import Lazy
from gistill.text.wrapping import is_finished

_FIELD = Lazy(
    r"(?i)\*{0,2}(?:(?P<sender>from|von|de|发件人|寄件者)|(?P<sent>sent|gesendet|envoyé|发送时间)|(?P<date>date|datum|日期|时间)"
    r"|(?P<subject>subject|betreff|objet|主题|主旨)|(?P<to>to|an|à|收件人|收件者)|b?cc|抄送|reply-to|importance|attachments?"
    r"|message-id|mime-version|content-[\w-]+|x-[\w-]+) ?[:：]"
)
_SEPARATOR = Lazy(
    r"(?i)[-_ ]{2,40}(?:original message|forwarded (?:message|by .{1,90})|ursprüngliche nachricht|message d'origine"
    r"|原始邮件|转发的?邮件|回复的原邮件)[-_ ]*$|begin forwarded message:$"
)
_WROTE = Lazy(r"(?:(?:On|Le|Am|El|在) ?.*\d.*|.*@.*)(?:wrote|writes|a écrit|schrieb.*|escribió|写道|寫道) ?[:：]$")
_REPLY = Lazy(r"(?i)[:：]\W*(?:re|aw|回复|答复) ?[:：]")
_GREETING = Lazy(
    r"(?:(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|greetings|bonjour|hallo|sehr geehrter?|hola)"
    r"(?:,? (?:all|everyone|everybody|team|folks|both|there|again|and|colleagues|[A-Z][\w.'-]*)){0,5}[,:!.]?"
    r"|[A-Z]\w+(?: \w+)?,|(?:尊敬的|亲爱的|各位)\w{0,10}[，：:！]?|\w{0,8}[，,：]?(?:您|你|大家|你们)好[，：:！。]?)"
)
_SIGN_OFF = Lazy(
    r"(?i)(?:(?:(?:with )?(?:best|kind|warm|warmest) )?(?:regards|wishes)|(?:all the )?best|cheers|(?:many )?thanks"
    r"(?: again| a lot| in advance| (?:and|&) (?:best )?regards)?|thank you|thx"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|take care"
    r"|cordialement|mit freundlichen grüßen|viele grüße|saludos|此致|祝好|谢谢|顺祝商祺)"
    r"(?:[,.!，。！]|, (?-i:[A-Z])\w+\.?)?|--|sent from my .{1,30}|get outlook for \w+|发自我的.{1,12}"
)
_THIS_MAIL = Lazy(r"(?i)\b(?:this|the) (?:e-?mail|message|communication|transmission)|[本此该]电?子?邮件")
_LEGAL = Lazy(r"(?i)confidential|privileged|intended (?:solely|only|recipient)|in error|prohibited|保密|误收|指定|禁止")
_CONTACT = Lazy(r"@|www\.|\d{3}[ .-]\d{4}")
_SIGNATURE_LINES = 12


class Header(NamedTuple):
    end: int  # the number of the first line after it
    introduces_quote: bool
    date: Date | None = None
    is_reply: bool = False


def header_at(lines: Sequence[Line], at: int) -> Header | None:
    """The header, or the "On Monday, Ana wrote:", that begins at a line."""
    text = lines[at].text
    if len(text) > 250:
        return None
    if _SEPARATOR.match(text):
        return (_fields(lines, at + 1) or Header(at + 1, True))._replace(introduces_quote=True)
    if _WROTE.match(text):
        return Header(at + 1, True, date_in(text))
    if text.startswith(("On ", "Le ", "Am ")) and at + 1 < len(lines) and not is_finished(text):
        following = lines[at + 1].text
        if len(following) < 80 and not following.startswith(text[:3]) and _WROTE.match(f"{text} {following}"):
            return Header(at + 2, True, date_in(text))
    return _fields(lines, at)


def _fields(lines: Sequence[Line], first: int) -> Header | None:
    fields: dict[str | None, str] = {}
    end, name = first, None
    for at, line in enumerate(lines[first : first + 25], first):
        if found := _FIELD.match(line.text):
            if (name := found.lastgroup) and name in fields:
                break
            fields[name] = line.text[:200]
        # Only a list of addresses goes on in the next line.
        elif at == first or line.spaced or name not in ("to", None) or not ("@" in line.text or ";" in line.text):
            break
        end = at + 1
    dated = fields.get("sent") or fields.get("date") or ""
    if not ("sender" in fields and (dated or "subject" in fields or "@" in fields["sender"])) and not (
        "to" in fields and "subject" in fields
    ):
        return None
    return Header(end, "sent" in fields, date_in(dated), bool(_REPLY.search(fields.get("subject", ""))))


def is_letter(lines: Sequence[Line]) -> bool:
    """Whether a text without a header opens or closes as a mail does."""
    closing = lines[1:][-_SIGNATURE_LINES:]
    return len(lines) > 1 and (_greets(lines) or any(map(_SIGN_OFF.fullmatch, (line.text for line in closing))))


def _greets(body: Sequence[Line]) -> bool:
    return len(body) > 1 and len(body[0].text) < 50 and bool(_GREETING.fullmatch(body[0].text))


def find_courtesies(body: Sequence[Line]) -> None:
    """Set a message's greeting, signature and disclaimer aside."""
    if _greets(body):
        claim(body[:1], "aside")
    end = len(body)
    starts = [at for at, line in enumerate(body) if line.spaced or not line.wrapped]
    for start, following in reversed(list(zip(starts, [*starts[1:], end], strict=False))[-_SIGNATURE_LINES:]):
        paragraph = " ".join(line.text for line in body[start:following])
        if start and _THIS_MAIL.search(paragraph) and len(set(_LEGAL.findall(paragraph.lower()))) > 1:
            claim(body[start:following], "aside")
            end = start if following == end else end
    for at in range(max(end - _SIGNATURE_LINES - 8, 1), end):
        if _SIGN_OFF.fullmatch(body[at].text):
            last = next((below for below in range(at + 1, end) if not _may_sign(body, below)), end)
            # A "Thanks!" in the middle is followed by more of the message, which may be a list.
            claim(body[at : last if last == end or body[last].spaced or last - at < 3 else at + 1], "aside")
    for at in range(end - 1, max(end - _SIGNATURE_LINES, 0), -1):
        if not _may_sign(body, at):
            break
        if _is_name(body[at].text) and is_finished(body[at - 1].text):
            contact = any(_CONTACT.search(line.text) for line in body[at:end])
            if at == end - 1 or (contact and body[at].spaced):
                claim(body[at:end], "aside")


def _may_sign(body: Sequence[Line], at: int) -> bool:
    text = body[at].text
    if text.startswith(("PS", "P.S", "- ", "* ", "1.")) or len(text) > 100:
        return False
    words = [word for word in text.split() if word.isalpha()]
    if text.endswith(("。", "！", "？")):
        return len(text) < 5
    return sum(map(str.islower, words)) <= (0 if is_finished(text) else max(len(words) // 2, 1))


def _is_name(text: str) -> bool:
    return text.count(" ") < 3 and text.lstrip("-– ").istitle() and text[-1].isalpha()
