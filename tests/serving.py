"""The server in this process, on fake speech."""

import time

import fakes
from fastapi.testclient import TestClient
from giron.clients.hosting import PAGE
from giron.models.audio import RATE, to_pcm
from giron.server.app import create_app
from giron.server.options import Options
from giron.server.store import Store

START = {"type": "start", "language": "en", "sample_rate": RATE}
STOP = {"type": "stop"}
PCM = to_pcm(fakes.say([(0, 20, 1.5), (1, 20, 0)])[0])


class Broken(fakes.Recogniser):
    def recognise(self, clips):
        if any(clip.terms == ("broken",) for clip in clips):
            raise RuntimeError("out of memory")
        return super().recognise(clips)


def app_on(folder, text_models, **options):
    store, options = Store(folder, options.get("database")), Options(hosts=("testserver",), **options)
    return create_app(store, fakes.speech_models(Broken()), text_models, "secret", PAGE, options)


def client_on(folder, text_models, **options):
    return TestClient(app_on(folder, text_models, **options), headers=bearer("secret"))


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def begin(socket, **fields):
    socket.send_json(START | fields)
    ready = socket.receive_json()
    assert ready["type"] == "ready", ready
    return ready["meeting"]


def until(socket, kind="ended"):
    events = [socket.receive_json()]
    while events[-1]["type"] != kind:
        events.append(socket.receive_json())
    return events


def recorded(client, pcm=PCM, **fields):
    with client.websocket_connect("/v1/stream") as socket:
        meeting = begin(socket, **fields)
        socket.send_bytes(pcm)
        socket.send_json(STOP)
        until(socket)
    return meeting


def uploaded(client, *files, meeting=None, **fields):
    """Takes pairs of name and content."""
    meeting = meeting or client.post("/v1/meetings", json=fields).json()["id"]
    done = client.post(f"/v1/meetings/{meeting}/files", files=[("file", file) for file in files])
    assert done.status_code == 202, done.text
    eventually(lambda: document(client, meeting)["ended"])
    return meeting


def document(client, meeting):
    return client.get(f"/v1/meetings/{meeting}").json()


def said(client, meeting):
    return " ".join(u["text"] for u in document(client, meeting)["utterances"]).split()


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found
