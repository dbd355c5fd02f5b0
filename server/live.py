"""A meeting in progress: its audio goes to the tape, and its events go to the store."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy.exc import SQLAlchemyError

from ..agent.agent import Agent
from ..agent.events import Ack, Ended, Error, Event, Progress
from ..agent.words import Supply
from ..models.audio import SILENCE, Resampler
from ..models.errors import GironError
from .protocol import Start
from .store import Store
from .tape import Tape

log = logging.getLogger(__name__)

SHORTEST_STEP = 0.09  # seconds of audio
LONGEST_STEP = 30  # A backlog is worked off in steps of this, so that other meetings get their turn.
IDLE = 2.0  # After this long without audio, the last words are made final.
PROGRESS_EVERY = 2.0


class LiveMeeting:
    """The socket's side calls `receive`, `acknowledge` and `stop`; the scheduler calls the rest."""

    def __init__(self, store: Store, agent: Agent, start: Start, changed: Callable[[str], None]) -> None:
        self.id = store.create(start.name)
        self.over = False
        self._store, self._changed = store, changed
        self._agent: Agent | None = agent  # None once it has failed
        self._tape = Tape(store.audio_path(self.id), start.sample_rate)
        self._resampler = Resampler()
        self._lock = threading.RLock()
        self._seq = self._acknowledged = 0
        self._reported = 0.0
        self._heard_at: float | None = None  # None while there is nothing to flush
        self._stopped = False

    def receive(self, pcm: bytes) -> None:
        self._tape.append(pcm)
        self._heard_at = time.monotonic()

    def acknowledge(self) -> None:
        with self._lock:
            if not self.over and self._tape.written > self._acknowledged:
                self._acknowledged = self._tape.sync()
                self._publish([Ack(samples=self._acknowledged)])

    def stop(self, reason: str | None = None) -> None:
        """No more audio will come. What has come is still analysed."""
        try:
            self.acknowledge()
            if reason:
                self._publish([Error(message=reason)])
        finally:
            self._stopped = True

    @property
    def is_due(self) -> bool:
        waiting = (self._tape.written - self._tape.played) / self._tape.rate
        return self._stopped or (self._agent is not None and (waiting >= SHORTEST_STEP or self._is_idle))

    @property
    def has_backlog(self) -> bool:
        return self._agent is not None and self._tape.written - self._tape.played > LONGEST_STEP * self._tape.rate

    def step(self) -> None:
        """Does a bounded piece of analysis. A failure ends this meeting's analysis, and nothing else."""
        if self._agent is None:
            return self.end()
        try:
            self._analyse(self._agent)
        except Exception as error:
            log.error("The analysis of meeting %s failed: %r", self.id, error, exc_info=log.isEnabledFor(logging.DEBUG))
            self._agent = None
            cause = str(error).rstrip(".") if isinstance(error, GironError) else type(error).__name__
            with suppress(SQLAlchemyError):
                self._publish([Error(message=f"The analysis failed ({cause}); {self._where_audio_is}.")])

    def abandon(self) -> None:
        self.end(f"The server stopped before the analysis was done; {self._where_audio_is}.")

    def end(self, reason: str | None = None) -> None:
        with self._lock:
            try:
                self._tape.close()
                self._publish([Error(message=reason), Ended()] if reason else [Ended()])
            except (OSError, SQLAlchemyError) as error:
                log.error("The end of meeting %s could not be stored: %r", self.id, error)
            self.over = True
        self._changed(self.id)

    @property
    def _is_idle(self) -> bool:
        heard_at = self._heard_at
        return heard_at is not None and time.monotonic() - heard_at >= IDLE

    @property
    def _where_audio_is(self) -> str:
        return f"the recording is kept as audio/{self.id}.wav in the data folder, for giron analyze"

    def _analyse(self, agent: Agent) -> None:
        tape, stopped, idle = self._tape, self._stopped, self._is_idle
        backlog = self.has_backlog
        pcm = tape.play(LONGEST_STEP * tape.rate)
        samples = self._resampler.convert_pcm(pcm, tape.rate) if pcm else SILENCE
        last = stopped and not backlog
        if last:
            self._publish(agent.finish(np.concatenate([samples, self._resampler.flush()])))
        else:
            supply = Supply.WAITING if backlog else Supply.STOPPED if idle else Supply.LIVE
            if supply is Supply.STOPPED:
                self._heard_at = None
            for events in agent.stages(samples, supply):
                self._publish(events)
        analysed = tape.played / tape.rate
        if last or idle or analysed - self._reported >= PROGRESS_EVERY:
            self._reported = analysed
            self._publish([Progress(received=round(tape.written / tape.rate, 2), analysed=round(analysed, 2))])
        if last:
            self.end()

    def _publish(self, events: Sequence[Event]) -> None:
        with self._lock:
            if self.over or not events:
                return
            self._store.append(self.id, [e.model_copy(update={"seq": n}) for n, e in enumerate(events, self._seq + 1)])
            self._seq += len(events)
        self._changed(self.id)
