"""The short form of the fault suite, and what the real server must never do."""

import os
import ssl
import time
import wave

import faults
import httpx2
import pytest
from confinement import attempts, confined
from giron.clients.client import Client
from giron.models.audio import RATE, to_pcm
from giron.models.errors import GironError
from media import clear_passage, opening
from running import running
from scoring import word_error
from serving import bearer, eventually

pytestmark = pytest.mark.real


def test_cuts_stalls_and_kills_lose_nothing(tmp_path):
    audio, text = clear_passage("en", 8)
    found = faults.disturbed(audio, tmp_path, cuts=6, kills=2, speed=3)
    assert found.faults == 8 and found.audio_whole and found.events_whole
    assert word_error(text, found.text) <= 0.1


@pytest.fixture(scope="module")
def watched(tmp_path_factory, server):
    """A server with HTTPS that is kept to loopback. The other has fetched the models."""
    home = tmp_path_factory.mktemp("watched")
    with running(home, "serve", "--https", "--host", "127.0.0.1", "--wait", "1", **confined(home)) as server:
        yield server, home


def test_a_whole_meeting_opens_no_connection_beyond_loopback(watched):
    server, home = watched
    ready, *_ = Client(server.address, server.token).stream([to_pcm(opening("en", 2)[0])], RATE, theme="Libraries")
    secure = server.read_until(r"Phones join at (\S+)")[1]
    trusted = ssl.create_default_context(cadata=httpx2.get(f"{server.address}/giron.crt", trust_env=False).text)
    with httpx2.Client(verify=trusted, trust_env=False, headers=bearer(server.token)) as phone:
        assert "library" in phone.get(f"{secure}v1/meetings/{ready.meeting}/export?format=html").text
        assert "giron_word_delay_seconds_count" in phone.get(f"{secure}metrics").text
    assert not attempts(home)


@pytest.mark.skipif(os.name != "posix", reason="counts file descriptors")
def test_dropped_connections_leave_nothing_behind(watched):
    server, _ = watched

    def settled():
        with httpx2.Client(trust_env=False, headers=bearer(server.token)) as client:
            eventually(lambda: not any(one["live"] for one in client.get(f"{server.address}/v1/meetings").json()))
        time.sleep(0.5)
        return faults.resources(server)

    faults.churn(server, 20)
    memory, threads, files = settled()
    faults.churn(server, 200)
    after = settled()
    assert after[0] < memory + 30 and after[1] <= threads + 4 and after[2] <= files + 6  # The pools may have filled.


def test_audio_that_no_server_takes_is_saved(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GIRON_HOME", str(tmp_path))
    proxy = faults.Proxy()
    proxy.target = int(server.address.rpartition(":")[2])

    def audio():
        proxy.close()
        yield bytes(2 * RATE)

    with pytest.raises(GironError, match="is saved as"):
        list(Client(proxy.address, server.token, patience=0.5).stream(audio(), RATE))
    with wave.open(str(next(tmp_path.glob("unsent-*.wav")))) as saved:
        assert saved.getnframes() == RATE
