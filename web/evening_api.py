"""Routes for the evening that is on, and for past ones."""

from __future__ import annotations

from typing import Annotated

from flask import Response
from msgspec import Meta, Struct

from session.errors import NotFoundError
from session.evenings.evening import Presence
from session.exchange.results import standings_csv
from session.recording.poster import poster
from session.reports.evening_endings import EveningDetails, evening_details
from session.reports.seasons import Season, season
from session.storage import evenings, players
from session.table import evening_commands
from session.table.evening_commands import NewEvening, TypedResult
from web.context import parts, store
from web.files_api import download_bytes
from web.history_api import Deleted
from web.requests import Id
from web.routes import Routes, body, query

routes = Routes("evening")


class Attendance(Struct, frozen=True, forbid_unknown_fields=True):
    players: list[str]
    presence: Presence = Presence.HERE


class Skip(Struct, frozen=True, forbid_unknown_fields=True):
    name: str


class CameraTurn(Struct, frozen=True, forbid_unknown_fields=True):
    pairing: Id


class SeasonQuery(Struct, frozen=True):
    year: Annotated[int, Meta(ge=1, le=9999)] | None = None


@routes.get("/evening")
def show_tonight() -> EveningDetails:
    """The one that is on, or else the last."""
    parts().live.refresh()
    return _tonight()


@routes.post("/evening", phones=True)
def start() -> EveningDetails:
    parts().live.ask(evening_commands.start, body(NewEvening))
    return _tonight()


@routes.delete("/evening", phones=True)
def end() -> Season:
    parts().live.ask(evening_commands.end)
    return list_evenings()


@routes.post("/evening/results", phones=True)
def take_result() -> EveningDetails:
    parts().live.ask(evening_commands.take_result, body(TypedResult))
    return _tonight()


@routes.post("/evening/players", phones=True)
def set_presence() -> EveningDetails:
    sent = body(Attendance)
    parts().live.ask(evening_commands.set_presence, sent.players, sent.presence)
    return _tonight()


@routes.post("/evening/skip", phones=True)
def skip() -> EveningDetails:
    parts().live.ask(evening_commands.skip, body(Skip).name)
    return _tonight()


@routes.post("/evening/camera", phones=True)
def call_to_the_camera() -> EveningDetails:
    parts().live.ask(evening_commands.call_to_the_camera, body(CameraTurn).pairing)
    return _tonight()


@routes.get("/evenings")
def list_evenings() -> Season:
    with store().reading() as db:
        return season(db, query(SeasonQuery).year)


@routes.get("/evenings/<int:evening>")
def show_evening(evening: int) -> EveningDetails:
    with store().reading() as db:
        stored = evenings.find_evening(db, evening)
    return evening_details(store(), stored)


@routes.delete("/evenings/<int:evening>")
def delete_evening(evening: int) -> Deleted:
    with store().writing() as db:
        people = evenings.find_evening(db, evening).names
        evenings.remove_evening(db, evening)
        players.drop_gameless(db, people)
    parts().live.refresh()
    return Deleted(evening)


@routes.get("/evenings/<int:evening>/standings.csv")
def standings(evening: int) -> Response:
    text = standings_csv(show_evening(evening))
    return download_bytes(f"speedref-evening-{evening}.csv", text.encode("utf-8-sig"))


@routes.get("/evenings/<int:evening>/picture.png")
def picture(evening: int) -> Response:
    return download_bytes(f"speedref-evening-{evening}.png", poster(show_evening(evening)))


def _tonight() -> EveningDetails:
    if shown := parts().live.tonight.shown:
        return evening_details(store(), shown.stored, shown.report)
    with store().reading() as db:
        latest = next(iter(evenings.starts(db)), None)
    if latest is None:
        raise NotFoundError("There has been no evening yet.")
    return show_evening(latest)
