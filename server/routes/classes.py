"""Setting up, running and assessing a class. All of it is the owner's alone."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field

from ...agent.events import Schedule
from ...models.errors import GironError
from ...models.reading.files import decoded
from ...models.records import Language, Meeting
from .. import views
from ..classes.assessment import Part, marks_table, parts, sheets, unnamed
from ..classes.lesson import MOST_GROUPS, Criterion, Group, Lesson, Lessons, NewNote, Note, Person, Plan, Team
from ..classes.roster import groups_from
from ..meetings import Meetings
from ..protocol import NewMeeting
from ..store import Unknown
from ..tape import extent
from .meetings import upload_files
from .needs import OWNER, Encoding, Gateway, as_json, download

router = APIRouter(prefix="/v1", dependencies=[OWNER])
_ACKNOWLEDGED_WITHIN = 3  # seconds


class Marks(BaseModel):
    """Only what is given changes. A null takes a mark away."""

    marks: dict[str, int | None] = {}
    comment: Annotated[str, Field(max_length=5000)] | None = None


@router.post("/rosters")
async def read_roster(
    request: Request,
    groups: Annotated[int | None, Query(ge=1, le=MOST_GROUPS)] = None,
    language: Language = "en",
    encoding: Encoding = None,
) -> list[Team]:
    """Takes the roster's bytes as the body, and proposes groups."""
    if (content := await request.body()).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise GironError("The roster is a workbook: save it as CSV, or paste its cells.")
    return await asyncio.to_thread(
        lambda: groups_from(decoded(content, Path("The roster"), encoding), groups, language)
    )


@router.post("/classes", status_code=201)
async def create_class(plan: Plan, gateway: Gateway) -> Lesson:
    _require_distinct(plan.rubric)
    lesson = Lesson.model_validate(plan.model_dump() | {"groups": []})
    for team in plan.groups:
        people = [Person.model_validate(member.model_dump()) for member in team.people]
        lesson.groups.append(Group(name=team.name, meeting=await _new_meeting(gateway, lesson, team), people=people))
    await asyncio.to_thread(Lessons(gateway.store).put, lesson.id, lesson)
    return lesson


@router.get("/classes")
def list_classes(gateway: Gateway) -> Response:
    return as_json([one.model_dump(exclude={"groups", "notes"}) for one in Lessons(gateway.store).all()])


@router.get("/classes/{key}")
async def get_class(key: str, gateway: Gateway) -> Response:
    """With each group's summary, unless its meeting was deleted, and each person's figures."""
    lesson = await asyncio.to_thread(Lessons(gateway.store).get, key)
    found: dict[str, Any] = lesson.model_dump() | {"now": time.time()}
    for group, shown in zip(lesson.groups, found["groups"], strict=True):
        shown |= {"summary": None, "links": await asyncio.to_thread(gateway.store.links, "meeting", group.meeting)}
        with suppress(Unknown):
            entry, log = await asyncio.to_thread(gateway.store.entry, group.meeting), await gateway.log(group.meeting)
            shown["summary"] = await asyncio.to_thread(views.summary, entry, log, gateway.store)
        shown["unnamed"] = unnamed(group, meeting := await _meeting(gateway, group))
        for person, part in zip(shown["people"], parts(group, meeting), strict=True):
            person |= {"figures": part.figures, "speakers": part.speakers}
    return as_json(found)


@router.delete("/classes/{key}", status_code=204)
async def delete_class(key: str, gateway: Gateway, request: Request) -> None:
    await request.app.state.caretaker.delete_class(await asyncio.to_thread(Lessons(gateway.store).get, key))
    await gateway.scrub()


@router.post("/classes/{key}/start", status_code=204)
async def start_class(key: str, gateway: Gateway) -> None:
    await _schedule(gateway, key, over=False)


@router.post("/classes/{key}/end", status_code=204)
async def end_class(key: str, gateway: Gateway) -> None:
    """Each recorder stops its own meeting, once it has sent all that it holds."""
    await _schedule(gateway, key, over=True)


