"""Reads the AMI corpus's annotations from their zip file."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from ..errors import GironError
from ..records import ROLES, Granularity, Meeting, Segment, Utterance

Split = Literal["train", "dev", "test"]

_TEST = ("ES2004", "ES2014", "IS1009", "TS3003", "TS3007")
_DEV = ("ES2002", "ES2003", "ES2011", "IS1008", "TS3004", "TS3006", "IB4")
_NITE = "{http://nite.sourceforge.net/}"


@dataclass(frozen=True)
class _Token:
    id: str
    text: str  # empty for a laugh or another noise
    start: float | None
    end: float | None
    punctuation: bool


class Ami:
    def __init__(self, path: Path, translated: set[str]) -> None:
        """The `translated` meetings belong to `dev`, whatever their series."""
        try:
            self._zip = zipfile.ZipFile(path)
        except (OSError, zipfile.BadZipFile) as error:
            raise GironError(f"AMI's annotations could not be read from {path} ({error}).") from None
        self._translated = translated
        self._tokens: dict[str, tuple[list[_Token], dict[str, int]]] = {}

    def nodes(self, split: Split) -> Iterator[Meeting]:
        """Each meeting's argumentation nodes, with their roles."""
        for name in self._meetings("argumentation/ae/", split):
            utterances = [
                utterance.but(role=ROLES[int(kind[1]) - 1])
                for element, utterance, _ in self._utterances(f"argumentation/ae/{name}.")
                if (pointer := element.find(f"{_NITE}pointer")) is not None
                and (kind := re.search(r"ae_(\d)", pointer.attrib["href"]))
            ]
            yield Meeting(language="en", utterances=utterances)

    def topics(self, split: Split) -> Iterator[dict[Granularity, Meeting]]:
        """Each meeting's dialogue acts, cut into top-level topics and into sub-topics."""
        for name in self._meetings("topics/", split):
            if not (acts := self._utterances(f"dialogueActs/{name}.", ".dialog-act.xml")):
                continue
            topic_of: dict[str, dict[Granularity, str]] = {}
            for top in self._xml(f"topics/{name}.topic.xml"):
                for topic in top.iter("topic"):
                    ids: dict[Granularity, str] = {
                        "coarse": top.attrib[f"{_NITE}id"],
                        "fine": topic.attrib[f"{_NITE}id"],
                    }
                    topic_of.update((token.id, ids) for token in self._covered(topic))
            utterances = [utterance for _, utterance, _ in acts]
            yield {
                level: Meeting(
                    language="en",
                    utterances=utterances,
                    segments=_segments([topic_of.get(first, {}).get(level) for _, _, first in acts]),
                )
                for level in ("fine", "coarse")
            }

    def _meetings(self, folder: str, split: Split) -> Iterator[str]:
        for name in sorted({Path(file).name.split(".")[0] for file in self._files(folder, ".xml")}):
            dev = name.startswith(_DEV) or name in self._translated
            if split == ("test" if name.startswith(_TEST) else "dev" if dev else "train"):
                self._tokens.clear()
                yield name

    def _files(self, prefix: str, suffix: str) -> list[str]:
        return sorted(name for name in self._zip.namelist() if name.startswith(prefix) and name.endswith(suffix))

    def _xml(self, name: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._zip.read(name))

    def _utterances(self, prefix: str, suffix: str = ".xml") -> list[tuple[ElementTree.Element, Utterance, str]]:
        """The elements of a layer in order of time, each with its text and the id of its first word."""
        found = []
        for file in self._files(prefix, suffix):
            for element in self._xml(file):
                tokens = [token for token in self._covered(element) if token.text]
                times = [time for token in tokens for time in (token.start, token.end) if time is not None]
                if times and not all(token.punctuation for token in tokens):
                    text = "".join(token.text if token.punctuation else f" {token.text}" for token in tokens)
                    text = text.replace("_", "").lstrip(" .,?")  # AMI spells TV as T_V_.
                    utterance = Utterance(speaker=file.split(".")[1], start=min(times), end=max(times), text=text)
                    found.append((element, utterance, tokens[0].id))
        return sorted(found, key=lambda item: item[1].start)

    def _covered(self, element: ElementTree.Element) -> Iterator[_Token]:
        for child in element.findall(f"{_NITE}child"):
            file, span = child.attrib["href"].split("#")
            if file not in self._tokens:
                tokens = [_token(word) for word in self._xml(f"words/{file}")]
                self._tokens[file] = tokens, {token.id: index for index, token in enumerate(tokens)}
            tokens, places = self._tokens[file]
            if ends := [places[id_] for id_ in re.findall(r"id\((.*?)\)", span) if id_ in places]:
                yield from tokens[ends[0] : ends[-1] + 1]


def _token(element: ElementTree.Element) -> _Token:
    start, end = (float(time) if (time := element.get(name)) else None for name in ("starttime", "endtime"))
    text = (element.text or "") if element.tag == "w" else ""
    return _Token(element.attrib[f"{_NITE}id"], text, start, end, element.get("punc") == "true")


def _segments(topics: list[str | None]) -> list[Segment]:
    """A segment starts where a topic first appears, since topics interleave for a moment where speakers overlap."""
    starts = sorted({0, *sorted({topics.index(topic) for topic in set(topics) if topic})[1:]})
    return [
        Segment(first=first, last=after - 1) for first, after in zip(starts, [*starts[1:], len(topics)], strict=True)
    ]
