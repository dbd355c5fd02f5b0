"""Runs the server from the command line, alone or with a sample replayed into it."""

import ipaddress
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from .. import samples
from ..models.audio import RATE, Recording
from ..models.bundle import Choice
from ..models.errors import GironError
from ..models.records import Language
from ..server.home import access_token, given_token
from ..server.protocol import DEFAULT_PORT, Ready
from ..server.run import bind, serve
from .client import Client
from .sources import paced
from .terminal import out, show_meeting

PAGE = Path(__file__).with_name("web")


def host(listener: socket.socket, choice: Choice, then: Callable[[str, str], None] | None = None) -> None:
    """`then` runs on its own thread once the server is ready, and gets its address and token."""
    token, address = access_token(), _address(listener)

    def ready() -> None:
        link = f"{address}/" if given_token() and not then else _link(address, token)
        out.print(f"Giron is ready at {link}\nPress Ctrl-C to stop.")
        if then:
            threading.Thread(target=then, args=[address, token], daemon=True).start()

    out.print("Loading the models...")
    with suppress(KeyboardInterrupt):
        serve(listener, token, PAGE, choice, ready)


def demo(language: Language, port: int | None, speed: float, *, browser: bool, choice: Choice) -> None:
    def replay(address: str, token: str) -> None:
        with suppress(GironError), Recording(Path(samples.__file__).with_name(f"{language}.opus")) as recording:
            audio = paced(recording, speed, threading.Event())
            events = Client(address, token).stream(audio, RATE, language, name=f"Synthetic sample ({language})")
            ready = next(events)
            assert isinstance(ready, Ready)
            link = f"{_link(address, token)}&meeting={ready.meeting}"
            out.print(f"Watch the sample at {link}")
            if browser:  # A text browser would block.
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
            show_meeting(events, recording.seconds)
            out.print("The page stays open for your own microphone. Press Ctrl-C to stop.")

    try:
        listener = bind("127.0.0.1", DEFAULT_PORT if port is None else port)
    except GironError:
        if port is not None:
            raise
        listener = bind("127.0.0.1", 0)
    host(listener, choice, replay)


def _address(listener: socket.socket) -> str:
    name, port = listener.getsockname()[:2]
    if ipaddress.ip_address(name).is_unspecified:
        name = "::1" if ":" in name else "127.0.0.1"
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _link(address: str, token: str) -> str:
    """Browsers never send the part after `#`, which keeps the token out of requests and logs."""
    return f"{address}/#token={quote(token, safe='')}"
