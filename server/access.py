"""Who may come in: whoever holds the access token, and the holder of a link to that link's meeting alone."""

import ipaddress
import secrets
import socket
from collections.abc import Collection
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from .store import Link, Store

SUBPROTOCOL = "giron"
IN_EXAMS = {"ack", "state", "schedule", "progress", "warning", "error", "ended"}  # the events that a link then gets

Need = Literal["watch", "record", "own"]


class Caller(NamedTuple):
    link: Link | None = None  # None for the owner
    exam: bool = False

    def may(self, need: Need, meeting: str | None = None) -> bool:
        return not self.link or (self.link.meeting == meeting and need in ("watch", self.link.scope))


def identify(connection: HTTPConnection, token: str, store: Store) -> Caller | None:
    given = _token_of(connection)
    if not (given.isascii() and given.isprintable()):
        return None
    if secrets.compare_digest(given, token):
        return Caller()
    for link in store.links("token", given) if given else ():
        return Caller(link, store.entry(link.meeting).setup.exam)
    return None


def stranger(connection: HTTPConnection, hosts: Collection[str]) -> str | None:
    """Why a request is taken for another site's doing, if it is. Anyone can point a name here, but no number."""
    host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
    try:
        name, source = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "")
        if origin is not None and source.netloc.lower() != host and source.hostname not in hosts:
            return (
                "Requests from the pages of other sites are refused. Behind a proxy, name the site with --allow-host."
            )
    except ValueError:
        return "The request's Host or Origin is no address."
    own = socket.gethostname().lower().removesuffix(".local")
    if name in ("localhost", own, f"{own}.local", *hosts) or is_address(name):
        return None
    return "This server was reached under a name that it does not know. If that is right, give it with --allow-host."


def is_address(name: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return False


def _token_of(connection: HTTPConnection) -> str:
    """A browser can't set a websocket's headers, so it offers the subprotocol `token.<the token in hex>`."""
    scheme, _, given = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return given.strip()
    for offer in connection.scope.get("subprotocols", []):
        with suppress(ValueError):
            if offer.startswith("token."):
                return bytes.fromhex(offer.removeprefix("token.")).decode()
    return ""
