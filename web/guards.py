"""Who may ask, from where, and how often."""

from __future__ import annotations

import threading
import time
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from web.context import parts

COOKIE = "speedref-pairing"
REQUESTS_A_SECOND = 500  # for each address; ten open pages make about a hundred
_LOCAL_HOSTS = ("localhost", "127.0.0.1")
_MOST_ADDRESSES = 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class RateLimit:
    """A token bucket for each address, holding one second's worth."""

    def __init__(self, rate: float, what: str) -> None:
        self._rate, self._what = rate, what
        self._buckets: dict[str | None, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def spend(self) -> None:
        with self._lock:
            now = time.monotonic()
            if len(self._buckets) > _MOST_ADDRESSES:
                self._buckets.clear()
            tokens, then = self._buckets.get(request.remote_addr, (self._rate, now))
            tokens = min(self._rate, tokens + (now - then) * self._rate)
            self._buckets[request.remote_addr] = (tokens - (tokens >= 1), now)
        if tokens < 1:
            abort(429, f"Too many {self._what}: the limit is {self._rate:g} a second.")


def from_network() -> bool:
    """Only the listener for phones speaks TLS, and only it can be reached from another device."""
    return request.is_secure


def only_on_this_computer() -> None:
    if from_network():
        abort(403, "That can only be done on the computer that runs speedref.")


def install(app: Flask) -> None:
    limit = RateLimit(REQUESTS_A_SECOND, "requests")

    @app.before_request
    def check() -> None:
        limit.spend()
        pairing = parts().pairing
        # A foreign Host is how a web page would reach a local server through its own domain name.
        if request.host.rsplit(":", 1)[0].lower() not in (
            *_LOCAL_HOSTS,
            *(pairing.addresses if from_network() else ()),
        ):
            abort(403, "Unknown host. Open the address that speedref printed.")
        if from_network():
            tokens = (
                request.cookies.get(COOKIE),
                request.args.get("token"),
                request.authorization and request.authorization.token,
            )
            if not any(pairing.accepts(token) for token in tokens if token):
                abort(403, "This device is not paired. Scan the code on speedref's set-up page.")
        if request.method not in ("GET", "HEAD"):
            origin, site = (
                request.headers.get("Origin"),
                request.headers.get("Sec-Fetch-Site", "none"),
            )
            if site not in ("same-origin", "none") or (
                origin and origin != urlsplit(request.host_url)._replace(path="").geturl()
            ):
                abort(403, "Commands from other sites are refused.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
