"""What a gateway does for each meeting that it owns, whether its audio is streamed or uploaded."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass

from ..agent.events import Audio, Ended, Error, Event, State
from ..agent.fold import Fold
from ..models.bundle import SpeechModels, TextModels
from ..models.errors import GironError
from .log import Log, Lost
from .metrics import ERRORS
from .store import FAULTS, Entry, Store, Unknown, explained

log = logging.getLogger(__name__)

RETRY = 5.0  # seconds after a fault of the store


@dataclass(frozen=True)
class Workshop:
    store: Store
    speech: SpeechModels  # for use within steps
    text: TextModels
    gateway: str
    meetings: Sized  # that it owns
    finished: Callable[[Work], None]  # from any thread
    stride: int  # seconds of a backlog in a step, where other meetings wait for it


class Work(ABC):
    """The scheduler's job. A failure ends this meeting's analysis, and nothing else."""

    def __init__(self, workshop: Workshop, entry: Entry, events: Log) -> None:
        self.id, self.log, self.over = entry.id, events, False
        self.deferred = False  # set by the scheduler
        self._workshop, self._setup = workshop, entry.setup
        self._failed, self._rests_until = False, 0.0
        events.catch_up()

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._rests_until and (self._has_work() or self._has_news())

    def step(self) -> None:
        try:
            self.tell()
            if self._has_work():
                self._work()
        except Lost, Unknown:
            self.drop()
        except FAULTS as error:
            ERRORS.labels("store").inc()
            log.error("Meeting %s: %s", self.id, explained(error), extra={"meeting": self.id})
            self._forget()  # What was not stored is worked out again.
            self._rests_until = time.monotonic() + RETRY
        except Exception as error:
            if self.over:  # It was dropped in mid-step.
                return
            ERRORS.labels("analysis").inc()
            log.error(
                "The analysis of meeting %s failed: %s", self.id, type(error).__name__, extra={"meeting": self.id}
            )
            log.debug("Its traceback:", exc_info=True)
            self._forget()
            self._failed = True
            with suppress(Lost, *FAULTS):
                self._publish([Error(message=self._failure(error))])

    def tell(self) -> None:
        if self._has_news():
            self._publish([State(audio=(state := self._state())[0], deferred=self.deferred, done=state[1])])

    def drop(self) -> None:
        """Stops working on it, and leaves it as it is."""
        self.over = True
        self._workshop.finished(self)

    def _end(self, events: Sequence[Event] = (), *, unless: Callable[[Fold], bool] = lambda _: False) -> None:
        self.log.publish(
            lambda fold: [] if unless(fold) else [*events, Ended()], self._workshop.gateway, status="ended"
        )
        if self.log.has_ended:
            self.drop()
            if not self._setup.keep_audio:
                self._workshop.store.remove_audio(self.id)

    def _publish(self, events: Sequence[Event], **values: object) -> None:
        self.log.publish(lambda _: events, self._workshop.gateway, **values)

    def _has_news(self) -> bool:
        told = self.log.fold.state
        return (told.audio, told.done) != self._state() or told.deferred != self.deferred

    def _failure(self, error: Exception) -> str:
        cause = str(error).rstrip(".") if isinstance(error, GironError) else type(error).__name__
        kept = f"; the recording is kept as audio/{self.id}.wav in the data folder, for giron analyze"
        return f"The analysis failed ({cause}){kept if self._setup.keep_audio else ''}."

    @property
    @abstractmethod
    def needs_models(self) -> bool: ...

    @property
    @abstractmethod
    def has_backlog(self) -> bool: ...

    @abstractmethod
    def _state(self) -> tuple[Audio, float | None]:
        """Of its audio, and the share of its files that is done."""

    @abstractmethod
    def _has_work(self) -> bool: ...

    @abstractmethod
    def _work(self) -> None:
        """A bounded piece."""

    @abstractmethod
    def _forget(self) -> None: ...
