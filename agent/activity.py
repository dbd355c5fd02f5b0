"""Speech activity: the audio that is still needed, and where in it someone of the group speaks."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from ..models.activity import FRAME, ActivityState, Detector
from ..models.audio import RATE, SILENCE, Floats
from .room import Room

STEP = FRAME / RATE  # seconds
ONSET, OFFSET = 0.35, 0.15  # probabilities at which speech starts and stops
# The detector misses quiet speech, so it hears the audio raised until the recent peak is at this level.
PEAK, MOST_GAIN = 0.2, 100.0
PEAK_DECAY = 0.5 ** (STEP / 15)
LEVEL = 6  # frames over which a level is measured
NEAR = 25  # So many frames around one that is loud enough are the group's too.

Span = tuple[float, float]


def runs(flags: np.ndarray) -> np.ndarray:
    """Where each run of true flags starts and stops, as (runs, 2)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


class Activity:
    def __init__(self, detector: Detector, start: float = 0.0) -> None:
        self._detector = detector
        self._state = ActivityState()
        self._first = round(start / STEP)  # the first frame held
        self._samples = SILENCE
        self._chances = SILENCE
        self._voiced = self._loud = self._far = self._speech = np.zeros(0, bool)
        self.room = Room()
        self._powers = np.zeros(LEVEL - 1)
        self._speaking = False
        self._peak = PEAK / 10

    @property
    def end(self) -> float:
        return (self._first + len(self._speech)) * STEP

    def hear(self, samples: Floats) -> None:
        self._samples = np.concatenate([self._samples, samples])
        fresh = self._samples[len(self._speech) * FRAME : len(self._samples) // FRAME * FRAME]
        if not len(fresh):
            return
        chances, self._state = self._detector.detect(self._raised(fresh), self._state)
        speech = np.empty(len(chances), bool)
        for index, chance in enumerate(chances.tolist()):
            speech[index] = self._speaking = chance > (OFFSET if self._speaking else ONSET)
        self._chances = np.concatenate([self._chances, chances])
        powers = np.concatenate([self._powers, fresh.reshape(-1, FRAME).var(axis=1)])
        levels, self._powers = 10 * np.log10(np.convolve(powers, np.ones(LEVEL), "valid") + 1e-12), powers[1 - LEVEL :]
        self._voiced = np.concatenate([self._voiced, speech])
        self._loud = np.concatenate([self._loud, levels > self.room.bars(levels, speech)])
        self._far = np.logical_not(maximum_filter1d(self._loud, NEAR))
        self._speech = self._voiced & ~self._far

    def forget(self, before: float) -> None:
        count = self._index(before)
        self._first += count
        self._samples = self._samples[count * FRAME :]
        self._chances, self._voiced, self._loud = self._chances[count:], self._voiced[count:], self._loud[count:]
        self._far, self._speech = self._far[count:], self._speech[count:]

    def samples(self, start: float, end: float) -> Floats:
        return self._samples[self._index(start) * FRAME : self._index(end) * FRAME]

    def spans(self, start: float, end: float, bridge: float = 0.0) -> list[Span]:
        """The stretches of speech between two times, joined across gaps up to `bridge`."""
        first = self._index(start)
        spans: list[Span] = []
        for begin, stop in ((runs(self._speech[first : self._index(end)]) + first + self._first) * STEP).tolist():
            if spans and begin - spans[-1][1] <= bridge:
                begin = spans.pop()[0]
            spans.append((begin, stop))
        return spans

    def speech(self, start: float, end: float) -> float:
        """The seconds of speech between two times."""
        return int(self._speech[self._index(start) : self._index(end)].sum()) * STEP

    def elsewhere(self, start: float, end: float) -> np.ndarray:
        """For each frame between two times, whether what is heard in it comes from other tables."""
        return self._far[self._index(start) : self._index(end)]

    def quietest(self, start: float, end: float, width: float) -> float:
        """The time in a range whose surroundings are least like speech: the safest place for a cut."""
        first, last = self._index(start), self._index(end)
        loudness = self.samples(start, end).reshape(-1, FRAME).std(axis=1)
        cost = self._chances[first:last] + 0.2 * loudness / (loudness.mean() + 1e-9)
        count = max(1, round(width / STEP))
        best = int(np.convolve(cost, np.ones(count), "valid").argmin())
        return (self._first + first + best + count // 2) * STEP

    def _raised(self, samples: Floats) -> Floats:
        frames = samples.reshape(-1, FRAME)
        gains = np.empty((len(frames), 1), np.float32)
        for index, loudness in enumerate(frames.std(axis=1).tolist()):
            self._peak = max(loudness, self._peak * PEAK_DECAY, PEAK / MOST_GAIN)
            gains[index] = PEAK / self._peak
        return (frames * gains).ravel()

    def _index(self, time: float) -> int:
        return min(max(0, round(time / STEP) - self._first), len(self._speech))
