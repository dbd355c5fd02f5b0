"""What routes are given, once the caller is known to be allowed."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Depends, HTTPException, Response
from pydantic_core import to_json
from starlette.requests import HTTPConnection

from ..access import Caller, Need
from ..meetings import Meetings
from ..store import Entry


async def _meetings(connection: HTTPConnection) -> Meetings:
    return connection.app.state.meetings


async def _caller(connection: HTTPConnection) -> Caller:
    return connection.state.caller


Gateway = Annotated[Meetings, Depends(_meetings)]
Calling = Annotated[Caller, Depends(_caller)]


async def _owner(caller: Calling) -> None:
    if caller.link:
        raise HTTPException(403, "A link reaches its own meeting alone.")


def _entry(need: Need, *, results: bool = False) -> Callable[..., Awaitable[Entry]]:
    async def entry(meeting: str, caller: Calling, gateway: Gateway) -> Entry:
        if not caller.may(need, meeting):
            raise HTTPException(403, "This link does not allow that.")
        if results and caller.exam:
            raise HTTPException(403, "In an exam, the results are the examiner's alone.")
        return await asyncio.to_thread(gateway.store.entry, meeting)

    return entry


Encoding = Literal["cp932", "cp1252", "euc_jp"] | None  # of text that is not UTF-8 or UTF-16
OWNER = Depends(_owner)
Watched = Annotated[Entry, Depends(_entry("watch"))]
Studied = Annotated[Entry, Depends(_entry("watch", results=True))]
Recorded = Annotated[Entry, Depends(_entry("record"))]
Owned = Annotated[Entry, Depends(_entry("own"))]


def as_json(value: Any, status: int = 200) -> Response:  # noqa: ANN401
    """Many times quicker than FastAPI's encoder on a long meeting."""
    return Response(to_json(value), status, media_type="application/json")


def download(content: bytes | str, media_type: str, name: str) -> Response:
    safe = quote("".join(letter if letter.isprintable() and letter not in '/\\:*?"<>|' else "_" for letter in name), "")
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f"attachment; filename*=UTF-8''{safe}"}
    )
