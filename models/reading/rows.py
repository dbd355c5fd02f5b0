"""Makes meetings of rows that each hold one utterance, as people keep them in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, islice, product
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import GironError, first_problem
from ..language import normalise
from ..records import DIMENSIONS, LEVELS, ROLES, Effectiveness, Meeting, Segment, Utterance, as_label

Fields = dict[str, str]
Rows = list[tuple[int, Fields]]  # with their lines' numbers

_HEADINGS = {
    "dialogue": "dialog dialogue_id meeting meeting_id discussion 対話 対話id 議論",
    "speaker": "speaker_id 話者 話者id 発言者",
    "text": "utterance transcript sentence body 本文 文章 テキスト 発話 発話内容 発言 発言内容",
    "start": "start_time 開始 開始時間 開始時刻",
    "end": "end_time 終了 終了時間 終了時刻",
    "role": "unit_label 役割",
    "label": "category class ラベル カテゴリ カテゴリー 分類",  # of a plain text
    "id": "",
    "answers": "",
    "segment": "segment_id topic セグメント 話題",
    "title": "",
    "effectiveness": "score 有効性 得点",
    "level": "レベル",
    "reasonableness": "合理性",
} | dict.fromkeys(DIMENSIONS, "")
# A transcript's labels are not read, and it has fewer columns that could be taken for these.
SPOKEN = {field: _HEADINGS[field] for field in ("dialogue", "text", "end", "title")} | {
    "speaker": f"{_HEADINGS['speaker']} speaker_name name 名前 氏名",
    "start": f"{_HEADINGS['start']} time timestamp 時刻 時間",
    "segment": _HEADINGS["segment"],
}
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
_LABELS = {spelling: label for label, others in _SPELLINGS.items() for spelling in (label, *others.split())}
_NOTHING = ("", "na", "n/a", "nan", "null", "none", "-", "#n/a")
_INHERITED = {"dialogue", "segment", "speaker"}
_GUARD = re.compile(r"\A'(?=\s*[-=+@＝＋－＠])")  # what keeps a spreadsheet from taking text for a formula
_MOST_TITLE_ROWS = 20


class MissingColumn(GironError):
    pass


def _key(text: str) -> str:
    return str(as_label(normalise(text)) or "")


class Columns:
    """Which heading holds which field. The user's `FIELD=HEADING` pairs come before the usual headings."""

    def __init__(self, mapping: Sequence[str], usual: Mapping[str, str] = _HEADINGS) -> None:
        self._usual = usual
        self.given: Fields = {}
        for field, _, heading in (pair.partition("=") for pair in mapping):
            if _key(field) not in usual or not _key(heading):
                raise GironError(f"--column takes FIELD=HEADING, where FIELD is one of {', '.join(usual)}.")
            self.given[_key(field)] = _key(heading)
        self._places: dict[tuple[str, ...], dict[str, int]] = {}

    def places(self, headings: Sequence[str]) -> dict[str, int]:
        if (known := tuple(headings)) not in self._places:
            keys, found = list(map(_key, headings)), self._places.setdefault(known, {})
            for field, others in self._usual.items():
                usual = [name for name in (field, *others.split()) if name not in self.given.values()]
                if names := [name for name in ([self.given[field]] if field in self.given else usual) if name in keys]:
                    found[field] = keys.index(names[0])
        return self._places[known]

    def heading(self, text: str, fields: Sequence[str]) -> tuple[int, str] | None:
        """The first row that names those fields, and its separator."""
        needed = {*fields, *self.given}
        fitting = [
            (above, -len(found), mark)
            for above, mark, row in _top_rows(text)
            if needed <= set(found := self.places(row))
        ]
        return (best[0], best[2]) if (best := min(fitting, default=None)) else None

    def lack(self, text: str, path: Path, fields: Sequence[str]) -> MissingColumn:
        field = min(
            min(
                ({*fields, *self.given} - set(self.places(row)) for *_, row in _top_rows(text)), key=len, default=fields
            )
        )
        if field in self.given:
            return MissingColumn(f"{path} has no column {self.given[field]}, which --column names for {field}.")
        return MissingColumn(
            f"{path} has no column for {field}: head it `{field}`, or name it with --column {field}=HEADING."
        )

    def fields(self, headings: Sequence[str], cells: Sequence[object]) -> Fields:
        """Those that are filled in."""
        found = {
            f: str(cells[n]).strip()
            for f, n in self.places(headings).items()
            if n < len(cells) and cells[n] is not None
        }
        return {
            f: cell
            for f, cell in found.items()
            if cell and (f in ("text", "speaker", "name") or cell.lower() not in _NOTHING)
        }


