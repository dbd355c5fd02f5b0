"""Who is active: pyannote's segmentation, which follows up to three voices through ten seconds, overlaps included."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from .audio import Floats
from .devices import onnx_session
from .errors import GironError

CHUNK = 10.0  # seconds
ONNX_FILE = "onnx/model.onnx"
# The model gives the log chance of each set of voices: nobody, each one alone, each pair.
_SETS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)


class Tracker(Protocol):
    name: str

    def track(self, chunks: Sequence[Floats]) -> list[Floats]:
        """For each chunk of `CHUNK` seconds, the chance that each voice is active, as (frames, voices).

        The frames spread evenly over the chunk. A voice's number means nothing in another chunk.
        """
        ...


class OnnxTracker:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        try:
            self._session = onnx_session(folder / ONNX_FILE, threads=1)
        except Exception as error:  # ONNX Runtime raises nothing narrower.
            raise GironError(f"{name} could not be loaded as a segmentation model ({error}).") from None

    def track(self, chunks: Sequence[Floats]) -> list[Floats]:
        outputs = (self._session.run(None, {"input_values": chunk[None, None]})[0] for chunk in chunks)
        return [voice_chances(np.asarray(output)[0]) for output in outputs]


def voice_chances(sets: Floats) -> Floats:
    return np.exp(sets) @ _SETS
