"""A mail, a mailbox with each thread oldest first, and a web page saved as one file."""

import email
import email.policy
import re
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path
from typing import cast

from gistill.errors import GistillError
from gistill.files.decoding import decode
from gistill.files.disk import read_bytes
from gistill.files.readers.pieces import Piece, clean, document_of
from gistill.files.records import Document

_SEPARATOR = re.compile(rb"(?:\A|(?<=\n))From \S+ .*\d\d:\d\d.*\n")
_REPLY = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg|sv|回复|答复|转发)\s*[:：])+\s*", re.IGNORECASE)
_CUT = ("CloseBoundaryNotFoundDefect", "StartBoundaryNotFoundDefect", "InvalidBase64LengthDefect")
_TEXTS = ("text/plain", "text/html")
_BREAK = "⸑"  # stands for <br> while a mail's HTML is read


def read(path: Path) -> Document:
    content = read_bytes(path)
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again from an editor
        content = decode(content, path).encode()
    content = re.sub(rb"\r\n?", b"\n", content.removeprefix(b"\xef\xbb\xbf").lstrip())
    if content.startswith(b"From "):
        sources = [re.sub(rb"(?m)^>(>*From )", rb"\1", source) for source in _SEPARATOR.split(content) if source]
    else:
        sources = [content]
    mails = [mail for source in sources for mail in _with_forwarded(_parsed(source))]
    threads: dict[str, list[EmailMessage]] = {}
    for mail in sorted(mails, key=_sent) if all(_sent(mail) for mail in mails) else mails:
        threads.setdefault(_REPLY.sub("", str(mail["subject"] or "")).strip().casefold(), []).append(mail)
    bodies = [(mail, _body(mail, path)) for thread in threads.values() for mail in thread]
    pieces = [piece for mail, body in bodies if any(map(clean, body)) for piece in (_header(mail), *body)]
    attached = list(dict.fromkeys(name for mail in mails for name in _attached(mail)))
    notice = f"{path}: attachments are not read ({', '.join(attached)[:200]}). Save them, and give them as files."
    return document_of(path, pieces, notice if attached else None)


def read_page(path: Path) -> Document:
    from gistill.files.readers.markup import parse_html
    from gistill.files.readers.webpage import article_pieces

    archive = _parsed(read_bytes(path))
    page = cast(EmailMessage, archive.get_body(("html", "plain")) or archive)
    return document_of(path, article_pieces(parse_html(_text(page, archive, path), path)))


def _parsed(source: bytes) -> EmailMessage:
    if b"quoted-printable" in source:  # the library leaves the padding that a relay adds after a soft line break
        source = re.sub(rb"=[ \t]+\n", b"=\n", source)
    return email.message_from_bytes(source, policy=email.policy.default)


def _with_forwarded(mail: EmailMessage) -> list[EmailMessage]:
    inner = [part.get_content() for part in mail.walk() if part.get_content_type() == "message/rfc822"]
    return [*reversed(inner), mail]


def _attached(mail: EmailMessage) -> list[str]:
    parts = [part for part in mail.walk() if part.get_content_maintype() not in ("image", "message")]
    parts = [part for part in parts if part.is_attachment() or part.get_content_type() not in _TEXTS]
    return [name for part in parts if (name := part.get_filename()) and not name.endswith((".p7s", ".asc"))]


def _sent(mail: EmailMessage) -> float:
    """0 if it has no date."""
    date: datetime | None = getattr(mail["date"], "datetime", None)
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() if date else 0


def _header(mail: EmailMessage) -> Piece:
    fields = ((name, " ".join(str(mail[name] or "").split())) for name in ("From", "Date", "Subject"))
    return Piece("aside", "\n".join(f"{name}: {value}" for name, value in fields if value), verbatim=True)


def _body(mail: EmailMessage, path: Path) -> list[Piece]:
    """Its lines stay, since they show the greeting, the signature and the quoted mails."""
    if mail.get_content_type() == "multipart/encrypted" or mail.get_content_subtype().endswith("pkcs7-mime"):
        raise GistillError(f"{path}: the mail is encrypted. Save its text from your mail program.")
    return [Piece("paragraph", text, verbatim=True) for text in _texts(mail, mail, path)]


def _texts(part: EmailMessage, mail: EmailMessage, path: Path) -> list[str]:
    """Text goes on after a picture, in a part of its own."""
    inner = cast(list[EmailMessage], list(part.iter_parts()))
    if part.get_content_type() == "multipart/alternative":
        choices = [_texts(choice, mail, path) for choice in inner]
        # The plain one, unless it only points to the other or gives its opening.
        sizes = [len(re.sub(r"https?://\S+|\W", "", " ".join(texts))) for texts in choices]
        return next((texts for texts, size in zip(choices, sizes, strict=True) if 2 * size > max(sizes)), [])
    if part.get_content_maintype() == "multipart":
        return [text for child in inner for text in _texts(child, mail, path)]
    return [_shown(part, mail, path)] if part.get_content_type() in _TEXTS and not part.is_attachment() else []


def _shown(part: EmailMessage, mail: EmailMessage, path: Path) -> str:
    text = _text(part, mail, path).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return _from_html(text, path)
    if str(part.get_param("format", "")).lower() == "flowed":  # a space at a line's end means that it goes on
        space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        return re.sub(r"(?<!^--) \n(?:>+ ?)?(?=[^\n>])", space, text, flags=re.MULTILINE)
    return text


def _text(part: EmailMessage, mail: EmailMessage, path: Path) -> str:
    content = cast(bytes, part.get_payload(decode=True))
    if any(type(defect).__name__ in _CUT for defect in (*mail.defects, *part.defects)):
        raise GistillError(f"{path}: a mail's end is missing, so it cannot be read whole. Save it again.")
    return decode(content, path, part.get_content_charset())


def _from_html(page: str, path: Path) -> str:
    """As a mail program would give it in plain text, with ">" before what is quoted."""
    from gistill.files.readers.markup import html_pieces, parse_html

    root = parse_html(page, path)
    for element in root.iter("br"):
        element.tag, element.text = "span", _BREAK
    for quote in reversed(root.xpath("//blockquote")):
        quoted = _lines_of(html_pieces(quote))
        quote.clear(keep_tail=True)
        quote.text = _BREAK.join(f"> {line}" for line in quoted.split("\n"))
    return _lines_of(html_pieces(root))


def _lines_of(pieces: list[Piece]) -> str:
    texts = ("\n".join(line.strip(" ") for line in clean(piece).split(_BREAK)).strip() for piece in pieces)
    return "\n\n".join(filter(None, texts))
