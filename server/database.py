"""Opens the store's database: SQLite in the data folder, or PostgreSQL."""

from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..models.errors import GironError
from .migrations import migrate


def open_database(folder: Path, url: str | None) -> Engine:
    try:
        engine = _postgresql(url) if url else _sqlite(folder / "giron.sqlite")
        with FileLock(folder / "store.lock", mode=0o600), engine.begin() as connection:
            # Python's sqlite3 starts no transaction for a change of tables.
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(8765)" if url else "BEGIN IMMEDIATE")
            migrate(connection)
    except (OSError, DBAPIError) as error:
        place, cause = "The database" if url else folder / "giron.sqlite", str(getattr(error, "orig", error))
        raise GironError(f"{place} could not be opened ({cause.splitlines()[0]}).") from None
    return engine


def scrub(engine: Engine) -> None:
    """Leaves nothing of deleted rows in SQLite's files. PostgreSQL frees them, and overwrites them in its own time."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        sqlite = engine.dialect.name == "sqlite"
        for command in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)") if sqlite else ("VACUUM events, meetings",):
            connection.exec_driver_sql(command)


def _sqlite(path: Path) -> Engine:
    path.touch(mode=0o600)  # SQLite gives its other files the same mode.
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 60}, pool_size=4, max_overflow=0)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:  # noqa: ANN401
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA foreign_keys=ON")

    return engine


def _postgresql(given: str) -> Engine:
    try:
        url = make_url(given)
    except ArgumentError, ValueError:
        url = None
    if not url or url.get_backend_name() not in ("postgres", "postgresql"):
        raise GironError("--database takes a URL such as postgresql://user@host/giron.")
    try:
        return create_engine(url.set(drivername="postgresql+psycopg"), hide_parameters=True, pool_size=8)
    except ImportError:
        raise GironError("PostgreSQL needs Giron's cluster extra: pip install '.[cluster]'.") from None
