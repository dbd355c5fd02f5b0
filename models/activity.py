"""Speech activity: Silero, with its state in the caller's hands."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import onnxruntime
from faster_whisper.vad import get_vad_model

from .audio import Floats

FRAME = 512  # samples per probability
_CONTEXT = 64


@dataclass
class ActivityState:
    hidden: Floats = field(default_factory=lambda: np.zeros((1, 1, 128), np.float32))
    cell: Floats = field(default_factory=lambda: np.zeros((1, 1, 128), np.float32))
    context: Floats = field(default_factory=lambda: np.zeros(_CONTEXT, np.float32))


class Detector(Protocol):
    def detect(self, samples: Floats, state: ActivityState) -> tuple[Floats, ActivityState]: ...


class ActivityDetector:
    def __init__(self) -> None:
        onnxruntime.disable_telemetry_events()
        self._session = get_vad_model().session  # Its wrapper would forget the state on every call.

    def detect(self, samples: Floats, state: ActivityState) -> tuple[Floats, ActivityState]:
        """The probability of speech in each whole frame of `samples`, and the state to go on from."""
        joined = np.concatenate([state.context, samples])
        frames = np.lib.stride_tricks.sliding_window_view(joined, FRAME + _CONTEXT)[::FRAME]
        inputs = {"input": np.ascontiguousarray(frames), "h": state.hidden, "c": state.cell}
        speech, hidden, cell = map(np.asarray, self._session.run(None, inputs))
        return speech.ravel(), ActivityState(hidden, cell, joined[-_CONTEXT:].copy())
