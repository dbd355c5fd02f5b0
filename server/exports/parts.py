"""What several formats share."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader

from ...agent.wording import WORDING
from ...models.errors import GironError
from ...models.records import CLAIMS, QUESTIONS, Language, Meeting, Segment, Utterance

MOST_CLAIMS = 5


class Topic(NamedTuple):
    segment: Segment
    claims: list[Utterance]  # the longest, in their order
    pairs: list[tuple[Utterance, list[Utterance]]]  # each question with its answers
    evidence: list[tuple[Utterance, float]]


def topics(meeting: Meeting) -> Iterator[Topic]:
    by_id, answers = {u.id: u for u in meeting.utterances}, {}
    for utterance in meeting.utterances:
        answers.setdefault(utterance.answers, []).append(utterance)
    for segment in meeting.segments:
        said = meeting.utterances[segment.first : segment.last + 1]
        longest = {
            u.id for u in sorted((u for u in said if u.role in CLAIMS), key=lambda u: -len(u.text))[:MOST_CLAIMS]
        }
        evidence = (segment.effectiveness and segment.effectiveness.evidence) or []
        yield Topic(
            segment,
            [u for u in said if u.id in longest],
            [(u, answers.get(u.id, [])) for u in said if u.role in QUESTIONS],
            [(by_id[item.utterance], item.effect) for item in evidence if item.utterance in by_id],
        )


def verdict(segment: Segment, language: Language) -> str:
    words, rating = WORDING[language], segment.effectiveness
    if not rating or not rating.level:
        return words.get(segment.unscored or "", words["too_short"])
    if "effectiveness" in segment.corrected or rating.score is None:
        return f"{words[rating.level]} ({words['by_person']})"
    return f"{rating.score:.1f} {words[rating.level]}"


def heading(meeting: Meeting, language: Language) -> str:
    return str(getattr(meeting, "name", "") or getattr(meeting, "theme", "") or WORDING[language]["discussion"])


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def captions(meeting: Meeting, mark: str) -> Iterator[tuple[str, str, str]]:
    """Each one's times, speaker and text. One without an end lasts until the next, or five seconds."""

    def stamp(seconds: float) -> str:
        whole, thousandths = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{thousandths:03}"

    timed, names = (
        sorted(((u.start, u) for u in meeting.utterances if u.start is not None), key=lambda p: p[0]),
        meeting.names,
    )
    if len(timed) < len(meeting.utterances):
        raise GironError("Subtitles need a time for every utterance, and this transcript lacks some.")
    for (start, u), following in zip(timed, [*(start for start, _ in timed[1:]), None], strict=False):
        end = max(start + 0.001, u.end if u.end is not None else min(following or start + 5, start + 30))
        yield f"{stamp(start)} --> {stamp(end)}", one_line(names[u.speaker]), one_line(u.text)


def spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    """The mark tells Excel that it is UTF-8, and an apostrophe that a text is no formula."""

    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", value) else value

    # Quotes keep a cell whole where Excel expects semicolons.
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(map(cell, row) for row in rows)
    return f"\ufeff{text.getvalue()}"


def page(template: str, language: Language, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(language=language, words=WORDING[language], **values)


_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True)
_TEMPLATES.filters |= {"clock": clock, "verdict": verdict}
