"""A meeting that came as files. They are kept until its result is stored, so a restart begins with them again."""

import io
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from ..agent.events import Audio
from ..agent.fold import unfold
from ..models.audio import RATE, to_pcm
from ..models.errors import GironError
from ..models.reading.files import MAX_BYTES, decoded, is_transcript
from ..models.records import Meeting
from .files import analysing_files, check, mixed
from .home import private
from .log import Log
from .store import Entry
from .tape import Tape
from .work import Work, Workshop


def keep(files: Sequence[tuple[str, BinaryIO]], folder: Path, encoding: str | None) -> None:
    """Each gets a folder of its own, under a name that is safe on any system. Unusable ones are refused."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        for number, (name, source) in enumerate(files):
            given = Path(re.sub(r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]', "_", name).strip(". ") or "file")
            (place := folder / f"{number:02}").mkdir(mode=0o700)
            if encoding and is_transcript(given):
                source = io.BytesIO(decoded(source.read(MAX_BYTES + 1), given, encoding).encode(errors="replace"))
            with open(place / f"{given.stem[:60]}{given.suffix[:10]}", "xb", opener=private) as target:
                shutil.copyfileobj(source, target)
                target.flush()
                os.fsync(target.fileno())
        check(_kept(folder))
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise type(error)(_without(folder, error)) if isinstance(error, GironError) else error from None


class Upload(Work):
    def __init__(self, workshop: Workshop, entry: Entry, events: Log) -> None:
        super().__init__(workshop, entry, events)
        self._folder = workshop.store.upload_folder(self.id)
        self._steps: Iterator[float | Meeting] | None = None
        self._done = 0.0

    @property
    def needs_models(self) -> bool:
        return not self._failed

    @property
    def has_backlog(self) -> bool:
        return True

    def _state(self) -> tuple[Audio, float]:
        return "complete", round(self._done, 2)

    def _has_work(self) -> bool:
        return not self.deferred

    def _forget(self) -> None:
        self._steps = None

    def _work(self) -> None:
        self._steps = self._steps or self._all_steps()
        if not isinstance(step := None if self._failed else next(self._steps), float):
            self._end(unfold(step) if isinstance(step, Meeting) else ())
            shutil.rmtree(self._folder, ignore_errors=True)
        else:
            self._done = step

    def _all_steps(self) -> Iterator[float | Meeting]:
        if not (paths := _kept(self._folder)):
            raise GironError("The uploaded files are gone from the data folder.")
        if self._setup.keep_audio and not is_transcript(paths[0]):
            (path := self._workshop.store.audio_path(self.id)).unlink(missing_ok=True)
            with closing(Tape(path, RATE)) as tape:
                for samples in mixed(paths, 300):
                    tape.append(to_pcm(samples))
                    yield 0.0
                tape.sync()
        yield from analysing_files(paths, self._workshop, self._setup, self._workshop.stride)

    def _failure(self, error: Exception) -> str:
        return _without(self._folder, error) if isinstance(error, GironError) else super()._failure(error)


def _kept(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*"))


def _without(folder: Path, error: Exception) -> str:
    """The message with the file's name as its sender knows it."""
    return re.sub(re.escape(str(folder)) + r"[/\\]\d\d[/\\]", "", str(error))
