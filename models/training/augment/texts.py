"""Labelled texts of any kind: utterances with roles, rated segments, or a plain classification set."""

import io
import re
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from ...errors import GironError
from ...language import has_words, normalise
from ...reading.columns import Columns
from ...reading.files import read_text
from ...reading.rows import MissingColumn, table_rows
from ...records import Meeting
from ..ami import name_of, series
from ..labelled import files_in, json_records, read_labelled, training_text
from .origin import Origin, as_origin, fingerprint, origin_of, whole

Kind = Literal["utterances", "segments", "texts"]
_LIVEDOOR_HEAD = re.compile(r"\Ahttp://news\.livedoor\.com/\S*\s+\d{4}-\d\d-\d\dT\S+\s+")
_NO_TEXTS = ("license.txt", "readme.txt", "changes.txt")


class Text(NamedTuple):
    kind: Kind
    name: str
    group: str  # Those of a group are never parted into training and test.
    text: str
    label: str
    whole: str  # the fingerprint of its meeting, or else of itself
    origin: Origin | None = None
    meeting: Meeting | None = None
    span: range = range(0)  # of its utterances


def texts_of(meetings: Iterable[Meeting], kind: Kind) -> Iterator[Text]:
    for meeting in meetings:
        utterances, name = meeting.utterances, name_of(meeting)
        if kind == "utterances":
            parts = [(u.id or n, range(n, n + 1), u.role) for n, u in enumerate(utterances)]
        else:
            parts = [
                (s.id or s.first, range(s.first, s.last + 1), s.effectiveness and s.effectiveness.level)
                for s in meeting.segments
            ]
        about = whole(meeting), origin_of(meeting), meeting
        for key, span, label in parts:
            if label and has_words(text := "\n".join(utterances[n].text for n in span)):
                yield Text(kind, f"{name}#{key}", series(name), text, label, *about, span)


def read_texts(paths: Sequence[Path], kind: Kind | None, mapping: Sequence[str], encoding: str | None) -> list[Text]:
    """Without a kind: a plain set if the files are one, else the utterances if they have roles, else the segments."""
    if kind in (None, "texts"):
        try:
            found = [text for path in paths for text in _plain(path, Columns(mapping), encoding, sure=bool(kind))]
        except MissingColumn:
            if kind:
                raise
        else:
            if not found:
                raise GironError(f"{paths[0]} holds no labelled text.")
            return found
    meetings = read_labelled(paths, mapping, encoding)
    kinds: list[Kind] = [kind] if kind else ["utterances", "segments"]
    for found in (list(texts_of(meetings, each)) for each in kinds):
        if found:
            return found
    raise GironError(f"The files have no labelled {' or '.join(kinds)}; a table's labels are named with --column.")


def _plain(path: Path, columns: Columns, encoding: str | None, *, sure: bool) -> Iterator[Text]:
    if path.name.lower().endswith((".tar.gz", ".tgz")):
        yield from _articles(_archive(path, encoding))
    elif path.is_dir() and (files := sorted(path.glob("*/*.[tT][xX][tT]")) or sorted(path.glob("text/*/*.txt"))):
        yield from _articles((PurePosixPath(file.as_posix()), read_text(file, encoding)) for file in files)
    else:
        spellings: dict[str, str] = {}  # A label typed in another case or width is the same label.
        for file in files_in([path]):
            for line, fields, origin in _rows(file, columns, encoding, sure=sure):
                if "text" in fields and "label" not in fields:
                    raise GironError(f"{file}, line {line}, has a text but no label.")
                if "text" in fields:
                    label = spellings.setdefault(normalise(fields["label"]).lower().rstrip("."), fields["label"])
                    yield _text(f"{file.stem}#{line}", fields["text"], label, origin)


def _rows(
    file: Path, columns: Columns, encoding: str | None, *, sure: bool
) -> Sequence[tuple[int, dict[str, str], Origin | None]]:
    """Raises MissingColumn for a file that holds meetings."""
    no_set = MissingColumn(f"{file} is no table of texts and labels; its columns are named with --column.")
    if file.suffix.lower() == ".json":
        raise no_set
    text = training_text(file, encoding)
    if file.suffix.lower() in (".jsonl", ".ndjson"):
        rows, ours = [], Columns(())  # --column is about the user's files, which may be given beside rewrites.
        for line, record in json_records(io.StringIO(text, newline=None), file):
            origin = as_origin(record.get("generated"))
            own = ours if origin and origin.id else columns
            rows.append((line, own.fields(list(record), list(record.values())), origin))
    else:
        rows = [(line, fields, None) for line, fields in table_rows(text, file, columns, ("text", "label"))]
    if not any("label" in fields for _, fields, _ in rows) or (
        not sure and any({"speaker", "role"} <= fields.keys() for _, fields, _ in rows)
    ):
        raise no_set
    return rows


def _archive(path: Path, encoding: str | None) -> Iterator[tuple[PurePosixPath, str]]:
    try:
        with tarfile.open(path, "r|gz") as archive:
            for member in archive:
                if member.name.endswith(".txt") and (file := archive.extractfile(member)):
                    yield PurePosixPath(member.name), file.read().decode(encoding or "utf-8")
    except (tarfile.TarError, EOFError, UnicodeError) as error:
        raise GironError(f"{path} is no archive of {encoding or 'UTF-8'} texts ({error}).") from None


def _articles(files: Iterable[tuple[PurePosixPath, str]]) -> Iterator[Text]:
    """A folder for each label, as livedoor has it. Its articles start with an address and a date, which are cut."""
    for path, text in sorted(files):
        if path.name.lower() not in _NO_TEXTS and not path.name.startswith(".") and has_words(text):
            yield _text(f"{path.parent.name}/{path.stem}", _LIVEDOOR_HEAD.sub("", text).strip(), path.parent.name)


def _text(name: str, text: str, label: str, origin: Origin | None = None) -> Text:
    return Text("texts", name, key := fingerprint(text), text, label, key, origin)
