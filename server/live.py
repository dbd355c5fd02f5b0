"""A streamed meeting: its audio goes to the tape, and its events go to the store."""

import asyncio
import math
import threading
import time
from collections.abc import Iterator, Sequence

import numpy as np

from ..agent.agent import Agent
from ..agent.corrections import keep_corrections
from ..agent.events import Ack, Audio, Event, Progress, SegmentEvent, Words
from ..agent.fold import Fold
from ..agent.words import Supply
from ..models.audio import SILENCE, Resampler
from .log import Log
from .metrics import DELAY
from .store import Entry
from .tape import Tape
from .work import Work, Workshop

# In seconds:
SHORTEST_STEP = 0.09  # of audio
CROWDED_STEP, CROWD = 0.19, 25  # The same among more than so many meetings, since most of a step's cost is fixed.
LONGEST_STEP = 30  # More than this is a backlog.
IDLE = 2.0  # After this long without audio, the last words are made final.
PROGRESS_EVERY = 2.0
OUTAGE = 30.0  # The same where the audio may have been cut off in mid-word, and will go on. Its place is kept so long.


class LiveMeeting(Work):
    """The socket's side calls the public methods here, and the scheduler those of `Work`."""

    def __init__(self, workshop: Workshop, entry: Entry, events: Log, rate: int, patience: float) -> None:
        super().__init__(workshop, entry, events)
        self.tape = Tape(workshop.store.audio_path(self.id), rate)
        self.stopped, self.acknowledged = entry.status == "stopped", 0
        self.audio: Audio = "lost"
        self.client: object | None = None
        self._says_pause = False
        self._ends_at = time.monotonic() + patience  # unless a client comes
        self._agent: Agent | None = None
        self._resampler, self._acking = Resampler(), threading.Lock()
        self.writing = asyncio.Lock()  # held while a large frame goes to the disk
        self._corrections, self._reported = 0, 0.0
        self._heard_at, self._flushed, self._sounded = time.monotonic(), not self.tape.written, False

    def attach(self, client: object, *, says_pause: bool) -> None:
        """It takes the place of an earlier one, whose connection may be dead without anyone knowing."""
        self.client, self.audio, self._ends_at = client, "live", math.inf
        self._says_pause, self._heard_at = says_pause, time.monotonic()

    def detach(self, client: object, patience: float, audio: Audio = "lost") -> None:
        if self.client is client:
            self.client, self.audio, self._ends_at = None, audio, time.monotonic() + patience

    def receive(self, pcm: bytes) -> None:
        self.tape.append(pcm)
        self._heard_at, self._flushed, self.audio = time.monotonic(), False, "live"
        self._sounded = self._sounded or bool(pcm.strip(b"\0"))  # A muted or locked phone sends zeros.

    def acknowledge(self) -> None:
        with self._acking:
            if not self.over and self.tape.written > self.acknowledged:
                samples, heard, self._sounded = self.tape.sync(), self._sounded, False
                self._publish([Ack(samples=samples)], **({"heard": time.time()} if heard else {}))
                self.acknowledged = samples

    def stop(self) -> None:
        """No more audio will come. What has come is still analysed."""
        self.acknowledge()
        self._workshop.store.change(self.id, {"status": "open"}, status="stopped")
        self.stopped = True

    def drop(self) -> None:
        with self._acking:
            self.over = True
            self.tape.close()
        super().drop()

    @property
    def lag(self) -> float:
        return (self.tape.written - self.tape.played) / self.tape.rate

    @property
    def needs_models(self) -> bool:
        recent = self.client is not None and time.monotonic() - self._heard_at < OUTAGE
        return not self._failed and (recent or self.stopped or self.lag >= SHORTEST_STEP or self._is_idle)

    @property
    def has_backlog(self) -> bool:
        return not self._failed and self.lag > LONGEST_STEP

    @property
    def _is_idle(self) -> bool:
        expected = self.audio == "paused" or (self.audio == "live" and not self._says_pause)
        return not self._flushed and time.monotonic() - self._heard_at >= (IDLE if expected else OUTAGE)

    def _state(self) -> tuple[Audio, None]:
        return self.log.fold.state.audio if self.stopped else self.audio, None

    def _has_work(self) -> bool:
        if time.monotonic() > self._ends_at and not self.stopped:
            return True
        if self._failed or self.deferred:
            return self.stopped and self._failed
        corrected = self._agent is not None and self._corrections != self.log.fold.corrections
        enough = self.lag >= (CROWDED_STEP if len(self._workshop.meetings) > CROWD else SHORTEST_STEP)
        return self.stopped or enough or self._is_idle or corrected

    def _forget(self) -> None:
        self._agent, self._flushed, self.tape.played = None, False, 0

    def _work(self) -> None:
        if not self.stopped and time.monotonic() > self._ends_at:
            return self.stop()
        if self._failed:
            return self._end()
        agent, tape = self._ready_agent(), self.tape
        stopped, idle, backlog = self.stopped, self._is_idle, self.has_backlog
        self._flushed = self._flushed or (idle and not backlog)
        others_wait = backlog and len(self._workshop.meetings) > 1
        pcm = tape.play((self._workshop.stride if others_wait else LONGEST_STEP) * tape.rate)
        samples = self._resampler.convert_pcm(pcm, tape.rate) if pcm else SILENCE
        if last := stopped and not backlog:
            self._pass_on(agent.finish(np.concatenate([samples, self._resampler.flush()])))
        else:
            for events in agent.stages(samples, Supply.WAITING if backlog else Supply.STOPPED if idle else Supply.LIVE):
                self._pass_on(events)
        analysed = tape.played / tape.rate
        if last or idle or analysed - self._reported >= PROGRESS_EVERY:
            self._reported = analysed
            self._publish([Progress(received=round(tape.written / tape.rate, 2), analysed=round(analysed, 2))])
        if last:
            self._end(unless=lambda fold: fold.corrections != self._corrections)

    def _ready_agent(self) -> Agent:
        """One that knows all that the store does."""
        if self._agent and self._corrections == self.log.fold.corrections:
            return self._agent
        past = self.log.snapshot()
        self._corrections = past.corrections
        if self._agent:
            self._agent.reread(past)
            return self._agent
        agent, self._resampler = Agent(self._workshop.speech, self._workshop.text, self._setup), Resampler()
        if past.about.get("language") or past.speakers:
            time, events = agent.resume(past, self.log.words(), self.tape.listen)
            self.tape.played = min(self.tape.written, round(time * self.tape.rate))
            self._pass_on(events)
        self._agent = agent
        return agent

    def _pass_on(self, events: Sequence[Event]) -> None:
        for word in (word for event in events if isinstance(event, Words) for word in event.words):
            DELAY.observe(self.tape.written / self.tape.rate - word.end)

        def current(fold: Fold) -> Iterator[Event]:
            """Segments that were made before a correction are made again after it."""
            stale = fold.corrections != self._corrections
            return keep_corrections(fold, (e for e in events if not (stale and isinstance(e, SegmentEvent))))

        self.log.publish(current, self._workshop.gateway)
