"""Where a generated item comes from, and the rule that keeps it out of what a model is scored on."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from ...errors import GironError, first_problem
from ...language import normalise
from ...records import Level, Meeting

Mix = Literal["all", "low-and-high", "low"]
MIXES: dict[Mix, tuple[Level, ...]] = {
    "all": ("low", "middle", "high"),
    "low-and-high": ("low", "high"),
    "low": ("low",),
}


class Origin(BaseModel):
    """An item's `generated` field. A discussion has a theme, and a rewrite has a source."""

    id: str = ""  # of the request
    model: str = ""
    prompt_version: int = 0
    theme: str | None = None
    subtopic: str | None = None
    persona: str | None = None
    source: str | None = None  # its name, for people
    source_label: str | None = None
    source_text: str | None = None  # the fingerprint of the text that was rewritten
    source_whole: str | None = None  # that of the meeting which holds it. Names change with the way files are given.


def fingerprint(*texts: str) -> str:
    return hashlib.sha256("\n".join(map(normalise, texts)).encode(errors="replace")).hexdigest()[:12]


def whole(meeting: Meeting) -> str:
    return fingerprint(*(utterance.text for utterance in meeting.utterances))


def origin_of(meeting: Meeting) -> Origin | None:
    return as_origin(getattr(meeting, "generated", None))


def as_origin(given: object) -> Origin | None:
    """Another program's mark, such as `true`, also makes an item a generated one."""
    try:
        return Origin.model_validate(given if isinstance(given, dict | Origin) else {}) if given else None
    except ValidationError as error:
        raise GironError(f"An item's `generated` field can't be used: {first_problem(error)}.") from None


def apart(meetings: Sequence[Meeting], mix: Mix = "all") -> tuple[list[Meeting], list[Meeting]]:
    """The real ones and the generated ones. The mix chooses among generated discussions, and leaves rewrites alone."""
    real, generated = [], []
    for meeting in meetings:
        if not (origin := origin_of(meeting)):
            real.append(meeting)
        elif origin.source_whole or all(
            s.effectiveness is None or s.effectiveness.level in MIXES[mix] for s in meeting.segments
        ):
            generated.append(meeting)
    return real, generated


def may_teach(origins: Iterable[Origin | None], learned: Iterable[str], held_out: Iterable[str]) -> list[bool]:
    """For each generated item, whether a fold may learn from it, given the fingerprints of the fold's real data.

    A rewrite needs its source among what is learned, so one whose source was since edited or removed stays out too.
    """
    allowed = {None, *learned} - set(held_out)
    return [origin is not None and origin.source_whole in allowed for origin in origins]


def admitted(generated: Sequence[Meeting], learned: Iterable[Meeting], held_out: Iterable[Meeting]) -> list[Meeting]:
    allowed = may_teach(map(origin_of, generated), map(whole, learned), map(whole, held_out))
    return [meeting for meeting, may in zip(generated, allowed, strict=True) if may]