def table_rows(text: str, path: Path, columns: Columns, fields: Sequence[str] = ("speaker", "text")) -> Rows:
    if not (found := columns.heading(text, fields)):
        raise columns.lack(text, path, fields)
    above, separator = found
    reader, rows = _reader(text, separator), []
    headings = next(islice(reader, above, None))
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(headings) :])):
                raise csv.Error("it has more cells than there are headings, so its text may need quotes")
            if cells != headings:
                rows.append((reader.line_num, columns.fields(headings, [_GUARD.sub("", cell) for cell in cells])))
    except csv.Error as error:
        raise GironError(f"{path}, line {reader.line_num}, can't be read: {error}.") from None
    return rows


def _reader(text: str, separator: str) -> Any:  # noqa: ANN401
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)


def _top_rows(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """As each of the usual separators has them."""
    for above, separator in product(range(_MOST_TITLE_ROWS), ",\t;|"):
        with suppress(csv.Error):
            yield above, separator, next(islice(_reader(text[:100_000], separator), above, None), [])


def meetings_from_rows(rows: Rows, path: Path) -> Iterator[Meeting]:
    """A dialogue, segment or speaker that is left empty, as under a merged cell, is that of the row above."""
    dialogues: dict[str, Rows] = {}
    above: Fields = {}
    spellings: dict[tuple[str, str], str] = {}  # A name typed in another case or width is the same name.
    for line, fields in rows:
        for field in fields.keys() & _INHERITED:
            fields[field] = spellings.setdefault((field, normalise(fields[field]).lower().rstrip(".")), fields[field])
        if fields.get("dialogue", above.get("dialogue")) != above.get("dialogue"):
            above = {}
        above |= {field: fields[field] for field in fields.keys() & _INHERITED}
        if fields.keys() - _INHERITED:
            dialogues.setdefault(above.get("dialogue", ""), []).append((line, above | fields))
    if not any("text" in fields for _, fields in rows):
        raise GironError(f"{path} has no text: name its field with --column text=HEADING.")
    for name, own in dialogues.items():
        yield _meeting(own, path).but(dialogue=name)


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
    given: dict[str, object] = {
        field: fields[field] for field in ("speaker", "text", "id", "answers") if field in fields
    }
    given |= {field: seconds(fields[field]) for field in ("start", "end") if field in fields}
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
        elif 1 <= (number := _number(cell)) <= highest:
            yield "score" if field == "effectiveness" else field, number
        else:
            raise ValueError(f"its {field} is {cell}, not from 1 to {highest}")


def _label(cell: str, allowed: Sequence[str]) -> str:
    if (label := _LABELS.get(_key(cell))) is None or label not in allowed:
        raise ValueError(f"{cell} is not one of {', '.join(allowed)}")
    return label


def _number(cell: str) -> float:
    """Of a point and a comma, the later one marks the decimals."""
    text = normalise(cell).lower()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"the comma in {cell} may mark thousands or decimals; write it with a point or without")
    if grouped := re.fullmatch(r"(\d{1,3}(?:([ ,.])\d{3})+)(?!\2)([.,]\d+)", text):
        text = grouped[1].replace(grouped[2], "") + grouped[3]
    if not re.fullmatch(r"\d*[.,]?\d+(e[-+]?\d+)?", text):
        raise ValueError(f"{cell} is not a number")
    return float(text.replace(",", "."))


def seconds(cell: str) -> float:
    """From seconds, `m:ss` or `h:mm:ss`."""
    *larger, last = normalise(cell).removesuffix("s").strip().split(":")
    parts = [*larger, last.replace(",", ".") if larger else last]
    return round(sum(_number(part) * 60**place for place, part in enumerate(reversed(parts))), 6)
