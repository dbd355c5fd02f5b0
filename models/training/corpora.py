"""The labelled data, by task, source and split."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import GironError
from ..records import Effectiveness, Granularity, Meeting, Segment, read_meeting
from ..text import Line
from .ami import Ami, Split

Sources = dict[str, list[Meeting]]
Track = Callable[[Sequence[Any], str], Iterable[Any]]  # shows progress through a sequence, under a label

_WRITTEN = Path(__file__).with_name("discussions")


class Labelled(NamedTuple):
    meeting: Meeting
    lines: list[Line]


class Corpora:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._topics: dict[Split, list[dict[Granularity, Meeting]]] = {}

    def voices(self) -> list[Path]:
        return sorted(self._find("audio/voices").glob("*-*.*"))

    def roles(self, split: Split) -> Sources:
        return {"AMI": list(self._ami.nodes(split)), **self._written(split)}

    def topics(self, split: Split, granularity: Granularity) -> Sources:
        if split not in self._topics:
            self._topics[split] = list(self._ami.topics(split))
        ami = [meeting[granularity] for meeting in self._topics[split]]
        return {"AMI": ami, **(self._written(split) if granularity == "fine" else {})}

    def effectiveness(self, split: Split) -> Sources:
        japanese = {"dev_ja": self._rated("dev_ja")} if split == "dev" else {}
        return {"real meetings": self._rated(split), **japanese, **self._written(split)}

    @cached_property
    def _ami(self) -> Ami:
        translated = {meeting["id"] for meeting in json.loads(self._find("text/ami_parallel_ja.json").read_bytes())}
        return Ami(self._find("text/ami_public_manual_1.6.2.zip"), translated)

    def _rated(self, name: str) -> list[Meeting]:
        """Each rated segment as a meeting of its own."""
        meetings = []
        for row in map(json.loads, self._find(f"effectiveness/{name}.jsonl").read_bytes().splitlines()):
            rating = Effectiveness(score=row["effectiveness"], level=row["level"])
            segment = Segment(first=0, last=len(row["utterances"]) - 1, effectiveness=rating)
            meetings.append(Meeting(language=row["language"], utterances=row["utterances"], segments=[segment]))
        return meetings

    def _written(self, split: Split) -> Sources:
        """Model-written discussions. Every fifth of the package's own is kept for tuning."""
        if split == "test":
            return {"test_ja": [read_meeting(path) for path in sorted(self._find("test_ja").glob("*.json"))]}
        paths = [path for path in sorted(_WRITTEN.glob("*.json")) if (int(path.stem[2:]) % 5 == 0) == (split == "dev")]
        return {"written": [read_meeting(path) for path in paths]}

    def _find(self, name: str) -> Path:
        if not (path := self._folder / name).exists():
            raise GironError(f"The data folder lacks {path}.")
        return path
