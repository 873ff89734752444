"""The HTTP server: a JSON API and a page. It needs the serve extra."""

from typing import NamedTuple


class Limits(NamedTuple):
    body_bytes: int = 20_000_000  # room for the longest document in JSON escapes
    body_seconds: float = 20  # for the headers to arrive, and then the body; a large one gets longer
    waiting: int = 128  # requests, in each queue
