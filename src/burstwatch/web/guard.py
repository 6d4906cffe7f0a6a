"""Decides who may talk to the server, before any route is reached."""

import ipaddress
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES, MAX_JSON_BYTES = 100 * 2**20, 2**18
UPLOAD_PATH = "/api/files"
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """With a token, the API needs it as a bearer. No cookie is used, so a browser never sends it for another site."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope, Headers(scope=scope)) if scope["type"] == "http" else None
        respond = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await respond(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if self._token is None:
            # Another site could point its own name at this machine, and so pass for the page.
            if not is_loopback(host if host.endswith("]") else host.rsplit(":", 1)[0]):
                return 403, "without a token, the server answers only to localhost"
        elif scope["path"].startswith("/api/"):
            given = headers.get("authorization", "").encode("latin-1")
            if not secrets.compare_digest(given, f"Bearer {self._token}".encode()):
                return 401, "the token is missing or wrong"
        if scope["method"] in ("GET", "HEAD"):
            return None
        if self._token is None and headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "another site cannot change the catalog"
        if "transfer-encoding" in headers:
            return 411, "the request must state its length"
        limit = MAX_UPLOAD_BYTES if scope["path"] == UPLOAD_PATH else MAX_JSON_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return 413, f"too large: the limit is {limit / 2**20:g} MiB"
        return None
