"""Routes for what is made of the history: a game's ending and highlights, a player's progress."""

from __future__ import annotations

from functools import partial

from flask import Response

from session.recording.highlights import write_highlights
from session.reports.endings import Ending, ending
from session.reports.trends import Progress, progress
from session.storage.records import player_record
from web.context import store
from web.files_api import download
from web.routes import Routes

routes = Routes("stories")


@routes.get("/games/<int:game>/ending")
def show_ending(game: int) -> Ending:
    return ending(store(), game)


@routes.get("/games/<int:game>/highlights.mp4")
def highlights(game: int) -> Response:
    return download(f"speedref-game-{game}.mp4", partial(write_highlights, store(), game))


@routes.get("/players/<int:player>/progress")
def show_progress(player: int) -> Progress:
    with store().reading() as db:
        return progress(player_record(db, player))
