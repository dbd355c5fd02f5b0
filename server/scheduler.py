"""Shares the models between meetings, beside the event loop.

In each round every meeting takes all the audio that came since the last, and their model calls are batched. Under load
rounds get longer, so meetings decode less often and in longer pieces, which costs less; no audio is ever dropped.
"""

import threading
import time
from typing import Protocol

from .batching import Batcher

TICK = 0.25  # seconds; a meeting can fall due by time alone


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
    def __init__(self, batcher: Batcher, places: int) -> None:
        self._batcher, self._places = batcher, places
        self._jobs: list[Job] = []
        self._holders: list[Job] = []  # of the places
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
        self._batcher.close()

    def _run(self) -> None:
        while self._deadline is None or time.monotonic() < self._deadline:
            self._wake.clear()
            for job in [job for job in list(self._jobs) if job.over]:
                self._jobs.remove(job)
            self._give_places(jobs := list(self._jobs))
            due = [job for job in jobs if job.is_due]
            behind = [job for job in due if job.has_backlog and not job.deferred]
            # Backlogs take turns, one a round, so that recordings don't hold up the meetings that are live.
            waiting = set(map(id, behind[1:]))
            self._batcher.run([job.step for job in due if id(job) not in waiting])
            if behind:
                self._jobs.remove(behind[0])
                self._jobs.append(behind[0])
            if not due:
                if self._deadline and not self._holders:
                    return
                self._wake.wait(TICK)

    def _give_places(self, jobs: list[Job]) -> None:
        """A place is kept while it is needed, except that a backlog gives way to a meeting that can be live."""
        held = set(map(id, self._holders))
        wanting = sorted((job for job in jobs if job.needs_models), key=lambda j: (j.has_backlog, id(j) not in held))
        self._holders = wanting[: self._places]
        left = set(map(id, wanting[self._places :]))
        for job in jobs:
            job.deferred = id(job) in left
