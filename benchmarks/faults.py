"""Streams a recording through cuts, stalls and kills, and compares the result with an undisturbed run's.

python benchmarks/faults.py RECORDING [--cuts 100] [--kills 20] [--speed 1] [--seed 0]
"""

import argparse
import os
import random
import socket
import tempfile
import threading
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from giron.agent.events import Ack, Event, Words
from giron.agent.fold import fold
from giron.clients.client import Client
from giron.models.audio import RATE, Floats, read_audio, to_pcm
from running import Running, running
from scoring import word_error
from websockets.sync.client import connect

SILENT = 2.5  # seconds after which the client gives a connection up


class Proxy:
    """Passes bytes between loopback ports, until it is told to cut its connections or to let them go dead."""

    def __init__(self) -> None:
        self.target = 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._live: set[socket.socket] = set()
        self._all: list[socket.socket] = []
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def is_used(self) -> bool:
        return bool(self._live)

    def stall(self) -> set[socket.socket]:
        """Neither end is told, and what they send is lost."""
        stalled, self._live = self._live, set()
        return stalled

    def cut(self) -> None:
        for end in self.stall():
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        for end in (self._listener, *self._all):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                try:
                    far = socket.create_connection(("127.0.0.1", self.target))
                except OSError:
                    near.close()
                    continue
                self._all += [near, far]
                self._live |= {near, far}
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _pump(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1000):  # Less than a frame, so that cuts fall inside frames too.
                if source in self._live:
                    sink.sendall(data)
        if source in self._live:
            self._live -= {source, sink}
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)


class Outcome(NamedTuple):
    text: str
    speakers: list[str]
    faults: int
    audio_whole: bool  # and nothing acknowledged was ever missing from the disk after a kill
    events_whole: bool  # for the recorder and for a viewer, each seq once; and each final word in one utterance


def disturbed(audio: Floats, home: Path, cuts: int, kills: int, speed: float, seed: int = 0) -> Outcome:
    """The faults fall at seeded places in the audio, each on a working connection. Half of the cuts are stalls."""
    rng, pcm, proxy, servers = random.Random(seed), to_pcm(audio), Proxy(), ExitStack()
    frames = [pcm[first : first + RATE // 5] for first in range(0, len(pcm), RATE // 5)]
    events: list[Event] = []
    server, kept, done = None, True, 0

    def start() -> None:
        nonlocal server
        server = servers.enter_context(running(home, "serve"))
        proxy.target = int(server.address.rpartition(":")[2])

    def kill() -> None:
        nonlocal kept
        server.process.kill()
        server.process.wait()
        acknowledged = max((event.samples for event in list(events) if isinstance(event, Ack)), default=0)
        kept &= next((home / "audio").iterdir()).read_bytes()[44:].startswith(pcm[: 2 * acknowledged])
        start()

    faults: list[Callable[[], object]] = [kill] * kills + [proxy.stall] * (cuts // 2) + [proxy.cut] * (cuts - cuts // 2)
    plan = dict(zip(rng.sample(range(5, len(frames)), len(faults)), faults, strict=True))

    def source() -> Iterator[bytes]:
        nonlocal done
        for number, frame in enumerate(frames):
            time.sleep(0.1 / speed)
            yield frame
            if number in plan:
                plan[number]()
                done += 1
                while not proxy.is_used:
                    time.sleep(0.02)

    try:
        start()
        client = Client(proxy.address, server.token, reply_within=SILENT, patience=120)
        stream, watched = client.stream(source(), RATE, "en"), []
        meeting = next(stream).meeting
        (viewer := threading.Thread(target=lambda: watched.extend(client.watch(meeting)), daemon=True)).start()
        events.extend(stream)
        viewer.join(60)
    finally:
        servers.close()
        proxy.close()
    with wave.open(str(home / "audio" / f"{meeting}.wav")) as tape:
        kept &= tape.readframes(len(pcm)) == pcm
    said = fold(events).utterances
    text, words = " ".join(u.text for u in said), [w.text for e in events if isinstance(e, Words) for w in e.words]
    whole = [event.seq for event in events] == list(range(1, len(events) + 1)) and watched == events
    return Outcome(text, [u.speaker for u in said], done, kept, whole and " ".join(words) == text)


def resources(server: Running) -> tuple[int, int, int]:
    """Megabytes, threads and open files."""
    process = psutil.Process(server.process.pid)
    return process.memory_info().rss >> 20, process.num_threads(), process.num_fds()


def churn(server: Running, count: int) -> None:
    """So many recorders and viewers that vanish without a word."""
    base, headers = server.address.replace("http", "ws"), {"Authorization": f"Bearer {server.token}"}
    for _ in range(count // 2):
        key = os.urandom(8).hex()
        with connect(f"{base}/v1/stream", additional_headers=headers, proxy=None) as recorder:
            recorder.send(f'{{"type": "start", "sample_rate": 16000, "meeting": "{key}"}}')
            recorder.recv()
            recorder.send(bytes(3200))
            with connect(f"{base}/v1/meetings/{key}/events", additional_headers=headers, proxy=None) as viewer:
                for dropped in (viewer, recorder):
                    dropped.socket.shutdown(socket.SHUT_RDWR)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    for name, default in (("cuts", 100), ("kills", 20), ("speed", 1.0), ("seed", 0)):
        parser.add_argument(f"--{name}", type=type(default), default=default)
    given = parser.parse_args()
    audio = read_audio(given.recording)
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        calm = disturbed(audio, Path(one), 0, 0, given.speed)
        found = disturbed(audio, Path(other), given.cuts, given.kills, given.speed, given.seed)
        print(f"{found.faults} faults. Audio whole: {found.audio_whole}. Events whole: {found.events_whole}.")
        print(f"Word error against the undisturbed run: {word_error(calm.text, found.text):.3f}")
        print(f"Speakers: {len(set(found.speakers))}, undisturbed {len(set(calm.speakers))}")
        with running(Path(one), "serve", "--wait", "1") as server:
            for count in (20, 200, 200):
                churn(server, count)
                time.sleep(5)
                print("After {} more drops: {} MB, {} threads, {} files".format(count, *resources(server)))


if __name__ == "__main__":
    main()
