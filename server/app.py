"""Puts the server together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Query, Request, WebSocket
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from ..models.bundle import SpeechModels, TextModels
from ..models.errors import GironError, first_problem
from ..models.reading.files import OtherEncoding
from .access import SUBPROTOCOL
from .caretaker import Caretaker
from .guard import Guard
from .log import Lost
from .meetings import Meetings
from .network import Network
from .options import Options
from .protocol import Later
from .routes import assessing, classes, general, meetings
from .sockets import Conversation
from .store import FAULTS, Store, Unknown, explained


def create_app(
    store: Store,
    speech: SpeechModels,
    text: TextModels,
    token: str,
    page: Path,
    options: Options | None = None,
    network: Network | None = None,
) -> FastAPI:
    options, network = options or Options(), network or Network()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.meetings = gateway = Meetings(store, speech, text, options)
        app.state.caretaker = caretaker = Caretaker(gateway)
        chores = asyncio.create_task(caretaker.run())
        yield
        chores.cancel()
        with suppress(asyncio.CancelledError):
            await chores
        await gateway.close()

    # FastAPI would export traces wherever the environment names a collector, and its docs page loads from a CDN.
    app = FastAPI(
        title="Giron",
        lifespan=lifespan,
        openapi_url="/v1/openapi.json",
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.network = network
    app.add_middleware(Guard, token=token, store=store, hosts=options.hosts, network=network)
    for kind in (GironError, Lost, RequestValidationError, *FAULTS):
        app.add_exception_handler(kind, _refusal)
    for routes in (general, meetings, classes, assessing):
        app.include_router(routes.router)

    @asynccontextmanager
    async def conversation(socket: WebSocket) -> AsyncIterator[Conversation]:
        await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope.get("subprotocols", []) else None)
        app.state.caretaker.conversations.add(one := Conversation(socket, app.state.meetings, socket.state.caller))
        try:
            yield one
        finally:
            app.state.caretaker.conversations.discard(one)

    @app.websocket("/v1/stream")
    async def stream(socket: WebSocket) -> None:
        async with conversation(socket) as one:
            await one.stream()

    @app.websocket("/v1/meetings/{meeting}/events")
    async def watch(
        socket: WebSocket, meeting: str, after: Annotated[int, Query(ge=0, lt=2**63)] = 0, stay: bool = False
    ) -> None:
        if not socket.state.caller.may("watch", meeting):
            return await socket.close(1008)
        async with conversation(socket) as one:
            await one.watch(meeting, after, stay=stay)

    @app.websocket("/{elsewhere:path}")
    async def no_such_socket(socket: WebSocket) -> None:
        await socket.close(1008)

    mimetypes.add_type("text/javascript", ".js")  # The Windows registry often says text/plain, which stops modules.
    app.mount("/", StaticFiles(directory=page, html=True))
    return app


async def _refusal(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return JSONResponse({"detail": f"The request can't be used ({first_problem(error)})."}, 422)  # pyright: ignore[reportArgumentType]
    reason = Unknown() if isinstance(error, Lost) else explained(error)
    status = {Unknown: 404, OtherEncoding: 415, Later: 503}.get(type(reason), 422)
    return JSONResponse({"detail": str(reason).encode(errors="replace").decode()}, status)
