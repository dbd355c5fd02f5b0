"""Analyses recordings and meeting JSON without a server."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from ..agent.agent import Agent
from ..agent.events import Event
from ..agent.fold import fold
from ..agent.settings import Settings
from ..agent.transcript import analyse_transcript
from ..agent.words import Supply
from ..models.audio import RATE, Recording
from ..models.bundle import Choice, SpeechModels, TextModels
from ..models.errors import GironError
from ..models.records import Meeting, read_meeting

BLOCK = 120  # seconds of a recording that are recognised as one batch
GENERATOR = "giron"  # marks a file as one that may be replaced

Report = Callable[[float, float | None], None]  # work done, and the total where known


class Analyser:
    """Loads each kind of model when the first file needs it."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice

    @cached_property
    def _text(self) -> TextModels:
        return TextModels.load(self._choice.folder)

    @cached_property
    def _speech(self) -> SpeechModels:
        return SpeechModels.load(self._choice)

    def analyse(self, path: Path, settings: Settings, report: Report) -> Meeting:
        if path.suffix.lower() == ".json":
            given = read_meeting(path)
            given = given.but(language=settings.language or given.language)
            return analyse_transcript(
                given, self._text, settings.topics, lambda done: report(done, len(given.utterances))
            )
        with Recording(path) as recording:
            agent = Agent(self._speech, self._text, settings)
            events: list[Event] = []
            done = 0.0
            report(done, recording.seconds)
            for block in recording.blocks(BLOCK):
                events += agent.hear(block, Supply.WAITING)
                report(done := done + len(block) / RATE, recording.seconds)
            return fold(events + agent.finish())


def plan_outputs(files: Sequence[Path], folder: Path) -> list[Path]:
    """Where each file's result goes. Refuses a plan that would lose anything, before any work is done."""
    stems: dict[str, Path] = {}
    inputs = {_identity(file) for file in files if file.exists()}
    outputs = [folder / f"{file.stem}.json" for file in files]
    for file, output in zip(files, outputs, strict=True):
        stem = unicodedata.normalize("NFC", file.stem).casefold()  # as Windows and macOS compare names
        if stem in stems:
            raise GironError(f"{stems[stem]} and {file} would both be written to {output}; rename one.")
        stems[stem] = file
        if output.exists():
            _check_replaceable(output, file, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GironError(f"The folder {folder} could not be made ({error.strerror}).") from None
    return outputs


def write_meeting(meeting: Meeting, path: Path) -> None:
    """The file is whole or not there at all."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(meeting.but(generator=GENERATOR).model_dump_json(indent=1).encode() + b"\n")
    partial.replace(path)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _check_replaceable(output: Path, file: Path, inputs: set[tuple[int, int]]) -> None:
    if _identity(output) in inputs:
        raise GironError(f"The result for {file} would overwrite the input {output}; choose another --out.")
    earlier = _read_or_empty(output)
    if _corrections(earlier) and _corrections(earlier) - _corrections(_read_or_empty(file)):
        raise GironError(f"{output} holds a person's corrections; move it, or choose another --out.")
    if getattr(earlier, "generator", None) != GENERATOR:
        raise GironError(f"{output} exists and is not a result of Giron; move it, or choose another --out.")


def _read_or_empty(path: Path) -> Meeting:
    try:
        return read_meeting(path)
    except GironError:
        return Meeting(utterances=[])


def _corrections(meeting: Meeting) -> set[tuple[int, str, str]]:
    return {
        (index, field, repr(getattr(record, field, None)))
        for index, record in enumerate([*meeting.utterances, *meeting.segments])
        for field in record.corrected
    }
