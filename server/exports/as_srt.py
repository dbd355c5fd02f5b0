"""SubRip. It has no way to escape, so what a player would take for markup is written in full width."""

from ...models.records import Language, Meeting
from .parts import captions

SUFFIX, MEDIA_TYPE = "srt", "application/x-subrip"
_WIDE = str.maketrans("<>{}", "＜＞｛｝")


def write(meeting: Meeting, language: Language) -> str:
    return "\n".join(
        f"{number}\n{times}\n{f'{who}: {text}'.translate(_WIDE)}\n"
        for number, (times, who, text) in enumerate(captions(meeting, ","), 1)
    )
