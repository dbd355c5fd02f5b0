"""A class's rubric, notes and marks. All of it is the owner's alone."""

import asyncio
import time
from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from ...models.errors import GironError
from ...models.records import Language, Meeting
from ..classes.assessment import Part, marks_table, parts, sheets
from ..classes.lesson import (
    Group,
    Lesson,
    Lessons,
    NewNote,
    Note,
    Rubric,
)
from ..meetings import Meetings
from ..store import Unknown
from .needs import OWNER, Gateway, as_json, download

router = APIRouter(prefix="/v1", dependencies=[OWNER])
_ACKNOWLEDGED_WITHIN = 3  # seconds


class Marks(BaseModel):
    """Only what is given changes. A null takes a mark away."""

    marks: dict[str, int | None] = {}
    comment: Annotated[str, Field(max_length=5000)] | None = None


@router.put("/classes/{key}/rubric", status_code=204)
def set_rubric(key: str, gateway: Gateway, rubric: Annotated[Rubric, Body()]) -> None:
    """A criterion keeps its marks as long as it keeps its id."""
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
        recorded = gateway.store.recorded(group.meeting)
        seconds = recorded.seconds + held if recorded.rate else time.time() - (lesson.started or time.time())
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


def _note(lesson: Lesson, key: str) -> Note:
    for note in (note for note in lesson.notes if note.id == key):
        return note
    raise Unknown("note")
