"""What a meeting reports. A record in an event replaces the earlier one with the same id."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from ..models.records import Caution, Cue, Language, Segment, Speaker, Turn, Utterance, Word

Audio = Literal["live", "paused", "lost", "no_space", "complete"]


class _Event(BaseModel):
    seq: int = 0  # given by the store


class About(_Event):
    """Sent again when the detected language changes."""

    type: Literal["meeting"] = "meeting"
    language: Language
    models: dict[str, str]


class Words(_Event):
    """Words whose text is final."""

    type: Literal["words"] = "words"
    words: list[Word]


class Provisional(_Event):
    """Everything heard after the last final word. It replaces the one before."""

    type: Literal["provisional"] = "provisional"
    words: list[Word]


class UtteranceEvent(_Event):
    type: Literal["utterance"] = "utterance"
    utterance: Utterance


class SegmentEvent(_Event):
    type: Literal["segment"] = "segment"
    segment: Segment


class Turns(_Event):
    type: Literal["turns"] = "turns"
    turns: list[Turn]
    removed: list[str] = []


class WarningEvent(_Event):
    type: Literal["warning"] = "warning"
    warning: Caution


class Progress(_Event):
    """In seconds of audio. Their difference is how far the analysis lags."""

    type: Literal["progress"] = "progress"
    received: float
    analysed: float


class Ack(_Event):
    type: Literal["ack"] = "ack"
    samples: int


class Error(_Event):
    type: Literal["error"] = "error"
    message: str


class Ended(_Event):
    type: Literal["ended"] = "ended"


class SpeakerEvent(_Event):
    type: Literal["speaker"] = "speaker"
    speaker: Speaker


class CueEvent(_Event):
    type: Literal["cue"] = "cue"
    cue: Cue


class Corrected(_Event):
    """Follows the records that a person's correction changed."""

    type: Literal["corrected"] = "corrected"
    removed: list[str] = []  # ids of segments


class State(_Event):
    """Until the first, audio is live and is analysed as it comes."""

    type: Literal["state"] = "state"
    audio: Audio = "live"
    deferred: bool = False  # The analysis waits for a free place.
    done: float | None = None  # the share of uploaded files that is analysed


class Consent(_Event):
    type: Literal["consent"] = "consent"
    notice: str
    at: str
    by: Literal["owner", "link"]


class Schedule(_Event):
    """A class's start and end, which its recorders follow. Times are the server's, in seconds since 1970."""

    type: Literal["schedule"] = "schedule"
    started: float
    until: float | None = None
    over: bool = False


Event = (
    About | Words | Provisional | UtteranceEvent | SegmentEvent | Turns | SpeakerEvent | CueEvent | WarningEvent
) | (Corrected | Consent | Schedule | State | Progress | Ack | Error | Ended)
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
