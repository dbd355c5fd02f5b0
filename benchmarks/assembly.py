"""Assembles test meetings from recordings of single speakers."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from giron.models.audio import RATE, at_talking_level, read_audio

Clips = dict[str, list[Path]]  # by speaker


@dataclass
class Assembled:
    samples: np.ndarray
    turns: list[dict]


def _clips(table: Path, folder: Path, speaker: str) -> Clips:
    clips = defaultdict(list)
    with table.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            clips[row[speaker]].append(folder / row["path"])
    return dict(sorted(clips.items()))


def librispeech(folder: Path) -> Clips:
    return _clips(folder / "manifest.tsv", folder, "speaker")


def common_voice(folder: Path) -> Clips:
    """Every second speaker with eight clips or more. The clustering was tuned on the others."""
    clips = _clips(folder / "validated.tsv", folder / "clips", "client_id")
    return dict([item for item in clips.items() if len(item[1]) >= 8][::2])


def assemble(clips: Clips, speakers: int, seed: int) -> Assembled:
    """Speakers take four to eight turns each, in random order, cut to at most 3 to 10 s."""
    random = np.random.default_rng(seed)
    plan = [
        (str(name), clips[name][index])
        for name in random.choice(list(clips), speakers, replace=False)
        for index in random.permutation(len(clips[name]))[: random.integers(4, 9)]
    ]
    pieces, turns, clock = [], [], 0.0
    for name, path in (plan[index] for index in random.permutation(len(plan))):
        samples = _trim(read_audio(path))[: round(random.uniform(3, 10) * RATE)]
        pause = np.zeros(round(random.uniform(0.1, 0.8) * RATE), np.float32)
        pieces += [at_talking_level(samples), pause]
        turns.append({"speaker": name, "start": clock, "end": clock + len(samples) / RATE})
        clock += (len(samples) + len(pause)) / RATE
    samples = np.concatenate(pieces)
    return Assembled(samples + random.normal(0, 0.001, len(samples)).astype(np.float32), turns)


def _trim(samples: np.ndarray) -> np.ndarray:
    loudness = samples[: len(samples) // 800 * 800].reshape(-1, 800).std(axis=1)
    loud = np.flatnonzero(np.convolve(loudness > 0.12 * np.quantile(loudness, 0.95), np.ones(3), "same") >= 3)
    return samples[max(0, loud[0] - 4) * 800 : (loud[-1] + 5) * 800]
