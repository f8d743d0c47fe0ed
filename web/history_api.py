"""Routes for stored games, matches and sessions: listing, correcting and deleting them."""

from __future__ import annotations

from datetime import datetime

from msgspec import UNSET, Struct, UnsetType

from session.errors import NotFoundError
from session.names import Names, clean_names
from session.reports.review import GameDetails, game_details
from session.storage import amending, games, history
from session.storage.history import GameLine, MatchLine
from session.storage.sessions import find_session
from web.context import parts, store
from web.requests import CommandRequest, SearchQuery
from web.routes import Routes, body, query

routes = Routes("history")

PAGE = 25


class GamePage(Struct, frozen=True):
    items: list[GameLine]
    page: int
    more: bool


class MatchPage(Struct, frozen=True):
    items: list[MatchLine]
    page: int
    more: bool


class GameChange(Struct, frozen=True):
    starred: bool | UnsetType = UNSET
    started: datetime | UnsetType = UNSET
    names: Names | UnsetType = UNSET


class Corrected(Struct, frozen=True):
    session: str


class Deleted(Struct, frozen=True):
    """``freed`` is the bytes of video and pictures that went with it."""

    deleted: int | str
    freed: int = 0


def session_id(name: str) -> str:
    with store().reading() as db:
        return find_session(db, name).id


def _game(game: int) -> games.StoredGame:
    """One that corrections have left without a play can still be corrected, or deleted."""
    with store().reading() as db:
        return games.find_game(db, game, shelved_too=True)


@routes.get("/games")
def list_games() -> GamePage:
    asked = query(SearchQuery)
    page = max(asked.page, 1)
    with store().reading() as db:
        items = list(history.list_games(db, asked.search, (page - 1) * PAGE, PAGE + 1))
    return GamePage(items[:PAGE], page, len(items) > PAGE)


@routes.get("/matches")
def list_matches() -> MatchPage:
    asked = query(SearchQuery)
    page = max(asked.page, 1)
    with store().reading() as db:
        items = history.list_matches(db, asked.search, (page - 1) * PAGE, PAGE + 1)
    return MatchPage(items[:PAGE], page, len(items) > PAGE)


@routes.get("/games/<int:game>")
def show_game(game: int) -> GameDetails:
    return game_details(store(), game)


@routes.post("/games/<int:game>", phones=True)
def change_game(game: int) -> GameDetails:
    change = body(GameChange)
    with store().writing() as db:
        stored = games.find_game(db, game)
        if change.starred is not UNSET:
            games.star_game(db, game, change.starred)
        if change.names is not UNSET:
            amending.name_players(db, stored, clean_names(change.names))
        if change.started is not UNSET:
            amending.date_game(db, stored, amending.checked_date(change.started))
    parts().live.refresh()
    return show_game(game)


@routes.post("/games/<int:game>/commands", phones=True)
def correct_game(game: int) -> GameDetails | Corrected:
    """A correction that leaves no play in the game takes it off the list, until it is undone."""
    stored, command = _game(game), body(CommandRequest).command()
    parts().live.edit(stored.session, lambda editor: editor.correct(command, stored))
    try:
        return show_game(game)
    except NotFoundError:
        return Corrected(stored.session)


@routes.post("/sessions/<name>/commands", phones=True)
def correct_session(name: str) -> Corrected:
    session, command = session_id(name), body(CommandRequest).command()
    parts().live.edit(session, lambda editor: editor.correct(command))
    return Corrected(session)


@routes.delete("/games/<int:game>")
def delete_game(game: int) -> Deleted:
    stored = _game(game)
    return Deleted(
        game, parts().live.edit(stored.session, lambda editor: editor.delete_game(stored))
    )


@routes.delete("/games/<int:game>/videos")
def delete_game_video(game: int) -> Deleted:
    stored = _game(game)
    freed = parts().live.edit(stored.session, lambda editor: editor.delete_videos(stored))
    return Deleted(game, freed)


@routes.delete("/sessions/<name>")
def delete_session(name: str) -> Deleted:
    session = session_id(name)
    return Deleted(session, parts().live.edit(session, lambda editor: editor.delete_session()))


@routes.delete("/sessions/<name>/videos")
def delete_session_video(name: str) -> Deleted:
    session = session_id(name)
    return Deleted(session, parts().live.edit(session, lambda editor: editor.delete_videos()))
