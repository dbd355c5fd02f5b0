"""What a meeting is made of, and the meeting JSON that holds it. Times are seconds from its start."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

FORMAT = 1

Language = Literal["en", "ja"]
Role = Literal["statement", "weak_statement", "open_issue", "ab_issue", "yes_no_issue", "other"]
Level = Literal["low", "middle", "high"]
Granularity = Literal["fine", "coarse"]
ROLES: tuple[Role, ...] = get_args(Role)
LEVELS: tuple[Level, ...] = get_args(Level)
QUESTIONS: tuple[Role, ...] = ("open_issue", "ab_issue", "yes_no_issue")
DIMENSIONS = ("credibility", "emotional_appeal", "clarity", "appropriateness", "arrangement")
THRESHOLDS = (2.5, 3.5)  # between the levels
CLAIMS: tuple[Role, ...] = ("statement", "weak_statement")

Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def level_of(score: float) -> Level:
    """As the rubric has it."""
    return LEVELS[sum(score > threshold for threshold in THRESHOLDS)]


def as_label(value: object) -> object:
    """Labels as people type them: `Yes/No issue` is `yes_no_issue`, and an empty one is none."""
    if not isinstance(value, str):
        return value
    return "_".join(value.lower().replace("a/b", "ab").replace("/", " ").replace("-", " ").split()) or None


def _language(value: object) -> object:
    """`EN`, `en-GB` and `ja_JP` name a language too."""
    return value.strip().lower().replace("_", "-").split("-")[0] or None if isinstance(value, str) else value


def _is_none(value: object) -> bool:
    return value is None


LanguageTag = Annotated[Language | None, BeforeValidator(_language)]


class Record(BaseModel):
    """Records are replaced, never changed. Fields that Giron doesn't know are carried along."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Word(Record):
    text: str
    start: float
    end: float
    confidence: float = 1.0  # the recogniser's, from 0 to 1


class Turn(Record):
    id: str = ""
    speaker: str
    start: Seconds
    end: Seconds


class Utterance(Record):
    id: str = ""
    speaker: str
    start: Seconds | None = None
    end: Seconds | None = None
    text: str
    role: Annotated[Role | None, BeforeValidator(as_label)] = None
    answers: str | None = Field(default=None, exclude_if=_is_none)  # the id of a question
    answered: bool | None = Field(default=None, exclude_if=_is_none)  # for a question
    audibility: float | None = Field(default=None, exclude_if=_is_none)  # its words' mean confidence, if recognised
    heard_as: str | None = Field(default=None, exclude_if=_is_none)  # the speaker, before a person corrected it
    corrected: list[str] = []  # names of the fields that a person set, and `boundary` for that before it

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.start is not None and self.end is not None and self.end < self.start:
            raise ValueError("it ends before it starts")
        return self


class Evidence(Record):
    utterance: str  # its id
    effect: float  # the score, less what it would be without that utterance


class Effectiveness(Record):
    score: Annotated[float, Field(ge=1, le=5)] | None = None  # A person may give the level alone.
    level: Annotated[Level | None, BeforeValidator(as_label)] = None
    confidence: float | None = Field(default=None, exclude_if=_is_none)  # the chance that the level is right
    reasonableness: Annotated[float, Field(ge=1, le=5)] | None = Field(default=None, exclude_if=_is_none)
    dimensions: dict[str, float] | None = Field(default=None, exclude_if=_is_none)  # each from 1 to 3
    evidence: list[Evidence] | None = Field(default=None, exclude_if=_is_none)


class Segment(Record):
    id: str = ""
    first: int
    last: int
    start: Seconds | None = None
    end: Seconds | None = None
    title: str | None = None
    effectiveness: Effectiveness | None = None
    unscored: str | None = Field(default=None, exclude_if=_is_none)  # why: too_short, preliminaries or poor_audio
    final: bool = True
    corrected: list[str] = []


class Caution(Record):
    """A warning about a stretch of the meeting."""

    id: str
    code: Literal["poor_audio"]
    message: str
    start: Seconds
    end: Seconds | None = None  # None while it lasts


class Speaker(Record):
    """What is known of a label beyond its voice."""

    id: str
    name: str | None = None
    merged_into: str | None = None
    excluded: bool = False  # from the figures and the cues
    corrected: list[str] = []


CueKind = Literal["time", "hanging", "off_theme", "floor", "silent", "stalled", "conclusion"]


class Cue(Record):
    id: str
    kind: CueKind
    time: Seconds
    message: str  # in the meeting's language
    utterances: list[str]  # the ids of its evidence
    speaker: str | None = None


class Meeting(Record):
    format: int = FORMAT
    language: LanguageTag = None
    utterances: list[Utterance]
    segments: list[Segment] = []
    turns: list[Turn] = []
    speaker_info: list[Speaker] = Field(default=[], exclude_if=lambda records: not records)
    cues: list[Cue] = Field(default=[], exclude_if=lambda records: not records)

    @property
    def names(self) -> dict[str, str]:
        """What to call each speaker, in the order in which they first speak."""
        given = {speaker.id: speaker.name for speaker in self.speaker_info}
        return {
            record.speaker: given.get(record.speaker) or record.speaker for record in [*self.utterances, *self.turns]
        }

    @field_validator("segments", "turns", mode="before")
    @classmethod
    def _none_given(cls, value: object) -> object:
        return [] if value is None else value

    @model_validator(mode="before")
    @classmethod
    def _known_format(cls, data: Any) -> Any:  # noqa: ANN401
        if isinstance(data, dict) and data.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
            raise ValueError(f"it has format {data['format']}, and this version of Giron reads format {FORMAT}")
        return data

    @model_validator(mode="after")
    def _segments_fit(self) -> Self:
        free = 0
        for index, segment in sorted(enumerate(self.segments), key=lambda item: item[1].first):
            place = f"segments[{index}] runs from {segment.first} to {segment.last}"
            if not 0 <= segment.first <= segment.last < len(self.utterances):
                raise ValueError(f"{place}, but the utterances are numbered 0 to {len(self.utterances) - 1}")
            if segment.first < free:
                raise ValueError(f"{place} and overlaps another segment")
            free = segment.last + 1
        return self


def numbered(meeting: Meeting) -> Meeting:
    """With an id for every record. Given ids are kept if each record of their kind has its own."""
    utterances = _numbered(meeting.utterances, "u")
    renamed = {old.id: new.id for old, new in zip(meeting.utterances, utterances, strict=True) if old.id}
    return meeting.but(
        utterances=[u.but(answers=renamed.get(u.answers)) if u.answers else u for u in utterances],
        segments=_numbered(meeting.segments, "s"),
        turns=_numbered(meeting.turns, "t"),
    )


def _numbered[R: (Utterance, Segment, Turn)](records: list[R], prefix: str) -> list[R]:
    if len({record.id for record in records} - {""}) == len(records):
        return records
    return [record.but(id=f"{prefix}{number}") for number, record in enumerate(records, 1)]
