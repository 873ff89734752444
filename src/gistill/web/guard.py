"""What is refused before a route sees it: other sites' requests, and bodies past the limit."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str] | None, max_bytes: int) -> None:
        """`hosts` are the names that the server answers to; None allows any."""
        self.app, self.hosts, self.max_bytes = app, hosts, max_bytes

    def _too_large(self) -> HTTPException:
        return HTTPException(413, f"the request is over the limit of {self.max_bytes:,} bytes. Split the text.")

    def _refusal(self, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "").lower()
        # A site can point its own name at this machine, and its requests then bear that name.
        if self.hosts is not None and _host_name(host) not in self.hosts:
            return HTTPException(403, f'this server is not "{host}". Use localhost, or start it with --allow-host.')
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, f"pages from {origin} may not use this server. Use its own page.")
        length = headers.get("content-length", "")
        return self._too_large() if length.isdecimal() and int(length) > self.max_bytes else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(Headers(scope=scope))):
            return await JSONResponse({"error": refusal.detail}, refusal.status_code)(scope, receive, send)
        received = 0

        async def counting() -> Message:
            """A chunked body tells its size only as it comes."""
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.max_bytes:
                raise self._too_large()
            return message

        await self.app(scope, counting, send)
