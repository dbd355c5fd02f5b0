"""The server's API, on fake speech."""

import sqlite3
import time
import wave
from contextlib import closing

import fakes
import pytest
from fastapi import WebSocketDisconnect
from fastapi.testclient import TestClient
from giron.clients.hosting import PAGE
from giron.models.audio import RATE, to_pcm
from giron.models.errors import GironError
from giron.server import live, tape
from giron.server.app import create_app
from giron.server.store import Store

START = {"type": "start", "language": "en", "sample_rate": RATE}
STOP = {"type": "stop"}
PCM = to_pcm(fakes.say([(0, 20, 1.5), (1, 20, 0)])[0])


class Broken(fakes.Recogniser):
    def recognise(self, clips):
        if any(clip.terms == ("broken",) for clip in clips):
            raise RuntimeError("out of memory")
        return super().recognise(clips)


@pytest.fixture
def serve(tmp_path, text_models):
    headers = {"Authorization": "Bearer secret"}
    return lambda: TestClient(
        create_app(Store(tmp_path), fakes.speech_models(Broken()), text_models, "secret", PAGE), headers=headers
    )


@pytest.fixture
def client(serve):
    with serve() as client:
        yield client


def begin(socket, **fields):
    socket.send_json(START | fields)
    ready = socket.receive_json()
    assert ready["type"] == "ready"
    return ready["meeting"]


def until(socket, kind="ended"):
    events = [socket.receive_json()]
    while events[-1]["type"] != kind:
        events.append(socket.receive_json())
    return events


def said(client, meeting):
    return " ".join(u["text"] for u in client.get(f"/v1/meetings/{meeting}").json()["utterances"]).split()


def test_the_stream_its_viewers_and_the_store_agree(client, tmp_path):
    with client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        with client.websocket_connect(f"/v1/meetings/{meeting}/events") as viewer:
            for first in range(0, len(PCM), 3200):
                socket.send_bytes(PCM[first : first + 3200])
            socket.send_json(STOP)
            events = until(socket)
            assert until(viewer) == events
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert [event["samples"] for event in events if event["type"] == "ack"][-1] == len(PCM) // 2
    with client.websocket_connect(f"/v1/meetings/{meeting}/events?after=3") as late:
        assert until(late) == events[3:]
    assert said(client, meeting) == fakes.spoken(40)
    with wave.open(str(tmp_path / "audio" / f"{meeting}.wav")) as audio:
        assert audio.readframes(len(PCM)) == PCM


def test_a_client_that_leaves_or_a_server_that_stops_loses_no_word(serve):
    with serve() as client, client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        socket.send_bytes(PCM)
        until(socket, "ack")
        socket.close()
        time.sleep(0.2)
    with serve() as client:
        assert said(client, meeting) == fakes.spoken(40)
        assert client.get(f"/v1/meetings/{meeting}").json()["ended"]


def test_the_last_words_come_when_the_audio_pauses(client, monkeypatch):
    monkeypatch.setattr(live, "IDLE", 0.1)
    with client.websocket_connect("/v1/stream") as socket:
        begin(socket)
        socket.send_bytes(to_pcm(fakes.say([(0, 3, 0)])[0]))
        assert until(socket, "utterance")[-1]["utterance"]["text"] == "w0 w1 w2"


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("{", "Invalid JSON"),
        ("[]", "start or a stop"),
        ('{"type": "start"}', "sample_rate: Field required"),
        ('{"type": "start", "sample_rate": 10}', "sample_rate"),
        ('{"type": "start", "sample_rate": 16000, "language": "fr"}', "language"),
        ('{"type": "stop"}', "first message"),
        (b"\0\0", "first message"),
    ],
)
def test_a_bad_start_is_named_and_stores_nothing(client, message, cause):
    with client.websocket_connect("/v1/stream") as socket:
        (socket.send_bytes if isinstance(message, bytes) else socket.send_text)(message)
        answer = socket.receive_json()
    assert answer["type"] == "error" and cause in answer["message"]
    assert client.get("/v1/meetings").json() == []


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("hello", "Invalid JSON"),
        (b"\0", "whole 16-bit"),
        ('{"type":"start","sample_rate":8000}', "already"),
        (PCM, "limit"),
    ],
    ids=["text", "odd", "start", "long"],
)
def test_a_bad_message_ends_the_meeting_with_what_was_heard(client, monkeypatch, message, cause):
    monkeypatch.setattr(tape, "MAX_BYTES", len(PCM) + 10)
    with client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        socket.send_bytes(PCM)
        (socket.send_bytes if isinstance(message, bytes) else socket.send_text)(message)
        (error,) = (event for event in until(socket) if event["type"] == "error")
    assert cause in error["message"]
    assert said(client, meeting) == fakes.spoken(40)


def test_a_failing_model_harms_no_other_meeting_and_the_recording_goes_on(client):
    with client.websocket_connect("/v1/stream") as broken, client.websocket_connect("/v1/stream") as sound:
        begin(broken, terms="broken")
        meeting = begin(sound)
        broken.send_bytes(PCM)
        assert "analysis failed" in until(broken, "error")[-1]["message"]
        for socket in (broken, sound):
            socket.send_bytes(PCM)
            socket.send_json(STOP)
        assert [event["samples"] for event in until(broken) if event["type"] == "ack"][-1] == len(PCM)
        until(sound)
    assert said(client, meeting) == fakes.spoken(40)


@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "Bearer ", "Basic secret"])
def test_meetings_need_the_token(client, authorization):
    headers = {"Authorization": authorization}
    assert client.get("/healthz", headers=headers).status_code == 200
    for path in ("/v1/meetings", "/v1/meetings/any"):
        assert client.get(path, headers=headers).status_code == 401
    for path in ("/v1/stream", "/v1/meetings/any/events"):
        with pytest.raises(WebSocketDisconnect), client.websocket_connect(path, ["giron", "token.00"], headers=headers):
            pass


def test_viewers_of_an_unknown_or_interrupted_meeting_are_told(client, tmp_path):
    assert client.get("/v1/meetings/none").status_code == 404
    with closing(Store(tmp_path)) as store:
        interrupted = store.create("")
    for meeting, cause in (("none", "no meeting"), (interrupted, "interrupted")):
        with client.websocket_connect(f"/v1/meetings/{meeting}/events") as viewer:
            assert cause in viewer.receive_json()["message"]


def test_a_store_of_another_format_is_refused(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "giron.sqlite")) as database, database:
        database.execute("UPDATE format SET version = 2")
    with pytest.raises(GironError, match="has format 2"):
        Store(tmp_path)
