"""Meetings and their events."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Integer, String, Text

revision, down_revision = "1", None


def upgrade() -> None:
    op.bulk_insert(op.create_table("format", Column("version", Integer, primary_key=True)), [{"version": 1}])
    op.create_table(
        "meetings",
        Column("id", String, primary_key=True),
        *(Column(name, String, nullable=False) for name in ("name", "started")),
    )
    op.create_table(
        "events",
        Column("meeting", String, ForeignKey("meetings.id"), primary_key=True),
        Column("seq", Integer, primary_key=True),
        Column("type", String, nullable=False),
        Column("json", Text, nullable=False),
    )
