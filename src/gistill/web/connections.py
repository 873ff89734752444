"""Hanging up on a client that never finishes its headers. uvicorn has no such limit, and no route sees the request."""

import asyncio
from typing import Any

from uvicorn.protocols.http.auto import AutoHTTPProtocol


def protocol_with_timeout(seconds: float) -> Any:
    class Protocol(AutoHTTPProtocol):  # type: ignore[valid-type, misc]
        """uvicorn makes a new `cycle` for each request whose headers are whole."""

        timer: asyncio.TimerHandle | None = None

        def connection_made(self, transport: asyncio.Transport) -> None:
            super().connection_made(transport)
            self.timer = self.loop.call_later(seconds, transport.close)

        def data_received(self, data: bytes) -> None:
            before = self.cycle
            super().data_received(data)
            if self.timer and self.cycle is not before:
                self.timer.cancel()
                self.timer = None
            elif not self.timer and self.cycle is before and before.response_complete:
                self.timer = self.loop.call_later(seconds, self.transport.close)

    return Protocol
