"""`gistill export`: a network's own PyTorch code, traced into the graphs that ONNX Runtime runs."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from gistill.errors import GistillError
from gistill.files.atomic import write_atomically
from gistill.files.disk import cause_of
from gistill.models.batch import Sources
from gistill.models.inputs import Inputs
from gistill.models.network import Network
from gistill.models.tuned import TunedNetwork
from gistill.runtime.folder import DECODER, ENCODER, SCORER, Stored
from gistill.runtime.graphs import GraphEngine, sealed, weights_name
from gistill.runtime.live import Model, as_arrays
from gistill.text.vocabulary import START
from gistill.training.agreement import check_scorer, check_steps
from gistill.training.int8 import rows_to_int8, to_int8

Tensors = dict[str, Tensor]

_OPSET = 17


class Unexportable(GistillError):
    """The network works, but only in PyTorch."""


def export(folder: Path, int8: bool = True) -> None:
    """Add the graphs to a model folder, and change nothing else there. Wrong graphs are never written."""
    model, stored = Model.load(folder), Stored.read(folder)
    if isinstance(model.network, TunedNetwork):
        model.network.expose_base()
        stored = replace(stored, weights=as_arrays(model.network.state_dict()))

    def serialized(graphs: dict[str, onnx.ModelProto]) -> dict[str, bytes]:
        return {name: sealed(graph.SerializeToString(), name, model.settings.model) for name, graph in graphs.items()}

    try:
        graphs = serialized(traced := _traced(model, int8))
        engine = GraphEngine(folder, stored, 1, graphs)
        check_steps(engine, model)
        if SCORER in graphs:
            check_scorer(engine, model, int8)
        if int8 and model.settings.base.name:
            graphs = serialized({name: rows_to_int8(graph) for name, graph in traced.items()})
    except Exception as error:  # A new architecture can fail in the tracer, in ONNX Runtime or in the check.
        if int8 and model.settings.model.salience:  # It may be only the rounding that does not suit it.
            return export(folder, int8=False)
        cause = error.__cause__ if isinstance(error.__cause__, Exception) else error
        raise Unexportable(
            f"cannot export {folder} ({cause_of(cause)}). It runs without graphs where the train extra is installed."
        ) from error
    for name, graph in graphs.items():
        write_atomically(folder / name, graph)


def _traced(model: Model, int8: bool) -> dict[str, onnx.ModelProto]:
    network: Any = model.network
    # No two axes that may vary have the same size here, and each has another size in the second batch.
    batches = [_batch(model, documents, tokens) for documents, tokens in ((2, 7), (3, 11))]

    def encoded(given: Tensors) -> Tensors:
        memory = network.encode(Sources(**given))
        return memory.named("memory") | network.start(memory).named("state")

    with torch.no_grad():
        memory = network.encode(Sources(**batches[0]))
        state = network.start(memory)

        def stepped(given: Tensors) -> Tensors:
            tensors = iter(given.values())
            step = network.step(memory.map(lambda _: next(tensors)), state.map(lambda _: next(tensors)), next(tensors))
            return {"log_probs": step.log_probs} | step.signals | step.state.named("next.state")

        steps = [_midway(network, batch, beams) for batch, beams in zip(batches, (4, 5), strict=True)]
        graphs = {DECODER: graph_of(network, stepped, steps)}
        needed = {value.name for value in graphs[DECODER].graph.input}
        graphs[ENCODER] = graph_of(network, encoded, batches, lambda name: name in needed or name.startswith("state."))
        if model.settings.model.salience:
            scorer = graph_of(
                network, lambda given: {"chances": network.chances(given["source"], given["cues"])}, batches
            )
            graphs[SCORER] = to_int8(scorer) if int8 else scorer
    return graphs


def _batch(model: Model, documents: int, tokens: int) -> Tensors:
    unknown_words = [len(model.vocabulary) + np.arange(tokens - row) // 2 for row in range(documents)]
    inputs = Inputs.of(unknown_words, model.vocabulary, model.settings.model.copying)
    return {name: torch.from_numpy(array) for name, array in inputs._asdict().items()}


def _midway(network: Any, batch: Tensors, beams: int) -> Tensors:
    """What the decoder is given after as many steps as there are beams."""
    memory = network.encode(Sources(**batch))
    tokens = torch.full((len(memory.copies), beams), START)
    state = network.start(memory).select(torch.arange(len(tokens)).repeat_interleave(beams))
    for _ in range(beams):
        state = network.step(memory, state, tokens).state
    given = memory.named("memory") | state.named("state") | {"tokens": tokens}
    return {name: tensor.clone() for name, tensor in given.items()}  # The tracer tells inputs apart by identity.


class _Call(nn.Module):
    def __init__(self, network: Network, call: Callable[[Tensors], Tensors], inputs: list[str], outputs: list[str]):
        super().__init__()
        self.network, self.call, self.inputs, self.outputs = network, call, inputs, outputs

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        results = self.call(dict(zip(self.inputs, tensors, strict=True)))
        return tuple(results[name] for name in self.outputs)


def graph_of(
    network: Network,
    call: Callable[[Tensors], Tensors],
    examples: list[Tensors],
    is_wanted: Callable[[str], bool] = bool,
) -> onnx.ModelProto:
    """An axis may have any size if the two examples differ in it."""
    first, second = (example | call(example) for example in examples)
    inputs = list(examples[0])
    outputs = [name for name in first if name not in inputs and is_wanted(name)]
    varying = {
        name: {
            axis: f"{name}.{axis}" for axis, size in enumerate(first[name].shape) if size != second[name].shape[axis]
        }
        for name in inputs + outputs
    }
    file = io.BytesIO()
    with _silence():
        torch.onnx.export(
            _Call(network, call, inputs, outputs).eval(),
            tuple(examples[0].values()),
            file,  # type: ignore[arg-type]
            input_names=inputs,
            output_names=outputs,
            dynamic_axes=varying,
            opset_version=_OPSET,
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
    return _reading_weights(onnx.load_from_string(file.getvalue()), network.state_dict())


@contextmanager
def _silence() -> Iterator[None]:
    """The tracer warns of every size that is read as a number. When it fails, its C++ prints the whole graph."""
    standard_output = os.dup(1)
    try:
        with warnings.catch_warnings(action="ignore"), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            yield
    finally:
        os.dup2(standard_output, 1)
        os.close(standard_output)


def _reading_weights(model: onnx.ModelProto, weights: Tensors) -> onnx.ModelProto:
    """The weights are traced as inputs. Make them constants that point into the folder's own copy."""
    names = sorted(weights)
    offsets = dict(zip(names, accumulate((4 * weights[name].numel() for name in names), initial=0), strict=False))
    for value in list(model.graph.input):
        module, _, name = value.name.partition(".")
        if module == "network":
            model.graph.input.remove(value)
            constant = model.graph.initializer.add(name=value.name, dims=weights[name].shape)
            constant.data_type, constant.data_location = onnx.TensorProto.FLOAT, onnx.TensorProto.EXTERNAL
            place = {"location": weights_name(weights), "offset": offsets[name], "length": 4 * weights[name].numel()}
            for key, entry in place.items():
                constant.external_data.add(key=key, value=str(entry))
    return model
