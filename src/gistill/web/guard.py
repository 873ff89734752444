"""What is refused before a route sees it: other sites' requests, and bodies that are too large or too slow."""

import asyncio
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gistill.web import Limits

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
_BYTES_FOR_A_SECOND = 50_000  # that a body earns, so that a large one may come over a slow line


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str] | None, limits: Limits) -> None:
        """`hosts` are the names that the server answers to; None allows any."""
        self.app, self.hosts, self.max_bytes, self.seconds = app, hosts, limits.body_bytes, limits.body_seconds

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
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope)):
            return await JSONResponse({"error": refusal.detail}, refusal.status_code)(scope, receive, send)
        loop = asyncio.get_running_loop()
        started, received, is_whole = loop.time(), 0, False

        async def counting() -> Message:
            """A chunked body tells its size only as it comes."""
            nonlocal received, is_whole
            if is_whole:
                return await receive()
            deadline = min(loop.time(), started + received / _BYTES_FOR_A_SECOND) + self.seconds
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                cause = f"the body did not arrive within {self.seconds:g} seconds. Send it again, and check its length."
                raise HTTPException(408, cause, {"Connection": "close"}) from None
            received, is_whole = received + len(message.get("body", b"")), not message.get("more_body")
            if received > self.max_bytes:
                raise self._too_large()
            return message

        await self.app(scope, counting, send)
