"""Cuts speech into slots of half a second, each of one voice, and picks the audio that tells whose voice it is."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..models.activity import FRAME
from ..models.audio import RATE, Floats, at_talking_level
from ..models.tracks import CHUNK, Tracker
from ..models.voices import WINDOW
from .activity import STEP, Activity, runs

# In frames of speech activity:
SLOT = 16
SHORTEST_SPEECH = 5
FULL_WINDOW = round(WINDOW / STEP)
FULL_CHUNK = int(CHUNK / STEP)
AHEAD = 16  # what must have been heard after a slot
STRIDE, SHORTEST_STRIDE = 160, 32  # how far each chunk gets: through a backlog, and at least when live

ACTIVE = 0.4  # the chance from which the tracker's voice counts as speaking
# The price of changing speaker between two slots, in typical distances from a slot to its speaker:
SAME_VOICE, OTHER_VOICE = 0.7, 0.175


@dataclass
class Slot:
    start: float
    end: float
    weight: float  # 1 for a full window. A short one says little of a voice.
    price: float  # of another speaker than in the slot before
    aside: bool  # whether it is spoken over someone who holds the floor


class Slotter:
    """With a tracker, overlapping voices each get slots. Without, each stretch of speech counts as a voice."""

    def __init__(self, activity: Activity, tracker: Tracker | None) -> None:
        self._activity = activity
        self._tracker = tracker
        self._done = 0  # Slots cover all speech before this frame.
        self._last = -1  # the last frame of whoever held the floor

    def skip_to(self, time: float) -> None:
        self._done = round(time / STEP)

    @property
    def needs_audio_from(self) -> float:
        return (self._done - FULL_CHUNK) * STEP

    @property
    def is_due(self) -> bool:
        return self._activity.end / STEP - self._done > STRIDE + AHEAD

    def cut(self, *, flush: bool) -> list[tuple[Slot, Floats]]:
        """The slots in the speech heard since the last call, each with its audio."""
        now = round(self._activity.end / STEP)
        limit = now if flush else now - AHEAD
        if limit - self._done < (1 if flush else SHORTEST_STRIDE):
            return []
        edges = np.linspace(self._done, limit, -(-(limit - self._done) // STRIDE) + 1).astype(int).tolist()
        self._done = limit
        strides = [
            (first, after, max(0, min(now, (first + after + FULL_CHUNK) // 2) - FULL_CHUNK))
            for first, after in pairwise(edges)
            if self._activity.speech((first - FULL_WINDOW) * STEP, (after + FULL_WINDOW) * STEP)
        ]
        chunks = [self._activity.samples(start * STEP, (start + FULL_CHUNK) * STEP) for _, _, start in strides]
        voices = self._voices(chunks, [start for _, _, start in strides])
        return [
            found
            for stride, chunk, active in zip(strides, chunks, voices, strict=True)
            for found in self._slots(*stride, chunk.reshape(-1, FRAME), active)
        ]

    def _voices(self, chunks: list[Floats], starts: list[int]) -> list[np.ndarray]:
        """For each chunk, whether each voice is active, as (frames, voices)."""
        size = round(CHUNK * RATE)
        whole = [np.pad(at_talking_level(chunk), (0, size - len(chunk))) for chunk in chunks]
        tracked = self._tracker.track(whole) if self._tracker and chunks else None
        voices = []
        for index, (chunk, start) in enumerate(zip(chunks, starts, strict=True)):
            frames, span = np.arange(len(chunk) // FRAME), (start * STEP, (start + FULL_CHUNK) * STEP)
            if tracked is not None:
                active = tracked[index][((frames + 0.5) * FRAME / size * len(tracked[index])).astype(int)] > ACTIVE
                voices.append(active & ~self._activity.elsewhere(*span)[:, None])
            else:
                edges = np.rint(np.reshape(self._activity.spans(*span, bridge=2.5 * STEP), (-1, 2)) / STEP) - start
                voices.append((edges[:, 0] <= frames[:, None]) & (frames[:, None] < edges[:, 1]))
        return voices

    def _slots(
        self, first: int, after: int, start: int, audio: Floats, active: np.ndarray
    ) -> list[tuple[Slot, Floats]]:
        """Those between two frames, from a chunk that begins at frame `start`."""
        stretches = [(begin, stop, voice) for voice, on in enumerate(active.T) for begin, stop in runs(on)]
        floor = np.full(len(active), -1)
        for begin, stop, voice in sorted(stretches, key=lambda stretch: stretch[1] - stretch[0]):
            active[begin:stop, voice] = stop - begin >= SHORTEST_SPEECH
            if stop - begin >= SHORTEST_SPEECH:
                floor[begin:stop] = voice  # Of two at once, the one who speaks for longer holds it.
        alone = active & (active.sum(axis=1, keepdims=True) == 1)
        places = [
            (low, high, voice, aside)
            for voice, on in enumerate(active.T)
            for aside in (False, True)
            for begin, stop in runs((on & ((floor != voice) == aside))[first - start : after - start]) + first - start
            for low, high in pairwise(np.linspace(begin, stop, max(1, round((stop - begin) / SLOT)) + 1).astype(int))
        ]
        slots = []
        for low, high, voice, aside in sorted(places):
            clear = np.flatnonzero(alone[:, voice])
            usable = clear if len(clear) >= SLOT // 2 else np.flatnonzero(active[:, voice])
            window = np.sort(usable[np.abs(usable - (low + high - 1) / 2).argsort(kind="stable")[:FULL_WINDOW]])
            before = self._last - start
            goes_on = before >= 0 and (active[before, voice] or (not self._tracker and low - before < SLOT))
            weight = (min(len(clear) + 1, len(window)) / FULL_WINDOW) ** 2
            begin, stop = float((start + low) * STEP), float((start + high) * STEP)
            slots.append(
                (Slot(begin, stop, weight, SAME_VOICE if goes_on else OTHER_VOICE, aside), audio[window].ravel())
            )
            self._last = self._last if aside else start + high - 1
        return slots