@router.post("/classes/{key}/groups/{number}/files", status_code=202)
async def upload_for_group(
    key: str, number: int, gateway: Gateway, request: Request, encoding: Encoding = None
) -> None:
    """Groups count from 0. A recording that one has already is replaced, but kept until the class is deleted."""
    lesson = await asyncio.to_thread(Lessons(gateway.store).get, key)
    if not 0 <= number < len(lesson.groups):
        raise Unknown("group")
    with suppress(Unknown):
        if (entry := await asyncio.to_thread(gateway.store.entry, lesson.groups[number].meeting)).status == "waiting":
            return await upload_files(entry, gateway, request, encoding)
    meeting = await _new_meeting(gateway, lesson, lesson.groups[number])
    try:
        await upload_files(await asyncio.to_thread(gateway.store.entry, meeting), gateway, request, encoding)
    except Exception:
        await gateway.delete(meeting)
        raise

    def change() -> None:
        with Lessons(gateway.store).editing(key) as present:
            present.earlier.append(old := present.groups[number].meeting)
            present.groups[number].meeting = meeting
            for note in (note for note in present.notes if note.meeting == old):
                note.meeting = meeting

    await asyncio.to_thread(change)


@router.put("/classes/{key}/rubric", status_code=204)
def set_rubric(key: str, gateway: Gateway, rubric: Annotated[list[Criterion], Body(max_length=20)]) -> None:
    """A criterion keeps its marks as long as it keeps its id."""
    _require_distinct(rubric)
    with Lessons(gateway.store).editing(key) as lesson:
        lesson.rubric = rubric
        for person in (person for group in lesson.groups for person in group.people):
            for criterion in rubric:
                if person.marks.get(criterion.id, 0) > criterion.most:
                    raise GironError(f"{person.name} has more than {criterion.most} for {criterion.name} already.")


@router.post("/classes/{key}/notes", status_code=201)
async def add_note(key: str, given: NewNote, gateway: Gateway) -> Note:
    """Its time allows for audio that the recorder holds and has not yet sent."""
    entry, log = await asyncio.to_thread(gateway.store.entry, given.meeting), await gateway.log(given.meeting)
    held = time.time() - entry.heard if entry.status == "open" and log.fold.state.audio != "paused" else 0
    return await asyncio.to_thread(_add_note, key, given, gateway, held if held > _ACKNOWLEDGED_WITHIN else 0)


def _add_note(key: str, given: NewNote, gateway: Meetings, held: float) -> Note:
    with Lessons(gateway.store).editing(key) as lesson:
        group = next((group for group in lesson.groups if group.meeting == given.meeting), None)
        if not group or (given.person and lesson.person(given.person) not in group.people):
            raise GironError("A note needs a group of this class, and may name a person of that group.")
        rate, samples = extent(gateway.store.audio_path(group.meeting)) or (0, 0)
        seconds = samples / rate + held if rate else time.time() - (lesson.started or time.time())
        lesson.notes.append(note := Note.model_validate(given.model_dump() | {"time": round(seconds, 1)}))
    return note


@router.put("/classes/{key}/notes/{note}", status_code=204)
def change_note(key: str, note: str, gateway: Gateway, text: Annotated[str, Body(embed=True, max_length=2000)]) -> None:
    with Lessons(gateway.store).editing(key) as lesson:
        _note(lesson, note).text = text


@router.delete("/classes/{key}/notes/{note}", status_code=204)
def delete_note(key: str, note: str, gateway: Gateway) -> None:
    with Lessons(gateway.store).editing(key) as lesson:
        lesson.notes.remove(_note(lesson, note))


