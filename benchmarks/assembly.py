"""Assembles test meetings from recordings of single speakers."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from giron.models.audio import RATE, read_audio

Clips = dict[str, list[tuple[Path, str]]]  # by speaker: a recording and its text


@dataclass
class Assembled:
    samples: np.ndarray
    turns: list[dict]
    text: str


def _clips(table: Path, folder: Path, speaker: str, text: str) -> Clips:
    clips = defaultdict(list)
    with table.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            clips[row[speaker]].append((folder / row["path"], row[text]))
    return dict(sorted(clips.items()))


def librispeech(folder: Path) -> Clips:
    return _clips(folder / "manifest.tsv", folder, "speaker", "text")


def common_voice(folder: Path, *, tuning: bool = False) -> Clips:
    """Speakers with eight clips or more. Every second one is for tuning, and the others for reporting."""
    clips = _clips(folder / "validated.tsv", folder / "clips", "client_id", "sentence")
    return dict([item for item in clips.items() if len(item[1]) >= 8][int(tuning) :: 2])


def assemble(clips: Clips, speakers: int, seed: int, longest_turn: float | None = None) -> Assembled:
    """Speakers take four to eight turns each, in random order. Cutting turns short leaves the text out."""
    random = np.random.default_rng(seed)
    plan = [
        (str(name), *clips[name][index])
        for name in random.choice(list(clips), speakers, replace=False)
        for index in random.permutation(len(clips[name]))[: random.integers(4, 9)]
    ]
    pieces, turns, texts, clock = [], [], [], 0.0
    for name, path, text in (plan[index] for index in random.permutation(len(plan))):
        samples = _trim(read_audio(path))
        if longest_turn:
            samples = samples[: round(random.uniform(2, longest_turn) * RATE)]
        pause = np.zeros(round(random.uniform(0.1, 0.8) * RATE), np.float32)
        pieces += [samples * (0.05 / samples.std()), pause]
        turns.append({"speaker": name, "start": clock, "end": clock + len(samples) / RATE})
        texts.append("" if longest_turn else text)
        clock += (len(samples) + len(pause)) / RATE
    samples = np.concatenate(pieces)
    return Assembled(samples + random.normal(0, 0.001, len(samples)).astype(np.float32), turns, " ".join(texts))


def _trim(samples: np.ndarray) -> np.ndarray:
    loudness = samples[: len(samples) // 800 * 800].reshape(-1, 800).std(axis=1)
    loud = np.flatnonzero(np.convolve(loudness > 0.12 * np.quantile(loudness, 0.95), np.ones(3), "same") >= 3)
    return samples[max(0, loud[0] - 4) * 800 : (loud[-1] + 5) * 800]
