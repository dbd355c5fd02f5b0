"""The routes."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response, WebSocket
from fastapi.staticfiles import StaticFiles

from ..agent.agent import Agent
from ..models.bundle import SpeechModels, TextModels
from . import sockets
from .access import SUBPROTOCOL, holds_token
from .batching import Batcher
from .meetings import Meetings
from .store import Store

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_UNKNOWN = "There is no meeting with this id."


def create_app(store: Store, speech: SpeechModels, text: TextModels, token: str, page: Path) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Meetings]]:
        batcher = Batcher()
        meetings = Meetings(store, partial(Agent, *batcher.share(speech, text)), batcher)
        yield {"meetings": meetings}
        await meetings.close()

    # FastAPI would export traces wherever the environment names a collector, and its docs page loads from a CDN.
    app = FastAPI(
        lifespan=lifespan,
        openapi_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )

    async def require_token(request: Request) -> None:
        if not holds_token(request, token):
            raise HTTPException(401, "The access token is missing or wrong.", {"WWW-Authenticate": "Bearer"})

    async def admit(socket: WebSocket) -> bool:
        if admitted := holds_token(socket, token):
            await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope.get("subprotocols", []) else None)
        else:
            await socket.close(1008)
        return admitted

    @app.middleware("http")
    async def add_headers(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await call_next(request)
        response.headers.update(_HEADERS)
        return response

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/v1/meetings", dependencies=[Depends(require_token)])
    def list_meetings(request: Request) -> list[dict[str, object]]:
        return [{**entry.model_dump(), "live": request.state.meetings.is_live(entry.id)} for entry in store.entries()]

    @app.get("/v1/meetings/{meeting}", dependencies=[Depends(require_token)])
    def get_meeting(meeting: str) -> Response:
        if (entry := store.entry(meeting)) is None:
            raise HTTPException(404, _UNKNOWN)
        ended = store.has_ended(meeting)
        document = store.meeting(meeting).but(**entry.model_dump(), ended=ended)
        return Response(document.model_dump_json(), media_type="application/json")

    @app.websocket("/v1/stream")
    async def stream(socket: WebSocket) -> None:
        if await admit(socket):
            await sockets.stream(socket, socket.state.meetings)

    @app.websocket("/v1/meetings/{meeting}/events")
    async def watch(socket: WebSocket, meeting: str, after: Annotated[int, Query(ge=0, lt=2**63)] = 0) -> None:
        if not await admit(socket):
            return
        if await asyncio.to_thread(store.entry, meeting):
            await sockets.watch(socket, socket.state.meetings, meeting, after)
        else:
            await sockets.refuse(socket, _UNKNOWN)

    @app.websocket("/{elsewhere:path}")
    async def no_such_socket(socket: WebSocket) -> None:
        await socket.close(1008)

    mimetypes.add_type("text/javascript", ".js")  # The Windows registry often says text/plain, which stops modules.
    app.mount("/", StaticFiles(directory=page, html=True))
    return app
