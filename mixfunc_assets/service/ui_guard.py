"""Keeping other pages in the user's browser away from the UI, which has no login."""

import re

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port, since an SSH tunnel chooses its own. Any other name could be pointed here by its owner.
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_REFUSAL = (
    "mixfunc ui answers only at localhost, 127.0.0.1 or [::1], and only to its own pages. "
    "Enter its address in the address bar. From another machine, use an SSH tunnel.\n"
)


def local_only(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(scope):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    return guarded


def _is_own(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    if not _LOOPBACK.fullmatch(host):
        return False
    if "origin" in headers:
        return headers["origin"].lower() in (f"http://{host}", f"https://{host}")
    # Images, frames and links send no Origin, and Dagster runs the GraphQL in a GET's query string.
    is_plain_link = (
        headers.get("sec-fetch-dest") == "document"
        and scope.get("method") == "GET"
        and not scope["query_string"]
    )
    return is_plain_link or headers.get("sec-fetch-site", "none") in ("none", "same-origin")
