"""Speakers: who spoke when, revised as more of each voice is heard.

Each slot of speech has an embedding of its voice. The recent slots are clustered again every few seconds, together with
a few older ones of each speaker so that someone who returns keeps their label.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..models.activity import FRAME
from ..models.audio import Floats
from ..models.records import Turn
from ..models.tracks import Tracker
from ..models.voices import Embedder
from .activity import Activity
from .clustering import Voices, assign, cluster
from .events import Turns
from .slots import FULL_WINDOW, SAME_VOICE, SLOT, Slot, Slotter

TURN_GAP = 1.2  # A shorter pause lies within a turn, unless someone else speaks in it.
TURN_MARGIN = 0.12  # Without a tracker, speech starts a little before it is detected.
REVISABLE = 1000  # slots
KEPT = 100  # older slots of each speaker
RECLUSTER_EVERY = 8  # slots


@dataclass
class _Heard(Slot):
    number: int
    vector: Floats
    speaker: int = 0  # none yet


class Diarizer:
    def __init__(
        self, embedder: Embedder, activity: Activity, tracker: Tracker | None = None, speakers: int | None = None
    ) -> None:
        self._embedder = embedder
        self._slotter = Slotter(activity, tracker)
        self._margin = 0 if tracker else TURN_MARGIN
        self._stated = speakers
        self._numbers = count(1)
        self._slots: list[_Heard] = []  # of whoever holds the floor
        self._asides: list[_Heard] = []
        self._kept: dict[int, list[_Heard]] = {}
        self._centres: dict[int, Floats] = {}
        self._turns: dict[str, Turn] = {}
        self._former: list[Turn] = []
        self._unclustered = 0
        self.revisable_from = 0.0  # Earlier labels are fixed.

    @property
    def needs_audio_from(self) -> float:
        return self._slotter.needs_audio_from

    @property
    def is_due(self) -> bool:
        return self._slotter.is_due

    def resume(self, turns: list[Turn], since: float, voices: dict[str, Floats]) -> None:
        """Goes on after these turns. Those from `since` on are found again. `voices` has each label's earlier talk."""
        self._numbers = count(1 + max((int(turn.id[1:]) for turn in turns), default=0))
        self._turns = {turn.id: turn for turn in turns if turn.start >= since}
        self._former, self.revisable_from = list(self._turns.values()), since
        self._slotter.skip_to(since)
        size, step = FULL_WINDOW * FRAME, SLOT * FRAME
        for speaker, audio in voices.items():
            windows = [audio[first : first + size] for first in range(0, len(audio) - size + 1, step)][-KEPT:]
            kept = self._embed([(Slot(0, 0, 1, SAME_VOICE if n else 0, False), w) for n, w in enumerate(windows)])
            self._kept[int(speaker[1:])] = [replace(slot, speaker=int(speaker[1:])) for slot in kept]

    def advance(self, *, flush: bool) -> Turns | None:
        """Takes in the speech heard since the last call, and returns the turns that changed."""
        heard = self._embed(self._slotter.cut(flush=flush))
        fresh = [slot for slot in heard if not slot.aside]
        for slot, turn in product(fresh, self._former):  # so that each voice keeps its label
            if turn.start <= (slot.start + slot.end) / 2 <= turn.end:
                slot.speaker = int(turn.speaker[1:])
        self._former = []
        self._slots += fresh
        self._asides += [slot for slot in heard if slot.aside]
        self._unclustered += len(fresh)
        if not fresh and not (flush and self._unclustered):
            return None
        if flush or self._unclustered >= RECLUSTER_EVERY or not self._centres:
            self._recluster(last=flush)
        else:
            self._extend(fresh)
        self._label_asides()
        return self._update_turns()

    def speaker_at(self, start: float, end: float) -> str:
        """Who holds the floor most between two times, or else nearest to them."""
        if not self._slots:
            return "S1"
        first = max(0, bisect_left(self._slots, start, key=lambda slot: slot.end) - 1)
        near = self._slots[first : bisect_left(self._slots, end, key=lambda slot: slot.start) + 1]
        overlaps = [min(end, slot.end) - max(start, slot.start) for slot in near]
        shares: dict[int, float] = {near[overlaps.index(max(overlaps))].speaker: 1e-6}
        for slot, overlap in zip(near, overlaps, strict=True):
            shares[slot.speaker] = shares.get(slot.speaker, 0) + max(0, overlap)
        return f"S{max(shares, key=shares.__getitem__)}"

    def _embed(self, slots: list[tuple[Slot, Floats]]) -> list[_Heard]:
        windows = {audio.tobytes(): audio for _, audio in slots}  # Neighbours often share one.
        vectors = dict(zip(windows, self._embedder.embed(list(windows.values())), strict=True)) if slots else {}
        return [_Heard(**vars(s), number=next(self._numbers), vector=vectors[audio.tobytes()]) for s, audio in slots]

    def _extend(self, fresh: list[_Heard]) -> None:
        """Gives new slots to the speakers already found."""
        speakers = list(self._centres)
        labels = assign(_voices(self._slots[-len(fresh) - RECLUSTER_EVERY :]), np.stack([*self._centres.values()]))
        for slot, label in zip(fresh, labels[-len(fresh) :], strict=True):
            slot.speaker = speakers[label]

    def _recluster(self, *, last: bool) -> None:
        known = [*(slot for kept in self._kept.values() for slot in kept), *self._slots]
        voices = _voices(known)
        labels = cluster(voices, self._stated, complete=last).tolist()
        # Each cluster takes the name that most of its slots had, and a new one takes the lowest name that is free.
        agreement = np.zeros((max(labels) + 1, max(slot.speaker for slot in known) + 1))
        np.add.at(agreement, (labels, [slot.speaker for slot in known]), 1)
        agreement[:, 0] = 0
        pairs = zip(*linear_sum_assignment(agreement, maximize=True), strict=True)
        names = {int(label): int(name) for label, name in pairs if agreement[label, name]}
        for label in dict.fromkeys(labels):
            if label not in names:
                taken = {*names.values(), *([] if self._stated else self._kept)}
                names[label] = next(name for name in count(1) if name not in taken)
        for slot, label in zip(self._slots, labels[-len(self._slots) :], strict=True):
            slot.speaker = names[label]
        sums = {name: (voices.weights * np.equal(labels, label)) @ voices.vectors for label, name in names.items()}
        self._centres = {name: centre / np.linalg.norm(centre) for name, centre in sums.items()}
        self._unclustered = 0

    def _label_asides(self) -> None:
        """Each goes to the likest speaker who doesn't hold the floor."""
        for aside in self._asides:
            holder = self._slots[bisect_right(self._slots, aside.start, key=lambda slot: slot.start) - 1].speaker
            fits = {name: float(centre @ aside.vector) for name, centre in self._centres.items() if name != holder}
            aside.speaker = max(fits, key=fits.__getitem__, default=0)

    def _update_turns(self) -> Turns | None:
        """Also fixes the oldest turns, while there are more slots than can be revised."""
        runs = self._runs()
        turns: dict[str, Turn] = {}
        end = self.revisable_from
        for run in runs:
            start = min(run[0].start, max(end, run[0].start - self._margin))
            id_, end = f"t{run[0].number}", run[-1].end
            turns[id_] = Turn(id=id_, speaker=f"S{run[0].speaker}", start=round(start, 2), end=round(end, 2))
        changed = [turn for turn in turns.values() if self._turns.get(turn.id) != turn]
        removed = [id_ for id_ in self._turns if id_ not in turns]
        self._turns = turns
        while len(self._slots) > REVISABLE:
            self._fix(runs.pop(0))
        return Turns(turns=changed, removed=removed) if changed or removed else None

    def _runs(self) -> list[list[_Heard]]:
        """Each turn's slots, in the order of their starts."""
        runs: list[list[_Heard]] = []
        latest: dict[int, list[_Heard]] = {}
        holder = 0  # of the floor
        for slot in sorted([*self._slots, *(aside for aside in self._asides if aside.speaker)], key=lambda s: s.start):
            run = latest.get(slot.speaker, [])
            interrupted = run and holder != slot.speaker and slot.start - run[-1].end > 0.1
            if run and len(run) < REVISABLE // 2 and slot.start - run[-1].end <= TURN_GAP and not interrupted:
                run.append(slot)
            else:
                runs.append([slot])
                latest[slot.speaker] = runs[-1]
            holder = holder if slot.aside else slot.speaker
        return runs

    def _fix(self, run: list[_Heard]) -> None:
        del self._turns[f"t{run[0].number}"]
        fixed = {slot.number for slot in run}
        self._slots, self._asides = ([s for s in lane if s.number not in fixed] for lane in (self._slots, self._asides))
        self.revisable_from = max(self.revisable_from, run[-1].end)
        kept = self._kept.get(run[0].speaker, []) + [slot for slot in run if not slot.aside]
        self._kept[run[0].speaker] = kept[-KEPT:]


def _voices(slots: list[_Heard]) -> Voices:
    weights, prices = np.array([(slot.weight, slot.price) for slot in slots]).T
    return Voices(np.stack([slot.vector for slot in slots]), weights, prices)
