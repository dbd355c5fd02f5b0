"""Shares the models between meetings, beside the event loop.

In each round every meeting takes all the audio that came since the last, and their model calls are batched. Under load
rounds get longer, so meetings decode less often and in longer pieces, which costs less; no audio is ever dropped.

Models on a cluster are batched there. Each meeting then steps by itself, and none waits for another's call.
"""

import threading
import time
from functools import partial
from typing import Protocol

from .batching import Batcher

TICK = 0.25  # seconds; a meeting can fall due by time alone
BREATH = 0.01  # between looks at the meetings, when they step by themselves


class Job(Protocol):
    over: bool
    deferred: bool

    @property
    def is_due(self) -> bool: ...

    @property
    def has_backlog(self) -> bool: ...

    @property
    def needs_models(self) -> bool: ...

    def step(self) -> None: ...


class Scheduler:
    def __init__(self, batcher: Batcher, places: int, *, in_rounds: bool = True) -> None:
        self._batcher, self._places, self._in_rounds = batcher, places, in_rounds
        self._jobs: list[Job] = []
        self._holders: list[Job] = []  # of the places
        self._busy: set[Job] = set()
        self._wake = threading.Event()
        self._deadline: float | None = None
        self._thread = threading.Thread(target=self._run, name="giron-analysis", daemon=True)
        self._thread.start()

    def add(self, job: Job) -> None:
        self._jobs.append(job)
        self.wake()

    def wake(self) -> None:
        if not self._wake.is_set():
            self._wake.set()

    def close(self, patience: float) -> None:
        """Goes on for up to `patience` seconds while any job needs the models."""
        self._deadline = time.monotonic() + patience
        self.wake()
        self._thread.join()
        self._batcher.rest()

    def _run(self) -> None:
        while self._deadline is None or time.monotonic() < self._deadline:
            self._wake.clear()
            for job in [job for job in list(self._jobs) if job.over]:
                self._jobs.remove(job)
            self._give_places(jobs := list(self._jobs))
            due = [job for job in jobs if job not in self._busy and job.is_due]
            (self._round if self._in_rounds else self._start)(due)
            if not jobs:
                self._batcher.rest()
            if not due:
                if self._deadline and not self._holders:
                    return
                self._wake.wait(TICK)

    def _round(self, due: list[Job]) -> None:
        """Backlogs take turns, one a round, so that recordings don't hold up the meetings that are live."""
        behind = [job for job in due if job.has_backlog and not job.deferred]
        self._batcher.run([job.step for job in due if job not in behind[1:]])
        if behind:
            self._jobs.remove(behind[0])
            self._jobs.append(behind[0])

    def _start(self, due: list[Job]) -> None:
        def step(job: Job) -> None:
            try:
                job.step()
            finally:
                self._busy.remove(job)
                self.wake()

        self._busy.update(due)
        for job in due:
            self._batcher.start(partial(step, job))
        time.sleep(BREATH)

    def _give_places(self, jobs: list[Job]) -> None:
        """A place is kept while it is needed, except that a backlog gives way to a meeting that can be live."""
        held = set(self._holders)
        wanting = sorted((job for job in jobs if job.needs_models), key=lambda job: (job.has_backlog, job not in held))
        self._holders, left = wanting[: self._places], set(wanting[self._places :])
        for job in jobs:
            job.deferred = job in left
