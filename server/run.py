"""Starts the server."""

import os
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn

from ..models.bundle import Choice, SpeechModels, TextModels
from ..models.errors import GironError
from .app import create_app
from .home import data_folder
from .protocol import MAX_FRAME_BYTES
from .store import Store


def bind(host: str, port: int) -> socket.socket:
    """Claims the address without listening yet, so that a clash shows before the models load."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if os.name == "posix":  # On Windows this option would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise GironError(f"Giron can't listen on {host} port {port} ({error.strerror}).") from None
    return listener


def serve(listener: socket.socket, token: str, page: Path, choice: Choice, ready: Callable[[], None]) -> None:
    """Runs until Ctrl-C. `ready` is called once connections are accepted."""
    store = Store(data_folder())
    speech, text = SpeechModels.load(choice), TextModels.load(choice.folder)
    speech.warm_up()
    text.warm_up()
    app = create_app(store, speech, text, token, page)
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        ws_ping_timeout=60,
        timeout_graceful_shutdown=5,
    )

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            ready()

    Server(config).run([listener])
