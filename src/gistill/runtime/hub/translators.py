"""Dividing the CPU's threads among texts. One text on each core is faster than each text on all of them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from gistill.errors import GistillError

_MOST_WORKERS = 4  # They share the weights, but each needs its own working memory.


class Translators:
    def __init__(self, name: str, folder: Path, device: str, threads: int) -> None:
        import ctranslate2

        if device == "auto":
            device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
        self._name, self._folder, self._device, self._threads = name, folder, device, threads
        self.most_workers = min(threads, _MOST_WORKERS) if device == "cpu" else 1
        self._loaded = {1: self._load(1)}

    def _load(self, workers: int) -> Any:
        import ctranslate2

        kind, _, index = self._device.partition(":")
        try:
            return ctranslate2.Translator(
                str(self._folder),
                device=kind,
                device_index=int(index or 0),
                compute_type="int8",
                inter_threads=workers,
                intra_threads=self._threads // workers,
            )
        except (RuntimeError, ValueError) as error:
            reason = " ".join(str(error).split()).rstrip(".")
            raise GistillError(f"cannot run {self._name} on {self._device}: {reason}. Try --device cpu.") from error

    def map(self, work: Callable[[Any, list[str]], list[str]], sources: Sequence[list[str]]) -> list[list[str]]:
        """`work(translator, source)` for each source."""
        workers = max(1, min(self.most_workers, len(sources)))
        translator = self._loaded.get(workers)
        if translator is None:
            # A translator's threads are fixed, and loading again takes a fraction of one text's time.
            self._loaded.clear()
            translator = self._loaded[workers] = self._load(workers)
        longest_first = sorted(range(len(sources)), key=lambda number: -len(sources[number]))
        with ThreadPoolExecutor(workers) as pool:
            done = dict(
                zip(longest_first, pool.map(lambda at: work(translator, sources[at]), longest_first), strict=True)
            )
        return [done[number] for number in range(len(sources))]
