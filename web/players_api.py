"""Routes for the players: the ladder, each one's record, and renaming, merging and deleting."""

from __future__ import annotations

from msgspec import Struct

from session.storage import amending, deleting, players
from session.storage.ladder import LadderRow, ladder
from session.storage.records import PlayerRecord, player_record
from session.table import commands
from web.context import parts, store
from web.history_api import Deleted
from web.requests import Id
from web.routes import Routes, body

routes = Routes("players")


class Ladder(Struct, frozen=True):
    items: list[LadderRow]


class PlayerReply(Struct, frozen=True):
    id: int
    name: str
    won: int
    lost: int
    cards_a_minute: float | None
    best_reaction: float | None
    longest_run: int | None


class PlayerChange(Struct, frozen=True):
    name: str | None = None
    merge_into: Id | None = None


@routes.get("/players")
def list_players() -> Ladder:
    return Ladder(ladder(store()))


@routes.get("/players/<int:player>")
def show_player(player: int) -> PlayerReply:
    record = _record(player)
    return PlayerReply(*(getattr(record, name) for name in PlayerReply.__struct_fields__))


@routes.post("/players/<int:player>")
def change_player(player: int) -> PlayerReply:
    change = body(PlayerChange)
    with store().writing() as db:
        old = players.player_name(db, player)
        if change.merge_into is None:
            players.rename_player(db, player, change.name)
        else:
            amending.merge_players(db, player, change.merge_into)
    record = show_player(change.merge_into or player)
    _follow(old, record.name)
    return record


@routes.delete("/players/<int:player>")
def delete_player(player: int) -> Deleted:
    old = _record(player).name
    deleting.delete_player(store(), player)
    _follow(old, None)
    return Deleted(player)


def _record(player: int) -> PlayerRecord:
    with store().reading() as db:
        return player_record(db, player)


def _follow(old: str, new: str | None) -> None:
    parts().live.ask(commands.follow_player, old, new)
    parts().live.refresh()
