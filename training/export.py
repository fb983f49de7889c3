"""Write the trained network as one int8 ONNX graph that scores one turn."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

Weights = Mapping[str, NDArray[np.float32]]
_FUSED = "com.microsoft"  # the domain of onnxruntime's fused transformer operators
_HEADS = 12
_EPSILON = 1e-12


class Graph:
    """Built node by node, with onnxruntime's fused attention."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name])

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], f"{operator}-{output}", **attributes))
        return output

    def product(self, value: str, layer: str) -> str:
        return self.node("MatMul", value, self.constant(self.weights[f"{layer}.weight"].T))

    def normalised(self, value: str, skip: str, layer: str, bias: str = "") -> str:
        scale = [self.weight(f"{layer}.LayerNorm.{part}") for part in ("weight", "bias")]
        biased = self.node("Add", value, self.weight(bias)) if bias else value
        return self.node("LayerNormalization", self.node("Add", biased, skip), *scale, epsilon=_EPSILON)

    def embeddings(self) -> str:
        words, places, segments = (
            self.node("Gather", self.weight(f"encoder.embeddings.{table}_embeddings.weight"), indexes)
            for table, indexes in (("word", "ids"), ("position", "places"), ("token_type", "segments"))
        )
        return self.normalised(words, self.node("Add", places, segments), "encoder.embeddings")

    def layer(self, hidden: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        matrix = self.constant(np.concatenate([self.weights[f"{part}.weight"].T for part in parts], 1))
        bias = self.constant(np.concatenate([self.weights[f"{part}.bias"] for part in parts]))
        attended = self.node("Attention", hidden, matrix, bias, domain=_FUSED, num_heads=_HEADS)
        hidden = self._block_output(attended, hidden, f"{name}.attention.output")
        wide = self.product(hidden, f"{name}.intermediate.dense")
        wide = self.node("BiasGelu", wide, self.weight(f"{name}.intermediate.dense.bias"), domain=_FUSED)
        return self._block_output(wide, hidden, f"{name}.output")

    def _block_output(self, value: str, skip: str, name: str) -> str:
        return self.normalised(self.product(value, f"{name}.dense"), skip, name, f"{name}.dense.bias")

    def head(self, value: str, name: str) -> None:
        # Gemm, unlike MatMul, is left in full precision.
        self.node("Gemm", value, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"), output=name, transB=1)


def export(weights: Weights, path: Path) -> None:
    graph = Graph(weights)
    hidden = graph.embeddings()
    layers = sum(name.endswith("intermediate.dense.bias") for name in weights)
    for number in range(layers):
        hidden = graph.layer(hidden, f"encoder.encoder.layer.{number}")
    tokens = graph.node("Squeeze", hidden, graph.constant(np.array([0])))
    whole = graph.node("MatMul", "turn_pooling", tokens)
    graph.head(graph.node("Reshape", whole, graph.constant(np.array([1, -1]))), "turn")
    pieces = graph.node("MatMul", "piece_pooling", tokens)
    graph.head(pieces, "rule")
    graph.head(pieces, "vector")

    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, [1, "token"]) for n in ("ids", "places", "segments")]
    inputs.append(helper.make_tensor_value_info("turn_pooling", TensorProto.FLOAT, [2, "token"]))
    inputs.append(helper.make_tensor_value_info("piece_pooling", TensorProto.FLOAT, ["piece", "token"]))
    outputs = [helper.make_tensor_value_info(n, TensorProto.FLOAT, [None, None]) for n in ("turn", "rule", "vector")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    with tempfile.TemporaryDirectory() as scratch:
        onnx.save(model, Path(scratch, "full.onnx"))
        quantize_dynamic(
            Path(scratch, "full.onnx"),
            path,
            op_types_to_quantize=["MatMul", "Attention", "Gather"],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # 8-bit products saturate on processors without VNNI
            extra_options={"DefaultTensorType": TensorProto.FLOAT, "MatMulConstBOnly": True},
        )
