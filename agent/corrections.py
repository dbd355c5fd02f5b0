"""A person's corrections: the events that each makes, and how they outlast the models' later revisions."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..models.answers import REACH
from ..models.bundle import TextModels
from ..models.errors import GironError
from ..models.records import LEVELS, Effectiveness, Level, Role, Segment, Speaker, Utterance
from .events import Corrected, Event, SegmentEvent, SpeakerEvent, UtteranceEvent
from .fold import Fold
from .roles import Labeller, with_answered
from .segments import Segmenter, next_number

type _Record = Utterance | Segment | Speaker
Name = Annotated[str, Field(max_length=100)]


class _Correction(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class OfUtterance(_Correction):
    kind: Literal["utterance"]
    id: str
    text: Annotated[str, Field(min_length=1, max_length=10_000)] | None = None
    role: Role | None = None


class Reassignment(_Correction):
    """Without `speaker`, the utterances go to a new one, which is how a speaker is split."""

    kind: Literal["reassign"]
    utterances: list[str] = Field(min_length=1)
    speaker: str | None = None
    name: Name | None = None  # of the new one


class OfBoundary(_Correction):
    kind: Literal["boundary"]
    before: str  # an utterance's id
    present: bool


class OfSegment(_Correction):
    kind: Literal["segment"]
    id: str
    title: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    level: Level | None = None


class OfSpeaker(_Correction):
    """An empty `name` or `merged_into` undoes it."""

    kind: Literal["speaker"]
    id: str
    name: Name | None = None
    merged_into: str | None = None
    excluded: bool | None = None


Correction = Annotated[OfUtterance | Reassignment | OfBoundary | OfSegment | OfSpeaker, Field(discriminator="kind")]


def correct(meeting: Fold, correction: Correction, models: TextModels) -> list[Event]:
    removed: list[str] = []
    match correction:
        case OfUtterance():
            events = _utterance(meeting, correction, models)
        case Reassignment():
            events = _reassign(meeting, correction)
        case OfBoundary():
            events = _boundary(meeting, correction, models, removed)
        case OfSegment():
            events = _segment(_known(meeting.segments, correction.id, "segment"), correction)
        case OfSpeaker():
            events = _speaker(meeting, correction)
    return [*events, Corrected(removed=removed)]


def keep_corrections(meeting: Fold, events: Iterable[Event]) -> Iterator[Event]:
    """The models' events, with what a person set in place of what the models now say."""
    for event in events:
        if isinstance(event, UtteranceEvent) and (old := meeting.utterances.get(event.utterance.id)) and old.corrected:
            heard = event.utterance.speaker if "speaker" in old.corrected else None
            event = UtteranceEvent(utterance=_overlaid(event.utterance, old).but(heard_as=heard))
        elif isinstance(event, SegmentEvent) and (old := meeting.segments.get(event.segment.id)) and old.corrected:
            segment = _overlaid(event.segment, old)
            event = SegmentEvent(segment=segment.but(unscored=None) if segment.effectiveness else segment)
        elif isinstance(event, SpeakerEvent) and (old := meeting.speakers.get(event.speaker.id)):
            event = SpeakerEvent(speaker=_overlaid(event.speaker, old))
        yield event


def _overlaid[R: _Record](new: R, old: R) -> R:
    return new.but(
        **{name: getattr(old, name) for name in old.corrected if name != "boundary"}, corrected=old.corrected
    )


def _set[R: _Record](record: R, **fields: object) -> R:
    """Fields that are None stay as they are, and an empty text means none."""
    given = {name: None if value == "" else value for name, value in fields.items() if value is not None}
    return record.but(**given, corrected=sorted({*record.corrected, *given}))


def _known[R: _Record](records: dict[str, R], key: str, kind: str) -> R:
    if key not in records:
        raise GironError(f"The meeting has no {kind} {key}.")
    return records[key]


def _utterance(meeting: Fold, correction: OfUtterance, models: TextModels) -> Iterator[Event]:
    """The links of answers near it and its segment's score are found again, and so is the role of a new text."""
    changed = _set(_known(meeting.utterances, correction.id, "utterance"), text=correction.text, role=correction.role)
    before, index = list(meeting.utterances.values()), list(meeting.utterances).index(changed.id)
    after = [*before[:index], changed if "role" in changed.corrected else changed.but(role=None), *before[index + 1 :]]
    first, last = max(0, index - REACH), index + REACH + 1
    after[index:last] = Labeller(models).recall(after[first:last]).utterances[index - first :]
    after[first:] = with_answered([u.but(answered=False) if u.answered else u for u in after[first:]])
    yield from (UtteranceEvent(utterance=new) for old, new in zip(before, after, strict=True) if new != old)
    yield from (_described(s, after, models) for s in meeting.segments.values() if s.first <= index <= s.last)


