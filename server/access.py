"""Who may come in: whoever holds the access token."""

import secrets

from starlette.requests import HTTPConnection

SUBPROTOCOL = "giron"


def holds_token(connection: HTTPConnection, token: str) -> bool:
    """A browser can't set a websocket's headers, so it offers the subprotocol `token.<the token in hex>`."""
    scheme, _, given = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return secrets.compare_digest(given.strip().encode(), token.encode())
    expected = f"token.{token.encode().hex()}".encode()
    return any(secrets.compare_digest(offer.encode(), expected) for offer in connection.scope.get("subprotocols", []))
