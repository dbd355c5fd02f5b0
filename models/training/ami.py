"""Reads the AMI corpus's annotations, from their zip file or from the folder that it unpacks to."""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from ..errors import GironError
from ..records import QUESTIONS, ROLES, Granularity, Meeting, Segment, Utterance, Word

Split = Literal["train", "dev", "test"]

_TEST = ("ES2004", "ES2014", "IS1009", "TS3003", "TS3007")
_TRANSLATED = ("EN2003a", "ES2008a", "IB4002", "IS1004a", "TS3004a")
_DEV = ("ES2002", "ES2003", "ES2011", "IS1008", "TS3004", "TS3006", "IB4", *_TRANSLATED)
_ANSWERING = ("art_1", "art_2", "art_3", "art_4", "art_8")  # positive, negative, uncertain, option, option exclusion
_NITE = "{http://nite.sourceforge.net/}"


@dataclass(frozen=True)
class _Token:
    id: str
    text: str  # empty for a laugh or another noise
    start: float | None
    end: float | None
    punctuation: bool


class _Unit(NamedTuple):
    element: ElementTree.Element
    utterance: Utterance
    words: list[str]  # their ids


def name_of(meeting: Meeting) -> str:
    """Of the dialogue that a labelled meeting is, or is a part of."""
    return getattr(meeting, "name", "")


def series(name: str) -> str:
    """The meetings of one series have the same four people."""
    return name[:6] if re.fullmatch(r"[A-Z]{2}\d{4}[a-z]?", name) else name


