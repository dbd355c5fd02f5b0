"""A gateway's meetings, as its event loop sees them: taking them, handing them over, and ending them."""

import asyncio
import logging
import secrets
import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from ..models.audio import RATE
from ..models.bundle import SpeechModels, TextModels
from ..models.errors import GironError
from . import uploads
from .batching import Batcher
from .feeds import Feeds
from .live import LiveMeeting
from .log import Log
from .options import Options
from .protocol import MOST_MEETINGS, Later, NewMeeting, Resume
from .scheduler import Scheduler
from .store import ACTIVE, Entry, Setup, Status, Store, Unknown, now
from .work import Work, Workshop

log = logging.getLogger(__name__)

SHUTDOWN_PATIENCE = 15.0  # seconds
RETURN = 30.0  # that a client has to come back after a restart, at least
_LOGS_KEPT = 24  # of meetings that are only looked at


class Meetings:
    def __init__(self, store: Store, speech: SpeechModels, text: TextModels, options: Options) -> None:
        self.store, self.text, self.options = store, text, options
        self.feeds, self._loop = Feeds(store), asyncio.get_running_loop()
        batcher = Batcher()
        self.scheduler = Scheduler(batcher, options.places, in_rounds=not options.on_cluster)
        self.work: dict[str, Work] = {}
        self.draining = False
        shared = (speech, text) if options.on_cluster else batcher.share(speech, text)
        self._workshop = Workshop(store, *shared, secrets.token_hex(8), self.work, self._finished, options.stride)
        self._logs: OrderedDict[str, Log] = OrderedDict()
        self._taking = asyncio.Lock()
        self._needs_scrub = False

    async def create(self, given: NewMeeting, key: str | None = None, **more: object) -> Entry:
        setup = Setup.model_validate(given.model_dump() | {"keep_audio": self.options.keep_audio} | more)
        return await asyncio.to_thread(self.store.create, given.name, setup, key)

    async def log(self, meeting: str) -> Log:
        """Up to date. Raises Unknown."""
        work = self.work.get(meeting)
        found = work.log if work else self._logs.pop(meeting, None) or Log(self.store, meeting, self.feeds.announce)
        if not work:
            self._logs[meeting] = found  # before it is read, so that requests which come together read it once
            while len(self._logs) > _LOGS_KEPT:
                self._logs.popitem(last=False)
        try:
            await asyncio.to_thread(found.catch_up)
        except Unknown:
            self._logs.pop(meeting, None)
            raise
        return found

    def require_room(self, size: int = 0) -> None:
        if self.draining:
            raise Later("This server is shutting down.")
        if len(self.work) >= MOST_MEETINGS:
            raise Later(f"The server has reached its limit of {MOST_MEETINGS} open meetings.")
        self.store.require_space(size)

    async def join(self, resume: Resume) -> LiveMeeting | None:
        """Takes the meeting, wherever it was. None if it has all its audio."""
        async with self._taking:
            entry = await asyncio.to_thread(self.store.entry, resume.meeting)
            rate, samples = self.store.recorded(entry.id)
            rate = rate or resume.sample_rate
            if resume.sent is not None and samples > resume.sent:
                raise GironError("Another connection has taken over the recording of this meeting.")
            if entry.status not in ("waiting", "open"):
                return None
            if not rate or resume.sample_rate not in (None, rate):
                raise GironError(
                    f"The meeting's sample_rate is {rate}." if rate else "The meeting needs a sample_rate."
                )
            work = self.work.get(entry.id)
            if work and not work.over and entry.owner == self._workshop.gateway:
                self.store.require_space()
            else:
                self.require_room()
                work = await self._take(entry, "open", rate, self.options.patience)
            return work if isinstance(work, LiveMeeting) and not work.stopped else None

    async def upload(self, meeting: str, files: Sequence[tuple[str, BinaryIO]], encoding: str | None) -> None:
        staged = self.store.upload_folder(f"{meeting}-{secrets.token_hex(4)}")
        await asyncio.to_thread(uploads.keep, files, staged, encoding)
        try:
            async with self._taking:
                entry = await asyncio.to_thread(self.store.entry, meeting)
                if entry.status != "waiting":
                    raise GironError("This meeting has its audio already; make a new one for these files.")
                self.store.remove_audio(meeting)
                staged.rename(self.store.upload_folder(meeting))
                await self._take(entry, "uploaded")
        finally:
            self.store.remove_audio(staged.name)

    async def stop(self, meeting: str) -> None:
        """For a meeting whose recorder is gone."""
        if live := await self.join(Resume(meeting=meeting, sample_rate=self._rate(meeting))):
            live.client = None
            await asyncio.to_thread(live.stop)

    async def delete(self, meeting: str) -> None:
        async with self._taking:
            await asyncio.to_thread(self.store.entry, meeting)
            if work := self.work.get(meeting):
                await asyncio.to_thread(work.drop)
            self._logs.pop(meeting, None)
            await asyncio.to_thread(self.store.delete, meeting)
        self._needs_scrub = True
        await self.feeds.poll()

    async def scrub(self) -> None:
        """Waits while meetings run, since SQLite takes no event meanwhile."""
        if self._needs_scrub and all(work.over for work in self.work.values()):
            self._needs_scrub = False
            await asyncio.to_thread(self.store.scrub)

    async def look_after(self) -> None:
        """Holds on to its own meetings, and takes those whose gateway is gone."""
        async with self._taking:
            if before := list(self.work.values()):
                held = await asyncio.to_thread(self.store.renew, self._workshop.gateway)
                for work in before:
                    if work.id not in held and not work.over:
                        await asyncio.to_thread(work.drop)
            for entry in [] if self.draining else await asyncio.to_thread(self.store.orphans):
                if entry.id not in self.work and len(self.work) < MOST_MEETINGS:
                    patience = min(
                        self.options.patience, max(RETURN, self.options.patience + entry.heard - time.time())
                    )
                    with suppress(Later):  # Another gateway was quicker.
                        await self._take(entry, entry.status, self._rate(entry.id), patience)
                        log.info("Going on with meeting %s", entry.id, extra={"meeting": entry.id})
        await self.scrub()

    async def close(self) -> None:
        """A meeting that is not over is left for the next start or, at once, for another gateway."""
        self.draining = True
        await asyncio.to_thread(self.scheduler.close, 0 if self.store.is_shared else SHUTDOWN_PATIENCE)
        for work in list(self.work.values()):
            work.drop()
            with suppress(Exception):
                self.store.change(work.id, {"owner": self._workshop.gateway}, owner=None)
        await self.scrub()
        self.store.close()

    def _rate(self, meeting: str) -> int:
        return self.store.recorded(meeting).rate or RATE

    async def _take(self, entry: Entry, status: Status, rate: int = RATE, patience: float = 0) -> Work:
        assert status in ACTIVE
        if old := self.work.get(entry.id):
            await asyncio.to_thread(old.drop)
        events = self._logs.pop(entry.id, None) or Log(self.store, entry.id, self.feeds.announce)

        def take() -> Work:
            values = {"owner": self._workshop.gateway, "leased": time.time(), "status": status}
            values |= {"started": now(), "heard": time.time()} if entry.status == "waiting" else {}
            if not self.store.change(entry.id, {"owner": entry.owner, "status": entry.status}, **values):
                raise Later("The meeting is being handed over.")
            if status == "uploaded":
                return uploads.Upload(self._workshop, entry, events)
            return LiveMeeting(self._workshop, entry, events, rate, patience)

        self.work[entry.id] = work = await asyncio.to_thread(take)
        self.scheduler.add(work)
        return work

    def _finished(self, work: Work) -> None:
        self._loop.call_soon_threadsafe(lambda: self.work.get(work.id) is work and self.work.pop(work.id))
