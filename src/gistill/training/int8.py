"""Rewriting a graph so that its LSTMs and large products run in int8.

The graph itself rounds the weights, once, when it is loaded. So no second copy of them is stored.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
# Seven bits: on a CPU without VNNI, the sum of two eight-bit products can overflow.
_LARGEST = 63
_LEAST_ROUNDED = 1 << 16  # weights; the pointer's and the gist's products are too small to gain


class _Rewriting:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        self.constants = {weight.name for weight in model.graph.initializer}
        self.nodes: list[onnx.NodeProto] = []

    def __iter__(self) -> Iterator[onnx.NodeProto]:
        """Each node that depends on the inputs. It may be changed, and follows the nodes that are added meanwhile."""
        for node in self.model.graph.node:
            if self.constants.issuperset(node.input):
                self.constants.update(node.output)
            else:
                yield node
            self.nodes.append(node)

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [name := f"int8.{len(self.nodes)}"], **attributes))
        return name

    def constant(self, value: np.ndarray | np.generic) -> str:
        return self.add("Constant", value=numpy_helper.from_array(np.asarray(value)))

    def largest(self, values: str, axis: int) -> str:
        add = self.add
        return add("Max", add("ReduceMax", add("Abs", values), axes=[axis]), self.constant(np.float32(1e-9)))

    def rounded(self, weight: str, inputs_axis: int) -> tuple[str, str, str]:
        """The weight in int8, with a scale and a zero point for each output."""
        add = self.add
        scale = add("Div", self.largest(weight, inputs_axis), self.constant(np.float32(_LARGEST)))
        steps = add("Cast", add("Round", add("Div", weight, scale)), to=onnx.TensorProto.INT8)
        scale = add("Squeeze", scale, self.constant(np.array([inputs_axis])))
        return steps, scale, add("Cast", add("Sub", scale, scale), to=onnx.TensorProto.INT8)

    def result(self) -> onnx.ModelProto:
        graph = self.model.graph
        return helper.make_model(
            helper.make_graph(self.nodes, graph.name, graph.input, graph.output, graph.initializer),
            ir_version=self.model.ir_version,
            opset_imports=[*self.model.opset_import, helper.make_opsetid(_RUNTIME, 1)],
        )


def to_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    """For a graph that is given one text at a time: all of a product's inputs share their scale."""
    graph = _Rewriting(model)
    for node in graph:
        if node.op_type == "LSTM":
            given, own = (
                graph.rounded(graph.add("Transpose", weight, perm=[0, 2, 1]), 1) for weight in node.input[1:3]
            )
            node.input[:] = [node.input[0], given[0], own[0], *[*node.input, *[""] * 5][3:8], *given[1:], *own[1:]]
            node.op_type, node.domain = "DynamicQuantizeLSTM", _RUNTIME
        elif node.op_type == "MatMul" and node.input[1] in graph.constants:
            node.input[1:] = graph.rounded(node.input[1], 0)
            node.op_type, node.domain = "DynamicQuantizeMatMul", _RUNTIME
    return graph.result()


def rows_to_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    """For batches: each token's inputs have a scale of their own, so no text depends on its neighbours."""
    graph = _Rewriting(model)
    large = {weight.name for weight in model.graph.initializer if math.prod(weight.dims) >= _LEAST_ROUNDED}
    for node in model.graph.node:
        if not large.isdisjoint(node.input) and node.op_type in ("Add", "Div", "Transpose"):
            large.update(node.output)
    step, zero = graph.constant(np.float32(1 / 127)), graph.constant(np.uint8(128))
    for node in graph:
        if node.op_type == "MatMul" and node.input[1] in large:
            largest = graph.largest(node.input[0], -1)
            inputs = graph.add("QuantizeLinear", graph.add("Div", node.input[0], largest), step, zero)
            weight, scale, _ = graph.rounded(node.input[1], 0)
            product = graph.add("MatMulIntegerToFloat", inputs, weight, step, scale, zero, domain=_RUNTIME)
            node.op_type, node.input[:] = "Mul", [product, largest]
        elif node.op_type == "Gather" and node.input[0] in large:  # Embeddings are only halved.
            rows = graph.add("Gather", graph.add("Cast", node.input[0], to=onnx.TensorProto.FLOAT16), node.input[1])
            node.CopyFrom(helper.make_node("Cast", [rows], node.output, to=onnx.TensorProto.FLOAT))
    return graph.result()
