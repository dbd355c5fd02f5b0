"""Each person's part in their group's talk, and the class's marks as a table and as sheets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...agent.figures import COUNTS, shares
from ...agent.wording import WORDING
from ...models.language import folded
from ...models.records import CLAIMS, QUESTIONS, Language, Meeting, Utterance
from ..exports.parts import clock, page, spreadsheet
from .lesson import Group, Lesson, Person

FIGURES = ("share", "talk_time", *COUNTS)


class Part(NamedTuple):
    person: Person
    group: Group
    speakers: list[str]
    figures: dict[str, float | None]
    said: dict[str, list[Utterance]]


def unnamed(group: Group, meeting: Meeting) -> list[str]:
    """The voices that count and are nobody's yet."""
    people, names, share = {folded(person.name) for person in group.people}, meeting.names, shares(meeting)
    spoke = {utterance.speaker for utterance in meeting.utterances}
    return [speaker for speaker in share if folded(names[speaker]) not in people and speaker in spoke]


def parts(group: Group, meeting: Meeting, *, final: bool = False) -> Iterator[Part]:
    """Someone with no voice has zeros. While a voice is nobody's it may be theirs, so their figures are unknown.

    `final` figures are also unknown while the analysis is unfinished, and if it failed.
    """
    partial = final and (not getattr(meeting, "ended", False) or hasattr(meeting, "error"))
    names, share, unsure = meeting.names, shares(meeting), unnamed(group, meeting) or not meeting.utterances
    rows = [row | {"share": share[row["speaker"]]} for row in getattr(meeting, "figures", [])]
    for person in group.people:
        own = [row for row in rows if folded(names[row["speaker"]]) == folded(person.name)]
        figures: dict[str, float | None] = {
            name: None
            if partial or (unsure and not own) or any(r[name] is None for r in own)
            else round(sum(r[name] for r in own), 3)
            for name in FIGURES
        }
        speakers = [row["speaker"] for row in own]
        said = [utterance for utterance in meeting.utterances if utterance.speaker in speakers]
        kinds = {
            "claims": [u for u in said if u.role in CLAIMS],
            "questions": [u for u in said if u.role in QUESTIONS],
            "answers": [u for u in said if u.answers],
        }
        yield Part(person, group, speakers, figures, kinds)


def marks_table(lesson: Lesson, everyone: Sequence[Part], language: Language) -> str:
    """A total is given only where every mark is."""
    words = WORDING[language]
    rubric = [f"{criterion.name} (/{criterion.most})" for criterion in lesson.rubric]
    units = {"share": " (%)", "talk_time": " (s)" if language == "en" else " (秒)"}
    before, after = (
        [words[name] for name in side] for side in (("group", "number", "name"), ("total", "comment", "notes"))
    )
    rows: list[list[object]] = [[*before, *rubric, *after, *(words[name] + units.get(name, "") for name in FIGURES)]]
    for person, group, _, figures, _ in everyone:
        marks = [person.marks.get(criterion.id) for criterion in lesson.rubric]
        total = None if None in marks or not marks else sum(filter(None, marks))
        notes = " / ".join(f"[{clock(note.time)}] {note.text}" for note in lesson.notes if note.person == person.id)
        values = [None if v is None else round(100 * v) if name == "share" else v for name, v in figures.items()]
        rows.append([group.name, person.number, person.name, *marks, total, person.comment, notes, *values])
    return spreadsheet(rows)


def sheets(lesson: Lesson, people: Sequence[Part], language: Language) -> str:
    """A page for each, with their own marks and words alone. The teacher's notes stay the teacher's."""
    title = people[0].person.name if len(people) == 1 else lesson.name or WORDING[language]["marks"]
    return page("sheets.html", language, title=title, lesson=lesson, sheets=people, counts=COUNTS)
