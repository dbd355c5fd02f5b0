"""Reads a user's labelled meetings: meeting JSON, JSON Lines, or a table with a row for each utterance."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import GironError, first_problem
from ..reading.columns import Columns
from ..reading.dialogues import meetings_from_rows
from ..reading.files import SUBTITLES, TYPED, decoded, read_meeting, read_source, read_text, read_transcript
from ..reading.rows import Rows, find_heading, table_rows
from ..records import Meeting, level_of, numbered
from .rated import rated_meeting

SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")


def read_labelled(paths: Sequence[Path], mapping: Sequence[str] = (), encoding: str | None = None) -> list[Meeting]:
    """A folder stands for the files in it. Each meeting gets a `name`, which the parts of one dialogue share."""
    columns, files = Columns(mapping), list({file.resolve(): file for file in files_in(paths)}.values())
    stems = Counter(file.stem for file in files)
    meetings = []
    for file in files:
        stem = file.stem if stems[file.stem] == 1 else file.as_posix()
        for number, meeting in enumerate(_read(file, columns, encoding)):
            name = getattr(meeting, "dialogue", None)
            name = f"{stem}/{name}" if name and len(files) > 1 and not hasattr(meeting, "span") else name
            meetings.append(_with_levels(numbered(meeting)).but(name=name or (f"{stem}/{number}" if number else stem)))
    return [meeting for meeting in meetings if meeting.utterances]


def files_in(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := sorted(f for f in path.iterdir() if f.suffix.lower() in SUFFIXES and f.name[0] not in ".~"):
            yield from found
        else:
            raise GironError(f"{path} holds no file that ends in {', '.join(SUFFIXES)}.")


def training_text(path: Path, encoding: str | None) -> str:
    """The encoding is that of the user's files. Generated ones, which may be given beside them, are in UTF-8."""
    return decoded(content := read_source(path), path, None if content.startswith(b'{"generated"') else encoding)


def json_records(lines: Iterable[str], path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """With their lines' numbers."""
    for number, line in enumerate(lines, 1):
        with _blamed(path, number):
            if not isinstance(record := json.loads(line.strip() or "{}"), dict):
                raise ValueError("it is no object")
        yield number, record


@contextmanager
def _blamed(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, RecursionError) as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise GironError(f"{path}, line {line}, can't be used: {problem}.") from None


def _read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Meeting]:
    if path.suffix.lower() == ".json":
        yield read_meeting(path)
    elif path.suffix.lower() in (*SUBTITLES, *TYPED) and not find_heading(read_text(path, encoding), columns):
        yield read_transcript(path, columns, encoding)
    elif path.suffix.lower() in (".jsonl", ".ndjson"):
        yield from _json_lines(training_text(path, encoding), path, columns)
    else:
        yield from meetings_from_rows(table_rows(read_text(path, encoding), path, columns), path)


def _json_lines(text: str, path: Path, columns: Columns) -> Iterator[Meeting]:
    """A line is a meeting, a rated segment, or an utterance with the fields of a table's row."""
    rows: Rows = []
    for number, record in json_records(io.StringIO(text, newline=None), path):
        with _blamed(path, number):
            about = {"dialogue": record.get("meeting"), "generated": record.get("generated")}
            if "utterances" not in record and about["generated"]:
                raise ValueError("it is a rewrite of a plain text, and Giron's models learn from meetings")
            if "utterances" not in record:
                names, values = list(record), list(record.values())
                if nested := [names[n] for n in columns.places(names).values() if isinstance(values[n], list | dict)]:
                    raise ValueError(f"its {nested[0]} is a list or an object, not a text or a number")
                rows.append((number, columns.fields(names, values)))
            elif "segments" in record or not {"effectiveness", "level"} & record.keys():
                yield Meeting.model_validate(record).but(**about)
            else:
                yield rated_meeting(record, record["utterances"]).but(**about)
    if any(fields for _, fields in rows):
        yield from meetings_from_rows(rows, path)


def _with_levels(meeting: Meeting) -> Meeting:
    """A score alone gets the rubric's level."""
    segments = [
        segment.but(effectiveness=rating.but(level=level_of(rating.score)))
        if (rating := segment.effectiveness) and rating.score and not rating.level
        else segment
        for segment in sorted(meeting.segments, key=lambda segment: segment.first)
    ]
    return meeting.but(segments=segments)
