"""Trains the built-in voice embedding: its network on telling speakers apart, then a linear discriminant projection."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from scipy.linalg import eigh
from scipy.signal import resample_poly
from torch.nn import functional

from ..audio import RATE, Floats, at_talking_level, read_audio
from ..devices import torch_device
from ..folder import Weights
from ..voices import BACKBONE, WINDOW, VoiceFeatures, pool
from .acoustics import add_noise, colour, reverberate

SPEEDS = (17, 18.5, 20, 21.5, 23)  # twentieths: a voice played at another speed counts as another speaker
WINDOWS = 24  # for each recording and speed
DIMENSIONS = 64
SHRINKAGE = 0.1
UNITS = 768
EPOCHS, BATCH, FRAMES = 10, 128, 32  # Each step sees so many frames of each window.
MARGIN = 0.15  # by which a window's cosine with its own speaker must lead


def train_voices(recordings: Iterable[Path]) -> Weights:
    """The speaker of a recording is its name up to the first hyphen."""
    random = np.random.default_rng(0)
    extractor = VoiceFeatures()
    speakers: dict[tuple[str, float], list[np.ndarray]] = {}
    previous: tuple[str, Floats] | None = None
    for path in recordings:
        speaker, samples = path.stem.split("-")[0], read_audio(path)
        neighbour = previous[1] if previous and previous[0] != speaker else None
        for speed in SPEEDS:
            played = resample_poly(samples, 40, round(2 * speed))
            frames = extractor.extract(list(_windows(played, neighbour, random)))
            speakers.setdefault((speaker, speed), []).extend(frames.astype(np.float16))
        previous = speaker, samples
    network = fit_network(list(speakers.values()), random)
    projection = fit_projection([pool(np.array(windows, np.float32), network) for windows in speakers.values()])
    return Weights(network | projection, {"backbone": BACKBONE})


def fit_network(speakers: list[list[np.ndarray]], random: np.random.Generator) -> dict[str, np.ndarray]:
    """Takes each speaker's windows, each as (frames, width)."""
    torch.manual_seed(0)
    device = torch_device()
    windows = [window for speaker in speakers for window in speaker]
    labels = np.repeat(np.arange(len(speakers)), list(map(len, speakers)))
    sample = np.concatenate(windows[:: max(1, len(windows) // 500)], dtype=np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-6
    hidden, attention = torch.nn.Linear(len(mean), UNITS), torch.nn.Linear(UNITS, 1, bias=False)
    head = torch.nn.Sequential(torch.nn.BatchNorm1d(UNITS), torch.nn.Dropout(0.3), torch.nn.Linear(UNITS, 128))
    centres = torch.nn.Linear(128, len(speakers), bias=False)
    parameters = torch.nn.ModuleList([hidden, attention, head, centres]).to(device).parameters()
    steps = max(10, EPOCHS * len(windows) // BATCH)
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    for step in range(steps):
        rows = random.integers(len(windows), size=BATCH)
        frames = np.array([windows[row][random.integers(len(windows[row]), size=FRAMES)] for row in rows], np.float32)
        units = hidden(torch.tensor((frames - mean) / spread, device=device)).relu()
        vectors = head((attention(units).softmax(dim=1).mT @ units)[:, 0])
        cosines = functional.normalize(vectors) @ functional.normalize(centres.weight).T
        truth = torch.tensor(labels[rows], device=device)
        margins = MARGIN * min(1, 3 * step / steps) * functional.one_hot(truth, len(speakers))
        optimiser.zero_grad()
        functional.cross_entropy(20 * (cosines - margins), truth).backward()
        optimiser.step()
        schedule.step()
    matrix, bias, query = (part.numpy(force=True) for part in (hidden.weight, hidden.bias, attention.weight))
    return {"hidden": (matrix / spread).T, "hidden_bias": bias - matrix @ (mean / spread), "attention": query[0]}


def fit_projection(speakers: list[Floats]) -> dict[str, np.ndarray]:
    """Takes each speaker's features as (windows, features)."""
    everything = np.concatenate(speakers)
    mean, spread = everything.mean(axis=0), everything.std(axis=0) + 1e-6
    centres = np.stack([(features.mean(axis=0) - mean) / spread for features in speakers])
    residuals = np.concatenate([(features - features.mean(axis=0)) / spread for features in speakers])
    within = residuals.T @ residuals / len(residuals) + SHRINKAGE * np.eye(len(mean))
    _, directions = eigh(centres.T @ centres / len(centres), within)
    return {"mean": mean, "projection": directions[:, -DIMENSIONS:] / spread[:, None]}


def _windows(samples: Floats, neighbour: Floats | None, random: np.random.Generator) -> Iterator[Floats]:
    """Windows of random place and length, each in another room. Those that are mostly silence are drawn again."""
    for _ in range(WINDOWS):
        length = round(RATE * (WINDOW if random.random() < 0.8 else random.uniform(0.5, WINDOW)))
        starts = random.integers(max(1, len(samples) - length), size=2)
        window = max((samples[start : start + length] for start in starts), key=lambda part: np.median(np.abs(part)))
        if random.random() < 0.6:
            window = reverberate(window, random.uniform(0.15, 0.7), random.uniform(-2, 15), random)
        if neighbour is not None and random.random() < 0.25:  # Someone talks further away.
            other = at_talking_level(np.resize(neighbour[random.integers(len(neighbour)) :], len(window)))
            other = reverberate(other, random.uniform(0.3, 0.8), 0, random)
            window = (at_talking_level(window) + other * 10 ** (-random.uniform(12, 25) / 20)).astype(np.float32)
        yield add_noise(colour(window, random.uniform(1, 9), random), random.uniform(8, 40), random)
