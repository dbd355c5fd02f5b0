"""Analyses recordings and transcripts without a server, and writes the results without losing any file."""

import hashlib
import unicodedata
from collections.abc import Callable, Container, Sequence
from functools import partial
from pathlib import Path

from ..agent.settings import Settings
from ..models.bundle import Models
from ..models.errors import GironError
from ..models.reading.columns import SPOKEN, Columns
from ..models.reading.files import is_transcript, read_meeting, read_transcript
from ..models.records import Meeting
from ..server.exports import export, require_format
from ..server.exports.pseudonyms import with_pseudonyms
from ..server.files import analysing_files
from ..server.home import private

BLOCK = 120  # seconds of a recording that are recognised as one batch
GENERATOR = "giron"  # marks a file as one that may be replaced
RECORDINGS = ".wav .mp3 .m4a .aac .ogg .oga .opus .flac .wma .amr .aif .aiff .caf .mp4 .m4v .mov .mkv .webm .avi .3gp"


def files_of(folder: Path, *, transcripts: bool) -> list[Path]:
    """An empty folder stands for itself, and is refused in its turn."""
    wanted = (
        f for f in folder.iterdir() if f.suffix.lower() in RECORDINGS.split() or (transcripts and is_transcript(f))
    )
    return sorted(file for file in wanted if file.name[0] not in ".~") or [folder]


def analyse(
    paths: Sequence[Path],
    models: Models,
    settings: Settings,
    report: Callable[[float, float], None],
    mapping: Sequence[str] = (),
    encoding: str | None = None,
) -> Meeting:
    read = partial(read_transcript, columns=Columns(mapping, SPOKEN), encoding=encoding)
    report(0, 1)
    for step in analysing_files(paths, models, settings, BLOCK, read):
        if isinstance(step, Meeting):
            return step.but(theme=settings.theme) if settings.theme else step
        report(step, 1)
    raise AssertionError


def plan_outputs(
    files: Sequence[Path], folder: Path, formats: Sequence[str] = (), skipped: Container[Path] = ()
) -> list[Path]:
    """Where each file's result goes. Refuses a plan that would lose anything, before any work is done."""
    stems: dict[str, Path] = {}
    inputs = {_identity(file) for file in files if file.exists()}
    outputs = [folder / f"{_stem(file)}.json" for file in files]
    for file, output in zip(files, outputs, strict=True):
        stem = unicodedata.normalize("NFC", _stem(file)).casefold()  # as Windows and macOS compare names
        if stem in stems:
            raise GironError(f"{stems[stem]} and {file} would both be written to {output}; rename one.")
        stems[stem] = file
        if file in skipped:
            continue
        if output.exists():
            _check_replaceable(output, file, inputs)
        for suffix in formats:
            require_format(suffix)
            if (other := output.with_suffix(f".{suffix}")).exists() and other != output:
                _check_export(other, getattr(_read_or_empty(output), "exports", None), inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GironError(f"The folder {folder} could not be made ({error.strerror}).") from None
    return outputs


def is_done(output: Path, mark: str, formats: Sequence[str]) -> bool:
    """Whether an earlier run made these results from the same files and settings."""
    there = all(output.with_suffix(f".{suffix}").exists() for suffix in formats)
    return there and getattr(_read_or_empty(output), "made_from", None) == mark


def mark_of(paths: Sequence[Path], *settings: object) -> str:
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return _digest(ascii([stamps, settings]).encode())


def write_results(
    meeting: Meeting, output: Path, formats: Sequence[str] = (), *, pseudonyms: bool = False, mark: str | None = None
) -> list[Path]:
    """The JSON notes what each export held, so that a later run knows which of them nobody has edited."""
    meeting = with_pseudonyms(meeting, meeting.language or "en") if pseudonyms else meeting
    named = meeting if pseudonyms or getattr(meeting, "name", "") else meeting.but(name=output.stem)
    earlier, written, failures = getattr(_read_or_empty(output), "exports", None), [output], []
    digests = dict(earlier) if isinstance(earlier, dict) else {}
    for suffix in dict.fromkeys(suffix for suffix in formats if suffix != "json"):
        try:
            _write(path := output.with_suffix(f".{suffix}"), content := export(named, suffix))
            digests[suffix] = _digest(content)
            written.append(path)
        except GironError as error:
            failures.append(f"{output.stem}.{suffix}: {error}")
    notes = {name: value for name, value in (("exports", digests), ("made_from", mark)) if value}
    _write(output, export(meeting.but(generator=GENERATOR, **notes), "json"))
    if failures:
        raise GironError(" ".join(failures))
    return written


def _write(path: Path, content: bytes) -> None:
    """The file is whole or not there at all, and its owner's alone."""
    with open(unfinished := path.with_name(f".{path.name}.partial"), "wb", opener=private) as file:
        file.write(content)
    unfinished.replace(path)


def _stem(file: Path) -> str:
    return file.resolve().name if file.is_dir() else file.stem


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _check_export(path: Path, digests: object, inputs: set[tuple[int, int]]) -> None:
    if _identity(path) in inputs:
        raise GironError(f"An export would overwrite the input {path}; choose another --out.")
    if not isinstance(digests, dict) or digests.get(path.suffix[1:]) != _digest(path.read_bytes()):
        raise GironError(f"{path} exists and is not as Giron left it; move it, or choose another --out.")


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
        return read_meeting(path) if path.suffix.lower() == ".json" else Meeting(utterances=[])
    except GironError:
        return Meeting(utterances=[])


def _corrections(meeting: Meeting) -> set[tuple[int, str, str]]:
    return {
        (index, field, repr(getattr(record, field, None)))
        for index, record in enumerate([*meeting.utterances, *meeting.segments, *meeting.speaker_info])
        for field in record.corrected
    }
