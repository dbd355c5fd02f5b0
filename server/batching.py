"""Runs a step of each of several meetings side by side, and joins their calls to a model into one batch."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from ..models.bundle import SpeechModels, TextModels
from .metrics import BATCH

Model = Callable[[Sequence[Any]], Any]  # one result for each item


@dataclass
class _Call:
    model: Model
    items: Sequence[Any]
    answer: Future[Any] = field(default_factory=Future)


class Batcher:
    """A batch runs once every step is waiting for a model or is done, so no timer holds a lone meeting up."""

    def __init__(self) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._changed = threading.Condition()
        self._running = 0
        self._calls: list[_Call] = []

    def share(self, speech: SpeechModels, text: TextModels) -> tuple[SpeechModels, TextModels]:
        """The same models, for use within steps."""
        speech = replace(
            speech,
            recogniser=self.joined(speech.recogniser, "recognise"),
            embedder=self.joined(speech.embedder, "embed"),
            tracker=speech.tracker and self.joined(speech.tracker, "track"),
        )
        return speech, replace(text, encoder=self.joined(text.encoder, "encode"))

    def joined[M](self, owner: M, method: str) -> M:
        """A copy of a model whose method waits for a batch."""
        model: Model = getattr(owner, method)

        def wait(items: Sequence[Any]) -> object:
            with self._changed:
                self._calls.append(call := _Call(model, items))
                self._count(-1)
            return call.answer.result()

        setattr(shared := copy(owner), method, wait)
        return shared

    def run(self, steps: Sequence[Callable[[], None]]) -> None:
        """Returns when all are done. The models run on the caller's thread."""
        self._count(len(steps))
        for step in steps:
            self.start(step).add_done_callback(lambda _: self._count(-1))
        while True:
            with self._changed:
                self._changed.wait_for(lambda: not self._running)
                if not self._calls:
                    return
                batch = [call for call in self._calls if call.model is self._calls[0].model]
                self._calls = [call for call in self._calls if call.model is not batch[0].model]
                self._running += len(batch)
            _answer(batch)

    def start(self, step: Callable[[], None]) -> Future[None]:
        self._pool = self._pool or ThreadPoolExecutor(1024, "giron-step")  # Threads are started as needed.
        return self._pool.submit(step)

    def rest(self) -> None:
        """Lets its threads go. A step that is running ends by itself."""
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = None

    def _count(self, change: int) -> None:
        with self._changed:
            self._running += change
            self._changed.notify()


def _answer(batch: list[_Call]) -> None:
    """Where a batch fails, each call is tried alone, so that only the meeting at fault is harmed."""
    try:
        results = batch[0].model(items := [item for call in batch for item in call.items])
        BATCH.labels(getattr(batch[0].model, "__name__", "")).observe(len(items))
    except Exception as error:
        if len(batch) == 1:
            return batch[0].answer.set_exception(error)
        for call in batch:
            _answer([call])
        return
    for call in batch:
        call.answer.set_result(results[: len(call.items)])
        results = results[len(call.items) :]
