"""Writes Whisper as two int8 ONNX graphs.

A general export would lack what makes live decoding cheap: the encoder takes any choice of its 1500 positions, each
with a weight; the decoder takes many tokens at once, in rows of different lengths, and reports where it listened.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Input = str | np.ndarray
_CONTRIBUTED = {"BiasGelu", "FusedMatMul", "MatMulIntegerToFloat"}  # ONNX Runtime's own operators


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray], heads: int) -> None:
        self.weights = weights
        self._heads = heads
        self._numbers = count()
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._quantized: dict[str, tuple[str, str]] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, name: str, value: str) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def __call__(self, operator: str, *inputs: Input, **attributes: float | Sequence[int]) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result, domain = f"n{next(self._numbers)}", "com.microsoft" if operator in _CONTRIBUTED else None
        self._nodes.append(helper.make_node(operator, names, [result], None, None, domain, None, **attributes))
        return result

    def save(self, path: Path) -> None:
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.data")

    def norm(self, states: str, name: str) -> str:
        return self("LayerNormalization", states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def linear(self, states: str, name: str, *, bias: bool = True) -> str:
        """Each row of `states` is quantized on its own scale, so that no row of a batch affects another."""
        if states not in self._quantized:
            peaks = self("ReduceMax", self("Abs", states), _ints(1))
            scales = self("Add", self("Mul", peaks, np.array(1 / 127, np.float32)), np.array(1e-12, np.float32))
            zeros = self("Expand", np.array(128, np.uint8), self("Shape", scales, end=1))
            rows = self("QuantizeLinear", states, self("Reshape", scales, _ints(-1)), zeros, axis=0)
            self._quantized[states] = rows, scales
        rows, scales = self._quantized[states]
        matrix, steps = _int8(self.weights[f"{name}.weight"])
        one, zero = np.array(1, np.float32), np.array(128, np.uint8)
        product = self("Mul", self("MatMulIntegerToFloat", rows, matrix.T, one, steps, zero), scales)
        offset = self.weights.get(f"{name}.bias") if bias else None
        return product if offset is None else self("Add", product, offset)

    def split(self, states: str, name: str, rows: Input) -> str:
        """Projects (rows * times, width) to (rows, heads, times, head width)."""
        shape = self("Concat", rows, _ints(-1, self._heads, len(self.weights[f"{name}.weight"]) // self._heads), axis=0)
        return self("Transpose", self("Reshape", self.linear(states, name), shape), perm=[0, 2, 1, 3])

    def attend(self, states: str, name: str, queries: str, keys: str, values: str, bias: str) -> tuple[str, str]:
        """The states with what they attend to added, and the weights of that attention."""
        width = len(self.weights[f"{name}.q_proj.weight"])
        scores = self("FusedMatMul", queries, keys, transB=1, alpha=(width // self._heads) ** -0.5)
        attention = self("Softmax", self("Add", scores, bias))
        mixed = self("Transpose", self("MatMul", attention, values), perm=[0, 2, 1, 3])
        return self("Add", states, self.linear(self("Reshape", mixed, _ints(-1, width)), f"{name}.out_proj")), attention

    def feed_forward(self, states: str, layer: str) -> str:
        wide = self.linear(self.norm(states, f"{layer}.final_layer_norm"), f"{layer}.fc1", bias=False)
        return self(
            "Add", states, self.linear(self("BiasGelu", wide, self.weights[f"{layer}.fc1.bias"]), f"{layer}.fc2")
        )

    def layers(self, stack: str) -> list[str]:
        return [name.removesuffix(".fc1.bias") for name in self.weights if name.startswith(stack) and "fc1.b" in name]

    def _constant(self, array: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(array, name := f"c{next(self._numbers)}"))
        return name


def export(weights: Mapping[str, np.ndarray], heads: int, aligning: Sequence[Sequence[int]], folder: Path) -> None:
    """`weights` are a Transformers `WhisperModel`'s, and `aligning` its alignment heads as (layer, head)."""
    _encoder(_Graph(weights, heads)).save(folder / "encoder.onnx")
    _decoder(_Graph(weights, heads), aligning).save(folder / "decoder.onnx")


