"""What is served while the data folder cannot be written, in place of the dashboard."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field

from flask import Flask, Response, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from web import guards
from web.app import Refusal
from web.routes import reply


@dataclass
class Wait:
    """``problem`` is the latest reason. A person may say ``go_on`` without keeping any game."""

    problem: str
    go_on: threading.Event = field(default_factory=threading.Event)


def create_waiting_app(wait: Wait) -> Flask:
    app = Flask(__name__, template_folder="static")

    @app.before_request
    def check() -> None:
        if not guards.is_known_host() or guards.is_from_another_site():
            abort(403)

    @app.post("/without-history")
    def go_on() -> ResponseReturnValue:
        wait.go_on.set()
        return redirect("/", 303)

    @app.errorhandler(404)
    def explain(error: Exception) -> Response:
        if request.path.startswith("/api/"):
            return reply(Refusal(wait.problem), 503)
        return Response(render_template("waiting.html", problem=wait.problem))

    return app
