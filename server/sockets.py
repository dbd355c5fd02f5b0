"""The two websocket conversations: streaming a meeting, and watching one."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import WebSocket, WebSocketDisconnect
from sqlalchemy.exc import SQLAlchemyError

from ..agent.events import Error
from ..models.errors import GironError
from .live import LiveMeeting
from .meetings import Meetings
from .protocol import Ready, Start, Stop, parse_command

log = logging.getLogger(__name__)

ACK_EVERY = 1.0  # seconds
_GONE = (WebSocketDisconnect, RuntimeError)  # Starlette raises the second on a socket that is closed already.
_DISK = (OSError, SQLAlchemyError)


async def stream(socket: WebSocket, meetings: Meetings) -> None:
    try:
        start = await _receive(socket)
        if not isinstance(start, Start):
            raise GironError("The first message must be a start message.")
        meeting = await meetings.open(start)
    except WebSocketDisconnect:
        return
    except (GironError, *_DISK) as error:
        return await refuse(socket, _explain(error))
    async with _sending(socket, meetings.follow(meeting.id), first=Ready(meeting=meeting.id).model_dump_json()):
        reason = None
        acknowledging = asyncio.create_task(_acknowledge(meeting))
        try:
            while isinstance(message := await _receive(socket), bytes):
                await asyncio.to_thread(meeting.receive, message)
                meetings.scheduler.wake()
            if isinstance(message, Start):
                raise GironError("The meeting has started already; another one needs its own connection.")
        except (GironError, *_DISK) as error:
            reason = _explain(error)
        finally:
            acknowledging.cancel()
            with suppress(*_DISK):
                await asyncio.to_thread(meeting.stop, reason)
            meetings.scheduler.wake()


async def watch(socket: WebSocket, meetings: Meetings, meeting: str, after: int) -> None:
    async with _sending(socket, meetings.follow(meeting, after)):
        pass


async def refuse(socket: WebSocket, reason: str) -> None:
    with suppress(*_GONE):
        await socket.send_text(Error(message=reason).model_dump_json(exclude={"seq"}))
        await socket.close(1008)


@asynccontextmanager
async def _sending(socket: WebSocket, messages: AsyncIterator[str], first: str | None = None) -> AsyncIterator[None]:
    """Sends the messages during the block and after it, until they end or the other side leaves."""

    async def send() -> None:
        with suppress(*_GONE):
            if first:
                await socket.send_text(first)
            async for message in messages:
                await socket.send_text(message)
            await socket.close()

    sending = asyncio.create_task(send())
    try:
        with suppress(WebSocketDisconnect):
            yield
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass  # Reading on is how a close is noticed.
    finally:
        sending.cancel()


async def _receive(socket: WebSocket) -> Start | Stop | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return parse_command(text) if (text := message.get("text")) is not None else message["bytes"]


async def _acknowledge(meeting: LiveMeeting) -> None:
    while True:
        await asyncio.sleep(ACK_EVERY)
        try:
            await asyncio.to_thread(meeting.acknowledge)
        except _DISK as error:
            log.error("%s", _explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, GironError):
        return str(error)
    return (
        f"The server could not store the meeting ({getattr(error, 'strerror', None) or getattr(error, 'orig', error)})."
    )
