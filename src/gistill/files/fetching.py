"""Downloading what an address names. Only the command line takes one as an input."""

import gzip
import mimetypes
import threading
import urllib.request
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing
from http.client import HTTPResponse
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urljoin, urlsplit

from gistill.errors import GistillError
from gistill.files import limits
from gistill.files.decoding import decode
from gistill.files.disk import COMPRESSIONS, cause_of

_SUFFIXES = {
    "application/xhtml+xml": ".html",
    "application/x-subrip": ".srt",
    "application/x-ndjson": ".jsonl",
    "application/rss+xml": ".rss",
    "application/atom+xml": ".atom",
    "application/mbox": ".mbox",
    "text/markdown": ".md",
    "text/xml": ".xml",
    "application/xml": ".xml",
}
# Servers give these to any file, so the address's own suffix says more.
_VAGUE = ("text/plain", "application/octet-stream", "application/json", "application/zip")
_WAY_OUT = "Check the address, or save the file and name that"


def fetch(address: str, folder: Path) -> Path:
    """Save it in the folder, under a suffix that names its format."""
    # A socket's timeout starts anew with every byte and covers no name lookup, so a thread is waited for instead.
    result: Future[tuple[bytes, str]] = Future()

    def work() -> None:
        try:
            result.set_result(_download(address, result))
        except Exception as error:
            if not result.cancelled():
                result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        content, suffix = result.result(limits.MAX_FETCH_SECONDS)
    except GistillError:
        raise
    except TimeoutError as error:
        raise _failed(address, f"it took over the limit of {limits.MAX_FETCH_SECONDS} seconds") from error
    except Exception as error:
        reason = getattr(error, "reason", None)
        raise _failed(address, cause_of(reason if isinstance(reason, Exception) else error)) from error
    finally:
        result.cancel()
    path = folder / f"download{suffix}"
    path.write_bytes(content)
    return path


def _failed(address: str, cause: str) -> GistillError:
    return GistillError(f"{address}: cannot be fetched ({cause}). {_WAY_OUT}.")


def _download(address: str, wanted: Future[tuple[bytes, str]]) -> tuple[bytes, str]:
    with closing(replies(address, lambda _: {"Accept-Encoding": "gzip"}, limits.MAX_FETCH_SECONDS + 1)) as chain:
        reply = next(reply for reply in chain if reply.status == 200 or wanted.cancelled())
        return _saved_as(reply, _body(reply, address, wanted), address, unquote(urlsplit(reply.url).path))


def replies(
    address: str, headers: Callable[[str], dict[str, str]], seconds: float, method: str = "GET"
) -> Generator[HTTPResponse, None, None]:
    """The open reply of an address, then of each that it redirects to. Asking past the last is an `OSError`."""
    # Without the usual handlers, which follow a redirect to ftp and read its body whatever its size.
    opener = urllib.request.OpenerDirector()
    for handler in ("ProxyHandler", "HTTPHandler", "HTTPSHandler", "HTTPCookieProcessor"):
        opener.add_handler(getattr(urllib.request, handler)())
    opener.addheaders = [("User-Agent", "Mozilla/5.0 (compatible; Gistill)")]
    for _ in range(limits.MAX_REDIRECTS + 1):
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https"):
            raise OSError("it leads to an address that is not http or https")
        path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (parts.path, parts.query))
        quoted = parts._replace(path=path, query=query).geturl()
        request = urllib.request.Request(quoted, headers=headers(address), method=method)
        with opener.open(request, timeout=seconds) as reply:
            yield reply
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                raise OSError(f"the server answered {reply.status} {reply.reason[:60]}".strip())
            address = urljoin(address, reply.headers["Location"].encode("latin-1").decode(errors="replace"))
    raise OSError(f"it redirects more than {limits.MAX_REDIRECTS} times")


def _body(reply: HTTPResponse, address: str, wanted: Future[tuple[bytes, str]]) -> bytes:
    too_large = _failed(address, f"it is over the limit of {limits.MAX_FETCH_BYTES:,} bytes")
    if (reply.length or 0) > limits.MAX_FETCH_BYTES:
        raise too_large
    packing = reply.headers.get("Content-Encoding", "identity").lower()
    if packing not in ("identity", "gzip", "x-gzip"):
        raise _failed(address, f"it is packed with {packing[:20]}, which was not asked for")
    stream = reply if packing == "identity" else gzip.GzipFile(fileobj=reply)
    content = bytearray()
    while not wanted.cancelled() and (block := stream.read1(1 << 16)):
        content += block
        if len(content) > limits.MAX_FETCH_BYTES:
            raise too_large
    if reply.length:
        raise _failed(address, "the connection closed before its end")
    return bytes(content)


def _saved_as(reply: HTTPResponse, content: bytes, address: str, path: str) -> tuple[bytes, str]:
    kind = reply.headers.get_content_type()
    name = PurePosixPath(reply.headers.get_filename() or path)
    suffixes = [suffix.lower() for suffix in name.suffixes[-2:] if suffix[1:].isalnum() and len(suffix) < 10]
    if suffixes and suffixes[-1] in COMPRESSIONS:
        if content.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ")):
            return content, "".join(suffixes)
        suffixes.pop()
    told = None if kind in _VAGUE else _SUFFIXES.get(kind) or mimetypes.guess_extension(kind)
    suffix = told or "".join(suffixes[-1:]) or (".json" if kind == "application/json" else "")
    is_text = kind.startswith("text/") and not content.startswith((b"%PDF", b"PK\x03\x04", b"\xd0\xcf", b"{\\rtf"))
    if is_text and (charset := reply.headers.get_content_charset()):
        content = decode(content, address, charset).encode()
    return content, suffix
