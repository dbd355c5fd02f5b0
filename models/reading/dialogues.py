"""Makes meetings of rows that each hold one utterance, as people keep them in a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from pydantic import ValidationError

from ..errors import GironError, first_problem
from ..records import DIMENSIONS, LEVELS, ROLES, Effectiveness, Meeting, Segment, Utterance
from .columns import Fields, key
from .numbers import number, seconds, whole
from .rows import Rows
from .speakers import name_key

_SPELLINGS = {
    "statement": "state 主張",
    "weak_statement": "weak 弱い主張",
    "open_issue": "open open_question 自由な質問",
    "ab_issue": "ab ab_question 選択の質問",
    "yes_no_issue": "yes_no y_n yes_no_question はい_いいえの質問",
    "other": "others その他",
    "low": "l 低 低い",
    "middle": "m mid medium 中 普通",
    "high": "h 高 高い",
}
_LABELS = {key(spelling): label for label, others in _SPELLINGS.items() for spelling in (label, *others.split())}
_INHERITED = {"dialogue", "segment", "speaker"}
_DITTO = ("〃", "同上", '"')
_OVER_A_DAY = re.compile(r"\A((?:2[4-9]|[3-9]\d):\d\d):00\Z")  # Excel takes 24:10 for hours, and saves 24:10:00.
_HOURLESS = re.compile(r"\d\d:\d\d\.\d")  # Excel saves 1:02:03.500 as 02:03.5.


def meetings_from_rows(rows: Rows, path: Path) -> Iterator[Meeting]:
    """A dialogue, segment or speaker that is left empty, as under a merged cell, is that of the row above."""
    dialogues: dict[str, Rows] = {}
    above: Fields = {}
    spellings: dict[tuple[str, str], str] = {}  # A name typed in another case or width is the same name.
    for line, fields in rows:
        for field in fields.keys() & {"dialogue", "segment", "id", "answers"}:
            fields[field] = whole(fields[field])
        for field in fields.keys() & _INHERITED:
            if (name := fields.pop(field).rstrip(":： ")) and name not in _DITTO:
                fields[field] = spellings.setdefault((field, name_key(name)), name)
        if fields.get("dialogue", above.get("dialogue")) != above.get("dialogue"):
            above = {}
        above |= {field: fields[field] for field in fields.keys() & _INHERITED}
        if fields.keys() - _INHERITED:
            dialogues.setdefault(above.get("dialogue", ""), []).append((line, above | fields))
    if not any("text" in fields for _, fields in rows):
        raise GironError(f"{path} has no text: name its field with --column text=HEADING.")
    for name, own in dialogues.items():
        yield _checked(_meeting(own, path), own, path).but(dialogue=name)


def _checked(meeting: Meeting, rows: Rows, path: Path) -> Meeting:
    """Refuses columns that are wrong as a whole, though each cell can be read."""
    said = meeting.utterances
    lasted = [(u.end - u.start, len(u.text)) for u in said if u.start is not None and u.end is not None]
    if sum(time for time, _ in lasted) > max(1000, 20 * sum(letters for _, letters in lasted)):
        raise GironError(f"{path} seems to have its times in milliseconds: divide them by 1000.")
    hourless = [(line, f["start"]) for line, f in rows if "text" in f and _HOURLESS.fullmatch(f.get("start", ""))]
    for (_, before), (line, start) in pairwise(hourless):
        if seconds(before) - seconds(start) > 3000:
            raise GironError(f"{path}, line {line}, has lost its hour: format the times as h:mm:ss.000 and save again.")
    if (answers := {u.answers for u in said if u.answers}) and answers.isdisjoint(u.id for u in said):
        raise GironError(f"{path} has answers to {min(answers)}, but no such id; name it with --column id=HEADING.")
    return meeting


def _meeting(rows: Rows, path: Path) -> Meeting:
    utterances: list[Utterance] = []
    segments: list[Segment] = []
    line = 0
    try:
        for name, run in groupby(rows, lambda row: row[1].get("segment")):
            first, rating, title = len(utterances), {}, None
            for line, fields in run:  # noqa: B007
                utterances += [_utterance(fields)] if "text" in fields else []
                title = title or fields.get("title")
                for field, value in _rating(fields):
                    if name is None:
                        raise ValueError(
                            "it has a rating but no segment; name that column with --column segment=HEADING"
                        )
                    if rating.setdefault(field, value) != value:
                        raise ValueError(f"segment {name} has both {rating[field]} and {value} for its {field}")
            if name is not None and len(utterances) > first:
                dimensions = {field: rating.pop(field) for field in DIMENSIONS if field in rating}
                given = Effectiveness(**rating, dimensions=dimensions or None) if rating else None
                segments.append(Segment(first=first, last=len(utterances) - 1, title=title, effectiveness=given))
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise GironError(f"{path}, line {line}, can't be used: {problem}.") from None
    return Meeting(utterances=utterances, segments=segments)


def _utterance(fields: Fields) -> Utterance:
    if "speaker" not in fields:
        raise ValueError("it has no speaker, and neither has a row above it")
    given: dict[str, object] = {
        field: fields[field] for field in ("speaker", "text", "id", "answers") if field in fields
    }
    given |= {field: seconds(_OVER_A_DAY.sub(r"\1", fields[field])) for field in ("start", "end") if field in fields}
    return Utterance.model_validate(given | {"role": _label(fields["role"], ROLES) if "role" in fields else None})


def _rating(fields: Fields) -> Iterator[tuple[str, str | float]]:
    """Effectiveness and reasonableness may be levels or numbers. A level of the latter counts as 2, 3 or 4."""
    if "level" in fields:
        yield "level", _label(fields["level"], LEVELS)
    for field in filter(fields.__contains__, ("effectiveness", "reasonableness", *DIMENSIONS)):
        cell, highest = fields[field], 3 if field in DIMENSIONS else 5
        if not any(map(str.isdigit, cell)):
            level = _label(cell, LEVELS)
            yield ("level", level) if field == "effectiveness" else (field, LEVELS.index(level) + (highest - 1) / 2)
        elif 1 <= (value := number(cell)) <= highest:
            yield "score" if field == "effectiveness" else field, value
        else:
            raise ValueError(f"its {field} is {cell}, not from 1 to {highest}")


def _label(cell: str, allowed: Sequence[str]) -> str:
    if (label := _LABELS.get(key(cell))) is None or label not in allowed:
        raise ValueError(f"{cell} is not one of {', '.join(allowed)}")
    return label
