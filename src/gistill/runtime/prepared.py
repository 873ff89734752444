"""The graphs of a fine-tuned base, kept in the cache with their weights merged and rounded.

Working that out takes seconds and a gigabyte, so it is done once.
"""

import hashlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gistill.errors import GistillError
from gistill.runtime.base import Base, base_of
from gistill.runtime.folder import Arrays, Stored
from gistill.runtime.graphs import GraphEngine, Session, onnx_runtime
from gistill.runtime.hub.cache import cache_root, cached
from gistill.runtime.tuned_writer import TunedWriter


class PreparedEngine(GraphEngine):
    def __init__(self, folder: Path, stored: Stored, base: Base, threads: int) -> None:
        super().__init__(folder, stored, threads)
        self._base = base

    def _all_weights(self) -> Arrays:
        return self._weights | self._base.weights()

    def _fill(self, target: Path) -> None:
        weights = self._all_weights()
        for name in self._graphs:
            with self._running(name):
                Session(self._graphs[name], weights, keep_at=target / name)

    @cached_property
    def _entry(self) -> Path | None:
        """None where the cache cannot be used, as under a read-only home."""
        version = hashlib.sha256(f"{onnx_runtime().__version__} {self._base.revision}".encode())
        for content in (*self._graphs.values(), *(self._weights[name].tobytes() for name in sorted(self._weights))):
            version.update(content)
        place = hashlib.sha256(bytes(self._folder.resolve())).hexdigest()[:12]
        with suppress(GistillError):
            return cached(cache_root() / "prepared" / place / version.hexdigest()[:12], self._fill)
        return None

    def _open(self, name: str) -> Session:
        with self._running(name):
            return Session(self._entry / name) if self._entry else Session(self._graphs[name], self._all_weights())


def prepared_writer(folder: Path, stored: Stored, threads: int) -> TunedWriter:
    base = base_of(stored.settings)
    assert base, "only a model on a base is prepared"
    return TunedWriter(stored.settings, base, PreparedEngine(folder, stored, base, threads))
