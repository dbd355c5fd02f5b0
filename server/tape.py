"""A meeting's audio on disk. The analysis reads it from there, so a backlog takes no memory."""

import os
import threading
import wave
from pathlib import Path

from ..models.errors import GironError
from .home import private

MAX_BYTES = 4_000_000_000  # about all that a WAV file can hold
_HEADER = 44


class Tape:
    """A WAV file that is valid after every write. Positions are in samples."""

    def __init__(self, path: Path, rate: int) -> None:
        self.rate = rate
        self.written = self.played = 0
        self._lock = threading.Lock()
        self._file = open(path, "x+b", opener=private)  # noqa: SIM115
        self._wave = wave.Wave_write(self._file)
        self._wave.setparams((1, 2, rate, 0, "NONE", ""))
        self._wave.writeframes(b"")

    def append(self, pcm: bytes) -> None:
        if len(pcm) % 2:
            raise GironError(f"An audio frame must hold whole 16-bit samples, but one had {len(pcm)} bytes.")
        if 2 * self.written + len(pcm) > MAX_BYTES:
            raise GironError(f"The meeting has reached the limit of {MAX_BYTES // 10**9} GB of audio.")
        with self._lock:
            self._file.seek(0, os.SEEK_END)
            self._wave.writeframes(pcm)
            self._file.flush()
            self.written += len(pcm) // 2

    def sync(self) -> int:
        """How many samples are safe on disk."""
        written = self.written
        os.fsync(self._file.fileno())
        return written

    def play(self, most: int) -> bytes:
        """The next samples that have not been played."""
        with self._lock:
            self._file.seek(_HEADER + 2 * self.played)
            pcm = self._file.read(2 * min(most, self.written - self.played))
            self.played += len(pcm) // 2
        return pcm

    def close(self) -> None:
        with self._lock, self._file:
            self._wave.close()
