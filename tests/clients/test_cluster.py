"""Real gateways on PostgreSQL, with the models on a local Ray."""

import json
import os
import subprocess
import sys
import threading
import wave
from contextlib import ExitStack

import httpx2
import psutil
import pytest
from cluster import INITDB
from confinement import attempts, confined
from giron.agent.events import Ack, Words
from giron.agent.fold import fold
from giron.clients.client import Client
from giron.models.audio import RATE, to_pcm
from giron.server.tape import wav_header
from media import clear_passage, needs, opening, write_audio
from running import running
from scoring import word_error
from serving import bearer

pytestmark = [pytest.mark.real, needs(INITDB, "PostgreSQL")]


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, postgresql, server):
    """It has started Ray, on the models that the other server fetched. `another` joins it."""
    home, database = tmp_path_factory.mktemp("shared"), ("--database", postgresql())
    kept_in = confined(home)
    with ExitStack() as servers:
        first = servers.enter_context(running(home, "serve", "--ray", "local", *database, **kept_in))
        first.ray, first.home = first.read_until(r"on Ray at (\S+)")[1], home
        first.another = lambda: servers.enter_context(
            running(home, "serve", "--ray", first.ray, "--json-logs", *database, **kept_in)
        )
        yield first


def text_of(events):
    return " ".join(utterance.text for utterance in fold(events).utterances)


def disturbed(client, disturb):
    """Half of the audio is sent before the disturbance, which comes once some words are final."""
    (audio, text), disturbed_, events = clear_passage("en", 6), threading.Event(), []
    pcm, half = to_pcm(audio), 2 * len(clear_passage("en", 3)[0])

    def source():
        yield pcm[:half]
        disturbed_.wait()
        yield pcm[half:]

    stream = client.stream(source(), RATE, "en")
    meeting = next(stream).meeting
    for event in stream:
        events.append(event)
        if not disturbed_.is_set() and {Words, Ack} <= set(map(type, events)):
            disturb()
            disturbed_.set()
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert word_error(text, text_of(events)) <= 0.1
    return meeting, pcm


def test_a_meeting_through_ray_is_the_same_as_in_process(gateway, server):
    pcm = to_pcm(opening("en", 2)[0])
    found = []
    for one in (server, gateway):
        with httpx2.Client(base_url=f"{one.address}/v1", headers=bearer(one.token), trust_env=False, timeout=60) as api:
            meeting = api.post("meetings", json={}).json()["id"]
            api.post(f"meetings/{meeting}/files", files={"file": ("a.wav", wav_header(RATE, len(pcm) // 2) + pcm)})
        found.append(fold(Client(one.address, one.token).watch(meeting)))
    assert found[0].utterances and found[0].model_dump() == found[1].model_dump()


def test_killing_a_replica_in_mid_meeting_loses_no_word(gateway):
    def kill():
        family = psutil.Process(gateway.process.pid).children(recursive=True)
        (replica,) = (
            one for one in family if "ServeReplica" in " ".join(one.cmdline()) and ":words" in one.cmdline()[0]
        )
        replica.kill()

    disturbed(Client(gateway.address, gateway.token), kill)


@pytest.mark.parametrize("end", ["kill", "terminate"])
def test_losing_one_of_two_gateways_loses_nothing(gateway, end):
    doomed = gateway.another()
    meeting, pcm = disturbed(Client(f"{doomed.address},{gateway.address}", gateway.token), getattr(doomed.process, end))
    with wave.open(str(gateway.home / "audio" / f"{meeting}.wav")) as tape:
        assert tape.readframes(len(pcm)) == pcm
    assert (doomed.process.wait(60) == 0) == (end == "terminate")


def test_a_folder_is_spread_over_the_cluster_and_not_done_twice(gateway, giron, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for language in ("en", "ja"):
        write_audio(folder / f"{language}.wav", opening(language, 2)[0])
    assert giron("analyze", folder, "--out", tmp_path, "--ray", gateway.ray).returncode == 0
    assert [json.loads((tmp_path / f"{name}.json").read_bytes())["language"] for name in ("en", "ja")] == ["en", "ja"]
    again = giron("analyze", folder, "--out", tmp_path, "--ray", gateway.ray)
    assert "skipped: 2 of 2" in again.stderr and not again.stdout


LEAVING = """
import sys, threading
from giron.clients.loading import models_for
from giron.models.bundle import Choice
from giron.models.errors import GironError
def call():
    try:
        while models.text.encoder.encode(["Hello there."] * 50):
            answered.set()
    except GironError as error:
        print(error)
with models_for(Choice(), sys.argv[1]) as models:
    answered = threading.Event()
    (thread := threading.Thread(target=call)).start()
    answered.wait(120)
thread.join()
import ray
print("Connected:", ray.is_initialized())
"""


def test_a_call_that_is_under_way_at_the_end_gives_up_and_starts_no_ray(gateway, tmp_path):
    command = [sys.executable, "-c", LEAVING, gateway.ray]
    done = subprocess.run(command, env=os.environ | confined(tmp_path), capture_output=True, text=True, timeout=300)
    assert "cluster is closed" in done.stdout and "Connected: False" in done.stdout, done.stderr
    assert not attempts(tmp_path)


def test_a_local_ray_keeps_to_loopback(gateway):
    family = psutil.Process(gateway.process.pid).children(recursive=True)
    listening = {c.laddr.ip for one in family for c in one.net_connections() if c.status == "LISTEN"}
    assert listening and all(ip.removeprefix("::ffff:") in ("127.0.0.1", "::1") for ip in listening)
    assert not attempts(gateway.home)
