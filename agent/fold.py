"""The meeting that a log of events adds up to."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from ..models.records import Caution, Cue, Meeting, Segment, Speaker, Turn, Utterance
from .events import (
    About,
    Consent,
    Corrected,
    CueEvent,
    Error,
    Event,
    Schedule,
    SegmentEvent,
    SpeakerEvent,
    State,
    Turns,
    UtteranceEvent,
    WarningEvent,
)
from .figures import with_figures

PASSING = ("words", "provisional", "progress", "ack", "ended")  # These events leave nothing behind.


class Fold:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.about: dict[str, Any] = {}
        self.utterances: dict[str, Utterance] = {}
        self.recognised: dict[str, str] = {}  # their texts, before any correction
        self.segments: dict[str, Segment] = {}
        self.turns: dict[str, Turn] = {}
        self.speakers: dict[str, Speaker] = {}
        self.cues: dict[str, Cue] = {}
        self.warnings: dict[str, Caution] = {}
        self.state = State()
        self.schedule: Schedule | None = None
        self.corrections = 0
        for event in events:
            self.apply(event)

    def apply(self, event: Event) -> None:
        match event:
            case About():
                self.about.update(language=event.language, models=event.models)
            case UtteranceEvent():
                self.utterances[event.utterance.id] = event.utterance
                self.recognised.setdefault(event.utterance.id, event.utterance.text)
            case SegmentEvent():
                self.segments[event.segment.id] = event.segment
            case Turns():
                for removed in event.removed:
                    del self.turns[removed]
                self.turns.update((turn.id, turn) for turn in event.turns)
            case SpeakerEvent():
                self.speakers[event.speaker.id] = event.speaker
            case CueEvent():
                self.cues[event.cue.id] = event.cue
            case WarningEvent():
                self.warnings[event.warning.id] = event.warning
                self.about["warnings"] = [warning.model_dump() for warning in self.warnings.values()]
            case Corrected():
                self.corrections += 1
                for removed in event.removed:
                    del self.segments[removed]
            case Consent():
                self.about["consents"] = [*self.about.get("consents", []), event.model_dump(exclude={"seq", "type"})]
            case State():
                self.state = event
            case Schedule():
                self.schedule = event
            case Error():
                self.about["error"] = event.message

    def who(self, speaker: str) -> str:
        """The label after merges."""
        return (record.merged_into or speaker) if (record := self.speakers.get(speaker)) else speaker

    def meeting(self) -> Meeting:
        def merged(record: Any) -> Any:  # noqa: ANN401
            return record if (who := self.who(record.speaker)) == record.speaker else record.but(speaker=who)

        turns = _reassigned(self.turns.values(), [u for u in self.utterances.values() if u.heard_as])
        meeting = Meeting(
            utterances=list(map(merged, self.utterances.values())),
            segments=sorted(self.segments.values(), key=lambda segment: segment.first),
            turns=sorted(map(merged, turns), key=lambda turn: turn.start),
            speaker_info=list(self.speakers.values()),
            cues=list(map(merged, self.cues.values())),
        )
        return with_figures(meeting.but(**self.about))


def fold(events: Iterable[Event]) -> Meeting:
    return Fold(events).meeting()


def unfold(meeting: Meeting) -> list[Event]:
    """Events that add up to a meeting."""
    return [
        About(language=meeting.language or "en", models=getattr(meeting, "models", {})),
        *(SpeakerEvent(speaker=speaker) for speaker in meeting.speaker_info),
        *(UtteranceEvent(utterance=utterance) for utterance in meeting.utterances),
        *(SegmentEvent(segment=segment) for segment in meeting.segments),
        Turns(turns=meeting.turns),
        *(CueEvent(cue=cue) for cue in meeting.cues),
        *(WarningEvent(warning=warning) for warning in getattr(meeting, "warnings", [])),
    ]


def _reassigned(turns: Iterable[Turn], moved: list[Utterance]) -> Iterator[Turn]:
    """An utterance that a person gave to someone else takes its stretch of the turns along."""
    spans: dict[str | None, list[tuple[float, float, str]]] = {}
    for u in moved:
        if u.start is not None and u.end is not None and u.heard_as != u.speaker:
            spans.setdefault(u.heard_as, []).append((u.end, u.start, u.speaker))
    spans = {speaker: sorted(own) for speaker, own in spans.items()}
    for turn in turns:
        own, pieces, free = spans.get(turn.speaker, []), [], turn.start
        for end, start, speaker in own[bisect_right(own, turn.start, key=lambda span: span[0]) :]:
            if start >= turn.end:
                break
            start, end = max(start, free), min(end, turn.end)
            pieces += [(free, start, turn.speaker), (start, end, speaker)]
            free = end
        if not pieces:
            yield turn
            continue
        for number, (start, end, speaker) in enumerate([*pieces, (free, turn.end, turn.speaker)]):
            if end > start:
                yield Turn(id=f"{turn.id}.{number}", speaker=speaker, start=start, end=end)
