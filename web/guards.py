"""Who may ask, from where, and how often."""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Forbidden

from web.context import parts
from web.rate_limits import REQUESTS_A_SECOND, RateLimit

COOKIE = "speedref-pairing"
_LOCAL_HOSTS = ("localhost", "127.0.0.1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class UnpairedError(Forbidden):
    description = "This device is not paired. On the computer, choose Settings, then Pair a phone."


def from_network() -> bool:
    """Only the listener for phones speaks TLS, and only it can be reached from another device."""
    return request.is_secure


def only_on_this_computer() -> None:
    if from_network():
        abort(403, "That can only be done on the computer that runs speedref.")


def is_known_host(others: Sequence[str] = ()) -> bool:
    """A foreign Host is how a web page would reach a local server through its own domain name."""
    return request.host.rsplit(":", 1)[0].lower() in (*_LOCAL_HOSTS, *others)


def is_from_another_site() -> bool:
    """Whether it is a change that some other site's page has sent."""
    if request.method in ("GET", "HEAD"):
        return False
    own = urlsplit(request.host_url)._replace(path="").geturl()
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("same-origin", "none") or (request.headers.get("Origin") or own) != own


def install(app: Flask) -> None:
    limit = RateLimit(REQUESTS_A_SECOND, "requests")

    @app.before_request
    def check() -> None:
        limit.spend()
        pairing = parts().pairing
        if not is_known_host(pairing.addresses if from_network() else ()):
            abort(403, "Unknown host. Open the address that speedref printed.")
        if from_network():
            tokens = (
                request.cookies.get(COOKIE),
                request.args.get("token"),
                request.authorization and request.authorization.token,
            )
            if not any(pairing.accepts(token) for token in tokens if token):
                raise UnpairedError
        if is_from_another_site():
            abort(403, "Commands from other sites are refused.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response
