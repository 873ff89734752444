"""The engine that needs no torch: a network's exported graphs, run by ONNX Runtime.

A graph holds no weights. It reads them from the folder's one copy, laid end to end in float32.
"""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gistill.errors import GistillError
from gistill.files.disk import cause_of, read_bytes
from gistill.models.inputs import Inputs
from gistill.runtime.engine import Encoding, Step
from gistill.runtime.folder import DECODER, ENCODER, SCORER, Arrays, Stored
from gistill.settings import ModelSettings, as_dict

_GRAPH_FORMAT = 1  # Raise it with any change to the graphs' inputs or outputs.
# No graph depends on these, so a user may change them in config.json.
_FREE_SETTINGS = {"vocabulary", "generated_words", "dropout", "word_dropout", "source_tokens", "target_tokens"}
_SEAL = b"\x32\x08%08x"  # in protobuf, a model's doc_string of eight characters


def graph_names(settings: ModelSettings) -> list[str]:
    return [SCORER] * settings.salience + [ENCODER, DECODER]


def weights_name(weights: Mapping[str, Any]) -> str:
    """What a graph calls the weights. Any of the same shapes will do, and no others."""
    layout = [(name, *weights[name].shape) for name in sorted(weights)]
    return f"gistill-weights-{_GRAPH_FORMAT}-{zlib.crc32(repr(layout).encode()):08x}"


def sealed(graph: bytes, name: str, settings: ModelSettings) -> bytes:
    """The graph with a checksum of itself, its file's name and its architecture.

    A flipped bit would often run, and so would the graph of a network with other heads but the same shapes.
    """
    usual = as_dict(ModelSettings())  # A setting that is added later must leave the seal as it was.
    chosen = sorted(item for item in as_dict(settings).items() - usual.items() if item[0] not in _FREE_SETTINGS)
    return graph + _SEAL % zlib.crc32(graph, zlib.crc32(repr((name, chosen)).encode()))


class Named(dict[str, np.ndarray]):
    def select(self, rows: np.ndarray) -> "Named":
        return Named({name: array[rows] for name, array in self.items()})

    def under(self, prefix: str) -> "Named":
        return Named({name: array for name, array in self.items() if name.startswith(prefix)})


def onnx_runtime() -> Any:
    # Or ONNX Runtime reports each use to its makers. It reads this when it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that imported it first
    return onnxruntime


class Session:
    """It has no threads of its own, so its numbers never depend on the cores, and a process may fork."""

    def __init__(
        self, graph: bytes | Path, weights: Arrays | None = None, keep_at: Path | None = None, pools_memory: bool = True
    ) -> None:
        """`keep_at` gets the graph with all that depends on the weights alone worked out. That needs no `weights`."""
        onnxruntime = onnx_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every length of text.
        options.enable_cpu_mem_arena = pools_memory  # A pool never shrinks after its largest input.
        options.log_severity_level = 4  # Errors are raised, and need not be printed too.
        if weights:
            joined: Any = np.concatenate([weights[name].ravel() for name in sorted(weights)], dtype=np.float32)
            options.add_external_initializers_from_files_in_memory([weights_name(weights)], [joined], [joined.nbytes])
        if keep_at:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC  # for any CPU
            options.optimized_model_filepath = str(keep_at)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, given: Arrays) -> Named:
        results = self._session.run(self._outputs, {name: given[name] for name in self._inputs})
        return Named(zip(self._outputs, results, strict=True))


class GraphEngine:
    def __init__(self, folder: Path, stored: Stored, threads: int, graphs: dict[str, bytes] | None = None) -> None:
        """`graphs` stand in for those of the folder."""
        self.threads, self._folder, self._weights = threads, folder, stored.weights
        self._graphs = graphs or {name: read_bytes(folder / name) for name in graph_names(stored.settings.model)}
        for name, graph in self._graphs.items():
            if sealed(graph[: -len(_SEAL % 0)], name, stored.settings.model) != graph:
                raise self._damaged(name, "it is damaged, or another model's")
            # A base's graphs name its weights too, and are held to them when they are opened.
            if not stored.settings.base.name and weights_name(stored.weights).encode() not in graph:
                raise self._damaged(name, "it does not fit the weights")

    def _damaged(self, name: str, cause: str) -> GistillError:
        return GistillError(f"{self._folder / name} cannot be run ({cause}). Run: gistill export {self._folder}")

    @contextmanager
    def _running(self, name: str) -> Iterator[None]:
        try:
            yield
        except GistillError:
            raise
        except Exception as error:  # The library's errors share no narrower class.
            raise self._damaged(name, cause_of(error)) from error

    def _open(self, name: str) -> Session:
        with self._running(name):
            return Session(self._graphs[name], self._weights)

    @cached_property
    def _scorer(self) -> Session:
        return self._open(SCORER)

    @cached_property
    def _encoder(self) -> Session:
        return self._open(ENCODER)

    @cached_property
    def _decoder(self) -> Session:
        return self._open(DECODER)

    def salience(self, source: np.ndarray, cues: np.ndarray) -> np.ndarray:
        return self._scorer({"source": source, "cues": cues})["chances"]

    def encode(self, inputs: Inputs) -> Encoding:
        results = self._encoder(inputs._asdict())
        return Encoding(len(inputs.source), results.under("memory."), results.under("state."))

    def step(self, memory: Named, state: Named, tokens: np.ndarray) -> Step:
        results = self._decoder(memory | state | {"tokens": tokens})
        state = Named({name: results.pop(f"next.{name}") for name in state})
        return Step(results.pop("log_probs"), state, results)
