"""Turns a file into text, or into a meeting."""

import json
from pathlib import Path

from pydantic import ValidationError

from ..audio import require_file
from ..errors import GironError, first_problem
from ..records import Meeting, Utterance
from .columns import SPOKEN, Columns
from .dialogues import meetings_from_rows
from .rows import find_heading, table_rows
from .subtitles import is_subtitles, read_subtitles
from .typed import read_typed

MAX_BYTES = 50_000_000
MOST_UTTERANCES = 100_000
TABLES, SUBTITLES, TYPED = (".csv", ".tsv"), (".vtt", ".srt"), (".txt", ".text", ".md")
_DAWN, _DAY = 5 * 3600, 24 * 3600
_DOCUMENTS = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "a workbook: save it as CSV in UTF-8"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf", ".pdf", ".pages"), "a document: save it as plain text"),
}


class OtherEncoding(GironError):
    """Guessing one would now and then turn a name into other letters without a word, so the user is asked."""


def is_transcript(path: Path) -> bool:
    return path.suffix.lower() in (".json", *TABLES, *SUBTITLES, *TYPED, *_DOCUMENTS)


def read_source(path: Path) -> bytes:
    require_file(path)
    if path.suffix.lower() in _DOCUMENTS:
        raise GironError(f"{path} is {_DOCUMENTS[path.suffix.lower()]}.")
    if path.stat().st_size > MAX_BYTES:
        raise GironError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB for a transcript.")
    return path.read_bytes()


def read_text(path: Path, encoding: str | None = None) -> str:
    return decoded(read_source(path), path, encoding)


def decoded(content: bytes, path: Path, encoding: str | None = None) -> str:
    try:
        return content.decode(encoding or json.detect_encoding(content)).removeprefix("\ufeff")
    except UnicodeError:
        raise OtherEncoding(
            f"{path} is not {encoding or 'UTF-8 or UTF-16'} text: save it as UTF-8, or name its --encoding "
            "(cp932 for Shift-JIS, as Excel saves it in Japan)."
        ) from None
    except LookupError, ValueError:
        raise GironError(f"There is no encoding named {encoding}.") from None


def read_meeting(path: Path) -> Meeting:
    try:
        _require_few((text := read_text(path)).count("{") // 5, path)
        return Meeting.model_validate(json.loads(text))
    except OtherEncoding:
        raise GironError(f"{path} is not Unicode text: save it as UTF-8.") from None
    except ValidationError as error:
        raise GironError(f"{path} is not valid meeting JSON: {first_problem(error)}.") from None
    except (ValueError, RecursionError) as error:
        raise GironError(f"{path} is not valid JSON: {error}.") from None


def read_transcript(path: Path, columns: Columns | None = None, encoding: str | None = None) -> Meeting:
    """A text file is read by what it holds, since programs save subtitles and tables under any ending."""
    if path.suffix.lower() == ".json":
        meeting = read_meeting(path)
    else:
        text = read_text(path, encoding)
        _require_few(max(map(text.count, "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")) // 5, path)
        meeting = _from_text(text, path, columns or Columns((), SPOKEN))
    _require_few(len(meeting.utterances), path)
    return meeting


def _require_few(utterances: int, path: Path) -> None:
    """It is first given a low estimate, since parsing takes many times a file's size in memory."""
    if utterances > MOST_UTTERANCES:
        raise GironError(f"{path} has more than the limit of {MOST_UTTERANCES:,} utterances.")


def _from_text(text: str, path: Path, columns: Columns) -> Meeting:
    suffix, text = path.suffix.lower(), text.replace("\xa0", " ")  # as in text that is copied from a page
    if suffix in SUBTITLES or (suffix in TYPED and is_subtitles(text)):
        return Meeting(utterances=read_subtitles(text, path))
    if suffix not in TABLES and not find_heading(text, columns):
        _require_few(sum(map(text.count, ":：")) // 10, path)  # A line may hold many.
        return Meeting(utterances=_from_zero(read_typed(text, path)))
    first, *others = meetings_from_rows(table_rows(text, path, columns), path)
    if others:
        raise GironError(f"{path} holds {len(others) + 1} dialogues; save each in a file of its own.")
    return Meeting(utterances=_from_zero(first.utterances), segments=first.segments)


def _from_zero(utterances: list[Utterance]) -> list[Utterance]:
    """Times of day, as in Zoom's saved captions, are counted from the first, and on past midnight."""
    starts = [u.start for u in utterances if u.start is not None]
    zero = min((start for start in starts if start > starts[0] - _DAY / 2), default=0)
    if not _DAWN <= zero < _DAY:
        return utterances

    def since(time: float | None) -> float | None:
        return None if time is None else round((time - zero) % _DAY, 6)

    return [u.but(start=since(u.start), end=since(u.end)) for u in utterances]
