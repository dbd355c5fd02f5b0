"""WebVTT and SRT, with speakers as Teams (`<v Name>`) or Zoom (`Name: text`) writes them, or with none."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import GironError
from ..language import ends_sentence
from ..records import Utterance
from .numbers import seconds
from .speakers import UNKNOWN, is_name, leads

_TIME = r"((?:\d{1,3}:[0-5]?\d|\d{1,3}):[0-5]\d(?:[.,]\d{1,6})?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*--?>\s*{_TIME}(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>", re.I)
_TAG = re.compile(r"</?(?:[biuvc]|ruby|lang|font)(?:[.\s][^<>]*)?>|<\d[\d:.]*>|<rt>[^<]*</rt>|\{\\an?\d\}", re.I)
_UNSPACED = re.compile("[、-ヿ㐀-鿿！-ﾟ]")
_TEAMS_ID = re.compile(r"(.+/\d+)-\d+")  # The parts of one utterance share the first number.
_WEBEX_ID = re.compile(r'\d+ "(.+)" \(\d+\)')
_ARROW = re.compile(r"^[ \t]*+\d+:[\d:.,]*+ *-->", re.M)


class _Cue(NamedTuple):
    id: str
    start: float
    end: float
    lines: list[str]


class _Piece(NamedTuple):
    cue: _Cue
    name: str | None
    text: str


def is_subtitles(text: str) -> bool:
    return _ARROW.search(text, 0, 2000) is not None


def read_subtitles(text: str, path: Path) -> list[Utterance]:
    is_vtt = path.suffix.lower() == ".vtt" or text.lstrip().startswith("WEBVTT")
    rolling = "><c>" in text  # YouTube shows each line again above the next.
    pieces: list[_Piece] = []
    for cue in _cues(text, path):
        first, *voiced = _VOICE.split("\n".join(cue.lines))
        named = _WEBEX_ID.fullmatch(cue.id)
        for name, said in [(named and named[1], first), *zip(voiced[::2], voiced[1::2], strict=True)]:
            said = (html.unescape if is_vtt else str)(_TAG.sub("", said))
            if rolling and pieces and said.partition("\n")[0] == pieces[-1].text.rpartition("\n")[2]:
                said = said.partition("\n")[2]
            if said := said.strip():
                pieces.append(_Piece(cue, name and html.unescape(name).strip(), said))
    if not pieces:
        raise GironError(f"{path} has no subtitle with a time such as 00:00:01.000 --> 00:00:02.000.")
    if not any(piece.name for piece in pieces):
        pieces = _named_above(pieces) or _named_before(pieces) or pieces
    return sorted(_joined(pieces), key=lambda utterance: utterance.start or 0)


def _named_above(pieces: list[_Piece]) -> list[_Piece]:
    """A name on a line of its own in every cue, as in Teams' transcripts for Word."""
    parted = [_Piece(cue, *said.partition("\n")[::2]) for cue, _, said in pieces]
    names = {piece.name or "" for piece in parted}
    fits = len(names) < len(parted) and all(piece.text for piece in parted)
    return (
        parted if fits and all(len(n) <= 60 and not re.search("[:：]|[.。]$", n) and is_name(n) for n in names) else []
    )


def _named_before(pieces: list[_Piece]) -> list[_Piece]:
    """`Name: text`. A cue may hold several people, each on a line after a dash or with a name that leads elsewhere."""
    firsts = leads([piece.text for piece in pieces], cues=True)
    counts = Counter(name for name, _ in firsts if name)
    if 3 * counts.total() < len(pieces) and sum(count > 1 for count in counts.values()) < 2:
        return []
    later = iter(leads([line for _, said in firsts for line in said.split("\n")[1:]]))
    found = []
    for piece, (name, said) in zip(pieces, firsts, strict=True):
        first, *others = said.split("\n")
        turns = [(name, [first])]
        for line, (other, rest) in zip(others, later, strict=False):
            if other and (other in counts or line.startswith("-")):
                turns.append((other, [rest]))
            else:
                turns[-1][1].append(line)
        found += [_Piece(piece.cue, who, "\n".join(lines)) for who, lines in turns if any(lines)]
    return found


def _cues(text: str, path: Path) -> Iterator[_Cue]:
    """A line after an empty one is the next cue's id if a time follows it, and else more of the text."""
    lines, cue, aside = text.splitlines(), None, False
    for index, line in enumerate(lines):
        opens = index == 0 or not lines[index - 1].strip()
        opens_cue = opens or lines[index - 1].strip().isdecimal()
        if timing := _TIMING.fullmatch(line):
            yield from [cue] if cue else []
            cue, aside = (
                _Cue(lines[index - 1].strip() if index else "", seconds(timing[1]), seconds(timing[2]), []),
                False,
            )
            if cue.end < cue.start:
                raise GironError(f"{path}, line {index + 1}, ends before it starts.")
        elif _ARROW.match(line) or (opens_cue and "-->" in line and line.lstrip()[0].isdigit()):
            raise GironError(f"{path}, line {index + 1}, has a time that is not like 00:00:01.000 --> 00:00:02.000.")
        elif opens and re.match(r"(?:NOTE|STYLE|REGION)(?:\s|$)", line):
            aside = True
        elif cue and not aside and line.strip():
            timed = index + 1 < len(lines) and _TIMING.fullmatch(lines[index + 1])
            if not (timed and (opens or line.strip().isdecimal())):
                cue.lines.append(line.strip())
    yield from [cue] if cue else []


def _joined(pieces: list[_Piece]) -> list[Utterance]:
    """Teams and plain subtitles cut sentences to fit the screen. Those are put together again.

    Subtitles name a speaker only where it changes. Zoom names each cue, unless it doesn't know who spoke.
    """
    plain = 5 * sum(not piece.name for piece in pieces) >= len(pieces) and not any(
        (a.name and a.name == b.name) or _TEAMS_ID.fullmatch(a.cue.id) for a, b in pairwise(pieces)
    )
    utterances, places, speaker = [], {}, UNKNOWN
    for cue, name, said in pieces:
        key = (found[1], name) if (found := _TEAMS_ID.fullmatch(cue.id)) else "all" if plain else None
        speaker, parts = name or (speaker if plain else UNKNOWN), said.splitlines()
        earlier = utterances[places[key]] if key in places and not (plain and name) else None
        if earlier and not ends_sentence(earlier.text) and cue.start - earlier.end < 1 and len(earlier.text) < 300:
            utterances[places[key]] = earlier.but(
                text=join_lines([earlier.text, *parts]), end=max(cue.end, earlier.end)
            )
        else:
            places |= {key: len(utterances)} if key else {}
            utterances.append(Utterance(speaker=speaker, start=cue.start, end=cue.end, text=join_lines(parts)))
    return utterances


def join_lines(lines: list[str]) -> str:
    """With a space, except beside Japanese."""
    text = ""
    for line in filter(None, lines):
        text += line if not text or _UNSPACED.search(text[-1] + line[0]) else f" {line}"
    return text
