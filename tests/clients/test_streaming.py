"""`giron serve` and its clients, with real models."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from ctypes.util import find_library

import httpx2
import numpy as np
import pytest
from giron.agent.events import Ack, Ended, Provisional, Words
from giron.agent.fold import fold
from giron.clients.client import Client
from giron.clients.sources import paced
from giron.models.audio import RATE, Recording, to_pcm
from giron.models.errors import GironError
from media import clear_passage, needs, opening, write_audio
from running import GIRON
from scipy.signal import resample_poly
from scoring import character_error, word_error
from websockets.sync.client import connect

pytestmark = pytest.mark.real


def fetch(server, meeting):
    headers = {"Authorization": f"Bearer {server.token}"}
    return httpx2.get(f"{server.address}/v1/meetings/{meeting}", headers=headers, trust_env=False).json()


def text_of(meeting):
    return " ".join(utterance["text"] for utterance in meeting["utterances"])


def test_two_live_meetings_in_two_languages_beside_a_faulty_client(server, tmp_path):
    client = Client(server.address, server.token)

    def stream(language):
        audio, text = clear_passage(language, 6)
        with Recording(write_audio(tmp_path / f"{language}.wav", audio)) as recording:
            ready, *events = client.stream(paced(recording, 1, threading.Event()), RATE)
        return ready.meeting, events, text

    with ThreadPoolExecutor() as pool:
        results = pool.map(stream, ["en", "ja"])
        headers = {"Authorization": f"Bearer {server.token}"}
        with connect(
            f"{server.address.replace('http', 'ws')}/v1/stream", additional_headers=headers, proxy=None
        ) as bad:
            bad.send("nonsense")
            assert '"error"' in bad.recv()
        for (meeting, events, text), language, error, most in zip(
            results, ["en", "ja"], [word_error, character_error], [0.1, 0.2], strict=True
        ):
            stored = fetch(server, meeting)
            assert stored["language"] == language and error(text, text_of(stored)) <= most
            assert stored["utterances"] == fold(events).model_dump()["utterances"]
            assert isinstance(events[-1], Ended) and any(isinstance(e, Provisional) and e.words for e in events)
            words = "".join(word.text for event in events if isinstance(event, Words) for word in event.words)
            assert words.replace(" ", "") == text_of(stored).replace(" ", "")
            assert list(client.watch(meeting)) == events


@pytest.mark.parametrize("rate", [8000, 44100])
def test_pcm_at_another_rate_that_stops_in_mid_sentence(server, rate):
    audio, text = clear_passage("en", 3)
    pcm = to_pcm(resample_poly(audio[: -RATE // 2], rate, RATE))
    ready, *events = Client(server.address, server.token).stream([pcm[:-320], pcm[-320:]], rate, "en")
    assert [event.samples for event in events if isinstance(event, Ack)][-1] == len(pcm) // 2
    assert word_error(text, text_of(fetch(server, ready.meeting))) <= 0.15


def test_replay_finds_the_generated_token_and_shows_the_feedback(server, giron, tmp_path):
    path = write_audio(tmp_path / "[red] 会議.m4a", opening("en", 8)[0], "aac", 44100)
    done = giron("replay", path, "--speed", "0", "--server", server.address)
    assert done.returncode == 0
    assert re.search(r"S\d +open_issue +Who would actually visit", done.stdout)
    assert re.search(r"== .*: \d\.\d (low|middle|high)", done.stdout)


def test_refusals_name_their_cause(server, giron, tmp_path):
    path = write_audio(tmp_path / "a.wav", np.zeros(RATE))
    port = server.address.rsplit(":", 1)[1]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for done, cause in [
            (giron("replay", path, "--server", server.address, GIRON_TOKEN="wrong"), "refused the access token"),
            (giron("replay", path, "--server", f"127.0.0.1:{deaf.getsockname()[1]}"), "giron serve"),
            (giron("replay", tmp_path / "none.wav", "--server", server.address), "does not exist"),
            (giron("listen", "--device", "no such device", "--server", server.address), "microphone"),
            (giron("serve", "--port", port), "can't listen"),
        ]:
            assert done.returncode == 1 and cause in done.stderr
    with pytest.raises(GironError, match="no meeting"):
        list(Client(server.address, server.token).watch("none"))


def test_the_generated_token_is_private(server, home, monkeypatch):
    assert server.address.startswith("http://127.0.0.1:") and len(server.token) >= 32
    if os.name == "posix":
        assert [(home / name).stat().st_mode & 0o077 for name in ("token", "giron.sqlite", "audio")] == [0, 0, 0]
    monkeypatch.setenv("GIRON_HOME", str(home))
    monkeypatch.delenv("GIRON_TOKEN", raising=False)
    with pytest.raises(GironError, match="Set GIRON_TOKEN"):
        Client("http://giron.invalid")  # Making a client opens no connection.


@needs(sys.platform == "linux" and find_library("portaudio"), "PortAudio on ALSA")
def test_listen_streams_an_input_device_until_ctrl_c(server, tmp_path):
    """The device is ALSA's file plug-in, reading from a pipe that holds the speech and then gets silence slowly."""
    import fcntl

    audio, text = opening("en", 2)
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    os.mkfifo(tmp_path / "in")
    device = f'pcm.recorded {{ type file; slave.pcm null; file "/dev/null"; infile "{tmp_path / "in"}" }}'
    (tmp_path / ".asoundrc").write_text(device)
    with (tmp_path / "in").open("r+b", buffering=0) as pipe:
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)
        pipe.write(to_pcm(resample_poly(audio, 441, 160)))
        with subprocess.Popen(
            [GIRON, "listen", "--device", "recorded", "--language", "en", "--server", server.address],
            stdin=terminal,
            env={**os.environ, "HOME": str(tmp_path), "GIRON_TOKEN": server.token},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as process:

            def feed_silence():
                while process.poll() is None:
                    pipe.write(bytes(4096))
                    time.sleep(0.04)

            threading.Thread(target=feed_silence, daemon=True).start()
            try:
                meeting = process.stdout.readline().split()[1]
                next(line for line in process.stdout if "library" in line)
                process.send_signal(signal.SIGINT)
                assert "Ended" in process.communicate(timeout=60)[0] and process.returncode == 0
            finally:
                process.kill()
    assert word_error(text, text_of(fetch(server, meeting))) <= 0.2
    assert [one["notice"] for one in fetch(server, meeting)["consents"]] == [
        Client(server.address, server.token).notice()
    ]
    os.close(keyboard)
    os.close(terminal)
