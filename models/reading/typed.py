"""Typed transcripts: `Name: text` on each line, or a name and a time above the text."""

import re
from pathlib import Path

from ..errors import GironError
from ..language import folded, has_words
from ..records import Utterance
from .rows import seconds
from .speakers import leads
from .subtitles import join_lines

_CLOCK = r"(?:\d{1,2}[:：])?\d{1,3}[:：]\d\d(?:[.,．]\d{1,3})?"
_SPAN = rf"[\[(（［]?(?P<start>{_CLOCK})(?: ?[-–~〜～] ?(?P<end>{_CLOCK}))?[\])）］]?"
_BEFORE = re.compile(rf"{_SPAN}(?:\s*[-–|]\s)?\s*(?P<rest>.*)")
_AFTER = re.compile(rf"(?P<name>[^:：]{{1,60}}?)\s?(?=[\s\[(（［])\s?{_SPAN}\s*(?P<rest>[:：].*)")
_ABOVE = re.compile(rf"\[?(?P<name>[^:：\[\]]{{1,60}}?)\]?\s+{_SPAN}")
_HEADING = re.compile(
    "title|date|time|place|location|subject|topic|theme|agenda|meeting|participants|attendees|present|duration"
    "|transcript|source|note|題名|タイトル|件名|議題|論題|テーマ|日時|日付|時間|場所|参加者|出席者|会議名|記録"
)

_Timed = tuple[str, float | None, float | None]


def read_typed(text: str, path: Path) -> list[Utterance]:
    """Headings above the talk are passed over, and a line without a name goes on with the utterance before."""
    lines = [line.strip() for line in text.splitlines() if has_words(line)]
    above = [_ABOVE.fullmatch(line) for line in lines]
    named_above = 3 * sum(map(bool, above)) > sum(bool(name) for name, _ in leads(lines)) and sum(map(bool, above)) > 1
    timed = [_timed(line, found if named_above else None) for line, found in zip(lines, above, strict=True)]
    named = leads([line for line, *_ in timed])
    if named_above:
        named = [(a["name"].strip(), "") if a else (None, line) for line, a in zip(lines, above, strict=True)]
    said: list[tuple[Utterance, list[str]]] = []
    clock: tuple[float | None, float | None] = (None, None)  # from a line that holds a time alone
    for (_, start, end), (name, rest) in zip(timed, named, strict=True):
        clock = clock if start is None else (start, end)
        if name and (said or not _HEADING.fullmatch(folded(name))):
            if clock[1] is not None and clock[1] < (clock[0] or 0):
                raise GironError(f"{path} has an utterance of {name} that ends before it starts.")
            said.append((Utterance(speaker=name, start=clock[0], end=clock[1], text=""), []))
            clock = None, None
        if said and rest:
            said[-1][1].append(rest)
            clock = None, None
    if not said or len(lines) - sum(len(parts) + named_above for _, parts in said) > 20 + 2 * len(said):
        raise GironError(f"{path} names no speakers: start each utterance with a name and a colon, as in `Aki: Hello`.")
    return [utterance.but(text=join_lines(parts)) for utterance, parts in said if parts]


def _timed(line: str, above: re.Match[str] | None) -> _Timed:
    if not (found := above or _BEFORE.fullmatch(line) or _AFTER.fullmatch(line)):
        return line, None, None
    parts = found.groupdict()
    rest = parts.get("name", "") + parts.get("rest", "")
    if found.re is _BEFORE and rest and line[0].isdigit() and not leads([rest] * 2)[0][0]:
        return line, None, None  # a sentence that starts with a time of day
    return rest, seconds(parts["start"]), seconds(parts["end"]) if parts["end"] else None
