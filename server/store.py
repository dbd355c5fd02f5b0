"""Keeps meetings and their events in the database, and their audio in a folder. Several gateways may share one."""

import secrets
import shutil
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, or_, select, update
from sqlalchemy.exc import SQLAlchemyError

from ..agent.settings import Settings
from ..models.errors import GironError
from . import schema
from .database import open_database, scrub
from .protocol import Later
from .schema import documents, events, links, meetings
from .tape import Extent, extent

LEASE = 10.0  # seconds without a sign of its owner, after which another gateway takes a meeting
RESERVE = 200_000_000  # bytes of the disk that audio leaves to the database
FAULTS = (OSError, SQLAlchemyError)

# waiting: made beforehand. open: takes audio. stopped: has all its audio. uploaded: has files instead.
Status = Literal["waiting", "open", "stopped", "uploaded", "ended"]
ACTIVE: tuple[Status, ...] = ("open", "stopped", "uploaded")
_PAGE = 500
_ADVANCE = update(meetings).where(meetings.c.id == bindparam("key"), meetings.c.seq == bindparam("after"))
_ADVANCE_OWN = _ADVANCE.where(meetings.c.owner == bindparam("holder"))


class Setup(Settings):
    keep_audio: bool = True
    lesson: str | None = None  # the id of its class
    exam: bool = False


class Entry(BaseModel):
    id: str
    name: str
    started: str
    setup: Setup
    status: Status
    seq: int = 0
    owner: str | None = None
    heard: float = 0


class Link(BaseModel):
    id: str
    token: str
    meeting: str
    scope: Literal["record", "watch"]


class Row(NamedTuple):
    """An event as it is kept and sent."""

    seq: int
    type: str
    json: str


class Unknown(GironError):
    def __init__(self, kind: str = "meeting") -> None:
        super().__init__(f"There is no {kind} with this id.")


def explained(error: BaseException) -> GironError:
    if isinstance(error, GironError):
        return error
    cause = getattr(error, "strerror", None) or type(getattr(error, "orig", error)).__name__
    return Later(f"The server could not store the meeting ({cause}).")