def _reassign(meeting: Fold, correction: Reassignment) -> Iterator[Event]:
    labels = _labels(meeting)
    if correction.speaker is None:  # The models' labels start with S.
        speaker = next(label for n in count(1) if (label := f"P{n}") not in labels)
        yield SpeakerEvent(speaker=_set(Speaker(id=speaker), name=correction.name))
    else:
        speaker = _known(labels, correction.speaker, "speaker").id
    for old in [_known(meeting.utterances, key, "utterance") for key in dict.fromkeys(correction.utterances)]:
        yield UtteranceEvent(utterance=_set(old, speaker=speaker).but(heard_as=old.heard_as or old.speaker))


def _boundary(meeting: Fold, correction: OfBoundary, models: TextModels, removed: list[str]) -> Iterator[Event]:
    utterance = _known(meeting.utterances, correction.before, "utterance")
    utterances, index = list(meeting.utterances.values()), list(meeting.utterances).index(utterance.id)
    if not index:
        raise GironError("The first topic always starts at the first utterance.")
    segments = sorted(meeting.segments.values(), key=lambda segment: segment.first)
    yield UtteranceEvent(utterance=utterance.but(corrected=sorted({*utterance.corrected, "boundary"})))
    earlier = next((s for s in reversed(segments) if s.first < index), None)
    later = next((s for s in segments if s.first == index), None)
    if correction.present and not later:
        if not earlier or (earlier.final and earlier.last < index):
            raise GironError("That utterance is in no topic; if it is new, try again in a few seconds.")
        number = next_number(meeting.segments.values())
        fresh = Segment(id=f"s{number}", first=index, last=max(index, earlier.last), final=earlier.final)
        yield _described(earlier.but(last=index - 1, final=True), utterances, models)
        yield _described(fresh, utterances, models)
    elif not correction.present and earlier and later:
        removed.append(later.id)
        kept = {name: getattr(later, name) for name in later.corrected if name not in earlier.corrected}
        yield _described(_set(earlier, **kept).but(last=later.last, final=later.final), utterances, models)


def _segment(segment: Segment, correction: OfSegment) -> Iterator[Event]:
    """A level alone counts as 2, 3 or 4. The models' reasons go with their score."""
    if level := correction.level:
        old = segment.effectiveness
        score = old.score if old and old.level == level else 2 + LEVELS.index(level)
        segment = _set(segment, effectiveness=Effectiveness(score=score, level=level)).but(unscored=None)
    yield SegmentEvent(segment=_set(segment, title=correction.title))


def _speaker(meeting: Fold, correction: OfSpeaker) -> Iterator[Event]:
    labels, target = _labels(meeting), correction.merged_into
    speaker = _known(labels, correction.id, "speaker")
    if target:
        if (target := meeting.who(_known(labels, target, "speaker").id)) == speaker.id:
            raise GironError("Those are the same speaker already.")
        followers = (other for other in labels.values() if other.merged_into == speaker.id)
        yield from (SpeakerEvent(speaker=_set(other, merged_into=target)) for other in followers)
        if speaker.name and not labels[target].name:
            yield SpeakerEvent(speaker=_set(labels[target], name=speaker.name))
    yield SpeakerEvent(speaker=_set(speaker, name=correction.name, merged_into=target, excluded=correction.excluded))


def _labels(meeting: Fold) -> dict[str, Speaker]:
    heard = {record.speaker for record in [*meeting.utterances.values(), *meeting.turns.values()]}
    return {label: Speaker(id=label) for label in heard} | meeting.speakers


def _described(segment: Segment, utterances: list[Utterance], models: TextModels) -> SegmentEvent:
    lines = Labeller(models).recall(utterances[segment.first : segment.last + 1]).lines
    segment = segment if "title" in segment.corrected else segment.but(title=None)
    return SegmentEvent(segment=Segmenter(models, "fine").describe(segment, lines))
