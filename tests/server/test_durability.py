"""Lost connections, restarts, a full disk and a busy machine, on fake speech."""

import errno
import json
import shutil
import sqlite3
import wave
from contextlib import closing
from types import SimpleNamespace

import fakes
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from giron.models.errors import GironError
from giron.server import feeds, meetings, sockets, work
from giron.server.database import open_database
from giron.server.migrations import FORMAT
from giron.server.schema import schema
from giron.server.store import Store
from giron.server.tape import Tape
from media import ROOT
from serving import PCM, START, STOP, begin, document, eventually, recorded, said, until

FORMATS = ROOT / "tests" / "formats"
HALF = 2 * 16000 * 7  # bytes: it ends in the pause between the two speakers


def resume(socket, meeting, after=0):
    socket.send_json({"type": "resume", "meeting": meeting, "after": after})
    return socket.receive_json()


def test_a_meeting_goes_on_after_a_restart_with_the_same_speakers(serve, tmp_path):
    with serve() as client, client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        socket.send_bytes(PCM[:HALF])
        first = until(socket, "ack")
        socket.close(1001)
    with serve() as client, client.websocket_connect("/v1/stream") as socket:
        assert resume(socket, meeting, first[-1]["seq"])["samples"] == HALF // 2
        socket.send_bytes(PCM[HALF:])
        socket.send_json(STOP)
        events = first + until(socket)
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        assert said(client, meeting) == fakes.spoken(40)
        assert [u["speaker"] for u in document(client, meeting)["utterances"]] == ["S1", "S2"]
    with wave.open(str(tmp_path / "audio" / f"{meeting}.wav")) as audio:
        assert audio.readframes(len(PCM)) == PCM


def test_a_second_connection_takes_over_from_a_half_open_one(client):
    with client.websocket_connect("/v1/stream") as dead, client.websocket_connect("/v1/stream") as fresh:
        meeting = begin(dead, meeting="0123456789abcdef")
        dead.send_bytes(PCM[:HALF])
        until(dead, "ack")
        fresh.send_json(START | {"meeting": meeting})
        assert fresh.receive_json()["samples"] == HALF // 2
        assert "taken over" in until(dead, "error")[-1]["message"]
        with client.websocket_connect("/v1/stream") as returning:
            returning.send_json({"type": "resume", "meeting": meeting, "sent": 100})
            assert "taken over" in returning.receive_json()["message"]
        fresh.send_json({"type": "ping"})
        until(fresh, "pong")
        fresh.send_bytes(PCM[HALF:])
        fresh.send_json(STOP)
        until(fresh)
    assert said(client, meeting) == fakes.spoken(40)
    with client.websocket_connect("/v1/stream") as late:
        assert resume(late, meeting)["stopped"] and until(late)


def test_viewers_who_leave_at_any_moment_leave_nothing_behind(client):
    """The test client cancels the handler as it closes, and raises unless that very cancellation comes back."""
    meeting = recorded(client)
    for _ in range(200):
        with client.websocket_connect(f"/v1/meetings/{meeting}/events?stay=true") as viewer:
            assert viewer.receive_json()["seq"] == 1
    eventually(lambda: client.app.state.meetings.feeds.readers == 0)
    assert not client.app.state.caretaker.conversations


def test_a_meeting_whose_client_never_returns_ends_by_itself(serve):
    with serve(patience=0.3) as client:
        with client.websocket_connect("/v1/stream") as socket:
            meeting = begin(socket)
            socket.send_bytes(PCM)
            until(socket, "ack")
        eventually(lambda: document(client, meeting)["ended"])
        assert said(client, meeting) == fakes.spoken(40)


