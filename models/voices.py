"""Whose voice: the built-in embedding, which is Whisper's first encoder layer pooled over time and projected."""

from collections.abc import Sequence
from typing import Protocol

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from .audio import RATE, Floats, at_talking_level
from .folder import Weights
from .hub import converted, placement

BACKBONE = "openai/whisper-base"
WINDOW = 1.5  # seconds
_BATCH = 16


class Embedder(Protocol):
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
        pooled = []
        for first in range(0, len(windows), _BATCH):
            # A short window is repeated to full length.
            batch = [np.resize(window, round(WINDOW * RATE)) for window in windows[first : first + _BATCH]]
            mel = np.stack([self._mel(at_talking_level(window), padding=0) for window in batch])
            states = self._model.encode(ctranslate2.StorageView.from_array(mel.astype(np.float32)), to_cpu=True)
            frames = np.array(states.to(ctranslate2.DataType.float32))
            pooled.append(np.concatenate([frames.mean(axis=1), frames.std(axis=1)], axis=1))
        return np.concatenate(pooled)


class VoiceEmbedder:
    def __init__(self, weights: Weights, threads: int = 0) -> None:
        self._features = VoiceFeatures(weights.settings["backbone"], threads)
        self._mean, self._projection = weights.arrays["mean"], weights.arrays["projection"]

    def embed(self, windows: Sequence[Floats]) -> Floats:
        vectors = (self._features.extract(windows) - self._mean) @ self._projection
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
