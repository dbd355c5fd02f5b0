"""Streams recordings into `giron serve` at real-time pace, and prints errors, delay and cost.

python benchmarks/live.py RECORDING... [--meetings N]

Each recording needs its reference beside it: AMI's `.words.tsv`, `.rttm` and `.uem`, or a sample's `.script.json`.
"""

import argparse
import json
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from giron.agent.events import SegmentEvent, UtteranceEvent, Words
from giron.agent.fold import fold
from giron.clients.client import Client
from giron.clients.sources import paced
from giron.models.audio import RATE, Recording, read_audio
from running import running
from scoring import matches, reference_words, score_meeting


def stream(client: Client, path: Path) -> dict[str, float]:
    with Recording(path) as recording:
        events = client.stream(paced(recording, 1, threading.Event()), RATE)
        next(events)
        began = time.monotonic()
        log = [(time.monotonic() - began, event) for event in events]
    words = [{**word.model_dump(), "at": at} for at, event in log if isinstance(event, Words) for word in event.words]
    said = matches(reference_words(path), words) if path.with_suffix(".words.tsv").exists() else zip(words, words)  # noqa: B905
    delays = [heard["at"] - word["end"] for word, heard in said]
    final_at = {word["end"]: word["at"] for word in reversed(words)}
    first_shown = {e.utterance.id: (at, e.utterance) for at, e in reversed(log) if isinstance(e, UtteranceEvent)}
    scored_at = [at for at, event in log if isinstance(event, SegmentEvent)]
    meeting = fold(event for _, event in log)
    return {
        **score_meeting(path, meeting.model_dump()),
        "segments": len(meeting.segments),
        "median delay": np.median(delays),
        "95th percentile of delay": np.quantile(delays, 0.95),
        "longest wait for a role": max(at - final_at[utterance.end] for at, utterance in first_shown.values()),
        "longest wait for a score": max(np.diff(scored_at), default=0),
        "ended after the audio by": log[-1][0] - len(read_audio(path)) / RATE,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--meetings", type=int, default=1, help="how many copies to stream at once")
    arguments = parser.parse_args()
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as home, running(Path(home), "serve") as server:
        print(f"start to ready: {time.monotonic() - began:.1f} s")
        process, client = psutil.Process(server.process.pid), Client(server.address, server.token)
        for path in arguments.recordings:
            before = sum(process.cpu_times()[:2])
            with ThreadPoolExecutor(arguments.meetings) as pool:
                results = list(pool.map(stream, [client] * arguments.meetings, [path] * arguments.meetings))
            cpu = (sum(process.cpu_times()[:2]) - before) / (len(read_audio(path)) / RATE) / arguments.meetings
            for result in results:
                figures = {**result, "CPU per second of audio": cpu, "memory in GB": process.memory_info().rss / 1e9}
                print(
                    path.name, json.dumps({name: round(float(value), 3) for name, value in figures.items()}), flush=True
                )


if __name__ == "__main__":
    main()
