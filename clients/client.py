"""A small client for a Giron server."""

import json
import logging
import secrets
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, Literal
from urllib.parse import SplitResult, quote, urlsplit

import httpx2
from websockets.exceptions import ConnectionClosed, InvalidMessage, InvalidStatus, WebSocketException
from websockets.protocol import State
from websockets.sync.client import ClientConnection, connect

from ..agent.events import EVENT, Ack, Ended, Event
from ..models.errors import GironError
from ..server.home import access_token, data_folder, given_token
from ..server.protocol import DEFAULT_PORT, Later, Ready, Resume, Signal, Start
from .spool import Spool

log = logging.getLogger(__name__)

DEFAULT_SERVER = f"http://127.0.0.1:{DEFAULT_PORT}"
_LOCAL = ("127.0.0.1", "::1", "localhost")
_UNHEARD = logging.Logger("giron.socket", logging.CRITICAL)  # websockets logs a traceback for each lost connection.
_FIRST_TRIES = 5  # where the first connection is cut, and not refused


class Client:
    def __init__(
        self, server: str | None = None, token: str | None = None, *, patience: float = 600, reply_within: float = 20
    ) -> None:
        """Without `token` it uses `GIRON_TOKEN` or, for a server on this machine alone, the generated one.

        `server` may list the gateways of one store, with commas. A connection that is silent for `reply_within` seconds
        counts as lost, and a lost one is tried again for `patience` seconds.
        """
        self._server = server = server or DEFAULT_SERVER
        self._patience, self._reply_within = patience, reply_within
        try:
            self._servers = [
                urlsplit(one if "://" in one else f"http://{one}") for one in server.replace(",", " ").split()
            ]
            for address in self._servers:
                address.port  # noqa: B018 (raises on a bad one)
        except ValueError as error:
            raise GironError(f"{server} is not a server's address ({error}).") from None
        local = all(address.hostname in _LOCAL for address in self._servers)
        token = token or (access_token() if local else given_token())
        if not token:
            raise GironError(f"Set GIRON_TOKEN to the access token of the server at {server}.")
        self._headers = {"Authorization": f"Bearer {token}"}

    def stream(
        self,
        audio: Iterable[bytes],
        sample_rate: int,
        language: Literal["en", "ja"] | None = None,
        topics: Literal["fine", "coarse"] = "fine",
        name: str = "",
        speakers: int | None = None,
        terms: Sequence[str] = (),
        *,
        meeting: str | None = None,
        accepted: str | None = None,
        **more: object,
    ) -> Iterator[Ready | Event]:
        """Sends pieces of mono 16-bit little-endian PCM, and yields `Ready` and then the meeting's events.

        A new meeting is made, unless `meeting` names one to add to, as it must with a link's token. `accepted` is the
        notice that the group agreed to, which is logged. `more` are further fields of `start`.
        """
        given = {"language": language, "topics": topics, "name": name[:200], "speakers": speakers, "terms": terms}
        start = Start.checked(**given, **more, sample_rate=sample_rate, meeting=meeting or secrets.token_hex(8))
        spool, seq, ready = None, 0, None

        def converse(socket: ClientConnection) -> Iterator[Ready | Event]:
            nonlocal spool, seq, ready, accepted
            resume = ready and spool and Resume(meeting=ready.meeting, after=seq, sent=spool.sent)
            socket.send((resume or start).model_dump_json())
            answer = Ready.model_validate(_message(socket.recv(self._reply_within)))
            if not spool:
                spool, ready = Spool(audio, answer.samples), answer
                yield ready
            if accepted:
                self._request("POST", f"/v1/meetings/{answer.meeting}/consent", {"notice": accepted})
                accepted = None
            if answer.samples < spool.released:
                raise GironError("The server has lost audio that it had acknowledged.")
            if not answer.stopped:
                threading.Thread(target=_send, args=[socket, spool, answer.samples], daemon=True).start()
            for event in _events(socket):
                seq = event.seq
                if isinstance(event, Ack):
                    spool.release(event.samples)
                yield event

        try:
            yield from self._persisting(lambda: "/v1/stream", converse)
            if spool and spool.failure:
                raise spool.failure
            if spool and spool.holds_audio:
                raise GironError("The meeting ended before all its audio was sent.")
        except GironError as error:
            raise GironError(f"{error}{_rescued(spool, ready, sample_rate)}") from None
        finally:
            if spool:
                spool.close()

    def watch(self, meeting: str, after: int = 0) -> Iterator[Event]:
        """Yields the events of a running or past meeting whose `seq` is above `after`."""

        def converse(socket: ClientConnection) -> Iterator[Event]:
            nonlocal after
            for event in _events(socket):
                after = event.seq
                yield event

        return self._persisting(lambda: f"/v1/meetings/{quote(meeting, safe='')}/events?after={after}", converse)

    def notice(self, language: Literal["en", "ja"] | None = None) -> str:
        """The recording notice, to show before a recording."""
        return self._request("GET", f"/v1/notice?language={language or 'en'}").json()["notice"]

    def _request(self, method: str, path: str, body: object = None) -> httpx2.Response:
        failure = None
        for address in self._servers:
            try:
                return httpx2.request(
                    method,
                    _url(address, path),
                    json=body,
                    headers=self._headers,
                    trust_env=address.hostname not in _LOCAL,
                    verify=ssl.create_default_context(),  # as for the socket
                    timeout=self._reply_within,
                ).raise_for_status()
            except httpx2.HTTPError as error:
                if isinstance(error, httpx2.HTTPStatusError) and error.response.status_code < 500:
                    raise self._refusal(error.response.status_code) from None
                failure = error
        raise self._unanswered(failure)

    def _unanswered(self, error: Exception | None) -> Later:
        return Later(f"No Giron server answers at {self._server}; start one with giron serve ({error}).")

    def _refusal(self, status: int) -> GironError:
        refused = "refused the access token, or the name under which it was reached"
        cause = refused if status in (401, 403) else f"is not Giron, or lacks what was asked for (HTTP {status})"
        return GironError(f"The server at {self._server} {cause}.")

    def _persisting[T](
        self, path: Callable[[], str], converse: Callable[[ClientConnection], Iterator[T]]
    ) -> Iterator[T]:
        """Once a server has answered, a lost connection is made again, to each of the servers in turn."""
        lost_at, answered = None, False
        for attempt in count():
            try:
                with self._connect(self._servers[attempt % len(self._servers)], path()) as socket:
                    for item in converse(socket):
                        lost_at, answered = None, True
                        yield item
                return
            except (Later, OSError, WebSocketException) as error:
                cut = isinstance(error, ConnectionClosed | TimeoutError | ConnectionResetError | InvalidMessage)
                if not answered and attempt + 1 >= (_FIRST_TRIES if cut else len(self._servers)):
                    raise (GironError(error) if isinstance(error, Later) else self._unanswered(error)) from None
                if lost_at is None:
                    lost_at = time.monotonic()
                    log.warning("%s Trying again.", error if isinstance(error, Later) else "The connection was lost.")
                if (waited := time.monotonic() - lost_at) > self._patience:
                    raise GironError(f"The connection to {self._server} was lost, and did not come back.") from None
                time.sleep(min(2, 0.05 + waited / 4))

    def _connect(self, address: SplitResult, path: str) -> ClientConnection:
        try:
            return connect(
                _url(address, path, socket=True),
                additional_headers=self._headers,
                proxy=None if address.hostname in _LOCAL else True,  # Audio for this machine never takes a proxy.
                max_size=None,
                compression=None,
                open_timeout=self._reply_within,
                ping_interval=self._reply_within / 3,
                ping_timeout=self._reply_within,
                close_timeout=1,
                logger=_UNHEARD,
            )
        except InvalidStatus as error:
            if error.response.status_code >= 500:  # a proxy whose server is away
                raise
            raise self._refusal(error.response.status_code) from None