def _encoder(g: _Graph) -> _Graph:
    """For one clip, gives the keys and values that each layer of the decoder listens to."""
    states = g.input("mel")  # (1, bands, frames)
    sources, positions = (g.input(name, TensorProto.INT64) for name in ("sources", "positions"))
    bias = g.input("bias")  # the log of each position's weight
    for stride in (1, 2):
        kernel, offset = (g.weights[f"encoder.conv{stride}.{part}"] for part in ("weight", "bias"))
        states = g("Gelu", g("Conv", states, kernel, offset, strides=[stride], pads=[1, 1]))
    states = g("Gather", g("Transpose", g("Squeeze", states, _ints(0))), sources)
    states = g("Add", states, g("Gather", g.weights["encoder.embed_positions.weight"], positions))
    for layer in g.layers("encoder"):
        normed = g.norm(states, f"{layer}.self_attn_layer_norm")
        queries, keys, values = (g.split(normed, f"{layer}.self_attn.{part}_proj", _ints(1)) for part in "qkv")
        states = g.feed_forward(g.attend(states, f"{layer}.self_attn", queries, keys, values, bias)[0], layer)
    states = g.norm(states, "encoder.layer_norm")
    for number, layer in enumerate(g.layers("decoder")):
        for part in "kv":
            g.output(f"heard_{part}{number}", g.split(states, f"{layer}.encoder_attn.{part}_proj", _ints(1)))
    return g


def _decoder(g: _Graph, aligning: Sequence[Sequence[int]]) -> _Graph:
    tokens, positions = (g.input(name, TensorProto.INT64) for name in ("tokens", "positions"))  # (rows, new)
    wanted = g.input("wanted", TensorProto.INT64)  # the places, in all rows' new tokens, whose logits are needed
    mask, bias = g.input("mask"), g.input("bias")  # (rows, 1, new, all tokens) and (rows, 1, 1, positions)
    rows, flat = g("Shape", tokens, end=1), g("Reshape", tokens, _ints(-1))
    table, steps = _int8(g.weights["decoder.embed_tokens.weight"])
    states = g("Mul", g("Cast", g("Gather", table, flat), to=TensorProto.FLOAT), g("Gather", steps[:, None], flat))
    places = g("Gather", g.weights["decoder.embed_positions.weight"], g("Reshape", positions, _ints(-1)))
    states = g("Add", states, places)
    listening = []
    for number, layer in enumerate(g.layers("decoder")):
        normed = g.norm(states, f"{layer}.self_attn_layer_norm")
        queries, *new = (g.split(normed, f"{layer}.self_attn.{part}_proj", rows) for part in "qkv")
        keys, values = (g("Concat", g.input(f"past_{p}{number}"), n, axis=2) for p, n in zip("kv", new, strict=True))
        g.output(f"next_k{number}", keys)
        g.output(f"next_v{number}", values)
        states, _ = g.attend(states, f"{layer}.self_attn", queries, keys, values, mask)
        queries = g.split(g.norm(states, f"{layer}.encoder_attn_layer_norm"), f"{layer}.encoder_attn.q_proj", rows)
        keys, values = (g.input(f"heard_{part}{number}") for part in "kv")
        states, attention = g.attend(states, f"{layer}.encoder_attn", queries, keys, values, bias)
        if chosen := [head for index, head in aligning if index == number]:
            listening.append(g("Gather", attention, _ints(*chosen), axis=1))
        states = g.feed_forward(states, layer)
    g.output("logits", g.linear(g.norm(g("Gather", states, wanted), "decoder.layer_norm"), "decoder.embed_tokens"))
    g.output("attention", g("Concat", *listening, axis=1))
    return g


def _ints(*values: int) -> np.ndarray:
    return np.array(values, np.int64)


def _int8(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    steps = np.abs(matrix).max(axis=1) / 127 + np.float32(1e-12)
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps
