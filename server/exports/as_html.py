"""A report that holds all it needs, and prints well."""

from ...agent.figures import COUNTS, replies, shares
from ...models.records import Language, Meeting
from .parts import heading, page, topics

SUFFIX, MEDIA_TYPE = "html", "text/html"


def write(meeting: Meeting, language: Language) -> str:
    return page(
        "report.html",
        language,
        title=heading(meeting, language),
        meeting=meeting,
        names=meeting.names,
        topics=list(topics(meeting)),
        shares=shares(meeting),
        replies=replies(meeting),
        counts=COUNTS,
    )
