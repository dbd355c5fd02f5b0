"""Rated segments of real meetings. The ratings are the project's own, and each names its place in a public corpus."""

import csv
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import GironError
from ..language import has_words
from ..records import DIMENSIONS, LEVELS, Effectiveness, Meeting, Segment, Utterance, level_of

RATINGS = Path(__file__).with_name("ratings") / "ratings.csv"
QMSUM_FOLDERS = {"icsi": "Academic", "committee": "Committee"}

Row = dict[str, Any]


def ratings() -> list[Row]:
    with RATINGS.open(encoding="utf-8") as file:
        return [row | {"span": [float(row["first"]), float(row["last"])]} for row in csv.DictReader(file)]


def rated_meeting(row: Row, utterances: list[Any]) -> Meeting:
    """A rated segment as a meeting of its own."""
    given: Any = row.get("effectiveness")
    is_level = isinstance(given, str) and given.strip().isalpha()
    score: Any = None if is_level else given
    level: Any = given if is_level else row.get("level") or (score and level_of(float(score)))
    rating = Effectiveness(
        score=score,
        level=level,
        reasonableness=row.get("reasonableness"),
        dimensions={name: row[name] for name in DIMENSIONS if name in row} or None,
    )
    segment = Segment(first=0, last=len(utterances) - 1, effectiveness=rating)
    language = row.get("language") or ("ja" if row.get("source") == "ami_ja" else None)
    meeting = Meeting(language=language, utterances=utterances, segments=[segment])
    return meeting.but(name=row.get("meeting", ""), source=row.get("source", ""), span=row.get("span", []))


def qmsum_file(row: Row) -> str:
    return f"{QMSUM_FOLDERS[row['source']]}/all/{row['meeting']}.json"


def qmsum_span(path: Path, first: float, last: float) -> Iterator[Utterance]:
    for turn in _qmsum(path)[int(first) : int(last) + 1]:
        text = re.sub(r" (?=[,.?!])", "", " ".join(re.sub(r"\{[^}]*\}", "", turn["content"]).split()))  # {vocalsound}
        if has_words(text):
            yield Utterance(speaker=turn["speaker"], text=text)


@cache
def _qmsum(path: Path) -> list[Row]:
    try:
        return json.loads(path.read_bytes())["meeting_transcripts"]
    except ValueError, KeyError, TypeError:
        raise GironError(f"{path} is not a transcript of QMSum.") from None


def score_of(rating: Effectiveness | None) -> float | None:
    """A level alone counts as 2, 3 or 4."""
    if rating is None:
        return None
    return rating.score or (2 + LEVELS.index(rating.level) if rating.level else None)


def segment_item(meeting: Meeting, first: int) -> str:
    """Tells a segment from the others of its dialogue, also where each is a meeting of its own."""
    return str((getattr(meeting, "span", None) or [first])[0])
