"""What every request passes before its body is read: its host and origin, its token, and its size."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .access import identify, stranger
from .network import Network
from .protocol import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from .store import Store, Unknown

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, store: Store, hosts: Collection[str], network: Network) -> None:
        self._app, self._token, self._store, self._hosts, self._network = app, token, store, hosts, network

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if not (refusal := await self._refusal(HTTPConnection(scope))):
            await self._app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            challenge = {"WWW-Authenticate": "Bearer"} if refusal[0] == 401 else None
            await JSONResponse({"detail": refusal[1]}, refusal[0], challenge)(scope, receive, with_headers)

    async def _refusal(self, connection: HTTPConnection) -> tuple[int, str] | None:
        path = connection.scope["path"]
        if path not in ("/healthz", "/readyz") and (reason := stranger(connection, self._hosts)):
            return 403, reason
        self._network.notice(connection)
        if path.startswith("/v1/") or path == "/metrics":
            if self._network.is_exposed(connection):
                return 403, "Other devices reach this server by HTTPS alone."
            caller = None
            with suppress(Unknown):
                caller = await asyncio.to_thread(identify, connection, self._token, self._store)
            if not caller:
                return 401, "The access token is missing or wrong, or the link was revoked."
            connection.state.caller = caller
        if "transfer-encoding" in connection.headers:
            return 411, "A request's body needs a Content-Length."
        limit = MAX_UPLOAD_BYTES if path.endswith("/files") else MAX_BODY_BYTES
        if int(connection.headers.get("content-length", 0)) > limit:
            return 413, f"The request is larger than the limit of {limit // 10**6:,} MB."
        return None
