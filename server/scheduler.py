"""Shares the models between meetings, on one thread beside the event loop.

Meetings take turns, and each takes all the audio that came while it waited. Under load they therefore decode less often
and in longer pieces, which costs less; no audio is ever dropped.
"""

import threading
import time
from typing import Protocol

TICK = 0.25  # seconds; a meeting can fall due by time alone


class Job(Protocol):
    over: bool

    @property
    def is_due(self) -> bool: ...

    def step(self) -> None: ...

    def abandon(self) -> None: ...


class Scheduler:
    def __init__(self) -> None:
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
        for job in self._jobs:
            job.abandon()

    def _run(self) -> None:
        while self._deadline is None or (self._jobs and time.monotonic() < self._deadline):
            self._wake.clear()
            due = [job for job in list(self._jobs) if job.is_due]
            for job in due:
                job.step()
                if job.over:
                    self._jobs.remove(job)
            if not due:
                self._wake.wait(TICK)
