"""Stand-ins for the speech models. A word is a square wave whose height names it and its speaker."""

import numpy as np
from giron.models.activity import FRAME
from giron.models.audio import RATE
from giron.models.bundle import SpeechModels
from giron.models.records import Word

WORD = 10 * FRAME  # samples
SPEAKERS = 8


def say(script):
    """Takes (speaker, number of words, pause after them in seconds). Returns the audio and each word's speaker."""
    pieces, speakers = [np.zeros(FRAME, np.float32)], []
    for speaker, count, pause in script:
        for _ in range(count):
            height = ((len(speakers) % 500 + 500) * SPEAKERS + speaker) / 32768
            pieces.append(np.resize(np.float32([height, -height]), WORD))
            speakers.append(speaker)
        pieces.append(np.zeros(round(pause * RATE / FRAME) * FRAME, np.float32))
    return np.concatenate(pieces), speakers


def spoken(count):
    return [f"w{index % 500}" for index in range(count)]


def _codes(samples):
    return np.rint(np.abs(samples[::FRAME]) * 32768).astype(int)


class Detector:
    def detect(self, samples, state):
        return np.float32(samples[::FRAME] != 0), state


class Recogniser:
    """Like Whisper, it garbles a word that the end of the clip cuts into."""

    name = label = "fake"

    def __init__(self, odds=-9.0):
        self.odds, self.batches = odds, []

    def japanese_odds(self, samples):
        return self.odds

    def recognise(self, clips):
        self.batches.append([len(clip.samples) / RATE for clip in clips])
        return [self._words(clip) for clip in clips]

    def _words(self, clip):
        codes = _codes(clip.samples)
        edges = np.flatnonzero(np.diff(codes, prepend=-1, append=-1))
        words = []
        for first, after in zip(edges, edges[1:], strict=False):  # noqa: RUF007
            frames = after - first
            if codes[first] and (frames > 5 or (frames == 5 and first == 0)):
                text = f"w{codes[first] // SPEAKERS - 500}" if frames == 10 or first == 0 else "cut"
                words.append(Word(text=text, start=first * FRAME / RATE, end=after * FRAME / RATE))
        return words[len(clip.known.split()) :]


class Embedder:
    name = "fake"

    def __init__(self):
        self.random = np.random.default_rng(0)

    def embed(self, windows):
        shares = [np.bincount(c[c > 0] % SPEAKERS, minlength=32) / max(1, (c > 0).sum()) for c in map(_codes, windows)]
        vectors = np.float32(shares + self.random.normal(0, 0.1, (len(windows), 32)))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def speech_models(recogniser=None, tracker=None):
    return SpeechModels(Detector(), recogniser or Recogniser(), Embedder(), tracker)
