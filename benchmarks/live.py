"""Streams recordings into real servers: errors, delay and cost, alone, side by side and over hours."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import httpx2
import numpy as np
import psutil
from cases import Case
from giron.agent.events import Event, Progress, Words
from giron.agent.fold import fold
from giron.clients.client import Client
from giron.models.audio import RATE, to_pcm
from giron.server.tape import wav_header
from peers import LiveKit, Peers
from running import Running, paced_frames, running
from scoring import matches, text_error


class Giron:
    def __init__(self, server: Running, ready: float) -> None:
        self.process, self.client = psutil.Process(server.process.pid), Client(server.address, server.token)
        self.server, self.ready = server, ready

    def events(self, case: Case) -> list[tuple[float, Event]]:
        events = self.client.stream(paced_frames(case.samples), RATE, case.language)
        next(events)
        began = time.monotonic()
        return [(time.monotonic() - began, event) for event in events]

    def stream(self, case: Case) -> list[dict]:
        log = self.events(case)
        return [
            {**word.model_dump(), "at": at} for at, event in log if isinstance(event, Words) for word in event.words
        ]


@contextmanager
def serving(*options: str) -> Iterator[Giron]:
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as home, running(Path(home), "serve", *options) as server:
        yield Giron(server, time.monotonic() - began)


def alone(cases: Sequence[Case], peers: Peers | None, warm_up: Path) -> Iterator[dict]:
    with serving() as giron:
        yield from (measure("Giron", giron, [case])[0] for case in cases)
    for size in ("tiny", "base") if peers else ():
        with peers.whisper_live_kit(size, warm_up) as peer:
            yield from (measure(f"WhisperLiveKit, {size}", peer, [case])[0] for case in cases)


def on_ray(cases: Sequence[Case]) -> Iterator[dict]:
    """CPU is the gateway's alone."""
    for system, options in (("In process", ()), ("On Ray", ("--ray", "local"))):
        with serving(*options) as giron:
            yield from (measure(system, giron, [case])[0] for case in cases)


def together(cases: Sequence[Case]) -> Iterator[dict]:
    with serving() as giron:
        yield from measure(f"Giron, {len(cases)} at once", giron, cases)


def beside_a_backlog(case: Case, recording: Case) -> Iterator[dict]:
    """A live meeting, while the server works through a recording that keeps it busy throughout."""
    pcm = to_pcm(recording.samples)

    def uploaded() -> Iterator[Event]:
        with httpx2.Client(base_url=giron.server.address, headers=headers, trust_env=False, timeout=60) as api:
            meeting = api.post("/v1/meetings", json={"language": recording.language}).json()["id"]
            api.post(f"/v1/meetings/{meeting}/files", files={"file": ("a.wav", wav_header(RATE, len(pcm) // 2) + pcm)})
        return giron.client.watch(meeting)

    def sent() -> Iterator[Event]:
        pieces = (pcm[first : first + 2**20] for first in range(0, len(pcm), 2**20))
        return islice(giron.client.stream(pieces, RATE, recording.language), 1, None)

    with serving() as giron, ThreadPoolExecutor() as pool:
        headers = {"Authorization": f"Bearer {giron.server.token}"}
        for events in (uploaded, sent):
            began, other = time.monotonic(), pool.submit(fold, events())
            (row,) = measure(f"Beside a recording that was {events.__name__}", giron, [case])
            error = text_error(recording, " ".join(u.text for u in other.result().utterances))
            del row["CPU"]
            yield row | {"The recording's error": error, "Its time, s": time.monotonic() - began}


def marathon(case: Case, hours: float = 3) -> Iterator[dict]:
    """Sends a recording over and over, as fast as it is taken, and compares its repeats."""
    repeats = round(hours * 3600 / case.seconds)
    pieces = [to_pcm(piece) for piece in np.array_split(case.samples, round(case.seconds))]
    with serving() as giron:
        done, before = 1, _cpu(giron.process)
        for event in giron.client.stream(pieces * repeats, RATE, case.language):
            if isinstance(event, Progress) and event.analysed >= done * case.seconds - 0.01:
                cpu, before = (_cpu(giron.process) - before) / case.seconds, _cpu(giron.process)
                if done in (1, 2, repeats // 2, repeats):
                    memory = giron.process.memory_info().rss / 1e9
                    yield {"Minute": round(event.analysed / 60), "CPU": cpu, "Memory, GB": memory}
                done += 1


def start_up() -> Iterator[dict]:
    with serving() as giron:
        yield {"Start to ready, s": giron.ready, "Memory, GB": giron.process.memory_info().rss / 1e9}


def measure(system: str, server: Giron | LiveKit, cases: Sequence[Case]) -> list[dict]:
    before = _cpu(server.process)
    with ThreadPoolExecutor(len(cases)) as pool:
        results = list(pool.map(server.stream, cases))
    cpu = (_cpu(server.process) - before) / sum(case.seconds for case in cases)
    rows = []
    for case, words in zip(cases, results, strict=True):
        # Without word times in the reference, only Giron's own can serve.
        pairs = matches(case.said, words) if case.timed else [(word, word) for word in words if "end" in word]
        delays = [heard["at"] - word["end"] for word, heard in pairs] or [np.nan]
        rows.append(
            {
                "Audio": case.name,
                "System": system,
                "Error": text_error(case, " ".join(word["text"] for word in words)),
                "Median delay, s": np.median(delays),
                "95th percentile, s": np.quantile(delays, 0.95),
                "Median of last quarter, s": np.median(delays[len(delays) * 3 // 4 :]),
                "CPU": cpu,
            }
        )
    return rows


def _cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])
