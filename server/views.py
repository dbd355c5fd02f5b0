"""A stored meeting as the API gives it: whole, in brief, and as text to search."""

import time
from typing import Any

from ..agent.figures import replies, shares
from ..models.language import folded
from ..models.records import Meeting
from .log import Log
from .store import ACTIVE, Entry, Store

OPEN_QUESTIONS = 5
READY_FOR = 10  # seconds after a recorder last said so


def listed(entry: Entry) -> dict[str, Any]:
    about = {"live": entry.status in ACTIVE, "theme": entry.setup.theme, "class": entry.setup.lesson}
    return entry.model_dump(include={"id", "name", "started", "status"}) | about


def document(entry: Entry, log: Log, *, results: bool = True) -> Meeting:
    with log.lock:
        meeting, ended = log.meeting(), log.has_ended
    about = entry.model_dump(include={"id", "name", "started"}) | entry.setup.model_dump(include={"theme", "minutes"})
    shown = meeting if results else Meeting(utterances=[]).but(seq=getattr(meeting, "seq", 0))
    return shown.but(**about, ended=ended, participants=list(entry.setup.names))


def summary(entry: Entry, log: Log, store: Store, *, results: bool = True) -> dict[str, Any]:
    """What a viewer would otherwise have to work out."""
    with log.lock:
        meeting, fold = log.meeting(), log.fold
    recorded = store.recorded(entry.id)
    state = fold.state.model_dump(exclude={"seq", "type"}) | {
        "status": entry.status,
        "exam": entry.setup.exam,
        "class": entry.setup.lesson,
        "sample_rate": recorded.rate or None,
        "seconds": recorded.seconds,
        "quiet_for": max(0, time.time() - entry.heard) if entry.status == "open" else None,
        "ready": entry.status == "waiting" and time.time() - entry.heard < READY_FOR,
        "schedule": fold.schedule,
        "now": time.time(),
        "error": fold.about.get("error"),
    }
    if not results:
        return state
    names, share = meeting.names, shares(meeting)
    return state | {
        "speakers": [
            row | {"name": names[row["speaker"]], "share": share[row["speaker"]]}
            for row in getattr(meeting, "figures", [])
        ],
        "replies": [
            {"speaker": one, "asker": other, "count": count} for (one, other), count in replies(meeting).items()
        ],
        "open_questions": [u.id for u in meeting.utterances if u.answered is False][-OPEN_QUESTIONS:],
        "segment": meeting.segments[-1] if meeting.segments else None,
        "cue": meeting.cues[-1] if meeting.cues else None,
    }


def search(store: Store, query: str) -> list[Entry]:
    """Case, width, spaces and the kind of kana don't matter. A meeting's text is put together when first needed."""
    words = [folded(word) for word in query.replace("\0", " ").split()]
    for entry in store.unsearchable() if words else ():
        (log := Log(store, entry.id)).catch_up()
        meeting = log.meeting()
        about = [entry.name, entry.setup.theme, *entry.setup.names, *meeting.names.values()]
        texts = [*about, *(s.title or "" for s in meeting.segments), *(u.text for u in meeting.utterances)]
        store.change(entry.id, text="\n".join(map(folded, texts)).replace("\0", ""))
    return store.entries(words)
