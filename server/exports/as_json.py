"""Meeting JSON."""

from ...models.records import Language, Meeting

SUFFIX, MEDIA_TYPE = "json", "application/json"


def write(meeting: Meeting, language: Language) -> str:
    return meeting.model_dump_json(indent=1) + "\n"