def test_a_full_disk_is_reported_and_the_meeting_goes_on_afterwards(client, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        socket.send_bytes(PCM[:HALF])
        until(socket, "ack")
        with monkeypatch.context() as patch:
            patch.setattr(Tape, "append", full)
            socket.send_bytes(PCM[HALF:])
            refusal = until(socket, "error")[-1]
    assert refusal["retry"] and "No space" in refusal["message"]
    eventually(lambda: client.get(f"/v1/meetings/{meeting}/summary").json()["audio"] == "no_space")
    with monkeypatch.context() as patch, client.websocket_connect("/v1/stream") as socket:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        socket.send_json(START)
        assert "disk is full" in socket.receive_json()["message"]
        assert client.get("/readyz").status_code == 503 and client.get("/healthz").status_code == 200
    with client.websocket_connect("/v1/stream") as socket:
        socket.send_bytes(PCM[2 * resume(socket, meeting)["samples"] :])
        socket.send_json(STOP)
        until(socket)
    assert said(client, meeting) == fakes.spoken(40)


@pytest.mark.parametrize("kind", ["words", "utterance", "segment"])
def test_events_that_could_not_be_stored_are_worked_out_again(client, monkeypatch, kind):
    append, failures = Store.append, [OSError(errno.ENOSPC, "No space left on device")]

    def unreliable(store, meeting, rows, *more, **values):
        if failures and kind in (row.type for row in rows):
            raise failures.pop()
        return append(store, meeting, rows, *more, **values)

    monkeypatch.setattr(work, "RETRY", 0)
    monkeypatch.setattr(Store, "append", unreliable)
    meeting = recorded(client)
    assert not failures and said(client, meeting) == fakes.spoken(40)
    assert [(s["first"], s["last"], s["final"]) for s in document(client, meeting)["segments"]] == [(0, 1, True)]


def test_a_meeting_beyond_the_capacity_is_told_so_and_analysed_later(serve):
    with serve(live=1) as client, client.websocket_connect("/v1/stream") as first:
        begin(first)
        first.send_bytes(PCM)
        until(first, "words")
        with client.websocket_connect("/v1/stream") as second:
            meeting = begin(second)
            assert until(second, "state")[-1]["deferred"]
            second.send_bytes(PCM)
            second.send_json(STOP)
            assert until(second, "ack")[-1]["samples"] == len(PCM) // 2 and not said(client, meeting)
            first.send_json(STOP)
            until(second)
        assert said(client, meeting) == fakes.spoken(40)


def test_each_limit_has_a_clear_refusal(client, monkeypatch):
    monkeypatch.setattr(meetings, "MOST_MEETINGS", 1)
    monkeypatch.setattr(feeds, "MOST_OF_ONE", 1)
    monkeypatch.setattr(sockets, "SPARE_MESSAGES", 20)
    monkeypatch.setattr(sockets, "MESSAGES_PER_SECOND", 0)
    with client.websocket_connect("/v1/stream") as socket, client.websocket_connect("/v1/stream") as other:
        meeting = begin(socket)
        other.send_json(START)
        assert "limit of 1 open meetings" in other.receive_json()["message"]
        with client.websocket_connect(f"/v1/meetings/{meeting}/events") as viewer:
            assert "limit of 1 viewers" in viewer.receive_json()["message"]
        for _ in range(21):
            socket.send_bytes(b"\0\0")
        assert "faster than the limit" in until(socket, "error")[-1]["message"]
    for path, size in (("/v1/meetings", 10**7), (f"/v1/meetings/{meeting}/files", 10**10)):
        refusal = client.post(path, headers={"Content-Length": str(size)})
        assert refusal.status_code == 413 and "limit" in refusal.text
    assert client.post("/v1/meetings", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_whole(serve, tmp_path, version):
    """Each holds a meeting that ended, with the JSON that its own Giron gave, and one that was interrupted."""
    with closing(sqlite3.connect(tmp_path / "giron.sqlite")) as database:
        database.executescript((FORMATS / f"store-{version}.sql").read_text("utf-8"))
        (interrupted,) = database.execute("SELECT id FROM meetings WHERE name = 'interrupted'").fetchone()
    (tmp_path / "audio").mkdir()
    with closing(Tape(tmp_path / "audio" / f"{interrupted}.wav", 16000)) as tape:
        tape.append(PCM)
    expected = json.loads((FORMATS / f"store-{version}.json").read_bytes())
    with serve(patience=0) as client:
        assert document(client, expected["id"]).items() >= expected.items()
        assert [found["id"] for found in client.get("/v1/meetings?q=終わった").json()] == [expected["id"]]
        eventually(lambda: document(client, interrupted)["ended"])
        assert said(client, interrupted) == fakes.spoken(40)
        assert [client.get(f"/v1/classes/{one['id']}").status_code for one in client.get("/v1/classes").json()] == [
            200
        ] * (version > 1)
    with open_database(tmp_path, None).connect() as connection:
        assert not compare_metadata(MigrationContext.configure(connection), schema)


def test_a_store_of_a_later_format_is_refused(tmp_path):
    Store(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "giron.sqlite")) as database, database:
        database.execute("UPDATE format SET version = 99")
    with pytest.raises(GironError, match="has format 99"):
        Store(tmp_path)
