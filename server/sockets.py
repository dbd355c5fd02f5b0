"""The two websocket conversations: streaming a meeting, and watching one."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from ..agent.events import Audio, Error
from ..models.errors import GironError
from .access import IN_EXAMS, Caller
from .live import LiveMeeting
from .log import Lost
from .meetings import Meetings
from .metrics import ERRORS
from .protocol import (
    MESSAGES_PER_SECOND,
    SPARE_MESSAGES,
    Command,
    Later,
    Ready,
    Refusal,
    Resume,
    Signal,
    Start,
    parse_command,
)
from .store import FAULTS, Unknown, explained

# In seconds:
ACK_EVERY = 1.0
FIRST_MESSAGE = 30.0
STALLED = 60.0  # A reader who takes nothing for this long is let go, and may resume.
AFTER_CLOSING = 10.0  # that a meeting waits for a client who closed properly, but sent no stop

_SMALL_FRAME = 2**16  # bytes, which go to the page cache faster than to another thread
_STOP, _PAUSE, _PING = Signal(type="stop"), Signal(type="pause"), Signal(type="ping")
_PONG = '{"type":"pong"}'
_ELSEWHERE = "The meeting is no longer recorded here."
_GONE = (WebSocketDisconnect, RuntimeError)  # Starlette raises the second on a socket that is closed already.


class Conversation:
    def __init__(self, socket: WebSocket, meetings: Meetings, caller: Caller) -> None:
        self.caller, self._socket, self._meetings = caller, socket, meetings
        self._began, self._messages, self._seconds = time.monotonic(), 0, 0.0
        self._dismissed: asyncio.Future[GironError] = asyncio.get_running_loop().create_future()

    def dismiss(self, reason: GironError) -> None:
        if not self._dismissed.done():
            self._dismissed.set_result(reason)

    async def watch(self, meeting: str, after: int, *, stay: bool) -> None:
        async with self._refusing():
            self._meetings.feeds.require_room(meeting)
            await self._first_of(self._send(meeting, after, stay=stay), self._answer_pings())

    async def stream(self) -> None:
        async with self._refusing():
            resume, resumes = await self._opening()
            live = await self._meetings.join(resume)
            if not live:
                samples = self._meetings.store.recorded(resume.meeting).samples
                await self._socket.send_text(
                    Ready(meeting=resume.meeting, samples=samples, stopped=True).model_dump_json()
                )
                return await self._first_of(self._send(resume.meeting, resume.after), self._answer_pings())
            earlier, patience, audio = live.client, self._meetings.options.patience, "lost"
            live.attach(self, says_pause=resumes)
            try:
                if isinstance(earlier, Conversation):
                    earlier.dismiss(GironError("Another connection has taken over the recording of this meeting."))
                await self._record(live, resume.after)
            except WebSocketDisconnect as closed:
                patience = min(patience, AFTER_CLOSING) if closed.code == 1000 else patience
            except (Later, *FAULTS):
                audio: Audio = "lost" if self._meetings.draining or live.over else "no_space"
                raise
            finally:
                live.detach(self, patience, audio)
                with suppress(Lost, Unknown, *FAULTS):
                    await asyncio.to_thread(live.acknowledge)
                self._meetings.scheduler.wake()

    async def _opening(self) -> tuple[Resume, bool]:
        """Also whether the client is one that resumes: such a one names its meeting."""
        try:
            async with asyncio.timeout(FIRST_MESSAGE):
                first = await self._receive()
        except TimeoutError:
            first = None
        if not isinstance(first, Start | Resume):
            raise GironError("The first message must be a start or a resume.")
        key = first.meeting or (self.caller.link and self.caller.link.meeting)
        if not self.caller.may("record", key):
            raise GironError("This link can't record that meeting.")
        if isinstance(first, Resume):
            return first, True
        if not key or not await asyncio.to_thread(self._meetings.store.positions, [key]):
            self._meetings.require_room()
            key = (await self._meetings.create(first, key)).id
        return Resume(meeting=key, sample_rate=first.sample_rate), bool(first.meeting)

    async def _record(self, live: LiveMeeting, after: int) -> None:
        async with live.writing:  # A frame of the connection before may still be on its way to the disk.
            await asyncio.to_thread(live.acknowledge)
        await self._socket.send_text(Ready(meeting=live.id, samples=live.acknowledged).model_dump_json())
        await self._first_of(self._send(live.id, after), self._take_audio(live), self._acknowledge(live))

    async def _take_audio(self, live: LiveMeeting) -> None:
        """A message that breaks the rules ends the meeting, with what was heard until then."""
        try:
            while live.client is self and (message := await self._receive()) != _STOP:
                if isinstance(message, bytes):
                    await self._store(live, message)
                elif message == _PAUSE:
                    live.audio = "paused"
                else:
                    raise GironError("The meeting has started already; another one needs its own connection.")
                self._meetings.scheduler.wake()
        except Later:
            raise
        except GironError as error:
            await asyncio.to_thread(live.log.publish, lambda _, text=str(error): [Error(message=text)])
        if live.client is self:
            await asyncio.to_thread(live.stop)
            self._meetings.scheduler.wake()
        await self._answer_pings()

    async def _store(self, live: LiveMeeting, pcm: bytes) -> None:
        if live.over or live.client is not self:
            raise Later(_ELSEWHERE)
        self._seconds += len(pcm) / 2 / live.tape.rate
        if len(pcm) <= _SMALL_FRAME:
            return live.receive(pcm)
        self._meetings.store.require_space(len(pcm))
        await live.writing.acquire()
        writing = asyncio.create_task(asyncio.to_thread(live.receive, pcm))
        writing.add_done_callback(lambda _: live.writing.release())
        await asyncio.shield(writing)

    async def _acknowledge(self, live: LiveMeeting) -> None:
        while not live.over:
            await asyncio.sleep(ACK_EVERY)
            if not live.stopped:
                await asyncio.to_thread(live.acknowledge)
                self._meetings.store.require_space()
        if not live.log.has_ended:
            raise Later(_ELSEWHERE)
        await asyncio.Future()  # Its last events are on their way.

    async def _send(self, meeting: str, after: int, *, stay: bool = False) -> None:
        async with aclosing(self._meetings.feeds.follow(meeting, after, stay=stay)) as rows:
            async for row in rows:
                if not self.caller.exam or row.type in IN_EXAMS:
                    try:
                        async with asyncio.timeout(STALLED):
                            await self._socket.send_text(row.json)
                    except TimeoutError:
                        raise Later("This connection did not take its events.") from None

    async def _answer_pings(self) -> None:
        """Reading on is also how a close is noticed."""
        while True:
            message = await self._next()
            with suppress(GironError):
                if isinstance(message, str) and parse_command(message) == _PING:
                    await self._socket.send_text(_PONG)

    async def _receive(self) -> Command | bytes:
        while isinstance(message := await self._next(), str):
            if (command := parse_command(message)) != _PING:
                return command
            await self._socket.send_text(_PONG)
        return message

    async def _next(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message.get("code", 1006))
        self._messages += 1
        if self._messages > SPARE_MESSAGES + MESSAGES_PER_SECOND * (self._seconds + time.monotonic() - self._began):
            raise GironError(
                f"Messages come faster than the limit of {MESSAGES_PER_SECOND} a second; send larger frames."
            )
        return text if (text := message.get("text")) is not None else message["bytes"]

    async def _first_of(self, *parts: Coroutine[Any, Any, None]) -> None:
        tasks = [asyncio.create_task(part) for part in parts]
        try:
            done, _ = await asyncio.wait([*tasks, self._dismissed], return_when=asyncio.FIRST_COMPLETED)
            if self._dismissed.done():
                raise self._dismissed.result()
            if done == {tasks[0]} and isinstance(tasks[0].exception(), _GONE):
                await asyncio.wait(tasks[1:2], timeout=5)  # What the client sent before it left is still to be read.
            for task in reversed(tasks):
                if task.done():
                    task.result()
        finally:
            for task in tasks:
                task.cancel()
                task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())  # so that none is logged
            await asyncio.wait(tasks)  # `gather` would swap a cancellation of this task for one of theirs.

    @asynccontextmanager
    async def _refusing(self) -> AsyncIterator[None]:
        with suppress(*_GONE, TimeoutError):
            try:
                yield
                await self._socket.close()
            except (GironError, Lost, *FAULTS) as error:
                reason = Later(_ELSEWHERE) if isinstance(error, Lost) else explained(error)
                ERRORS.labels("refusal").inc()
                async with asyncio.timeout(5):
                    retry = isinstance(reason, Later)
                    await self._socket.send_text(Refusal(message=str(reason), retry=retry).model_dump_json())
                    await self._socket.close(1013 if retry else 1008)
