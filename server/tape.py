"""A meeting's audio on disk. The analysis reads it from there, so a backlog takes no memory."""

import os
import struct
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..models.audio import MOST_HOURS, SILENCE, Floats, Resampler
from ..models.errors import GironError
from .home import private

MAX_BYTES = 4_000_000_000  # about all that a WAV file can hold
_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")


def wav_header(rate: int, samples: int) -> bytes:
    """For mono 16-bit PCM. The `wave` module can't go on with a file."""
    return _HEADER.pack(b"RIFF", 36 + 2 * samples, b"WAVEfmt ", 16, 1, 1, rate, 2 * rate, 2, 16, b"data", 2 * samples)


class Extent(NamedTuple):
    rate: int = 0  # where there is no tape
    samples: int = 0

    @property
    def seconds(self) -> float:
        return self.samples / (self.rate or 1)


def extent(path: Path) -> Extent:
    """A tape's size counts: a crash leaves the header stale."""
    try:
        with path.open("rb") as file:
            rate = _HEADER.unpack(file.read(_HEADER.size))[6]
            return Extent(rate, (file.seek(0, os.SEEK_END) - _HEADER.size) // 2)
    except FileNotFoundError, struct.error:
        return Extent()


def excerpt(path: Path, start: float, end: float) -> tuple[int, bytes]:
    """The sample rate, and the PCM between two times."""
    rate, samples = extent(path)
    first, after = (min(samples, round(time * rate)) for time in (start, end))
    with path.open("rb") as file:
        file.seek(_HEADER.size + 2 * first)
        return rate, file.read(2 * max(0, after - first))


class Tape:
    """A WAV file, which it goes on with if it is there. Positions are in samples."""

    def __init__(self, path: Path, rate: int) -> None:
        found, self.written = extent(path)
        self.rate = found or rate
        self.played, self._path = 0, path
        self._lock = threading.Lock()
        self._file = open(path, "r+b" if found else "w+b", buffering=0, opener=private)  # noqa: SIM115
        try:
            self.sync()
            if not found and os.name == "posix":  # A new file is safe only once its folder is.
                os.fsync(folder := os.open(path.parent, os.O_RDONLY))
                os.close(folder)
        except OSError:
            self._file.close()
            raise

    def append(self, pcm: bytes) -> None:
        if len(pcm) % 2:
            raise GironError(f"An audio frame must hold whole 16-bit samples, but one had {len(pcm)} bytes.")
        if 2 * self.written + len(pcm) > min(MAX_BYTES, MOST_HOURS * 7200 * self.rate):
            raise GironError(f"The meeting has reached the limit of {MAX_BYTES // 10**9} GB or {MOST_HOURS} hours.")
        with self._lock:
            self._file.seek(_HEADER.size + 2 * self.written)
            rest = memoryview(pcm)
            while rest:
                rest = rest[self._file.write(rest) :]
            self.written += len(pcm) // 2

    def sync(self) -> int:
        """How many samples are safe on disk."""
        with self._lock:
            self._file.seek(0)
            self._file.write(wav_header(self.rate, written := self.written))
        os.fsync(self._file.fileno())
        return written

    def play(self, most: int) -> bytes:
        """The next samples that have not been played."""
        with self._lock:
            self._file.seek(_HEADER.size + 2 * self.played)
            pcm = self._file.read(2 * min(most, self.written - self.played))
            self.played += len(pcm) // 2
        return pcm

    def listen(self, start: float, end: float) -> Floats:
        resampler, (rate, pcm) = Resampler(), excerpt(self._path, start, end)
        return np.concatenate([resampler.convert_pcm(pcm, rate), resampler.flush()]) if pcm else SILENCE

    def close(self) -> None:
        with self._lock:
            self._file.close()
