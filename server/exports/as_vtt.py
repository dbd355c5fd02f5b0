"""WebVTT, with each speaker as a voice."""

from html import escape

from ...models.records import Language, Meeting
from .parts import captions

SUFFIX, MEDIA_TYPE = "vtt", "text/vtt"


def write(meeting: Meeting, language: Language) -> str:
    cues = (f"{times}\n<v {escape(who, False)}>{escape(text, False)}\n" for times, who, text in captions(meeting, "."))
    return "\n".join(["WEBVTT\n", *cues])
