"""The store's tables. A change needs a migration, and a fixture of the format before it."""

from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, MetaData, String, Table, Text

schema = MetaData()
version = Table("format", schema, Column("version", Integer, primary_key=True))
meetings = Table(
    "meetings",
    schema,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("started", String, nullable=False),  # ISO 8601, UTC
    Column("setup", JSON, nullable=False, server_default="{}"),
    Column("status", String, nullable=False, server_default="open", index=True),
    Column("seq", Integer, nullable=False, server_default="0"),  # of its last event
    Column("owner", String),  # the gateway that analyses it
    Column("leased", Double, nullable=False, server_default="0"),  # when that last said so
    Column("heard", Double, nullable=False, server_default="0"),  # when sound last came
    Column("text", Text),  # for searching; null until it is next needed
)
events = Table(
    "events",
    schema,
    Column("meeting", ForeignKey("meetings.id"), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("type", String, nullable=False),
    Column("json", Text, nullable=False),
)
links = Table(
    "links",
    schema,
    Column("id", String, primary_key=True),
    Column("token", String, nullable=False, unique=True),
    Column("meeting", ForeignKey("meetings.id"), nullable=False, index=True),
    Column("scope", String, nullable=False),
)
documents = Table(
    "documents",
    schema,
    Column("kind", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("json", Text, nullable=False),
)
