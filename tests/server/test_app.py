"""Streaming, on fake speech."""

import wave

import fakes
import pytest
from giron.agent.agent import Agent
from giron.agent.words import Supply
from giron.models.audio import RATE, to_pcm
from giron.server import live, tape
from serving import PCM, STOP, begin, recorded, said, until, uploaded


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
        ("[]", "a command"),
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


def test_viewers_of_an_unknown_meeting_are_told(client):
    assert client.get("/v1/meetings/none").status_code == 404
    with client.websocket_connect("/v1/meetings/none/events") as viewer:
        assert "no meeting" in viewer.receive_json()["message"]


def test_a_viewer_s_ping_is_answered_however_it_is_spelt(client):
    meeting = client.post("/v1/meetings", json={}).json()["id"]
    with client.websocket_connect(f"/v1/meetings/{meeting}/events") as viewer:
        viewer.send_text("nonsense")
        viewer.send_text('{\n  "id": 1,\n  "type" : "ping"\n}')
        assert viewer.receive_json() == {"type": "pong"}


def test_a_backlog_takes_short_steps_where_another_meeting_waits_for_it(client, monkeypatch):
    stages, heard, stride = Agent.stages, [], client.app.state.meetings.options.stride

    def watched(agent, samples, supply):
        heard.extend([len(samples) / RATE] * (supply is Supply.WAITING))
        return stages(agent, samples, supply)

    monkeypatch.setattr(Agent, "stages", watched)
    pcm = to_pcm(fakes.say([(0, 20, 1)] * 8)[0])
    with client.websocket_connect("/v1/stream") as waiting:
        begin(waiting)
        meetings = recorded(client, pcm), uploaded(client, ("a.wav", tape.wav_header(RATE, len(pcm) // 2) + pcm))
    assert max(heard) == pytest.approx(stride, abs=0.5)
    assert [said(client, meeting) for meeting in meetings] == [fakes.spoken(160)] * 2
