"""What a gateway does by the clock: leases, other gateways' events, revoked links, and the retention period."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ..models.errors import GironError
from .classes.lesson import Lesson, Lessons
from .meetings import Meetings
from .sockets import Conversation
from .store import Unknown, explained, now

log = logging.getLogger(__name__)


class Caretaker:
    def __init__(self, meetings: Meetings) -> None:
        self.conversations: set[Conversation] = set()
        self._meetings = meetings

    async def run(self) -> None:
        await asyncio.gather(
            _every(2, self._meetings.look_after),
            _every(0.1 if self._meetings.store.is_shared else 1, self._meetings.feeds.poll),
            _every(2, self.check_links),
            _every(3600, self._expire),
        )

    async def check_links(self) -> None:
        if held := {one: one.caller.link.token for one in self.conversations if one.caller.link}:
            valid = {
                link.token for link in await asyncio.to_thread(self._meetings.store.links, "token", *held.values())
            }
            for conversation, token in held.items():
                if token not in valid:
                    conversation.dismiss(GironError("This link was revoked."))

    async def delete_class(self, lesson: Lesson) -> None:
        for meeting in lesson.meetings:
            with suppress(Unknown):
                await self._meetings.delete(meeting)
        await asyncio.to_thread(Lessons(self._meetings.store).put, lesson.id, None)

    async def _expire(self) -> None:
        """A class that has begun goes once its recordings have."""
        store, days = self._meetings.store, self._meetings.options.keep_days
        await asyncio.to_thread(store.tidy)
        if not days:
            return
        for entry in await asyncio.to_thread(store.older_than, limit := now(days)):
            with suppress(Unknown):
                await self._meetings.delete(entry.id)
        lessons, entries = await asyncio.to_thread(Lessons(store).all), await asyncio.to_thread(store.entries)
        for lesson in lessons:
            left = [entry.status for entry in entries if entry.setup.lesson == lesson.id]
            began = (lesson.started or math.inf) < time.time() - 86400 * days or len(left) < len(lesson.meetings)
            if lesson.created < limit and began and set(left) <= {"waiting"}:
                await self.delete_class(lesson)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.error("%s", explained(error))
            log.debug("Its traceback:", exc_info=True)
            await asyncio.sleep(2)
        await asyncio.sleep(seconds)