def _url(address: SplitResult, path: str, *, socket: bool = False) -> str:
    scheme = address.scheme.replace("http", "ws") if socket else address.scheme.replace("ws", "http")
    return f"{scheme}://{address.netloc}{address.path.rstrip('/')}{path}"


def _send(socket: ClientConnection, spool: Spool, first: int) -> None:
    with suppress(ConnectionClosed):
        for piece in spool.read(first, lambda: socket.state is State.OPEN):
            socket.send(piece or Signal(type="pause").model_dump_json())
        if spool.is_complete:
            socket.send(Signal(type="stop").model_dump_json())


def _message(text: str | bytes) -> dict[str, Any]:
    message = json.loads(text)
    if message["type"] == "error" and not message.get("seq"):
        raise (Later if message.get("retry") else GironError)(message["message"])
    return message


def _events(socket: ClientConnection) -> Iterator[Event]:
    """Corrections that were made after a meeting's end follow its first `ended`, and have their own."""
    ended = False
    try:
        for message in map(_message, socket):
            yield (event := EVENT.validate_python(message))
            ended = isinstance(event, Ended)
    except ConnectionClosed:
        if not ended:
            raise
    if not ended and socket.close_code != 1000:
        raise ConnectionResetError


def _rescued(spool: Spool | None, ready: Ready | None, rate: int) -> str:
    """Saves the audio that the server never acknowledged, and says where."""
    if not spool or not ready or not spool.holds_audio:
        return ""
    path = data_folder() / f"unsent-{ready.meeting}-{spool.released}.wav"
    spool.save(path, rate)
    return f" The audio that it lacks is saved as {path}."
