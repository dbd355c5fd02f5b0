"""Keeps every meeting's events in SQLite, and knows where its audio lies."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy import URL, Column, ForeignKey, Integer, MetaData, String, Table, Text, create_engine, insert, select
from sqlalchemy.exc import DBAPIError

from ..agent.events import EVENT, Event
from ..agent.fold import FOLDED, fold
from ..models.errors import GironError
from ..models.records import Meeting

FORMAT = 1

_schema = MetaData()
_format = Table("format", _schema, Column("version", Integer, primary_key=True))
_meetings = Table(
    "meetings",
    _schema,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("started", String, nullable=False),  # ISO 8601, UTC
)
_events = Table(
    "events",
    _schema,
    Column("meeting", ForeignKey("meetings.id"), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("type", String, nullable=False),
    Column("json", Text, nullable=False),
)


class Entry(BaseModel):
    id: str
    name: str
    started: str


class Store:
    def __init__(self, folder: Path) -> None:
        self._audio = folder / "audio"
        path = folder / "giron.sqlite"
        self._engine = create_engine(URL.create("sqlite", database=str(path)), hide_parameters=True)
        try:
            self._audio.mkdir(mode=0o700, exist_ok=True)
            path.touch(mode=0o600)
            with self._engine.begin() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                _format.create(connection, checkfirst=True)
                version = connection.scalar(select(_format.c.version))
                if version is None:
                    _schema.create_all(connection)
                    connection.execute(insert(_format).values(version=FORMAT))
        except (OSError, DBAPIError) as error:
            raise GironError(f"{path} could not be opened ({getattr(error, 'orig', error)}).") from None
        if version not in (None, FORMAT):
            raise GironError(f"{path} has format {version}, and this version of Giron reads format {FORMAT}.")

    def close(self) -> None:
        self._engine.dispose()

    def audio_path(self, meeting: str) -> Path:
        return self._audio / f"{meeting}.wav"

    def create(self, name: str) -> str:
        entry = Entry(id=secrets.token_hex(8), name=name, started=datetime.now(UTC).isoformat(timespec="milliseconds"))
        with self._engine.begin() as connection:
            connection.execute(insert(_meetings).values(entry.model_dump()))
        return entry.id

    def entries(self) -> list[Entry]:
        """The newest first."""
        with self._engine.connect() as connection:
            rows = connection.execute(select(_meetings).order_by(_meetings.c.started.desc())).mappings()
            return [Entry(**row) for row in rows]

    def entry(self, meeting: str) -> Entry | None:
        with self._engine.connect() as connection:
            row = connection.execute(select(_meetings).where(_meetings.c.id == meeting)).mappings().first()
        return Entry(**row) if row else None

    def append(self, meeting: str, events: Sequence[Event]) -> None:
        """Takes events that have their `seq`."""
        rows = [{"meeting": meeting, "seq": e.seq, "type": e.type, "json": e.model_dump_json()} for e in events]
        with self._engine.begin() as connection:
            connection.execute(insert(_events), rows)

    def page(self, meeting: str, after: int) -> list[tuple[int, str]]:
        """The next few hundred events, as their `seq` and their JSON."""
        query = select(_events.c.seq, _events.c.json).where(_events.c.meeting == meeting, _events.c.seq > after)
        with self._engine.connect() as connection:
            return [(seq, text) for seq, text in connection.execute(query.order_by(_events.c.seq).limit(500))]

    def has_ended(self, meeting: str) -> bool:
        query = select(_events.c.type).where(_events.c.meeting == meeting).order_by(_events.c.seq.desc()).limit(1)
        with self._engine.connect() as connection:
            return connection.scalar(query) == "ended"

    def meeting(self, meeting: str) -> Meeting:
        query = select(_events.c.json).where(_events.c.meeting == meeting, _events.c.type.in_(FOLDED))
        with self._engine.connect() as connection:
            return fold(map(EVENT.validate_json, connection.scalars(query.order_by(_events.c.seq))))