class Store:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.is_shared = bool(url)
        self._audio, self._uploads = folder / "audio", folder / "uploads"
        for place in (self._audio, self._uploads):
            place.mkdir(mode=0o700, exist_ok=True)
        self._engine = open_database(folder, url)

    def close(self) -> None:
        self._engine.dispose()

    def audio_path(self, meeting: str) -> Path:
        return self._audio / f"{meeting}.wav"

    def recorded(self, meeting: str) -> Extent:
        return extent(self.audio_path(meeting))

    def upload_folder(self, meeting: str) -> Path:
        return self._uploads / meeting

    def require_space(self, size: int = 0) -> None:
        if shutil.disk_usage(self._audio).free < RESERVE + size:
            raise Later("The server's disk is full, so it can't store the audio; free some space on it.")

    def create(self, name: str, setup: Setup, key: str | None = None) -> Entry:
        entry = Entry(id=key or secrets.token_hex(8), name=name, started=now(), setup=setup, status="waiting")
        with self._engine.begin() as connection:
            connection.execute(insert(meetings).values(entry.model_dump(mode="json")))
        return entry

    def entries(self, words: Sequence[str] = ()) -> list[Entry]:
        """The newest first, of those whose text holds all the words."""
        return self._entries(*(meetings.c.text.contains(word, autoescape=True) for word in words))

    def entry(self, meeting: str) -> Entry:
        for entry in self._entries(meetings.c.id == meeting) if meeting.isalnum() else ():
            return entry
        raise Unknown

    def unsearchable(self) -> list[Entry]:
        return self._entries(meetings.c.text.is_(None))

    def older_than(self, started: str) -> list[Entry]:
        return self._entries(meetings.c.started < started, meetings.c.status == "ended")

    def change(self, meeting: str, where: dict[str, object] | None = None, **values: object) -> bool:
        """Only if its columns are still as in `where`."""
        conditions = (meetings.c[name] == value for name, value in (where or {}).items())
        with self._engine.begin() as connection:
            return bool(
                connection.execute(update(meetings).where(meetings.c.id == meeting, *conditions), values).rowcount
            )

    def append(self, meeting: str, rows: Sequence[Row], holder: str | None = None, **values: object) -> bool:
        """Does nothing if other events came first, or if the meeting is no longer the holder's."""
        given = {"key": meeting, "after": rows[0].seq - 1, "seq": rows[-1].seq, "text": None, **values}
        with self._engine.begin() as connection:
            done = connection.execute(
                _ADVANCE_OWN if holder else _ADVANCE, given | ({"holder": holder} if holder else {})
            )
            if done.rowcount:
                connection.execute(insert(events), [{"meeting": meeting, **row._asdict()} for row in rows])
        return bool(done.rowcount)

    def page(self, meeting: str, after: int) -> list[Row]:
        return self.rows(meeting, events.c.seq > min(after, 2**31 - 1), most=_PAGE)

    def rows(self, meeting: str, *conditions: ColumnElement[bool], most: int | None = None) -> list[Row]:
        query = select(events.c.seq, events.c.type, events.c.json).where(events.c.meeting == meeting, *conditions)
        return [Row(*row) for row in self._read(query.order_by(events.c.seq).limit(most))]

    def positions(self, keys: Collection[str]) -> dict[str, int]:
        """The last `seq` of those that exist."""
        return dict(self._read(select(meetings.c.id, meetings.c.seq).where(meetings.c.id.in_(keys)))) if keys else {}

    def renew(self, owner: str) -> set[str]:
        """The meetings that are still the owner's."""
        query = update(meetings).where(meetings.c.owner == owner, meetings.c.status.in_(ACTIVE))
        with self._engine.begin() as connection:
            return set(connection.scalars(query.values(leased=time.time()).returning(meetings.c.id)))

    def orphans(self) -> list[Entry]:
        lapsed = or_(meetings.c.owner.is_(None), meetings.c.leased < time.time() - LEASE)
        return self._entries(meetings.c.status.in_(ACTIVE), lapsed)

    def delete(self, meeting: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(meetings).where(meetings.c.id == meeting).values(owner=None))  # waits for writers
            for table in (events, links):
                connection.execute(delete(table).where(table.c.meeting == meeting))
            connection.execute(delete(meetings).where(meetings.c.id == meeting))
            self.remove_audio(meeting)

    def remove_audio(self, meeting: str) -> None:
        self.audio_path(meeting).unlink(missing_ok=True)
        shutil.rmtree(self.upload_folder(meeting), ignore_errors=True)

    def tidy(self) -> None:
        """Removes what a crash left behind: uploads that nobody waits for, and audio that was not to be kept."""
        entries = {entry.id: entry for entry in self.entries()}
        for folder in self._uploads.iterdir():
            needed = folder.name in entries and entries[folder.name].status == "uploaded"
            if not needed and folder.stat().st_mtime < time.time() - 3600:
                shutil.rmtree(folder, ignore_errors=True)
        for entry in entries.values():
            if entry.status == "ended" and not entry.setup.keep_audio:
                self.remove_audio(entry.id)

    def scrub(self) -> None:
        scrub(self._engine)

    def add_link(self, meeting: str, scope: Literal["record", "watch"]) -> Link:
        link = Link(id=secrets.token_hex(8), token=secrets.token_urlsafe(18), meeting=meeting, scope=scope)
        with self._engine.begin() as connection:
            connection.execute(insert(links).values(link.model_dump()))
        return link

    def links(self, column: Literal["token", "meeting"], *values: str) -> list[Link]:
        return [Link(**row._asdict()) for row in self._read(select(links).where(links.c[column].in_(values)))]

    def revoke(self, meeting: str, link: str) -> None:
        with self._engine.begin() as connection:
            if not (link.isalnum() and connection.execute(delete(links).filter_by(meeting=meeting, id=link)).rowcount):
                raise Unknown("link")

    def documents(self, kind: str, key: str | None = None) -> list[str]:
        query = select(documents.c.json).filter_by(kind=kind, **({} if key is None else {"id": key}))
        return [row.json for row in self._read(query)] if key is None or key.isalnum() else []

    @contextmanager
    def editing(self, kind: str, key: str) -> Iterator[tuple[str | None, Callable[[str | None], None]]]:
        """A document, and a function that replaces or removes it. Nobody else changes one in between."""

        def save(connection: Connection, text: str | None) -> None:
            connection.execute(delete(documents).filter_by(kind=kind, id=key))
            if text is not None:
                connection.execute(insert(documents).values(kind=kind, id=key, json=text))

        with self._engine.begin() as connection:
            connection.execute(update(schema.version).values(version=schema.version.c.version))  # the lock
            yield (
                connection.scalar(select(documents.c.json).filter_by(kind=kind, id=key)),
                lambda t: save(connection, t),
            )

    def _entries(self, *conditions: ColumnElement[bool]) -> list[Entry]:
        query = select(*(meetings.c[name] for name in Entry.model_fields)).where(*conditions)
        return [Entry(**row._asdict()) for row in self._read(query.order_by(meetings.c.started.desc()))]

    def _read(self, query: Any) -> Sequence[Any]:  # noqa: ANN401
        with self._engine.connect() as connection:
            return connection.execute(query).all()


def now(days_ago: float = 0) -> str:
    return datetime.fromtimestamp(max(0, time.time() - 86400 * days_ago), UTC).isoformat(timespec="milliseconds")
