"""A small client for a Giron server."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal
from urllib.parse import quote, urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ..agent.events import EVENT, Ended, Error, Event
from ..models.errors import GironError
from ..server.home import access_token, given_token
from ..server.protocol import DEFAULT_PORT, Ready, Start, Stop

DEFAULT_SERVER = f"http://127.0.0.1:{DEFAULT_PORT}"


class Client:
    def __init__(self, server: str | None = None, token: str | None = None) -> None:
        """Without `token` it uses `GIRON_TOKEN` or, for a server on this machine alone, the generated one."""
        self._server = server = server or DEFAULT_SERVER
        try:
            address = urlsplit(server if "://" in server else f"http://{server}")
            address.port  # noqa: B018 (raises on a bad one)
        except ValueError as error:
            raise GironError(f"{server} is not a server's address ({error}).") from None
        self._base = f"{address.scheme.replace('http', 'ws')}://{address.netloc}{address.path.rstrip('/')}"
        self._local = address.hostname in ("127.0.0.1", "::1", "localhost")
        self._token = token or (access_token() if self._local else given_token())
        if not self._token:
            raise GironError(f"Set GIRON_TOKEN to the access token of the server at {server}.")

    def stream(
        self,
        audio: Iterable[bytes],
        sample_rate: int,
        language: Literal["en", "ja"] | None = None,
        topics: Literal["fine", "coarse"] = "fine",
        name: str = "",
        speakers: int | None = None,
        terms: Sequence[str] = (),
    ) -> Iterator[Ready | Event]:
        """Sends pieces of mono 16-bit little-endian PCM as a new meeting, and yields `Ready` and then its events."""
        start = Start.checked(
            language=language, sample_rate=sample_rate, topics=topics, name=name[:200], speakers=speakers, terms=terms
        )
        failures: list[Exception] = []

        def send(socket: ClientConnection) -> None:
            with suppress(ConnectionClosed):
                try:
                    for piece in audio:
                        socket.send(piece)
                except ConnectionClosed:
                    raise
                except Exception as error:  # What was sent so far is still analysed.
                    failures.append(error)
                socket.send(Stop().model_dump_json())

        with self._connect("/v1/stream") as socket:
            socket.send(start.model_dump_json())
            answer = socket.recv()
            try:
                ready = Ready.model_validate_json(answer)
            except ValueError:
                raise GironError(Error.model_validate_json(answer).message) from None
            yield ready
            threading.Thread(target=send, args=[socket], daemon=True).start()
            yield from _events(socket)
        if failures:
            raise failures[0]

    def watch(self, meeting: str, after: int = 0) -> Iterator[Event]:
        """Yields the events of a running or past meeting whose `seq` is above `after`."""
        with self._connect(f"/v1/meetings/{quote(meeting, safe='')}/events?after={after}") as socket:
            yield from _events(socket)

    @contextmanager
    def _connect(self, path: str) -> Iterator[ClientConnection]:
        headers = {"Authorization": f"Bearer {self._token}"}
        proxy = None if self._local else True  # Audio for this machine never goes by way of a proxy.
        try:
            socket = connect(self._base + path, additional_headers=headers, proxy=proxy, max_size=None)
        except InvalidStatus as error:
            cause = "refused the access token" if error.response.status_code == 403 else f"is not Giron ({error})"
            raise GironError(f"The server at {self._server} {cause}.") from None
        except (OSError, WebSocketException) as error:
            raise GironError(
                f"No Giron server answers at {self._server}; start one with giron serve ({error})."
            ) from None
        try:
            with socket:
                yield socket
        except ConnectionClosed:
            raise GironError(f"The connection to {self._server} was lost before the meeting ended.") from None


def _events(socket: ClientConnection) -> Iterator[Event]:
    for message in socket:
        event = EVENT.validate_json(message)
        if isinstance(event, Error) and not event.seq:
            raise GironError(event.message)
        yield event
        if isinstance(event, Ended):
            return
