"""Brings a store of any released format to the present one. A revision's name is its format's number."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, inspect, select, update

from ...models.errors import GironError
from .. import schema

FORMAT = 2


def migrate(connection: Connection) -> None:
    """Within the connection's transaction, so that a store is never left half changed."""
    found = connection.scalar(select(schema.version)) if inspect(connection).has_table("format") else None
    if found == FORMAT:
        return
    if found and found > FORMAT:
        raise GironError(
            f"The store has format {found}, and this version of Giron reads up to {FORMAT}; upgrade Giron."
        )
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    if found:
        command.stamp(config, str(found))  # Format 1 was made without Alembic.
    command.upgrade(config, "head")
    connection.execute(update(schema.version).values(version=FORMAT))
