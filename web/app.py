"""The app factory, the pages, and errors as JSON."""

from __future__ import annotations

import logging
import mimetypes
from functools import partial
from urllib.parse import quote

from flask import Flask, Response, current_app, redirect, request
from flask.typing import ResponseReturnValue
from msgspec import Struct
from werkzeug.exceptions import HTTPException, NotFound

from referee.errors import InputError
from session.errors import Choice, NotFoundError, QuestionError
from session.exchange.uploads import Uploads
from session.live import Live
from session.storage.sessions import storable
from vision.sources.addresses import without_secrets
from web import (
    computer_api,
    data_api,
    evening_api,
    files_api,
    guards,
    history_api,
    live_api,
    phone_api,
    players_api,
    program_api,
    reports_api,
    setup_api,
    stories_api,
)
from web.context import IconOffer, Parts, parts
from web.pairing import Pairing
from web.routes import IdConverter, reply

_APIS = (
    live_api,
    setup_api,
    history_api,
    players_api,
    stories_api,
    computer_api,
    evening_api,
    files_api,
    data_api,
    phone_api,
    program_api,
    reports_api,
)
_MOST_JSON_BYTES = 64_000
_PAGES = {
    "/": "index.html",
    "/phone": "phone.html",
    "/tv": "tv.html",
    "/overlay": "overlay.html",
    # Browsers ask for this beside any answer that is not a page, such as a refusal.
    "/favicon.ico": "icon.svg",
}
_A_YEAR = 365 * 24 * 3600

log = logging.getLogger(__name__)


class Refusal(Struct, frozen=True, omit_defaults=True):
    """With ``answers`` it is a question: send the request again with one of them."""

    error: str
    answers: list[Choice] = []


def create_app(live: Live, pairing: Pairing, icon_offer: IconOffer | None = None) -> Flask:
    # Windows' registry may call .js plain text, which browsers will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_JSON_BYTES
    app.url_map.converters["int"] = IdConverter
    uploads = Uploads(live.store, live.networks, lambda: live.board.read().in_game)
    app.extensions["speedref"] = Parts(live, pairing, uploads, icon_offer)
    guards.install(app)
    for module in _APIS:
        app.register_blueprint(module.routes.blueprint)
    for address, file in _PAGES.items():
        app.add_url_rule(address, file, partial(app.send_static_file, file))
    app.add_url_rule("/pair", view_func=_pair)
    app.register_error_handler(Exception, _explain)
    return app


def _pair() -> ResponseReturnValue:
    """Swap the token in the address for a cookie, so that it stays out of the browser's history."""
    response, token = redirect("/phone"), request.args.get("token", "")
    if parts().pairing.accepts(token):
        response.set_cookie(
            guards.COOKIE, token, _A_YEAR, secure=True, httponly=True, samesite="Lax"
        )
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, guards.UnpairedError) and not request.path.startswith("/api/"):
        return _unpaired_page()
    if isinstance(error, NotFound) and _wants_a_page():
        return redirect(_nearest_page(request.path))
    if isinstance(error, HTTPException):
        too_big = f"That is over the limit of {request.max_content_length or 0:,} bytes."
        text = too_big if error.code == 413 else str(error.description)
        return reply(Refusal(text), error.code or 500)
    if isinstance(error, QuestionError):
        return reply(Refusal(str(error), error.choices), 409)
    if isinstance(error, InputError):
        status = 404 if isinstance(error, NotFoundError) else 400
        return reply(Refusal(without_secrets(storable(str(error)))), status)
    log.error("%s %s failed", request.method, request.path, exc_info=error)
    return reply(Refusal("Something went wrong. The log has the details."), 500)


def _wants_a_page() -> bool:
    for_programs = request.path.startswith(("/api/", "/static/"))
    return not for_programs and "text/html" in request.accept_mimetypes.values()


def _nearest_page(path: str) -> str:
    """For an address typed by hand. The dashboard shows its first screen for what it lacks."""
    tidied = "/" + path.strip("/").lower()
    return tidied if tidied in _PAGES else f"/#{quote(tidied)}"


def _unpaired_page() -> Response:
    """It can fetch nothing else, so its style is inside it."""
    with current_app.open_resource("static/unpaired.html") as file:
        page = Response(file.read(), 403, mimetype="text/html")
    page.headers["Content-Security-Policy"] = (
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    )
    return page
