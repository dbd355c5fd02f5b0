"""Who spoke when, in NIST's format. Its fields hold no space."""

from ...models.errors import GironError
from ...models.records import Language, Meeting
from .parts import heading

SUFFIX, MEDIA_TYPE = "rttm", "text/plain"


def write(meeting: Meeting, language: Language) -> str:
    if meeting.utterances and not meeting.turns:
        raise GironError("RTTM needs the utterances' starts and ends, and this transcript has none.")
    names = {speaker: "_".join(name.split()) or "_" for speaker, name in meeting.names.items()}
    file = "_".join(heading(meeting, language).split()) or "_"
    return "".join(
        f"SPEAKER {file} 1 {turn.start:.3f} {turn.end - turn.start:.3f} <NA> <NA> {names[turn.speaker]} <NA> <NA>\n"
        for turn in meeting.turns
    )
