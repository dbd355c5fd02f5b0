"""A row for each utterance, under the headings that `giron train` reads."""

from collections.abc import Iterator

from ...models.records import Language, Meeting
from .parts import spreadsheet

SUFFIX, MEDIA_TYPE = "csv", "text/csv"


def write(meeting: Meeting, language: Language) -> str:
    return spreadsheet(_rows(meeting))


def _rows(meeting: Meeting) -> Iterator[list[object]]:
    yield ["id", "start", "end", "speaker", "text", "role", "answers", "segment", "title", "effectiveness", "level"]
    names, segments = meeting.names, {n: s for s in meeting.segments for n in range(s.first, s.last + 1)}
    for index, u in enumerate(meeting.utterances):
        rating = (segment := segments.get(index)) and segment.effectiveness
        topic = [segment and segment.id, segment and segment.title, rating and rating.score, rating and rating.level]
        yield [u.id, u.start, u.end, names[u.speaker], u.text, u.role, u.answers, *topic]
