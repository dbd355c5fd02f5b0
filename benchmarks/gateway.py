"""How many meetings one gateway carries when the models are elsewhere: each is replaced by its measured latency.

python benchmarks/gateway.py 10 20 40 [--seconds 40] [--viewers 5]

All else is real: speech detection, clustering, the text models' heads, PostgreSQL, the audio on disk and the sockets.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import psutil
from cluster import free_port, postgresql
from giron.clients.hosting import PAGE
from giron.models.audio import RATE, read_audio, to_pcm
from giron.models.bundle import Choice, SpeechModels, TextModels
from giron.models.words import Clip
from giron.server.app import create_app
from giron.server.options import Options
from giron.server.run import bind, serve
from giron.server.store import Store
from websockets.asyncio.client import connect

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))
import fakes  # noqa: E402


def latency(call: Callable[[], object]) -> float:
    call()
    began = time.monotonic()
    for _ in range(3):
        call()
    return (time.monotonic() - began) / 3


def gateway(port: int, database: str, ready: Callable[[], None]) -> None:
    real, text, speech = SpeechModels.load(Choice()), TextModels.load(), fakes.speech_models()
    audio = read_audio(ROOT / "samples" / "en.opus")[8 * RATE : 18 * RATE]
    words = latency(lambda: real.recogniser.recognise([Clip(audio[: 4 * RATE], "en")]))
    voices = latency(lambda: (real.embedder.embed([audio[: 3 * RATE // 2]] * 3), real.tracker.track([audio])))
    meaning = latency(lambda: text.encoder.encode(["Students would, because it shuts at six."]))
    print(f"Latencies: words {words:.3f} s, speakers {voices:.3f} s, text {meaning:.3f} s", flush=True)

    def slowed(call: Callable, seconds: float) -> Callable:
        return lambda items: (time.sleep(seconds * bool(len(items))), call(items))[1]

    class Detector(fakes.Detector):
        def detect(self, samples: np.ndarray, state: object) -> tuple:
            return super().detect(samples, real.detector.detect(samples, state)[1])

    speech.recogniser.recognise = slowed(speech.recogniser.recognise, words)
    speech.embedder.embed = slowed(speech.embedder.embed, voices)
    vector = lambda said: np.random.default_rng(zlib.crc32(said.encode())).normal(0, 0.2, 384).astype("f")  # noqa: E731
    text.encoder.encode = slowed(lambda texts: list(map(vector, texts)), meaning)
    with tempfile.TemporaryDirectory() as home:
        options, store = Options(live=1000, database=database, on_cluster=True), Store(Path(home), database)
        serve(
            create_app(store, replace(speech, detector=Detector()), text, "t", PAGE, options),
            bind("127.0.0.1", port),
            ready,
        )


@cache
def talk() -> bytes:
    rng = random.Random(0)
    return to_pcm(fakes.say([(n % 4, rng.randint(3, 20), rng.choice([0.1, 0.6, 1.2])) for n in range(200)])[0])


async def meeting(port: int, number: int, seconds: float, viewers: int, delays: list[float]) -> None:
    """Every meeting says the same, each starting at another time."""
    pcm = talk()
    base, options = f"ws://127.0.0.1:{port}/v1", {"additional_headers": {"Authorization": "Bearer t"}, "proxy": None}
    options |= {"open_timeout": 120, "ping_interval": None}
    await asyncio.sleep(random.Random(number).uniform(0, 6))

    async def watch(key: str) -> None:
        async with connect(f"{base}/meetings/{key}/events", **options) as viewer:
            async for message in viewer:
                if '"type":"words"' in message:
                    delays.extend(time.monotonic() - began - word["end"] for word in json.loads(message)["words"])

    async def drain() -> None:
        async for _ in socket:
            pass

    async with connect(f"{base}/stream", **options) as socket, asyncio.TaskGroup() as tasks:
        await socket.send(json.dumps({"type": "start", "language": "en", "sample_rate": RATE}))
        key, began = json.loads(await socket.recv())["meeting"], time.monotonic()
        for part in (drain(), *(watch(key) for _ in range(viewers))):
            tasks.create_task(part)
        for frame in range(round(10 * seconds)):
            await asyncio.sleep(began + (frame + 1) / 10 - time.monotonic())
            await socket.send(pcm[frame * RATE // 5 : (frame + 1) * RATE // 5])
        await socket.send('{"type": "stop"}')


async def load(port: int, count: int, seconds: float, viewers: int) -> list[float]:
    delays: list[float] = []
    await asyncio.gather(*(meeting(port, number, seconds, viewers, delays) for number in range(count)))
    return delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--viewers", type=int, default=5)
    given, port, ready, alone = parser.parse_args(), free_port(), multiprocessing.Event(), None
    with postgresql() as new_database:
        (server := multiprocessing.Process(target=gateway, args=[port, new_database(), ready.set])).start()
        try:
            ready.wait(300)
            print(
                f"Gateway {server.pid}, on {os.cpu_count()} cores\n| Meetings | 95th percentile, s | Added, s | CPU |"
            )
            for count in (1, *given.counts):
                (process := psutil.Process(server.pid)).cpu_percent()
                delay = float(np.quantile(asyncio.run(load(port, count, given.seconds, given.viewers)), 0.95))
                cpu, alone = process.cpu_percent() / 100, alone or delay
                print(f"| {count} | {delay:.2f} | {delay - alone:.2f} | {cpu:.2f} |", flush=True)
        finally:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
