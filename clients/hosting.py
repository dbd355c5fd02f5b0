"""Runs the server from the command line, alone or with a sample replayed into it."""

import ipaddress
import json
import logging
import os
import signal
import socket
import stat
import sys
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from urllib.parse import quote

from .. import samples
from ..models.audio import RATE, Recording
from ..models.bundle import Choice, Models
from ..models.errors import GironError
from ..models.records import Language
from ..server.app import create_app
from ..server.certificates import issue
from ..server.home import access_token, data_folder, given_token
from ..server.network import Network, own_addresses
from ..server.options import Options
from ..server.protocol import DEFAULT_PORT, Ready
from ..server.run import Secure, bind, serve
from ..server.store import Store, now
from .client import Client
from .loading import models_for
from .sources import paced
from .terminal import out, show_meeting

PAGE = Path(__file__).with_name("web")


def host(
    listener: socket.socket,
    loading: AbstractContextManager[Models],
    options: Options,
    secure: Secure | None = None,
    network: Network | None = None,
    then: Callable[[str, str], None] | None = None,
) -> None:
    """`then` runs on its own thread once the server is ready, and gets its address and token."""
    token, address = access_token(), _address(listener)

    def ready() -> None:
        # Output that is kept as a log, in a file or by systemd, gets no token.
        logged = os.environ.get("JOURNAL_STREAM") or stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
        link = _link(address, token) if then or not (logged or given_token()) else f"{address}/"
        where = "" if "#" in link or given_token() else f"The access token is in {data_folder() / 'token'}\n"
        phones = f"Phones join at {' or '.join(network.secure_addresses) or 'no address yet'}\n" if network else ""
        cluster = f"The models run on Ray at {ray}\n" if (ray := getattr(models, "address", None)) else ""
        out.print(f"Giron is ready at {link}\n{where}{phones}{cluster}Press Ctrl-C to stop.")
        if then:
            threading.Thread(target=then, args=[address, token], daemon=True).start()

    store = Store(data_folder(), options.database)
    out.print("Loading the models...")
    with suppress(KeyboardInterrupt), loading as models:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # As Ctrl-C. Ray has set its own by now.
        models.speech.warm_up()
        models.text.warm_up()
        serve(create_app(store, models.speech, models.text, token, PAGE, options, network), listener, ready, secure)


def secured(
    listener: socket.socket, port: int, names: Sequence[str], certificate: Path | None, key: Path | None
) -> tuple[Secure, Network]:
    """A second port for HTTPS, with the user's certificate or else with Giron's."""
    name, plain_port = listener.getsockname()[:2]
    second = bind(name, port)
    addresses = own_addresses() if ipaddress.ip_address(name).is_unspecified else [name]
    network = Network(addresses, plain_port, second.getsockname()[1])
    if certificate:
        network.addresses = list(names) or addresses
    else:
        certificate, network.authority, network.fingerprint = issue(data_folder() / "tls", addresses)
    return Secure(second, certificate, key), network


def log_as_json() -> None:
    class Json(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            """A traceback's text could quote what was said, so only the kind of error is given."""
            line = {"time": now(), "level": record.levelname.lower(), "message": record.getMessage().strip()}
            kind = record.exc_info and record.exc_info[0] and record.exc_info[0].__name__
            more = {"logger": record.name, "meeting": getattr(record, "meeting", None), "error": kind}
            return json.dumps(line | {name: value for name, value in more.items() if value})

    for name in ("giron", "uvicorn"):
        for handler in logging.getLogger(name).handlers:
            handler.setFormatter(Json())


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
    host(listener, models_for(choice), Options(), then=replay)


def _address(listener: socket.socket) -> str:
    name, port = listener.getsockname()[:2]
    if ipaddress.ip_address(name).is_unspecified:
        name = "::1" if ":" in name else "127.0.0.1"
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _link(address: str, token: str) -> str:
    """Browsers never send the part after `#`, which keeps the token out of requests and logs."""
    return f"{address}/#token={quote(token, safe='')}"