class Ami:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._read: dict[str, Callable[[], bytes]] = {}
        try:
            if path.is_dir():
                found = {file.as_posix(): file.read_bytes for file in path.rglob("*.xml")}
            else:
                archive = zipfile.ZipFile(path)
                found = {name: partial(archive.read, name) for name in archive.namelist() if name.endswith(".xml")}
        except (OSError, zipfile.BadZipFile) as error:
            raise GironError(f"AMI's annotations could not be read from {path} ({error}).") from None
        for name in sorted(found):
            if layer := re.search(r"(?:^|/)((?:words|dialogueActs|topics|argumentation/\w+)/[^/.][^/]*)$", name):
                self._read[layer[1]] = found[name]
        if not self._files("words/"):
            raise GironError(f"{path} does not hold AMI's annotations: it has no folder of words.")
        self._tokens = cache(self._read_tokens)
        self._acts = cache(lambda name: self._units(f"dialogueActs/{name}.", ".dialog-act.xml"))

    def names(self, layer: str, split: Split) -> list[str]:
        """The meetings that have a layer: `argumentation/ae`, `dialogueActs` or `topics`."""
        names = sorted({Path(file).name.split(".")[0] for file in self._files(f"{layer}/")})
        return [
            n for n in names if split == ("test" if n.startswith(_TEST) else "dev" if n.startswith(_DEV) else "train")
        ]

    def words(self, name: str) -> dict[str, list[Word]]:
        """Each speaker's words, with their punctuation."""
        found: dict[str, list[Word]] = {}
        for file in self._files(f"words/{name}."):
            words = found.setdefault(file.split(".")[1], [])
            for token in self._tokens(file.removeprefix("words/"))[0]:
                if token.punctuation and words:
                    words[-1] = words[-1].but(text=words[-1].text + token.text)
                elif token.text and not token.punctuation and token.start is not None and token.end is not None:
                    words.append(Word(text=token.text, start=token.start, end=max(token.start, token.end)))
        return found

    def acts(self, name: str) -> Meeting:
        """All that was said, as dialogue acts. `act` is the number of an act's type."""
        return _meeting(name, [unit.utterance.but(act=_act(unit)) for unit in self._acts(name)])

    def nodes(self, name: str) -> Meeting:
        """The argumentation nodes, with their roles and the questions that they answer.

        Each also has the `act` that most of its words belong to, and the type of its `topic`.
        """
        acts = {word: _act(unit) for unit in self._acts(name) for word in unit.words}
        topics = {word: _target(topic) for _, topic in self._topics(name) for word in self._words_in(topic)}
        nodes: dict[str, Utterance] = {}
        for unit in self._units(f"argumentation/ae/{name}."):
            if kind := re.fullmatch(r"ae_(\d)", _target(unit.element)):
                own = [acts.get(word, 0) for word in unit.words]
                labels = {"role": ROLES[int(kind[1]) - 1], "act": max(own, key=own.count)}
                node = unit.utterance.but(id=f"u{len(nodes) + 1}", topic=topics.get(unit.words[0], ""), **labels)
                nodes[unit.element.attrib[f"{_NITE}id"]] = node
        order = {id_: index for index, id_ in enumerate(nodes)}
        for relation in (element for file in self._files(f"argumentation/ar/{name}.") for element in self._xml(file)):
            question, answer, kind = (_target(relation, role) for role in ("source", "target", "type"))
            linked = kind in _ANSWERING and order.get(answer, -1) > order.get(question, len(order))
            if linked and nodes[question].role in QUESTIONS and nodes[answer].role not in QUESTIONS:
                nodes[answer] = nodes[answer].but(answers=nodes[question].id)
        return _meeting(name, list(nodes.values()))

    def topics(self, name: str, granularity: Granularity) -> Meeting:
        """The dialogue acts, cut into top-level topics (`coarse`) or into sub-topics."""
        topic_of = {
            word: (top if granularity == "coarse" else topic).attrib[f"{_NITE}id"]
            for top, topic in self._topics(name)
            for word in self._words_in(topic)
        }
        topics = [topic_of.get(unit.words[0]) for unit in self._acts(name)]
        return self.acts(name).but(segments=_segments(topics) if topics else [])

    def _topics(self, name: str) -> Iterator[tuple[ElementTree.Element, ElementTree.Element]]:
        """Each topic, with the top-level one that holds it."""
        for file in self._files(f"topics/{name}."):
            yield from ((top, topic) for top in self._xml(file) for topic in top.iter("topic"))

    def _files(self, prefix: str, suffix: str = ".xml") -> list[str]:
        return [name for name in self._read if name.startswith(prefix) and name.endswith(suffix)]

    def _xml(self, name: str) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self._read[name]())
        except KeyError, ElementTree.ParseError, zipfile.BadZipFile:
            raise GironError(f"{name} is missing or damaged in {self._path}.") from None

    def _units(self, prefix: str, suffix: str = ".xml") -> list[_Unit]:
        """The elements of a layer in order of time."""
        found = []
        for file in self._files(prefix, suffix):
            for element in self._xml(file):
                tokens = [token for token in self._covered(element) if token.text]
                times = [time for token in tokens for time in (token.start, token.end) if time is not None]
                if times and not all(token.punctuation for token in tokens):
                    text = "".join(t.text if t.punctuation else f" {t.text}" for t in tokens).lstrip(" .,?")
                    utterance = Utterance(speaker=file.split(".")[1], start=min(times), end=max(times), text=text)
                    found.append(_Unit(element, utterance, [token.id for token in tokens]))
        return sorted(found, key=lambda unit: unit.utterance.start or 0)

    def _words_in(self, element: ElementTree.Element) -> Iterator[str]:
        return (token.id for token in self._covered(element))

    def _covered(self, element: ElementTree.Element) -> Iterator[_Token]:
        for child in element.findall(f"{_NITE}child"):
            file, span = child.attrib["href"].split("#")
            tokens, places = self._tokens(file)
            if ends := [places[id_] for id_ in re.findall(r"id\((.*?)\)", span) if id_ in places]:
                yield from tokens[ends[0] : ends[-1] + 1]

    def _read_tokens(self, file: str) -> tuple[list[_Token], dict[str, int]]:
        tokens = [_token(word) for word in self._xml(f"words/{file}")]
        return tokens, {token.id: index for index, token in enumerate(tokens)}


def _meeting(name: str, utterances: list[Utterance]) -> Meeting:
    return Meeting(language="en", utterances=utterances).but(name=name)


def _target(element: ElementTree.Element, role: str | None = None) -> str:
    """The id that an element points to, or nothing."""
    pointer = element.find(f"{_NITE}pointer" + (f"[@role='{role}']" if role else ""))
    return "" if pointer is None else pointer.attrib["href"].rpartition("(")[2].rstrip(")")


def _act(unit: _Unit) -> int:
    """From 1 to 16, or 0 where it has none."""
    return int(kind[1]) if (kind := re.fullmatch(r"ami_da_(\d+)", _target(unit.element))) else 0


def _token(element: ElementTree.Element) -> _Token:
    start, end = (float(time) if (time := element.get(name)) else None for name in ("starttime", "endtime"))
    text = (element.text or "").replace("_", "") if element.tag == "w" else ""  # AMI spells TV as T_V_.
    return _Token(element.attrib[f"{_NITE}id"], text, start, end, element.get("punc") == "true")


def _segments(topics: list[str | None]) -> list[Segment]:
    """A segment starts where a topic first appears, since topics interleave for a moment where speakers overlap."""
    starts = sorted({0, *sorted({topics.index(topic) for topic in set(topics) if topic})[1:]})
    return [
        Segment(first=first, last=after - 1) for first, after in zip(starts, [*starts[1:], len(topics)], strict=True)
    ]
