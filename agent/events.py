"""What a meeting reports. A record in an event replaces the earlier one with the same id."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from ..models.records import Caution, Language, Segment, Turn, Utterance, Word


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


Event = (
    About | Words | Provisional | UtteranceEvent | SegmentEvent | Turns | WarningEvent | Progress | Ack | Error | Ended
)
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])
