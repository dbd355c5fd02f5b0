"""The server's meetings, as its event loop sees them."""

import asyncio
from collections.abc import AsyncIterator, Callable

from ..agent.agent import Agent
from ..agent.events import Error
from .batching import Batcher
from .live import LiveMeeting
from .protocol import Start
from .scheduler import Scheduler
from .store import Store

SHUTDOWN_PATIENCE = 15.0  # seconds


class Meetings:
    def __init__(self, store: Store, new_agent: Callable[[Start], Agent], batcher: Batcher) -> None:
        self.store = store
        self.scheduler = Scheduler(batcher)
        self._new_agent = new_agent
        self._loop = asyncio.get_running_loop()
        self._live: dict[str, LiveMeeting] = {}
        self._news: dict[str, asyncio.Event] = {}  # set, and replaced, when a live meeting has new events

    async def open(self, start: Start) -> LiveMeeting:
        meeting = await asyncio.to_thread(LiveMeeting, self.store, self._new_agent(start), start, self._changed)
        self._live[meeting.id], self._news[meeting.id] = meeting, asyncio.Event()
        self.scheduler.add(meeting)
        return meeting

    async def close(self) -> None:
        await asyncio.to_thread(self.scheduler.close, SHUTDOWN_PATIENCE)
        self.store.close()

    def is_live(self, meeting: str) -> bool:
        return meeting in self._live

    async def follow(self, meeting: str, after: int = 0) -> AsyncIterator[str]:
        """Yields a meeting's events as JSON until its end. They come from the store, so no reader holds up another."""
        while True:
            news = self._news.get(meeting)
            page = await asyncio.to_thread(self.store.page, meeting, after)
            for seq, text in page:
                after = seq
                yield text
            if not page:
                if news is None:
                    break
                await news.wait()
        if not await asyncio.to_thread(self.store.has_ended, meeting):
            message = "This meeting was interrupted; its recording is in the data folder, for giron analyze."
            yield Error(message=message).model_dump_json(exclude={"seq"})

    def _changed(self, meeting: str) -> None:
        self._loop.call_soon_threadsafe(self._announce, meeting)

    def _announce(self, meeting: str) -> None:
        if news := self._news.pop(meeting, None):
            news.set()
            if self._live[meeting].over:
                del self._live[meeting]
            else:
                self._news[meeting] = asyncio.Event()
