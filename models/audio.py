"""Audio as the models take it: mono float32 at 16 kHz."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.error import FFmpegError
from numpy.typing import NDArray

from .errors import GironError

RATE = 16_000
MOST_HOURS = 24  # of a recording

Floats = NDArray[np.float32]
SILENCE: Floats = np.zeros(0, np.float32)


def to_pcm(samples: Floats) -> bytes:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype("<i2").tobytes()


def at_talking_level(samples: Floats) -> Floats:
    """Scales audio to one loudness, so that a quiet recording works like a loud one."""
    return samples * np.float32(0.05 / (samples.std() + 1e-7))


class Resampler:
    """Turns a stream of audio into the models' format, without seams between its pieces."""

    def __init__(self) -> None:
        self._filter: av.AudioResampler | None = None
        self._source: tuple[str, str, int] | None = None

    def convert(self, frame: av.AudioFrame) -> Floats:
        source = (frame.format.name, frame.layout.name, frame.sample_rate)
        rest = SILENCE
        if self._filter is None or source != self._source:
            rest = self.flush()
            self._filter, self._source = av.AudioResampler("fltp", rate=RATE), source
        frame.pts = None
        return np.concatenate([rest, *map(_mono, self._filter.resample(frame))])

    def convert_pcm(self, pcm: bytes, rate: int) -> Floats:
        """Takes mono 16-bit little-endian PCM."""
        if rate == RATE:
            return np.multiply(np.frombuffer(pcm, "<i2"), 1 / 32768, dtype=np.float32)
        frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, "<i2")[None], format="s16", layout="mono")
        frame.sample_rate = rate
        return self.convert(frame)

    def flush(self) -> Floats:
        frames = self._filter.resample(None) if self._filter else []
        self._filter = None
        return np.concatenate([SILENCE, *map(_mono, frames)])


def _mono(frame: av.AudioFrame) -> Floats:
    return np.nan_to_num(frame.to_ndarray().mean(axis=0, dtype=np.float32), posinf=0, neginf=0)


class Recording:
    """The sound of any file that PyAV decodes, read as a stream."""

    def __init__(self, path: Path) -> None:
        self.path = path
        require_file(path)
        with ExitStack() as opened:
            file = opened.enter_context(path.open("rb"))
            try:
                # FFmpeg gets this file and may open nothing itself, so a playlist leads nowhere.
                self._container = opened.enter_context(av.open(file, "r", options={"protocol_whitelist": "none"}))
            except (FFmpegError, OSError) as error:
                raise GironError(f"{path} is damaged or is not a recording ({error.strerror}).") from None
            if not self._container.streams.audio:
                raise GironError(f"{path} has no audio track.")
            if (self._container.duration or 0) > MOST_HOURS * 3600 * av.time_base:
                raise GironError(f"{path} is longer than the limit of {MOST_HOURS} hours.")
            self._opened = opened.pop_all()
        duration = self._container.duration
        self.seconds: float | None = duration / av.time_base if duration else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def blocks(self, seconds: float) -> Iterator[Floats]:
        """Yields blocks of that length; the last may be shorter."""
        size = round(seconds * RATE)
        held: list[Floats] = []
        count = total = 0
        for piece in self._pieces():
            held.append(piece)
            count += len(piece)
            total += len(piece)
            if total > MOST_HOURS * 3600 * RATE:
                raise GironError(f"{self.path} is longer than the limit of {MOST_HOURS} hours.")
            if count >= size:
                *whole, rest = np.split(np.concatenate(held), range(size, count + 1, size))
                yield from whole
                held, count = [rest], len(rest)
        if not total:
            raise GironError(f"{self.path} is damaged or holds no sound.")
        if count:
            yield np.concatenate(held)

    def _pieces(self) -> Iterator[Floats]:
        resampler = Resampler()
        damage: FFmpegError | None = None
        heard = 0
        try:
            for packet in self._container.demux(self._container.streams.audio[0]):
                try:
                    frames = packet.decode()
                except FFmpegError as error:
                    damage = error  # Harmless only as the torn end of a recording that was cut off.
                    continue
                if damage and frames and heard:
                    raise damage
                for frame in frames:
                    damage = None
                    piece = resampler.convert(frame)
                    heard += len(piece)
                    yield piece
        except FFmpegError as error:
            raise GironError(f"{self.path} is damaged at {heard / RATE:.0f} s ({error.strerror}).") from None
        yield resampler.flush()


def require_file(path: Path) -> None:
    if path.is_dir():
        raise GironError(f"{path} is a folder, not a file.")
    if not path.exists():
        raise GironError(f"{path} does not exist.")
    if not path.stat().st_size:
        raise GironError(f"{path} is empty.")


def read_audio(path: Path) -> Floats:
    """A whole short recording at once."""
    with Recording(path) as recording:
        return np.concatenate(list(recording.blocks(60)))
