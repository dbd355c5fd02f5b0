"""Audio that the server has not yet acknowledged. The source is read on while the connection is down."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..models.errors import GironError
from ..server.home import private
from ..server.tape import wav_header

MOST_BYTES = 64 * 2**20  # eleven minutes at 48 kHz. Beyond it the source has to wait.
_PAUSE = 2.0  # seconds
_FRAME = 2**18  # bytes


class Spool:
    """Positions are in samples from the meeting's start."""

    def __init__(self, audio: Iterable[bytes], first: int) -> None:
        self.released = self.sent = self._end = first
        self.failure: Exception | None = None  # of the source. What it gave until then is still sent.
        self.is_complete = self._closed = False
        self._pieces: deque[tuple[int, bytes]] = deque()  # with their starts
        self._changed = threading.Condition()
        threading.Thread(target=self._fill, args=[audio], daemon=True).start()

    @property
    def holds_audio(self) -> bool:
        return self._end > self.released

    def read(self, position: int, wanted: Callable[[], bool]) -> Iterator[bytes]:
        """From there to the source's end, as it comes. An empty piece says that the source has paused."""
        paused = False
        while wanted() and not self._closed:
            with self._changed:
                self._changed.wait_for(lambda sent=position: sent < self._end or self.is_complete, _PAUSE)
                pieces, complete = self._from(position), self.is_complete
            if not (pieces or complete or paused):
                yield b""
            paused = not pieces
            for piece in pieces:
                self.sent = max(self.sent, position := position + len(piece) // 2)
                yield piece
            if complete:
                return

    def release(self, samples: int) -> None:
        with self._changed:
            self.released = max(self.released, samples)
            while self._pieces and self._pieces[0][0] + len(self._pieces[0][1]) // 2 <= samples:
                self._pieces.popleft()
            self._changed.notify_all()

    def save(self, path: Path, rate: int) -> None:
        with self._changed, open(path, "wb", opener=private) as file:
            file.writelines([wav_header(rate, self._end - self.released), *self._from(self.released)])

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _from(self, position: int) -> list[bytes]:
        found = []
        for start, piece in reversed(self._pieces):
            if start + len(piece) // 2 <= position:
                break
            found.append(piece[2 * max(0, position - start) :])
        return found[::-1]

    def _fill(self, audio: Iterable[bytes]) -> None:
        try:
            for given in map(bytes, audio):
                if len(given) % 2:
                    raise GironError(
                        f"A piece of audio must hold whole 16-bit samples, but one had {len(given)} bytes."
                    )
                for first in range(0, len(given), _FRAME):
                    with self._changed:
                        self._changed.wait_for(lambda: self._closed or 2 * (self._end - self.released) < MOST_BYTES)
                        if self._closed:
                            return
                        self._pieces.append((self._end, piece := given[first : first + _FRAME]))
                        self._end += len(piece) // 2
                        self._changed.notify_all()
        except Exception as error:
            self.failure = error
        with self._changed:
            self.is_complete = True
            self._changed.notify_all()
