"""Typed transcripts: `Name: text` on each line, or a name and a time above the text."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import GironError
from ..language import ends_sentence, folded, has_words
from ..records import Utterance
from .numbers import seconds
from .speakers import is_name, leads, name_key, turns_within
from .subtitles import join_lines

_CLOCK = r"(?>(?:\d{1,2}[:：])?\d{1,3}[:：]\d\d(?:[.,．]\d{1,3})?)"
_TIMES = rf"(?P<start>{_CLOCK})(?: ?(?:-->|[-–~〜～\t]) ?(?P<end>{_CLOCK}))?"
_OPEN, _CLOSE, _NAME = r"[\[(（［]", r"[\])）］]", r"(?P<name>[^:：]{1,60}?)"
_SPAN = rf"{_OPEN}?{_TIMES}{_CLOSE}?"
_BEFORE = re.compile(rf"(?:\d{{4}}[-/]\d\d?[-/]\d\d? )?{_SPAN}(?:\s*+[-–|]\s)?\s*+(?P<rest>.*)")
_AFTER = re.compile(rf"{_NAME}(?:\s|(?={_OPEN}))\s*+{_SPAN}\s*+(?P<rest>[:：].*)")
_AFTER_COLON = re.compile(rf"{_NAME}(?P<colon>[:：])\s*+{_OPEN}{_TIMES}{_CLOSE}(?P<rest>.*)")
_BETWEEN = re.compile(rf"{_NAME}\s*+{_OPEN}{_TIMES}{_CLOSE}(?P<rest>.+)")
_ABOVE = re.compile(rf"(?:#+ )?(?P<open>\[?)(?P<name>[^:：\[\]]{{1,60}}?)\]?(?P<gap>\s++){_SPAN}")
_ABOVE_TIME_FIRST = re.compile(rf"{_SPAN}(?P<gap>\s++)(?P<open>){_NAME}")
_NUMBERED = re.compile(r"(\d{1,6})(?:[.．)）](?!\d)|\s)\s*+(.+)")
_HEADING = re.compile(
    r"(?:title|date|place|location|venue|topic|theme|agenda|.*(?:題名|タイトル|件名|議題|論題|テーマ|日時|日付|場所|会場))\d*"
)
_TOP_HEADING = re.compile(  # Further down, or more than once, these are speakers.
    "time|subject|meeting|participants|attendees|members|present|duration|transcript|source|class|course|debate"
    "|discussion|minutes|クラス|メンバー|.*(?:時間|参加者|出席者|欠席者|会議名|記録者?|議事録|討論)"
)
_NOTICE = re.compile(  # by Teams, Meet and Otter
    r"[^:：]{1,60}(?: (?:started|stopped) transcription|文字起こしを(?:開始|停止)しました。?)"
    r"|Meeting ended after \d.*|Transcribed by https://\S+"
)
_CHAT = re.compile(r"(?<=\d)\s{1,3}From\s{1,3}(.{1,60}?)\s{1,3}to\s{1,3}Everyone ?(?=:)", re.I)


class _Line(NamedTuple):
    name: str | None
    text: str
    start: str | None = None
    end: str | None = None


def read_typed(text: str, path: Path) -> list[Utterance]:
    """Headings are passed over, and a line without a name goes on with the utterance before."""
    plain = [_CHAT.sub(r" \1", line.strip()) for line in text.splitlines() if has_words(line)]
    plain = _unnumbered([line for line in plain if not _NOTICE.fullmatch(line)])
    before = _named_before([line for line in plain if not re.match(r"#+ ", line)])
    lines = _named_above(plain, sum(bool(line.name) for line in before)) or before
    if 2 * sum("\t" in line.text for line in lines) > len(lines):
        raise GironError(f"{path} has columns: add a first row that names them, such as start, speaker and text.")
    counts = Counter(line.name for line in lines)
    said: list[tuple[Utterance, list[str]]] = []
    timed, used = None, 0  # A line may hold the next one's time alone.
    for line in lines:
        timed = line if line.start else timed
        name, on_top = folded(line.name or ""), len(said) < 2 and counts[line.name] == 1
        heading = _HEADING.fullmatch(name) or (on_top and _TOP_HEADING.fullmatch(name))
        if heading and not (said and ends_sentence(line.text)):
            continue
        if line.name:
            said.append((_utterance(line.name, timed, path), []))
        if said and (line.name or line.text):
            said[-1][1].append(line.text)
            timed, used = None, used + 1
    if not any(any(parts) for _, parts in said) or len(lines) - used > 20 + 2 * len(said):
        raise GironError(f"{path} names no speakers: start each utterance with a name and a colon, as in `Aki: Hello`.")
    known = {name_key(speaker): speaker for speaker in {utterance.speaker for utterance, _ in said}}
    return [turn for utterance, parts in said if any(parts) for turn in _turns(utterance, join_lines(parts), known)]


def _turns(utterance: Utterance, text: str, known: dict[str, str]) -> list[Utterance]:
    """Where several people speak on one line, only the first one's start is known."""
    (_, first), *later = turns_within(utterance.speaker, text, known)
    opening = utterance.but(text=first, end=None if later else utterance.end)
    return [opening, *(Utterance(speaker=speaker, text=said) for speaker, said in later if said)]


