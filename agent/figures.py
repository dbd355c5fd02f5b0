"""Each speaker's figures, counted from a meeting's utterances and turns."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ..models.records import CLAIMS, QUESTIONS, Meeting, Turn, Utterance

COUNTS = ("turns", "claims", "questions", "answers", "interruptions")
BREATH = 0.5  # seconds. A shorter silence does not end a spell of talk.
CUT_IN = 0.3  # A shorter overlap is ordinary turn-taking.
HELD = 1.0  # The other had the floor this long before, and the one who cuts in keeps it this long after.


def with_figures(meeting: Meeting) -> Meeting:
    """A figure is null where the meeting lacks the times or links that it needs."""
    utterances = meeting.utterances
    speakers, excluded = meeting.names, {speaker.id for speaker in meeting.speaker_info if speaker.excluded}
    seconds: dict[str, float] = dict.fromkeys(speakers, 0.0)
    for turn in _joined(meeting.turns, 0):
        seconds[turn.speaker] += turn.end - turn.start
    floor = (u.speaker for u in utterances if takes_floor(u))
    counts = {
        "turns": Counter(speaker for speaker, _ in groupby(floor)),
        "questions": Counter(u.speaker for u in utterances if u.role in QUESTIONS),
        "claims": Counter(u.speaker for u in utterances if u.role in CLAIMS),
        "answers": Counter(u.speaker for u in utterances if u.answers),
        "interruptions": Counter(_interrupters(_joined(meeting.turns, BREATH))),
    }
    unknown = dict.fromkeys([] if meeting.turns else ["talk_time", "interruptions"])
    if any(u.role in QUESTIONS and u.answered is None for u in utterances):
        unknown["answers"] = None
    figures = [
        {"speaker": speaker, "talk_time": round(seconds[speaker], 1)}
        | {name: counted[speaker] for name, counted in counts.items()}
        | unknown
        for speaker in speakers
        if speaker not in excluded
    ]
    return meeting.but(figures=figures)


def takes_floor(utterance: Utterance) -> bool:
    """A backchannel does not."""
    return utterance.role != "other" or len(utterance.text.encode()) > 25


def shares(meeting: Meeting) -> dict[str, float]:
    """Of the talk of those who count: by time or, where there are no times, by the length of the text."""
    amounts = {row["speaker"]: row["talk_time"] or 0 for row in getattr(meeting, "figures", [])}
    for utterance in meeting.utterances if not any(amounts.values()) else ():
        if utterance.speaker in amounts:
            amounts[utterance.speaker] += len(utterance.text)
    return {speaker: amount / (sum(amounts.values()) or 1) for speaker, amount in amounts.items()}


def replies(meeting: Meeting) -> Counter[tuple[str, str]]:
    """How often the first of each pair answered the second."""
    askers = {utterance.id: utterance.speaker for utterance in meeting.utterances}
    return Counter((u.speaker, askers[u.answers]) for u in meeting.utterances if u.answers in askers)


def _joined(turns: list[Turn], gap: float) -> list[Turn]:
    """In order of their starts, with a speaker's turns joined where at most `gap` lies between them."""
    joined: list[Turn] = []
    latest: dict[str, int] = {}
    for turn in sorted(turns, key=lambda turn: turn.start):
        if (index := latest.get(turn.speaker)) is not None and turn.start - joined[index].end <= gap:
            joined[index] = joined[index].but(end=max(joined[index].end, turn.end))
        else:
            latest[turn.speaker] = len(joined)
            joined.append(turn)
    return joined


def _interrupters(spells: list[Turn]) -> Iterator[str]:
    holder: Turn | None = None  # the spell that lasts longest of those begun
    for spell in spells:
        if holder and holder.start + HELD <= spell.start <= holder.end - CUT_IN and spell.end >= holder.end + HELD:
            yield spell.speaker
        if not holder or spell.end > holder.end:
            holder = spell
