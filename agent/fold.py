"""The meeting that a log of events adds up to."""

from collections.abc import Iterable

from ..models.records import Caution, Meeting, Segment, Turn, Utterance
from .events import About, Error, Event, SegmentEvent, Turns, UtteranceEvent, WarningEvent
from .figures import with_figures

FOLDED = ("meeting", "utterance", "segment", "turns", "warning", "error")  # The other events leave nothing behind.


def fold(events: Iterable[Event]) -> Meeting:
    about: dict[str, object] = {}
    utterances: dict[str, Utterance] = {}
    segments: dict[str, Segment] = {}
    turns: dict[str, Turn] = {}
    warnings: dict[str, Caution] = {}
    for event in events:
        match event:
            case About():
                about.update(language=event.language, models=event.models)
            case UtteranceEvent():
                utterances[event.utterance.id] = event.utterance
            case SegmentEvent():
                segments[event.segment.id] = event.segment
            case Turns():
                for removed in event.removed:
                    del turns[removed]
                turns.update((turn.id, turn) for turn in event.turns)
            case WarningEvent():
                warnings[event.warning.id] = event.warning
                about["warnings"] = [warning.model_dump() for warning in warnings.values()]
            case Error():
                about["error"] = event.message
    meeting = Meeting(
        utterances=list(utterances.values()),
        segments=list(segments.values()),
        turns=sorted(turns.values(), key=lambda turn: turn.start),
    )
    return with_figures(meeting.but(**about))