@router.patch("/classes/{key}/people/{person}", status_code=204)
def mark_person(key: str, person: str, given: Marks, gateway: Gateway) -> None:
    with Lessons(gateway.store).editing(key) as lesson:
        marked, most = lesson.person(person), {criterion.id: criterion.most for criterion in lesson.rubric}
        if any(name not in most or not 0 <= (mark or 0) <= most[name] for name, mark in given.marks.items()):
            raise GironError("A mark needs a criterion of the rubric, and lies between 0 and that one's most.")
        marked.marks = {name: mark for name, mark in (marked.marks | given.marks).items() if mark is not None}
        marked.comment = marked.comment if given.comment is None else given.comment


@router.get("/classes/{key}/people/{person}")
async def get_person(key: str, person: str, gateway: Gateway) -> Response:
    """Their claims, questions and answers, and their figures in each class that they were in."""
    wanted = (await asyncio.to_thread(Lessons(gateway.store).get, key)).person(person)
    found: dict[str, Any] = {"history": []}
    for lesson in reversed(await asyncio.to_thread(Lessons(gateway.store).all)):
        for group, same in [(g, p) for g in lesson.groups for p in g.people if wanted.is_same(p)]:
            if lesson.id != key or same.id == person:
                part = list(parts(group, await _meeting(gateway, group), final=True))[group.people.index(same)]
                found["history"].append(lesson.model_dump(include={"id", "name", "theme", "created"}) | part.figures)
                found |= {"said": part.said} if lesson.id == key else {}
    return as_json(found)


@router.get("/classes/{key}/marks")
async def export_marks(key: str, gateway: Gateway, language: Language = "en") -> Response:
    lesson, everyone = await _assessed(gateway, key)
    return download(marks_table(lesson, everyone, language), "text/csv", f"{lesson.name or 'marks'}.csv")


@router.get("/classes/{key}/sheets")
async def export_sheets(key: str, gateway: Gateway, language: Language = "en", person: str | None = None) -> Response:
    lesson, everyone = await _assessed(gateway, key)
    chosen = [part for part in everyone if not person or part.person is lesson.person(person)]
    name = chosen[0].person.name if person else lesson.name or "sheets"
    return download(sheets(lesson, chosen, language), "text/html", f"{name}.html")


async def _new_meeting(gateway: Meetings, lesson: Lesson, team: Team | Group) -> str:
    given = lesson.model_dump(include={"theme", "minutes", "language"}) | {"names": [p.name for p in team.people]}
    named = NewMeeting.model_validate(given | {"name": f"{lesson.name} {team.name}".strip()})
    entry = await gateway.create(named, lesson=lesson.id, exam=lesson.exam)
    await asyncio.to_thread(gateway.store.add_link, entry.id, "record")
    return entry.id


async def _assessed(gateway: Meetings, key: str) -> tuple[Lesson, list[Part]]:
    lesson = await asyncio.to_thread(Lessons(gateway.store).get, key)
    return lesson, [
        part for group in lesson.groups for part in parts(group, await _meeting(gateway, group), final=True)
    ]


async def _meeting(gateway: Meetings, group: Group) -> Meeting:
    try:
        log = await gateway.log(group.meeting)
        return (await asyncio.to_thread(log.meeting)).but(ended=log.has_ended)
    except Unknown:
        return Meeting(utterances=[])


async def _schedule(gateway: Meetings, key: str, *, over: bool) -> None:
    def change() -> Lesson:
        with Lessons(gateway.store).editing(key) as lesson:
            lesson.started, lesson.over = lesson.started or time.time(), over or lesson.over
        return lesson

    started = (lesson := await asyncio.to_thread(change)).started or 0
    event = Schedule(started=started, until=lesson.minutes and started + 60 * lesson.minutes, over=lesson.over)
    for meeting in lesson.meetings:
        with suppress(Unknown):
            await asyncio.to_thread((await gateway.log(meeting)).publish, lambda _: [event])


def _note(lesson: Lesson, key: str) -> Note:
    for note in (note for note in lesson.notes if note.id == key):
        return note
    raise Unknown("note")


def _require_distinct(rubric: list[Criterion]) -> None:
    if len({criterion.id for criterion in rubric}) < len(rubric):
        raise GironError("Two criteria have the same id.")
