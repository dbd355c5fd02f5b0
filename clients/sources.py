"""Audio to stream: a recording at a chosen pace, or the microphone."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..models.audio import RATE, Recording, to_pcm
from ..models.errors import GironError

PIECE = 0.1  # seconds


def paced(recording: Recording, speed: float, stop: threading.Event) -> Iterator[bytes]:
    """Each piece comes when a microphone would have finished it. A speed of 0 means no waiting."""
    began, sent = time.monotonic(), 0.0
    for block in recording.blocks(PIECE * min(max(speed, 1), 10) if speed else 1):
        sent += len(block) / RATE
        if stop.wait(max(0, began + sent / speed - time.monotonic()) if speed else 0):
            return
        yield to_pcm(block)


@contextmanager
def microphone(device: str | None, stop: threading.Event) -> Iterator[tuple[Iterator[bytes], int]]:
    """The audio of an input device, named by its number or a part of its name, and its sample rate."""
    try:
        import sounddevice
    except OSError:
        raise GironError("The microphone needs PortAudio: install libportaudio2, or use the browser page.") from None
    pieces: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def audio() -> Iterator[bytes]:
        heard_at = time.monotonic()
        while not (stop.is_set() and pieces.empty()):
            try:
                yield pieces.get(timeout=PIECE)
                heard_at = time.monotonic()
            except queue.Empty:
                if time.monotonic() - heard_at > 5:
                    raise GironError("The microphone stopped delivering sound.") from None

    try:
        stream = sounddevice.RawInputStream(
            device=int(device) if device and device.isdigit() else device,
            channels=1,
            dtype="int16",
            blocksize=2048,
            callback=lambda data, *_: None if stop.is_set() else pieces.put(bytes(data)),
        )
        stream.start()
    except (sounddevice.PortAudioError, ValueError) as error:
        raise GironError(f"No microphone could be opened ({' '.join(str(error).split())}).") from None
    try:
        yield audio(), round(stream.samplerate)
    finally:
        stream.stop()  # Closing alone aborts the callback's thread, which can hang the process.
        stream.close()
