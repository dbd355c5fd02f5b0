"""Assembles test meetings from recordings of single speakers.

Every second speaker of each corpus served for tuning, and is left out unless asked for.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cases import Case, read_table
from giron.models.audio import RATE, at_talking_level, read_audio


@dataclass(frozen=True)
class Corpus:
    name: str
    language: str
    clips: dict[str, list[tuple[Path, str]]]  # with their text, by speaker


def librispeech(folder: Path, *, tuning: bool = False) -> Corpus:
    return Corpus("LibriSpeech", "en", _clips(folder / "manifest.tsv", folder, "speaker", "text", 1, tuning))


def common_voice(folder: Path, *, tuning: bool = False) -> Corpus:
    clips = _clips(folder / "validated.tsv", folder / "clips", "client_id", "sentence", 8, tuning)
    return Corpus("Common Voice", "ja", clips)


def assemble(corpus: Corpus, speakers: int, seed: int, *, whole: bool = False, pause: float = 0.8) -> Case:
    """Speakers take four to eight turns each, in random order, with pauses of up to `pause` seconds.

    Unless `whole`, a turn is cut to at most 3 to 10 s, and so says less than its text.
    """
    random = np.random.default_rng(seed)
    plan = [
        (str(name), *corpus.clips[name][index])
        for name in random.choice(list(corpus.clips), speakers, replace=False)
        for index in random.permutation(len(corpus.clips[name]))[: random.integers(4, 9)]
    ]
    pieces, turns, clock = [], [], 0.0
    for name, path, text in (plan[index] for index in random.permutation(len(plan))):
        samples = _trim(read_audio(path))[: None if whole else round(random.uniform(3, 10) * RATE)]
        silence = np.zeros(round(random.uniform(0.1, pause) * RATE), np.float32)
        pieces += [at_talking_level(samples), silence]
        turns.append({"speaker": name, "start": clock, "end": clock + len(samples) / RATE, "text": text})
        clock += (len(samples) + len(silence)) / RATE
    samples = np.concatenate(pieces)
    samples += random.normal(0, 0.001, len(samples)).astype(np.float32)
    return Case(f"{corpus.name}, {speakers} voices", corpus.language, samples, turns, turns)


def _clips(table: Path, folder: Path, speaker: str, text: str, fewest: int, tuning: bool) -> dict:
    clips = defaultdict(list)
    for row in read_table(table):
        clips[row[speaker]].append((folder / row["path"], row[text]))
    return dict([item for item in sorted(clips.items()) if len(item[1]) >= fewest][tuning::2])


def _trim(samples: np.ndarray) -> np.ndarray:
    loudness = samples[: len(samples) // 800 * 800].reshape(-1, 800).std(axis=1)
    loud = np.flatnonzero(np.convolve(loudness > 0.12 * np.quantile(loudness, 0.95), np.ones(3), "same") >= 3)
    return samples[max(0, loud[0] - 4) * 800 : (loud[-1] + 5) * 800]
