"""Whisper on ONNX Runtime, in int8: the engine for CPUs.

Whisper needs the silence that fills its 30 s window, and loops without it. But silent positions are nearly alike, so a
few stand for them all, each with the weight of those it replaces. A clip then costs little more than its own length.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..audio import Floats
from ..devices import onnx_session
from .engine import POSITIONS, padded
from .greedy import HIDDEN, GreedyEngine

TAIL = 25  # positions of silence after the clip that are all encoded
STAND_INS = 40  # for the rest, closer together near the clip


class OnnxWhisper(GreedyEngine):
    label = "ONNX Runtime, CPU, int8"

    def __init__(self, folder: Path, threads: int) -> None:
        self.bands: int = json.loads((folder / "config.json").read_bytes())["num_mel_bins"]
        self._encoder = onnx_session(folder / "encoder.onnx", threads)
        self._decoder = onnx_session(folder / "decoder.onnx", threads)

    def encode(self, mels: Sequence[Floats]) -> _Batch:
        layouts = [_layout(mel.shape[1] // 2) for mel in mels]
        names = [output.name for output in self._encoder.get_outputs()]
        bias = np.full((len(mels), 1, 1, max(len(positions) for _, positions, _ in layouts)), HIDDEN)
        heard: dict[str, np.ndarray] = {"bias": bias}
        for row, (mel, (whole, positions, weights)) in enumerate(zip(mels, layouts, strict=True)):
            bias[row, ..., : len(weights)] = weights
            silent = whole + 2  # a frame whose convolution sees silence alone
            inputs = {"mel": padded(mel, 2 * silent + 4)[None], "sources": np.minimum(positions, silent)}
            outputs = self._encoder.run(None, {**inputs, "positions": positions, "bias": weights})
            for name, part in zip(names, map(np.asarray, outputs), strict=True):
                if not row:
                    heard[name] = np.zeros((len(mels), part.shape[1], bias.shape[3], part.shape[3]), np.float32)
                heard[name][row, :, : len(positions)] = part[0]
        return _Batch(self, heard)

    def run_decoder(self, inputs: dict[str, np.ndarray]) -> list[Floats]:
        return list(map(np.asarray, self._decoder.run(None, inputs)))


class _Batch:
    def __init__(self, engine: OnnxWhisper, heard: dict[str, np.ndarray]) -> None:
        self._engine, self._heard = engine, heard
        self._past = {name.replace("heard", "past"): part[:, :, :0] for name, part in heard.items() if name != "bias"}

    def step(
        self, tokens: np.ndarray, positions: np.ndarray, mask: Floats, wanted: np.ndarray
    ) -> tuple[Floats, Floats]:
        inputs = {"tokens": tokens, "positions": positions, "mask": mask, "wanted": wanted}
        *past, logits, attention = self._engine.run_decoder(inputs | self._heard | self._past)
        self._past = dict(zip(self._past, past, strict=True))
        return logits, attention

    def keep(self, rows: list[int]) -> None:
        self._past = {name: part[rows] for name, part in self._past.items()}
        for name, part in self._heard.items():
            for place, row in enumerate(rows):
                if place != row:
                    part[place] = part[row]
            self._heard[name] = part[: len(rows)]


def _layout(clip: int) -> tuple[int, np.ndarray, Floats]:
    """How many positions are encoded without a gap, all the positions encoded, and the logs of their weights."""
    whole = min(POSITIONS, clip + TAIL)
    edges = np.unique(np.rint(whole + (POSITIONS - whole) * np.linspace(0, 1, STAND_INS + 1) ** 2).astype(np.int64))
    edges = np.concatenate([np.arange(whole), edges])
    return whole, (edges[:-1] + edges[1:]) // 2, np.log(np.diff(edges), dtype=np.float32)
