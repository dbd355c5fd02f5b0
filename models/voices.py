"""Whose voice: the built-in embedding, a small network on Whisper's first encoder layer, pooled and projected."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from scipy.special import softmax

from .audio import RATE, Floats, at_talking_level
from .devices import placement
from .folder import Weights
from .hub import converted

BUILT_IN = "built-in"
BACKBONE = "openai/whisper-base"
WINDOW = 1.5  # seconds
BATCH = 16


class Embedder(Protocol):
    name: str

    def embed(self, windows: Sequence[Floats]) -> Floats:
        """One unit vector for each window of at most `WINDOW` seconds: (windows, dimensions)."""
        ...


class VoiceFeatures:
    """Later layers describe what is said more than who says it, and tell voices apart less well."""

    def __init__(self, backbone: str = BACKBONE, threads: int = 0) -> None:
        folder = converted(backbone, encoder_layers=1)
        self._model = ctranslate2.models.Whisper(str(folder), **placement(threads))
        self._mel = FeatureExtractor(feature_size=self._model.n_mels)

    def extract(self, windows: Sequence[Floats]) -> Floats:
        """(windows, frames, width)"""
        mel = np.stack([self._mel(window, padding=0) for window in filled(windows)])
        states = self._model.encode(ctranslate2.StorageView.from_array(mel.astype(np.float32)), to_cpu=True)
        return np.array(states.to(ctranslate2.DataType.float32))


def filled(windows: Sequence[Floats]) -> Floats:
    """At one level, and with short windows repeated to full length: (windows, samples)."""
    return np.stack([at_talking_level(np.resize(window, round(WINDOW * RATE))) for window in windows])


def pool(frames: Floats, arrays: Mapping[str, np.ndarray]) -> Floats:
    """The frames' mean and spread and, where the weights have a network, the mean of its units under its attention."""
    parts = [frames.mean(axis=1), frames.std(axis=1)]
    if "hidden" in arrays:
        units = np.maximum(0, frames.reshape(-1, frames.shape[2]) @ arrays["hidden"] + arrays["hidden_bias"])
        units = units.reshape(*frames.shape[:2], -1)
        parts.append((softmax(units @ arrays["attention"], axis=1)[:, None] @ units)[:, 0])
    return np.concatenate(parts, axis=1)


class VoiceEmbedder:
    name = BUILT_IN

    def __init__(self, weights: Weights, threads: int = 0) -> None:
        self._features = VoiceFeatures(weights.settings["backbone"], threads)
        self._arrays = weights.arrays

    def embed(self, windows: Sequence[Floats]) -> Floats:
        batches = (self._features.extract(windows[first : first + BATCH]) for first in range(0, len(windows), BATCH))
        pooled = np.concatenate([pool(frames, self._arrays) for frames in batches])
        vectors = (pooled - self._arrays["mean"]) @ self._arrays["projection"]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
