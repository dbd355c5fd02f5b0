"""Fits the projection of the built-in voice embedding by linear discriminant analysis."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.linalg import eigh
from scipy.signal import resample_poly

from ..audio import RATE, Floats, read_audio
from ..folder import Weights
from ..voices import BACKBONE, WINDOW, VoiceFeatures
from .acoustics import add_noise, colour, reverberate

SPEEDS = (17, 18.5, 20, 21.5, 23)  # twentieths: a voice played at another speed counts as another speaker
WINDOWS = 24  # for each recording and speed
DIMENSIONS = 64
SHRINKAGE = 0.1


def train_voices(recordings: Iterable[Path]) -> Weights:
    """The speaker of a recording is its name up to the first hyphen."""
    random = np.random.default_rng(0)
    extractor = VoiceFeatures()
    speakers: dict[tuple[str, float], list[Floats]] = {}
    for path in recordings:
        samples = read_audio(path)
        for speed in SPEEDS:
            played = resample_poly(samples, 40, round(2 * speed))
            features = extractor.extract(list(_windows(played, random)))
            speakers.setdefault((path.stem.split("-")[0], speed), []).append(features)
    return fit_projection([np.concatenate(features) for features in speakers.values()])


def fit_projection(speakers: list[Floats]) -> Weights:
    """Takes each speaker's features as (windows, features)."""
    everything = np.concatenate(speakers)
    mean, spread = everything.mean(axis=0), everything.std(axis=0) + 1e-6
    centres = np.stack([(features.mean(axis=0) - mean) / spread for features in speakers])
    residuals = np.concatenate([(features - features.mean(axis=0)) / spread for features in speakers])
    within = residuals.T @ residuals / len(residuals) + SHRINKAGE * np.eye(len(mean))
    _, directions = eigh(centres.T @ centres / len(centres), within)
    return Weights({"mean": mean, "projection": directions[:, -DIMENSIONS:] / spread[:, None]}, {"backbone": BACKBONE})


def _windows(samples: Floats, random: np.random.Generator) -> Iterator[Floats]:
    """Windows of random place and length, each in another room. Those that are mostly silence are drawn again."""
    for _ in range(WINDOWS):
        length = round(RATE * (WINDOW if random.random() < 0.8 else random.uniform(0.5, WINDOW)))
        starts = random.integers(max(1, len(samples) - length), size=2)
        window = max((samples[start : start + length] for start in starts), key=lambda part: np.median(np.abs(part)))
        if random.random() < 0.6:
            window = reverberate(window, random.uniform(0.15, 0.7), random.uniform(-2, 15), random)
        yield add_noise(colour(window, 2, random), random.uniform(8, 40), random)
