"""The peers, from PyPI in an environment of their own."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from cases import Case
from giron.models.hub import converted
from running import paced_frames
from websockets.sync.client import ClientConnection, connect

PACKAGES = ["whisperlivekit==0.2.26", "faster-whisper==1.2.1", "senko==0.2.2", "av<19"]  # faster-whisper needs that av
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}  # which Giron sets
PATIENCE = 30  # seconds after the audio, from which words that are still to come count as missing


def _messages(link: ClientConnection, until: float) -> Iterator[dict]:
    with suppress(TimeoutError):
        while time.monotonic() < until:
            yield json.loads(link.recv(until - time.monotonic()))


class Peers:
    def __init__(self, folder: Path) -> None:
        """Installs them there on first use."""
        self._bin = folder.resolve() / "bin"
        if not (self._bin / "wlk").exists():
            subprocess.run(["python3.13", "-m", "venv", folder], check=True)  # Senko runs on none that is later.
            subprocess.run([self._bin / "pip", "install", *PACKAGES], check=True, stdout=sys.stderr)
        self.senko = next(folder.glob("lib/*/site-packages/senko"))

    def offline(self, *arguments: object) -> dict:
        command = [self._bin / "python", "-P", Path(__file__).with_name("peer_offline.py"), *map(str, arguments)]
        return json.loads(
            subprocess.run(command, check=True, stdout=subprocess.PIPE, env=_ENVIRONMENT).stdout.splitlines()[-1]
        )

    @contextmanager
    def whisper_live_kit(self, size: str, warm_up: Path) -> Iterator[LiveKit]:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options = {"host": "127.0.0.1", "port": port, "backend-policy": "localagreement", "backend": "faster-whisper"}
        options |= {"model_dir": converted(f"openai/whisper-{size}"), "warmup-file": warm_up, "log-level": "ERROR"}
        command = [self._bin / "wlk", "serve", "--pcm-input", *(f"--{name}={value}" for name, value in options.items())]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=_ENVIRONMENT) as process:
            try:
                while not any(link.status == psutil.CONN_LISTEN for link in process.net_connections()):
                    if process.poll() is not None:
                        raise RuntimeError(f"WhisperLiveKit did not start: {command}")
                    time.sleep(0.5)
                yield LiveKit(process, port)
            finally:
                process.kill()


class LiveKit:
    def __init__(self, process: psutil.Process, port: int) -> None:
        self.process, self._port = process, port

    def stream(self, case: Case) -> list[dict]:
        """The words of its last transcript, each with the time from which it stood there."""
        address = f"ws://127.0.0.1:{self._port}/asr?language={case.language}"
        words: list[dict] = []
        with connect(address, proxy=None, max_size=None, ping_interval=None) as link:
            link.recv()
            began = time.monotonic()
            threading.Thread(target=lambda: [*map(link.send, paced_frames(case.samples)), link.send(b"")]).start()
            for message in _messages(link, began + case.seconds + PATIENCE):
                if message.get("type") == "ready_to_stop":
                    break
                texts = " ".join(line["text"] or "" for line in message.get("lines", [])).split()
                now = time.monotonic() - began
                words = [
                    {
                        "text": text,
                        "at": words[i]["at"] if i < len(words) and text.startswith(words[i]["text"]) else now,
                    }
                    for i, text in enumerate(texts)
                ] or words
        return words
