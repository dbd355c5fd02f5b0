"""Hands a meeting's events to those who follow it. Each reads at its own pace, so none holds up another."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field

from .protocol import MOST_OF_ONE, MOST_VIEWERS, Later
from .store import Row, Store

_RECENT = 64  # events kept in memory. A reader who is further behind gets them from the store.


@dataclass
class _Feed:
    recent: deque[Row] = field(default_factory=lambda: deque(maxlen=_RECENT))
    news: asyncio.Event = field(default_factory=asyncio.Event)
    readers: int = 0
    seq: int = 0
    gone: bool = False

    def wake(self) -> None:
        self.news.set()
        self.news = asyncio.Event()


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store, self._loop = store, asyncio.get_running_loop()
        self._feeds: dict[str, _Feed] = {}
        self.readers = 0

    def announce(self, meeting: str, rows: Sequence[Row]) -> None:
        """From any thread."""
        self._loop.call_soon_threadsafe(self._take, meeting, rows)

    def require_room(self, meeting: str) -> None:
        if self.readers >= MOST_VIEWERS or (meeting in self._feeds and self._feeds[meeting].readers >= MOST_OF_ONE):
            raise Later(f"The limit of {MOST_OF_ONE} viewers for a meeting, or {MOST_VIEWERS} in all, is reached.")

    async def poll(self) -> None:
        """Notices what other gateways have appended or deleted."""
        feeds = dict(self._feeds)
        positions = await asyncio.to_thread(self._store.positions, feeds) if feeds else {}
        for meeting, feed in feeds.items():
            if meeting not in positions:
                feed.gone = True
                feed.wake()
            elif positions[meeting] > feed.seq:
                self._take(meeting, await asyncio.to_thread(self._store.page, meeting, feed.seq))

    async def follow(self, meeting: str, after: int, *, stay: bool = False) -> AsyncGenerator[Row]:
        """Until the meeting's end or, with `stay`, for corrections after it too. Raises Unknown once it is deleted."""
        feed = self._feeds.setdefault(meeting, _Feed())
        feed.readers, self.readers, unsure = feed.readers + 1, self.readers + 1, True
        try:
            while True:
                if unsure or feed.gone:
                    entry = await asyncio.to_thread(self._store.entry, meeting)
                    feed.seq, feed.gone, unsure = max(feed.seq, entry.seq), False, False
                    feed.wake()  # The others may not have been told of that yet.
                    if entry.status == "ended" and after >= entry.seq and not stay:
                        return
                if after >= feed.seq:
                    await feed.news.wait()
                    continue
                rows = [row for row in feed.recent if row.seq > after]
                if not rows or rows[0].seq != after + 1:
                    rows = await asyncio.to_thread(self._store.page, meeting, after)
                for row in rows:
                    yield row
                after, unsure = (rows[-1].seq, rows[-1].type == "ended") if rows else (after, True)
        finally:
            feed.readers, self.readers = feed.readers - 1, self.readers - 1
            if not feed.readers:
                del self._feeds[meeting]

    def _take(self, meeting: str, rows: Sequence[Row]) -> None:
        if (feed := self._feeds.get(meeting)) and (rows := [row for row in rows if row.seq > feed.seq]):
            if feed.recent and feed.recent[-1].seq + 1 != rows[0].seq:
                feed.recent.clear()
            feed.recent.extend(rows)
            feed.seq = rows[-1].seq
            feed.wake()
