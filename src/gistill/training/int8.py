"""Rewriting a graph so that its LSTMs and large products run in int8.

The graph itself rounds the weights, once, when it is loaded. So no second copy of them is stored.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
# Seven bits: on a CPU without VNNI, the sum of two eight-bit products can overflow.
_LARGEST = 63


def to_int8(model: onnx.ModelProto) -> onnx.ModelProto:
    constants = {weight.name for weight in model.graph.initializer}
    nodes: list[onnx.NodeProto] = []

    def add(operator: str, *inputs: str, **attributes: object) -> str:
        nodes.append(helper.make_node(operator, inputs, [name := f"int8.{len(nodes)}"], **attributes))  # type: ignore[arg-type]
        return name

    def rounded(weight: str, inputs_axis: int) -> tuple[str, str, str]:
        """The weight in int8, with a scale and a zero point for each output."""
        largest = add("Max", add("ReduceMax", add("Abs", weight), axes=[inputs_axis]), constant(np.float32(1e-9)))
        scale = add("Div", largest, constant(np.float32(_LARGEST)))
        steps = add("Cast", add("Round", add("Div", weight, scale)), to=onnx.TensorProto.INT8)
        scale = add("Squeeze", scale, constant(np.array([inputs_axis])))
        return steps, scale, add("Cast", add("Sub", scale, scale), to=onnx.TensorProto.INT8)

    def constant(value: np.ndarray | np.generic) -> str:
        return add("Constant", value=numpy_helper.from_array(np.asarray(value)))

    for node in model.graph.node:
        if constants.issuperset(node.input):
            constants.update(node.output)
        elif node.op_type == "LSTM":
            given, own = (rounded(add("Transpose", weight, perm=[0, 2, 1]), 1) for weight in node.input[1:3])
            node.input[:] = [node.input[0], given[0], own[0], *[*node.input, *[""] * 5][3:8], *given[1:], *own[1:]]
            node.op_type, node.domain = "DynamicQuantizeLSTM", _RUNTIME
        elif node.op_type == "MatMul" and node.input[1] in constants:
            node.input[1:] = rounded(node.input[1], 0)
            node.op_type, node.domain = "DynamicQuantizeMatMul", _RUNTIME
        nodes.append(node)
    graph = model.graph
    return helper.make_model(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer),
        ir_version=model.ir_version,
        opset_imports=[*model.opset_import, helper.make_opsetid(_RUNTIME, 1)],
    )
