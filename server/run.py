"""Starts the server."""

import asyncio
import gc
import os
import socket
import ssl
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI

from ..models.errors import GironError
from .protocol import MAX_FRAME_BYTES, MOST_MEETINGS, MOST_VIEWERS

PING_EVERY, PING_PATIENCE = 10, 30  # seconds, after which a silent connection counts as lost


@dataclass(frozen=True)
class Secure:
    listener: socket.socket
    certificate: Path
    key: Path | None = None  # unless it is in that file

    def __post_init__(self) -> None:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            raise GironError(f"{self.certificate} is no PEM certificate with a key that fits ({error}).") from None


def bind(host: str, port: int) -> socket.socket:
    """Claims the address without listening yet, so that a clash shows before the models load."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if os.name == "posix":  # On Windows this option would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise GironError(f"Giron can't listen on {host} port {port} ({getattr(error, 'strerror', error)}).") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own making.
    return listener


def serve(app: FastAPI, listener: socket.socket, ready: Callable[[], None], secure: Secure | None = None) -> None:
    """Runs until Ctrl-C. `ready` is called once connections are accepted."""
    _allow_files()
    gc.collect()
    gc.freeze()  # Each full collection would stop every meeting while it walked the libraries' objects.
    settings: dict[str, Any] = {
        "log_level": "warning",
        "log_config": None,
        "ws_max_size": MAX_FRAME_BYTES,
        "ws_per_message_deflate": False,
        "ws_ping_interval": PING_EVERY,
        "ws_ping_timeout": PING_PATIENCE,
        "timeout_graceful_shutdown": 5,
    }
    tls = {"ssl_certfile": secure.certificate, "ssl_keyfile": secure.key} if secure else {}
    second = uvicorn.Server(uvicorn.Config(app, lifespan="off", **settings, **tls))
    second.capture_signals = nullcontext  # pyright: ignore[reportAttributeAccessIssue]

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            self.other = secure and asyncio.create_task(second.serve([secure.listener]))
            while self.other and not (second.started or self.other.done()):
                await asyncio.sleep(0.01)
            ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.meetings.draining = second.should_exit = True
            if self.other:
                await self.other
            await super().shutdown(sockets)

    Server(uvicorn.Config(app, **settings)).run([listener])


def _allow_files() -> None:
    """The usual limit on open files is below what the server's own limits need."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * (2 * MOST_MEETINGS + MOST_VIEWERS)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
