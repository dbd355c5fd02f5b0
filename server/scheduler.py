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

    @property
    def is_due(self) -> bool: ...

    @property
    def has_backlog(self) -> bool: ...

    def step(self) -> None: ...

    def abandon(self) -> None: ...


class Scheduler:
    def __init__(self, batcher: Batcher) -> None:
        self._batcher = batcher
        self._jobs: list[Job] = []
        self._wake = threading.Event()
        self._deadline: float | None = None
        self._thread = threading.Thread(target=self._run, name="giron-analysis", daemon=True)
        self._thread.start()

    def add(self, job: Job) -> None:
        self._jobs.append(job)

    def wake(self) -> None:
        self._wake.set()

    def close(self, patience: float) -> None:
        """Lets the jobs finish for up to `patience` seconds, and abandons the rest."""
        self._deadline = time.monotonic() + patience
        self.wake()
        self._thread.join()
        self._batcher.close()
        for job in self._jobs:
            job.abandon()

    def _run(self) -> None:
        while self._deadline is None or (self._jobs and time.monotonic() < self._deadline):
            self._wake.clear()
            due = [job for job in list(self._jobs) if job.is_due]
            behind = [job for job in due if job.has_backlog]
            # Backlogs take turns, one a round, so that replayed recordings don't hold up the meetings that are live.
            due = [job for job in due if job not in behind[1:]]
            self._batcher.run([job.step for job in due])
            for job in due:
                self._jobs.remove(job)
                if not job.over:
                    self._jobs.append(job)
            if not due:
                self._wake.wait(TICK)
