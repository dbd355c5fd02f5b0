"""The corpora that the shipped models are made from, by task, source and split."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path

from ..errors import GironError
from ..reading.files import read_meeting
from ..records import Granularity, Meeting, Utterance, numbered
from . import downloads
from .ami import Ami, Split, name_of
from .course import Sources
from .labelled import read_labelled
from .rated import Row, qmsum_file, qmsum_span, rated_meeting, ratings
from .translation import project, read_translation, with_roles

ALL_TALK = "AMI, all talk"  # the nodes' labels, on the dialogue acts among which they lie
REAL = "real meetings"
_WRITTEN = Path(__file__).with_name("discussions")
_NODES = "argumentation/ae"
_NOISES = (1, 2, 3)  # backchannels, stalls and fragments


class Corpora:
    """From a data folder or, where none is given, from their homes."""

    def __init__(self, folder: Path | None, ami: Path | None = None) -> None:
        if folder and folder.is_file():
            raise GironError(f"--data takes the folder of corpora. Give {folder} without it, or AMI's zip with --ami.")
        self._folder, self._ami_path = folder, ami
        self._nodes, self._acts = cache(lambda name: self.ami.nodes(name)), cache(lambda name: self.ami.acts(name))

    @cached_property
    def ami(self) -> Ami:
        name = "text/ami_public_manual_1.6.2"
        unpacked = self._folder and (self._folder / name).is_dir() and self._folder / name
        home = lambda: downloads.download(downloads.AMI, f"{name}.zip", downloads.AMI_SHA256)  # noqa: E731
        return Ami(self._ami_path or unpacked or self._find(f"{name}.zip", home))

    def voices(self) -> list[Path]:
        if not (found := sorted((folder := self._find("audio/voices", downloads.download_voices)).glob("*-*.*"))):
            raise GironError(f"{folder} holds no recording named <speaker>-<anything>.")
        return found

    def acts(self, split: Split) -> Sources:
        return {"AMI": list(map(self._acts, self.ami.names("dialogueActs", split)))}

    def roles(self, split: Split) -> Sources:
        names = self.ami.names(_NODES, split)
        all_talk = {ALL_TALK: list(map(self._all_talk, names))} if split == "train" else {}
        return {"AMI": list(map(self._nodes, names)), **all_talk, **self._written(split)}

    def translated(self) -> Sources:
        """The translated meetings that have roles. They belong to `dev`, and nothing is tuned on their roles."""
        names = [name for name in self.ami.names(_NODES, "dev") if self._translation.get(name)]
        return {"translated AMI": [with_roles(n, list(self._translation[n].values()), self.ami) for n in names]}

    def topics(self, split: Split, granularity: Granularity) -> Sources:
        ami = [self.ami.topics(name, granularity) for name in self.ami.names("topics", split)]
        return {"AMI": [m for m in ami if m.segments], **(self._written(split) if granularity == "fine" else {})}

    def effectiveness(self, split: Split) -> Sources:
        japanese = {} if split == "train" else {"dev_ja": self._rated("dev_ja")}
        return {REAL: self._rated(split), **japanese, **self._written(split)}

    def preliminaries(self) -> Sources:
        """For training, beside those that open the written discussions."""
        return {"written preliminaries": [_discussion(_WRITTEN / "preliminaries.json")]}

    def studied(self, task: str) -> list[Meeting]:
        """The real meetings of `train` and `dev`, for experiments on roles or effectiveness."""
        read, source = (self.roles, "AMI") if task == "roles" else (self.effectiveness, REAL)
        return [*read("train")[source], *read("dev")[source]]

    def livedoor(self) -> Path:
        name = "text/ldcc-20140209.tar.gz"
        return self._find(name, lambda: downloads.download(downloads.LIVEDOOR, name))

    def _all_talk(self, name: str) -> Meeting:
        """Outside the nodes, some of the noises are marked as `other`."""
        acts = project(self._nodes(name).utterances, self._acts(name).utterances)
        noise = [not u.role and getattr(u, "act", 0) in _NOISES and index % 8 == 0 for index, u in enumerate(acts)]
        return self._acts(name).but(
            utterances=[u.but(role="other") if n else u for u, n in zip(acts, noise, strict=True)]
        )

    def _rated(self, split: str) -> list[Meeting]:
        """The segments that the data folder holds as text, and the project's other ratings, found in their corpora."""
        file = self._folder and self._folder / f"effectiveness/{split}.jsonl"
        held = read_labelled([file]) if file and file.exists() else []
        places = {(name_of(meeting), *getattr(meeting, "span", ())) for meeting in held}
        rows = [r for r in ratings() if r["split"] == split and (r["meeting"], *r["span"]) not in places]
        found = [(row, list(self._text(row))) for row in rows if not held or row["source"] == "ami"]
        meetings = [*held, *(rated_meeting(row, utterances) for row, utterances in found if utterances)]
        return sorted(map(numbered, meetings), key=lambda m: (name_of(m), getattr(m, "span", [])))

    def _text(self, row: Row) -> Iterator[Utterance]:
        name, (first, last) = row["meeting"], row["span"]
        if row["source"] == "ami":
            yield from (u for u in self._acts(name).utterances if first <= round(u.start or 0, 2) <= last)
        elif row["source"] == "ami_ja":
            yield from (u for number, u in self._translation.get(name, {}).items() if first <= number <= last)
        else:
            file = f"text/qmsum/{qmsum_file(row)}"
            path = self._find(file, lambda: downloads.download(downloads.QMSUM + qmsum_file(row), file))
            yield from qmsum_span(path, first, last)

    @cached_property
    def _translation(self) -> dict[str, dict[int, Utterance]]:
        name = "text/ami_parallel_ja.json"
        return read_translation(self._find(name, lambda: downloads.download(downloads.TRANSLATION, name)))

    def _written(self, split: Split) -> Sources:
        """Model-written discussions. Every fifth of those for training is kept for tuning."""
        if split == "test":
            own = self._folder and sorted(self._folder.glob("test_ja/*.json"))
            return {"test_ja": list(map(_discussion, own or sorted(_WRITTEN.glob("test_ja/*.json"))))}
        paths = [
            path for path in sorted(_WRITTEN.glob("??[0-9]*.json")) if (int(path.stem[2:]) % 5 == 0) == (split == "dev")
        ]
        return {"written": list(map(_discussion, paths))}

    def _find(self, name: str, download: Callable[[], Path]) -> Path:
        if not self._folder:
            return download()
        if not (path := self._folder / name).exists():
            raise GironError(f"The data folder lacks {path}.")
        return path


def _discussion(path: Path) -> Meeting:
    """In these, only preliminaries have no rating."""
    meeting = numbered(read_meeting(path))
    segments = [s if s.effectiveness else s.but(unscored="preliminaries") for s in meeting.segments]
    return meeting.but(name=path.stem, segments=segments)
