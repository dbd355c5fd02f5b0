"""Speakers: who spoke when, revised as more of each voice is heard.

Speech is cut into slots of half a second, each with an embedding of the voice around it. The recent slots are clustered
again every few seconds, together with a few older ones of each speaker so that someone who returns keeps their label.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..models.audio import Floats
from ..models.records import Turn
from ..models.voices import WINDOW, Embedder
from .activity import STEP, Activity, Span
from .clustering import Voices, assign, cluster
from .events import Turns

SLOT = 16 * STEP
SHORTEST_SPEECH = 0.15  # seconds
TURN_GAP = 1.2  # A shorter pause lies within a turn.
TURN_MARGIN = 0.12  # Speech starts a little before it is detected.
REVISABLE = 1000  # slots
KEPT = 100  # older slots of each speaker
RECLUSTER_EVERY = 8  # slots


@dataclass
class _Slot:
    number: int
    start: float
    end: float
    window: Span
    vector: Floats
    speaker: int = 0  # none yet


class Diarizer:
    def __init__(self, embedder: Embedder, activity: Activity) -> None:
        self._embedder = embedder
        self._activity = activity
        self._numbers = count(1)
        self._done = 0.0  # Slots cover all speech before this time.
        self._slots: list[_Slot] = []
        self._kept: dict[int, list[_Slot]] = {}
        self._turns: dict[str, Turn] = {}
        self._unclustered = 0
        self.revisable_from = 0.0  # Earlier labels are fixed.

    @property
    def needs_audio_from(self) -> float:
        return self._done - 2 * WINDOW

    @property
    def is_due(self) -> bool:
        return self._activity.end - self._done > 4 * WINDOW

    def advance(self, *, flush: bool) -> Turns | None:
        """Takes in the speech heard since the last call, and returns the turns that changed."""
        fresh = self._new_slots(flush)
        self._slots += fresh
        self._unclustered += len(fresh)
        if not fresh and not (flush and self._unclustered):
            return None
        if flush or self._unclustered >= RECLUSTER_EVERY or len(self._slots) == len(fresh):
            self._recluster()
        else:
            self._extend(fresh)
        return self._update_turns()

    def speaker_at(self, start: float, end: float) -> str:
        """Who speaks most between two times, or else nearest to them."""
        if not self._slots:
            return "S1"
        first = max(0, bisect_left(self._slots, start, key=lambda slot: slot.end) - 1)
        near = self._slots[first : bisect_left(self._slots, end, key=lambda slot: slot.start) + 1]
        overlaps = [min(end, slot.end) - max(start, slot.start) for slot in near]
        shares: dict[int, float] = {near[int(np.argmax(overlaps))].speaker: 1e-6}
        for slot, overlap in zip(near, overlaps, strict=True):
            shares[slot.speaker] = shares.get(slot.speaker, 0) + max(0, overlap)
        return f"S{max(shares, key=shares.__getitem__)}"

    def _new_slots(self, flush: bool) -> list[_Slot]:
        now = self._activity.end
        places: list[tuple[float, float, Span]] = []
        for begin, stop in self._activity.spans(self.needs_audio_from, now, bridge=2 * STEP):
            over = flush or stop < now - 2.5 * STEP
            start = max(begin, self._done)
            while stop - begin >= SHORTEST_SPEECH and stop - start > STEP / 2:
                end = stop if over and stop - start < 1.5 * SLOT else start + SLOT
                low = max(begin, (start + end - WINDOW) / 2)
                if not over and low + WINDOW > stop:
                    break
                places.append((start, end, (max(begin, min(low, stop - WINDOW)), min(stop, low + WINDOW))))
                self._done = start = end
        self._done = max(self._done, now - 2 * WINDOW)
        if not places:
            return []
        vectors = self._embedder.embed([self._activity.samples(*window) for _, _, window in places])
        return [_Slot(next(self._numbers), *place, vector) for place, vector in zip(places, vectors, strict=True)]

    def _known(self) -> list[_Slot]:
        return [*(slot for kept in self._kept.values() for slot in kept), *self._slots]

    def _extend(self, fresh: list[_Slot]) -> None:
        """Gives new slots to the speakers already found."""
        known = self._known()
        speakers = sorted({slot.speaker for slot in known} - {0})
        centres = np.stack([np.mean([s.vector for s in known if s.speaker == one], axis=0) for one in speakers])
        labels = assign(_voices(self._slots[-len(fresh) - RECLUSTER_EVERY :]), centres)
        for slot, label in zip(fresh, labels[-len(fresh) :], strict=True):
            slot.speaker = speakers[label]

    def _recluster(self) -> None:
        known = self._known()
        labels = cluster(_voices(known)).tolist()
        # Each cluster takes the name that most of its slots had, and a new one takes the lowest name that is free.
        agreement = np.zeros((max(labels) + 1, max(slot.speaker for slot in known) + 1))
        np.add.at(agreement, (labels, [slot.speaker for slot in known]), 1)
        agreement[:, 0] = 0
        pairs = zip(*linear_sum_assignment(agreement, maximize=True), strict=True)
        names = {int(label): int(name) for label, name in pairs if agreement[label, name]}
        for label in dict.fromkeys(labels):
            if label not in names:
                names[label] = next(name for name in count(1) if name not in {*names.values(), *self._kept})
        for slot, label in zip(self._slots, labels[-len(self._slots) :], strict=True):
            slot.speaker = names[label]
        self._unclustered = 0

    def _update_turns(self) -> Turns | None:
        """Also fixes the oldest turns, while there are more slots than can be revised."""
        runs: list[list[_Slot]] = []
        for slot in self._slots:
            last = runs[-1][-1] if runs and len(runs[-1]) < REVISABLE // 2 else None
            if last and last.speaker == slot.speaker and slot.start - last.end <= TURN_GAP:
                runs[-1].append(slot)
            else:
                runs.append([slot])
        turns: dict[str, Turn] = {}
        end = self.revisable_from
        for run in runs:
            start, end = max(end, run[0].start - TURN_MARGIN), run[-1].end
            id_ = f"t{run[0].number}"
            turns[id_] = Turn(id=id_, speaker=f"S{run[0].speaker}", start=round(start, 2), end=round(end, 2))
        changed = [turn for turn in turns.values() if self._turns.get(turn.id) != turn]
        removed = [id_ for id_ in self._turns if id_ not in turns]
        self._turns = turns
        while len(self._slots) > REVISABLE:
            self._fix(runs.pop(0))
        return Turns(turns=changed, removed=removed) if changed or removed else None

    def _fix(self, run: list[_Slot]) -> None:
        del self._turns[f"t{run[0].number}"], self._slots[: len(run)]
        self.revisable_from = run[-1].end
        self._kept[run[0].speaker] = (self._kept.get(run[0].speaker, []) + run)[-KEPT:]


def _voices(slots: list[_Slot]) -> Voices:
    return Voices(np.stack([slot.vector for slot in slots]), np.array([slot.window for slot in slots]))
