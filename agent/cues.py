"""Cues: short hints to the group, each with its evidence. Constant meters distract, so at most one a minute."""

import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..models.audio import Floats
from ..models.language import language_of
from ..models.linear import unit
from ..models.moves import MOVES, moves
from ..models.records import CLAIMS, Cue, CueKind, Segment, Speaker, Utterance
from ..models.text import Line, likeness, meaning
from .figures import takes_floor
from .quality import is_poor
from .wording import WORDING

# In seconds:
GAP = 60
AGAIN = 300  # before a cue of one kind about one person or matter is repeated
MEMORY = 180
HANGING = 20, 80  # the age of a question that is pointed out
FLOOR = 90
SILENT = 180
STALLED = 60
DRIFT = 60

FLOOR_SHARE = 0.8
TAKEN_UP = 0.5  # the cosine from which a reply is on the question's subject
ON_THEME = 0.25, 0.4  # the cosine from which talk is on the theme: as a whole, or by one utterance
_CONCLUDES = MOVES.index("conclusion")


class _Said(NamedTuple):
    utterance: Utterance
    line: Line
    start: float
    end: float


class _Hint(NamedTuple):
    kind: CueKind
    evidence: list[Utterance]
    speaker: str | None = None
    matter: str = ""


class Prompter:
    def __init__(self, theme: Floats | None, minutes: float | None) -> None:
        self._theme = None if theme is None else unit(theme)
        self._limit = 60 * minutes if minutes else math.inf
        self._recent: deque[_Said] = deque(maxlen=300)
        self._latest: dict[str, _Said] = {}  # what each speaker last contributed, once it has left `_recent`
        self._speakers: dict[str, Speaker] = {}
        self._segment: Segment | None = None
        self._given: dict[tuple[str, str], float] = {}
        self._count, self._last = 0, -math.inf

    def recall(self, cues: Iterable[Cue]) -> None:
        for cue in cues:
            self._given[cue.kind, cue.speaker or ""] = self._last = cue.time
            self._count += 1

    def know(self, record: Speaker | Segment | Utterance) -> None:
        """Takes a new or revised record. An utterance must have been heard before."""
        if isinstance(record, Speaker):
            self._speakers[record.id] = record
        elif isinstance(record, Segment):
            self._segment = record
        else:
            for index, said in enumerate(self._recent):
                if said.utterance.id == record.id:
                    self._recent[index] = said._replace(utterance=record)
                    break

    def hear(self, utterance: Utterance, line: Line) -> None:
        if utterance.start is None:
            return
        self._recent.append(said := _Said(utterance, line, utterance.start, utterance.end or utterance.start))
        while self._recent[0].end < said.start - MEMORY or len(self._recent) == self._recent.maxlen:
            if takes_floor((old := self._recent.popleft()).utterance) and len(old.line.words) > 3:
                self._latest[old.utterance.speaker] = old

    def cue(self, now: float) -> Cue | None:
        """The most pressing one. The minute before the one on time is kept free for it."""
        warning = self._limit - max(60, 0.15 * self._limit) if self._limit < math.inf else math.inf
        if now - self._last < GAP or not self._recent or warning - GAP < now < warning:
            return None
        recent = [said for said in self._recent if self._who(said)]
        hints = self._on_time(now, warning)
        if recent and not is_poor([said.line for said in recent if said.end > now - DRIFT]):
            hints = (*hints, *self._on_talk(recent, now), *self._on_people(recent, now), *self._on_segment(recent))
        for hint in hints:
            if now - self._given.get(key := (hint.kind, hint.speaker or hint.matter), -math.inf) >= AGAIN:
                self._given = {old: time for old, time in self._given.items() if now - time < AGAIN or old[0] == "time"}
                self._given[key] = self._last = now
                self._count += 1
                return self._worded(hint, now)
        return None

    def _on_time(self, now: float, warning: float) -> Iterator[_Hint]:
        if warning <= now < self._limit and ("time", "") not in self._given and not any(map(_concludes, self._recent)):
            yield _Hint("time", [self._recent[-1].utterance])

    def _on_talk(self, recent: list[_Said], now: float) -> Iterator[_Hint]:
        for index, asked in enumerate(recent):
            if asked.utterance.answered is False and HANGING[0] <= now - asked.end <= HANGING[1]:
                after = recent[index + 1 :]
                others = [said for said in after if self._who(said) != self._who(asked)]
                # The model of answers misses many, so any sign of uptake counts as one.
                taken_up = any(said.utterance.answers == asked.utterance.id for said in after) or any(
                    likeness(asked.line, said.line) >= TAKEN_UP for said in others[:4]
                )
                last = not after or self._who(after[0]) != self._who(asked) or after[0].start - asked.end > 3
                if len(asked.line.words) >= 5 and last and not taken_up:
                    yield _Hint("hanging", [asked.utterance], matter=asked.utterance.id)
        stretch = [said for said in recent if said.end > now - DRIFT and len(said.line.words) > 3]
        if self._theme is not None and now > 2 * DRIFT and sum(len(said.line.words) for said in stretch) >= 60:
            closest = max(float(unit(said.line.vector) @ self._theme) for said in stretch)
            if unit(meaning([said.line for said in stretch])) @ self._theme < ON_THEME[0] and closest < ON_THEME[1]:
                yield _Hint("off_theme", [said.utterance for said in stretch[-3:]])

    def _on_people(self, recent: list[_Said], now: float) -> Iterator[_Hint]:
        latest = {
            who: said
            for said in sorted([*self._latest.values(), *recent], key=lambda said: said.end)
            if (who := self._who(said)) and takes_floor(said.utterance)
        }
        seconds = Counter[str]()
        for said in recent:
            seconds[self._who(said)] += round(10 * max(0, said.end - max(said.start, now - FLOOR)))  # in tenths
        holder, held = seconds.most_common(1)[0]
        if len(latest) > 1 and held >= max(FLOOR_SHARE * seconds.total(), 10 * FLOOR * 0.6):
            own = [said.utterance for said in recent if self._who(said) == holder and said.end > now - FLOOR]
            yield _Hint("floor", own[:3], holder)
        for who, said in latest.items():
            if now - said.end >= SILENT and now - recent[-1].end < 10:
                yield _Hint("silent", [said.utterance], who)

    def _on_segment(self, recent: list[_Said]) -> Iterator[_Hint]:
        if not (segment := self._segment) or not (rating := segment.effectiveness) or segment.start is None:
            return
        inside = [said for said in recent if segment.start <= said.start <= (segment.end or math.inf)]
        lasted = (segment.end or 0) - segment.start
        if rating.level == "low" and (rating.confidence or 1) >= 0.6 and lasted >= STALLED and not segment.final:
            if evidence := [said.utterance for said in inside if takes_floor(said.utterance)][-3:]:
                yield _Hint("stalled", evidence)
        elif rating.level == "high" and (found := [s for s in inside[3:] if _concludes(s) and s.end > self._last]):
            yield _Hint("conclusion", [found[-1].utterance], matter=segment.id)

    def _who(self, said: _Said) -> str:
        """Empty for someone who is left out."""
        speaker = self._speakers.get(label := said.utterance.speaker)
        speaker = self._speakers.get(label := speaker.merged_into) if speaker and speaker.merged_into else speaker
        return "" if speaker and speaker.excluded else label

    def _worded(self, hint: _Hint, now: float) -> Cue:
        known = self._speakers.get(hint.speaker or "")
        wording = WORDING[language_of(said.line.text for said in self._recent)][f"cue_{hint.kind}"]
        message = wording.format(name=(known and known.name) or hint.speaker)
        ids = [utterance.id for utterance in hint.evidence]
        return Cue(
            id=f"c{self._count}", kind=hint.kind, time=now, message=message, utterances=ids, speaker=hint.speaker
        )


def _concludes(said: _Said) -> bool:
    return said.utterance.role in CLAIMS and len(said.line.words) > 4 and bool(moves(said.line.text)[_CONCLUDES])
