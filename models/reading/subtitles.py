"""WebVTT and SRT, with speakers as Teams (`<v Name>`) or Zoom (`Name: text`) writes them, or with none."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import GironError
from ..language import ends_sentence
from ..records import Utterance
from .rows import seconds
from .speakers import UNKNOWN, leads

_TIME = r"((?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,6})?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*--?>\s*{_TIME}(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s([^<>]*)>", re.I)
_TAG = re.compile(r"</?(?:[biuvc]|ruby|lang|font)(?:[.\s][^<>]*)?>|<\d[\d:.]*>|<rt>[^<]*</rt>|\{\\an?\d\}", re.I)
_UNSPACED = re.compile("[、-ヿ㐀-鿿！-ﾟ]")
_TEAMS_ID = re.compile(r"(.+/\d+)-\d+")  # The parts of one utterance share the first number.


class _Cue(NamedTuple):
    id: str
    start: float
    end: float
    lines: list[str]


def read_subtitles(text: str, path: Path) -> list[Utterance]:
    is_vtt = path.suffix.lower() == ".vtt" or text.lstrip().startswith("WEBVTT")
    pieces: list[tuple[_Cue, str | None, str]] = []
    for cue in _cues(text, path):
        first, *voiced = _VOICE.split("\n".join(cue.lines))
        for name, said in [(None, first), *zip(voiced[::2], voiced[1::2], strict=True)]:
            said = _TAG.sub("", said)
            if said := (html.unescape(said) if is_vtt else said).strip():
                pieces.append((cue, name and html.unescape(name).strip(), said))
    if not pieces:
        raise GironError(f"{path} has no subtitle with a time such as 00:00:01.000 --> 00:00:02.000.")
    if not any(name for _, name, _ in pieces):
        named = leads([said for *_, said in pieces])
        if 3 * sum(bool(name) for name, _ in named) >= len(pieces):
            pieces = [(cue, *found) for (cue, *_), found in zip(pieces, named, strict=True) if found[1]]
    return sorted(_joined(pieces), key=lambda utterance: utterance.start or 0)


def _cues(text: str, path: Path) -> Iterator[_Cue]:
    """A line after an empty one is the next cue's id if a time follows it, and else more of the text."""
    lines, cue, aside = text.splitlines(), None, False
    for index, line in enumerate(lines):
        opens = index == 0 or not lines[index - 1].strip()
        if timing := _TIMING.fullmatch(line):
            yield from [cue] if cue else []
            cue, aside = (
                _Cue(lines[index - 1].strip() if index else "", seconds(timing[1]), seconds(timing[2]), []),
                False,
            )
            if cue.end < cue.start:
                raise GironError(f"{path}, line {index + 1}, ends before it starts.")
        elif "-->" in line and re.match(r"\s*\d", line):
            raise GironError(f"{path}, line {index + 1}, has a time that is not like 00:00:01.000 --> 00:00:02.000.")
        elif opens and re.match(r"(?:NOTE|STYLE|REGION)(?:\s|$)", line):
            aside = True
        elif cue and not aside and line.strip():
            timed = index + 1 < len(lines) and _TIMING.fullmatch(lines[index + 1])
            if not (timed and (opens or line.strip().isdecimal())):
                cue.lines.append(line.strip())
    yield from [cue] if cue else []


def _joined(pieces: list[tuple[_Cue, str | None, str]]) -> list[Utterance]:
    """Teams and plain subtitles cut sentences to fit the screen. Those are put together again."""
    nameless, utterances, places = not any(name for _, name, _ in pieces), [], {}
    for cue, name, said in pieces:
        key = (found[1], name) if (found := _TEAMS_ID.fullmatch(cue.id)) else "all" if nameless else None
        parts = said.splitlines()
        earlier = utterances[places[key]] if key in places else None
        if earlier and not ends_sentence(earlier.text) and cue.start - earlier.end < 1 and len(earlier.text) < 300:
            utterances[places[key]] = earlier.but(
                text=join_lines([earlier.text, *parts]), end=max(cue.end, earlier.end)
            )
        else:
            places |= {key: len(utterances)} if key else {}
            utterances.append(Utterance(speaker=name or UNKNOWN, start=cue.start, end=cue.end, text=join_lines(parts)))
    return utterances


def join_lines(lines: list[str]) -> str:
    """With a space, except beside Japanese."""
    text = ""
    for line in filter(None, lines):
        text += line if not text or _UNSPACED.search(text[-1] + line[0]) else f" {line}"
    return text
