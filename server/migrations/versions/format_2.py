"""A meeting's settings, status and owner; links; and documents such as classes."""

from alembic import op
from sqlalchemy import JSON, Column, Double, ForeignKey, Integer, String, Text

revision, down_revision = "2", "1"


def upgrade() -> None:
    filled = {"setup": (JSON, "{}"), "status": (String, "open"), "seq": (Integer, "0")}
    for name, (kind, default) in (filled | dict.fromkeys(("leased", "heard"), (Double, "0"))).items():
        op.add_column("meetings", Column(name, kind, nullable=False, server_default=default))
    for name, kind in (("owner", String), ("text", Text)):
        op.add_column("meetings", Column(name, kind))
    op.create_index("ix_meetings_status", "meetings", ["status"])
    op.execute("UPDATE meetings SET seq = (SELECT coalesce(max(seq), 0) FROM events WHERE meeting = meetings.id)")
    # One that was interrupted is left to be analysed to its end.
    op.execute(
        "UPDATE meetings SET status = CASE WHEN EXISTS "
        "(SELECT 1 FROM events WHERE meeting = meetings.id AND events.seq = meetings.seq AND type = 'ended') "
        "THEN 'ended' ELSE 'stopped' END"
    )
    op.create_table(
        "links",
        Column("id", String, primary_key=True),
        Column("token", String, nullable=False, unique=True),
        Column("meeting", String, ForeignKey("meetings.id"), nullable=False, index=True),
        Column("scope", String, nullable=False),
    )
    op.create_table(
        "documents",
        *(Column(name, String, primary_key=True) for name in ("kind", "id")),
        Column("json", Text, nullable=False),
    )
