"""Setting up and running a class. All of it is the owner's alone."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from ...agent.events import Schedule
from ...models.errors import GironError
from ...models.reading.files import decoded
from ...models.records import Language, Meeting
from .. import views
from ..classes.assessment import parts, unnamed
from ..classes.grouping import groups_from
from ..classes.lesson import (
    MOST_GROUPS,
    Group,
    Lesson,
    Lessons,
    Person,
    Plan,
    Team,
)
from ..log import Log
from ..meetings import Meetings
from ..protocol import NewMeeting
from ..store import Unknown
from .meetings import upload_files
from .needs import OWNER, Encoding, Gateway, as_json

router = APIRouter(prefix="/v1", dependencies=[OWNER])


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
    links = await asyncio.to_thread(gateway.store.links, "meeting", *lesson.meetings)

    def read(log: Log) -> tuple[dict[str, Any], Meeting]:
        return views.summary(gateway.store.entry(log.id), log, gateway.store), log.meeting()

    for group, shown in zip(lesson.groups, found["groups"], strict=True):
        summary, meeting = None, Meeting(utterances=[])
        with suppress(Unknown):
            summary, meeting = await asyncio.to_thread(read, await gateway.log(group.meeting))
        own = [link for link in links if link.meeting == group.meeting]
        shown |= {"summary": summary, "links": own, "unnamed": unnamed(group, meeting)}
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


async def _new_meeting(gateway: Meetings, lesson: Lesson, team: Team | Group) -> str:
    given = lesson.model_dump(include={"theme", "minutes", "language"}) | {"names": [p.name for p in team.people]}
    named = NewMeeting.model_validate(given | {"name": f"{lesson.name} {team.name}".strip()})
    entry = await gateway.create(named, lesson=lesson.id, exam=lesson.exam)
    await asyncio.to_thread(gateway.store.add_link, entry.id, "record")
    return entry.id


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
