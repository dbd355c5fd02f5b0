"""One meeting's events, and what they add up to. Whoever appends must have seen all that came before."""

import threading
from collections.abc import Callable, Iterable, Sequence
from copy import copy

from ..agent.events import EVENT, Ended, Event, Words
from ..agent.fold import PASSING, Fold
from ..models.records import Meeting, Word
from .schema import events as table
from .store import Row, Store

Announce = Callable[[str, Sequence[Row]], None]


class Lost(Exception):
    """The meeting was deleted, or another gateway has taken it."""


class Log:
    def __init__(self, store: Store, meeting: str, announce: Announce = lambda *_: None) -> None:
        self.id, self.lock = meeting, threading.RLock()
        self.fold, self.seq, self.has_ended = Fold(), 0, False
        self._store, self._announce = store, announce
        self._meeting: Meeting | None = None

    def catch_up(self) -> bool:
        """Whether others had appended."""
        with self.lock:
            entry = self._store.entry(self.id)
            if behind := entry.seq > self.seq:
                wanted = table.c.seq > self.seq, table.c.seq <= entry.seq, table.c.type.not_in(PASSING)
                self._apply(EVENT.validate_json(row.json) for row in self._store.rows(self.id, *wanted))
                self.seq, self.has_ended = entry.seq, entry.status == "ended"
            return behind

    def meeting(self) -> Meeting:
        """With the `seq` from which its events go on."""
        with self.lock:
            self._meeting = self._meeting or self.fold.meeting()
            return self._meeting.but(seq=self.seq)

    def snapshot(self) -> Fold:
        """A copy that later events leave as it is."""
        with self.lock:
            fold = copy(self.fold)
            vars(fold).update({name: dict(part) for name, part in vars(fold).items() if isinstance(part, dict)})
            return fold

    def words(self) -> list[Word]:
        rows = self._store.rows(self.id, table.c.type == "words")
        return [word for row in rows for word in Words.model_validate_json(row.json).words]

    def publish(self, make: Callable[[Fold], Iterable[Event]], holder: str | None = None, **values: object) -> None:
        """Stores the events, with those values for the meeting's entry. `ended` always stays the last."""
        with self.lock:
            while events := list(make(self.fold)):
                events += [Ended()] if self.has_ended and not holder else []
                events = [event.model_copy(update={"seq": n}) for n, event in enumerate(events, self.seq + 1)]
                rows = [Row(event.seq, event.type, event.model_dump_json()) for event in events]
                if self._store.append(self.id, rows, holder, **values):
                    self._apply(events)
                    self.seq, self.has_ended = rows[-1].seq, rows[-1].type == "ended"
                    return self._announce(self.id, rows)
                if not self._store.positions([self.id]) or not self.catch_up():
                    raise Lost

    def _apply(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.type not in PASSING:
                self.fold.apply(event)
                self._meeting = None