def _utterance(name: str, timed: _Line | None, path: Path) -> Utterance:
    try:
        start, end = (seconds(time) if time else None for time in (timed and timed.start, timed and timed.end))
    except ValueError as error:
        raise GironError(f"{path} has an utterance of {name} that can't be used: {error}.") from None
    if start is not None and end is not None and end < start:
        raise GironError(f"{path} has an utterance of {name} that ends before it starts.")
    return Utterance(speaker=name, start=start, end=end, text="")


def _unnumbered(lines: list[str]) -> list[str]:
    """Numbers that only rise count the lines. Those that come back are part of the names."""
    found = [_NUMBERED.fullmatch(line) for line in lines]
    numbers = [int(match[1]) for match in found if match]
    if len(numbers) <= max(1, len(lines) / 3) or any(a >= b for a, b in pairwise(numbers)):
        return lines
    return [match[2] if match else line for match, line in zip(found, lines, strict=True)]


def _named_before(lines: list[str]) -> list[_Line]:
    timed = [
        _BEFORE.fullmatch(line) or _AFTER.fullmatch(line) or _AFTER_COLON.fullmatch(line) or _BETWEEN.fullmatch(line)
        for line in lines
    ]
    named = leads([_untimed(found) if found else line for line, found in zip(lines, timed, strict=True)])
    return [
        _Line(name, rest, found["start"], found["end"])
        if found and (name or not rest or (found.re is _BEFORE and not line[0].isdigit()))
        else _Line(name, line if found else rest)  # A sentence may hold a time of day.
        for line, found, (name, rest) in zip(lines, timed, named, strict=True)
    ]


def _untimed(found: re.Match[str]) -> str:
    if found.re is _BETWEEN:
        return f"[{found['name']}] {found['rest']}"
    return "".join(found.groupdict().get(part, "") for part in ("name", "colon", "rest"))


def _named_above(lines: list[str], rivals: int) -> list[_Line]:
    """Such lines are all laid out alike, which tells `Aki   1:02` from `We meet at 10:30`."""
    found = [_ABOVE.fullmatch(line) or _time_first(line) for line in lines]
    layouts = [(match.re, match["open"], match["gap"] == " ") if match else None for match in found]
    usual, count = max(
        Counter(filter(None, layouts)).items(), key=lambda item: (item[1], not item[0][2]), default=(0, 0)
    )
    if not count or 3 * count <= rivals or (count == 1 and rivals) or count > 0.6 * len(lines):
        return []
    names, spellings = Counter(name_key(match["name"]) for match in found if match), {}
    for match, layout in zip(found, layouts, strict=True):
        if match and layout == usual:
            name = match["name"].strip()
            if match["open"] or match["gap"] != " " or names[name_key(name)] > 1 or is_name(name):
                spellings.setdefault(name_key(name), name)
    return [
        _Line(name, "", match["start"], match["end"])
        if match and (name := spellings.get(name_key(match["name"])))
        else _Line(None, line)
        for line, match in zip(lines, found, strict=True)
    ]


def _time_first(line: str) -> re.Match[str] | None:
    found = _ABOVE_TIME_FIRST.fullmatch(line)
    return found if found and not re.search("[「【(（]", found["name"]) and is_name(found["name"]) else None
