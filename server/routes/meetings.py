"""Making, reading, correcting, exporting and deleting meetings."""

import asyncio
import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.datastructures import UploadFile

from ...agent.corrections import Correction, correct
from ...agent.events import Consent
from ...models.errors import GironError
from ...models.records import Language
from .. import views
from ..exports import export, require_format
from ..exports.parts import heading
from ..protocol import MOST_FILES, NewMeeting
from ..store import Link, Unknown, now
from ..tape import excerpt, wav_header
from .needs import OWNER, Calling, Encoding, Gateway, Owned, Recorded, Studied, Watched, as_json, download

LONGEST_CLIP = 300  # seconds
MOST_LINKS = 100

router = APIRouter(prefix="/v1/meetings")
Seconds = Annotated[float, Query(ge=0, le=10**6)]


class Notice(BaseModel):
    notice: str = Field(max_length=5000)


@router.get("", dependencies=[OWNER])
def list_meetings(gateway: Gateway, q: Annotated[str, Query(max_length=200)] = "") -> Response:
    return as_json(list(map(views.listed, views.search(gateway.store, q))))


@router.post("", dependencies=[OWNER], status_code=201)
async def create_meeting(given: NewMeeting, gateway: Gateway) -> dict[str, Any]:
    return views.listed(await gateway.create(given))


@router.get("/{meeting}")
async def get_meeting(entry: Watched, gateway: Gateway, caller: Calling) -> Response:
    log = await gateway.log(entry.id)
    return await asyncio.to_thread(lambda: as_json(views.document(entry, log, results=not caller.exam)))


@router.get("/{meeting}/summary")
async def get_summary(entry: Watched, gateway: Gateway, caller: Calling) -> Response:
    found = await asyncio.to_thread(
        views.summary, entry, await gateway.log(entry.id), gateway.store, results=not caller.exam
    )
    return as_json(found | {"scope": caller.link.scope if caller.link else "own"})


@router.patch("/{meeting}", status_code=204)
def rename_meeting(
    entry: Owned, gateway: Gateway, name: Annotated[str, Body(embed=True, max_length=200, pattern=r"^[^\x00]*$")]
) -> None:
    gateway.store.change(entry.id, name=name, text=None)


@router.delete("/{meeting}", status_code=204)
async def delete_meeting(entry: Owned, gateway: Gateway) -> None:
    await gateway.delete(entry.id)
    await gateway.scrub()


@router.post("/{meeting}/files", status_code=202)
async def upload_files(entry: Recorded, gateway: Gateway, request: Request, encoding: Encoding = None) -> None:
    """Takes multipart form data: a recording, a transcript, or one track for each participant."""
    gateway.require_room(2 * int(request.headers.get("content-length", 0)))
    async with request.form(max_files=MOST_FILES, max_fields=10) as form:
        if not (files := [(f.filename or "", f.file) for _, f in form.multi_items() if isinstance(f, UploadFile)]):
            raise GironError("The request holds no file; send multipart form data.")
        await gateway.upload(entry.id, files, encoding)


@router.post("/{meeting}/stop", status_code=204)
async def stop_meeting(entry: Recorded, gateway: Gateway) -> None:
    if entry.status == "open":
        await gateway.stop(entry.id)


@router.post("/{meeting}/ready", status_code=204)
def say_ready(entry: Recorded, gateway: Gateway) -> None:
    """A recorder that waits for its class to start says so every few seconds."""
    gateway.store.change(entry.id, {"status": "waiting"}, heard=time.time())


@router.post("/{meeting}/consent", status_code=204)
async def log_consent(entry: Recorded, given: Notice, gateway: Gateway, caller: Calling) -> None:
    event = Consent(notice=given.notice, at=now(), by="link" if caller.link else "owner")
    await asyncio.to_thread((await gateway.log(entry.id)).publish, lambda _: [event])


@router.post("/{meeting}/corrections", status_code=204)
async def correct_meeting(entry: Owned, correction: Annotated[Correction, Body()], gateway: Gateway) -> None:
    await asyncio.to_thread((await gateway.log(entry.id)).publish, lambda fold: correct(fold, correction, gateway.text))
    gateway.scheduler.wake()


@router.get("/{meeting}/export")
async def export_meeting(
    entry: Studied, gateway: Gateway, format: str, language: Language | None = None, pseudonyms: bool = False
) -> Response:
    media_type, log = require_format(format).MEDIA_TYPE, await gateway.log(entry.id)
    meeting = await asyncio.to_thread(views.document, entry, log)
    content = await asyncio.to_thread(export, meeting, format, language, pseudonyms=pseudonyms)
    name = entry.id if pseudonyms else heading(meeting, language or meeting.language or "en")[:60]
    return download(content, media_type, f"{name}.{format}")


@router.get("/{meeting}/audio")
def get_audio(entry: Studied, gateway: Gateway, start: Seconds, end: Seconds) -> Response:
    if not gateway.store.recorded(entry.id).rate:
        raise Unknown("recording")
    if end - start > LONGEST_CLIP:
        raise GironError(f"A clip may last {LONGEST_CLIP} seconds.")
    rate, pcm = excerpt(gateway.store.audio_path(entry.id), start, end)
    return Response(wav_header(rate, len(pcm) // 2) + pcm, media_type="audio/wav")


@router.get("/{meeting}/links")
def list_links(entry: Owned, gateway: Gateway) -> list[Link]:
    return gateway.store.links("meeting", entry.id)


@router.post("/{meeting}/links", status_code=201)
def add_link(entry: Owned, gateway: Gateway, scope: Annotated[Literal["record", "watch"], Body(embed=True)]) -> Link:
    if len(gateway.store.links("meeting", entry.id)) >= MOST_LINKS:
        raise GironError(f"A meeting may have {MOST_LINKS} links; revoke some.")
    return gateway.store.add_link(entry.id, scope)


@router.delete("/{meeting}/links/{link}", status_code=204)
async def revoke_link(entry: Owned, link: str, gateway: Gateway, request: Request) -> None:
    await asyncio.to_thread(gateway.store.revoke, entry.id, link)
    await request.app.state.caretaker.check_links()
