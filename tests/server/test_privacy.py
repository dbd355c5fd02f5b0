"""Who may reach what, and what is left after deleting."""

import os
import re
import sqlite3
from contextlib import closing

import pytest
from fastapi import WebSocketDisconnect
from giron.server.access import IN_EXAMS
from serving import PCM, START, STOP, bearer, begin, document, eventually, recorded, until, uploaded

TALK = "".join(f"Aki: The zebrafish number {n} is a secret of ours, said aloud.\n" for n in range(150)).encode()
FOR_WATCHERS = {
    "GET /v1/notice",
    *(f"GET /v1/meetings/{{meeting}}{part}" for part in ("", "/summary", "/export", "/audio")),
}
FOR_RECORDERS = FOR_WATCHERS | {
    f"POST /v1/meetings/{{meeting}}/{part}" for part in ("files", "stop", "ready", "consent")
}


def link(client, meeting, scope):
    return client.post(f"/v1/meetings/{meeting}/links", json={"scope": scope}).json()


def reachable(client, token, meeting):
    """The routes that don't refuse the token, of all that there are."""
    paths = client.get("/v1/openapi.json").json()["paths"]
    routes = [
        (method.upper(), path) for path in paths for method in paths[path] if path.startswith(("/v1", "/metrics"))
    ]
    assert len(routes) > 30
    return {
        f"{method} {path}"
        for method, path in routes
        if client.request(method, re.sub(r"\{\w+\}", meeting, path), headers=bearer(token)).status_code
        not in (401, 403)
    }


def refused(client, path, **headers):
    try:
        with client.websocket_connect(path, headers=headers):
            return False
    except WebSocketDisconnect:
        return True


def test_a_link_reaches_its_own_meeting_alone(client):
    own, other = recorded(client), recorded(client)
    assert not reachable(client, "wrong", own) and not reachable(client, "", own)
    assert refused(client, "/v1/stream", **bearer("wrong")) and refused(
        client, f"/v1/meetings/{own}/events", **bearer("")
    )
    for scope, allowed in (("watch", FOR_WATCHERS), ("record", FOR_RECORDERS)):
        token = link(client, own, scope)["token"]
        assert reachable(client, token, own) == allowed and reachable(client, token, other) == {"GET /v1/notice"}
        assert refused(client, f"/v1/meetings/{other}/events", **bearer(token))
        for meeting in (other, "f" * 16, *[own] * (scope == "watch")):
            with client.websocket_connect("/v1/stream", headers=bearer(token)) as socket:
                socket.send_json(START | {"meeting": meeting})
                assert "can't record" in socket.receive_json()["message"]
    assert len(client.get("/v1/meetings").json()) == 2


def test_revoking_a_link_also_ends_its_connections(client):
    meeting = client.post("/v1/meetings", json={}).json()["id"]
    given = link(client, meeting, "record")
    with client.websocket_connect("/v1/stream", headers=bearer(given["token"])) as socket:
        assert begin(socket) == meeting
        assert client.delete(f"/v1/meetings/{meeting}/links/{given['id']}").status_code == 204
        assert "revoked" in until(socket, "error")[-1]["message"]
    assert not reachable(client, given["token"], meeting)


def test_in_an_exam_a_link_gets_nothing_of_the_analysis(client):
    plan = {"exam": True, "groups": [{"name": "1", "people": [{"name": "Aki"}]}]}
    group = client.get(f"/v1/classes/{client.post('/v1/classes', json=plan).json()['id']}").json()["groups"][0]
    meeting, headers = group["meeting"], bearer(group["links"][0]["token"])
    with client.websocket_connect("/v1/stream", headers=headers) as socket:
        begin(socket)
        socket.send_bytes(PCM)
        socket.send_json(STOP)
        events = until(socket)
    with client.websocket_connect(f"/v1/meetings/{meeting}/events", headers=headers) as viewer:
        assert {event["type"] for event in events + until(viewer)} <= IN_EXAMS
    assert document(client, meeting)["segments"]
    seen = "".join(client.get(f"/v1/meetings/{meeting}{part}", headers=headers).text for part in ("", "/summary"))
    assert not re.search(r"effectiveness|share|cue|S1|w1", seen)
    assert not {
        route for route in reachable(client, group["links"][0]["token"], meeting) if route[-5:] in ("xport", "audio")
    }


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"Host": "localhost:8765", "Origin": "http://localhost:8765"}, True),
        ({"Host": "127.0.0.1", "Origin": "https://testserver"}, True),  # behind a proxy
        ({"Host": "rebound.invalid"}, False),
        ({"Host": "localhost:8765", "Origin": "http://localhost:9000"}, False),
        ({"Origin": "null"}, False),
    ],
)
def test_other_sites_are_refused_even_with_the_token(client, headers, allowed):
    answer = client.get("/v1/meetings", headers=headers)
    assert (answer.status_code == 200) == allowed == (not refused(client, "/v1/stream", **headers))
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


def test_the_notice_can_be_edited_and_its_acceptance_is_logged(client):
    assert "録音" in client.get("/v1/notice?language=ja").json()["notice"]
    client.put("/v1/notice", json={"notice": "Ours."})
    meeting = client.post("/v1/meetings", json={}).json()["id"]
    headers = bearer(link(client, meeting, "record")["token"])
    client.post(
        f"/v1/meetings/{meeting}/consent", json=client.get("/v1/notice", headers=headers).json(), headers=headers
    )
    assert [(one["notice"], one["by"]) for one in document(client, meeting)["consents"]] == [("Ours.", "link")]


def test_deleting_leaves_no_trace_in_the_data_folder(client, tmp_path):
    kept, text, sound = recorded(client), uploaded(client, ("a.txt", TALK), name="zebrafish"), recorded(client)
    assert [found["id"] for found in client.get("/v1/meetings?q=ＺＥＢＲＡ secret").json()] == [text]
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert os.name != "posix" or not [file for file in files if file.stat().st_mode & 0o077]
    with client.websocket_connect(f"/v1/meetings/{sound}/events?stay=true") as viewer:
        for meeting in (text, sound):
            assert client.delete(f"/v1/meetings/{meeting}").status_code == 204
        assert "no meeting" in until(viewer, "error")[-1]["message"]
    left = b"".join(file.name.encode() + file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"zebrafish" not in left and sound.encode() not in left and kept.encode() in left


def test_a_running_meeting_can_be_deleted(client, tmp_path):
    with client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket)
        socket.send_bytes(PCM)
        client.delete(f"/v1/meetings/{meeting}")
        until(socket, "error")
    assert client.get("/v1/meetings").json() == [] and not list((tmp_path / "audio").iterdir())


def test_keeping_no_audio_and_a_retention_period(serve, tmp_path):
    with serve() as client:
        _, recent = recorded(client), recorded(client)
        planned = client.post("/v1/classes", json={"groups": [{"name": "1", "people": [{"name": "Aki"}]}]}).json()
    with closing(sqlite3.connect(tmp_path / "giron.sqlite")) as database, database:
        database.execute("UPDATE meetings SET started = '2020-01-01T00:00:00.000+00:00' WHERE id != ?", [recent])
    with serve(keep_audio=False, keep_days=30) as client:
        silent = recorded(client)
        eventually(lambda: [file.stem for file in (tmp_path / "audio").iterdir()] == [recent])
        assert [found["id"] for found in client.get("/v1/meetings").json()] == [
            silent,
            recent,
            planned["groups"][0]["meeting"],
        ]
        assert document(client, silent)["utterances"]
