"""Routes for playing against the computer."""

from __future__ import annotations

from msgspec import Struct

from session.display.state import LiveState
from session.names import clean_name
from session.opponent.opponents import EVEN, GHOST
from session.opponent.skills import LEVELS
from session.storage.challenges import ComputerRecord, computer_record
from session.storage.ladder import ladder
from session.storage.players import find_player
from session.table.challenges import challenge
from web.context import parts, store
from web.requests import Id
from web.routes import Routes, body, query

routes = Routes("computer")


class Level(Struct, frozen=True):
    against: str
    title: str


class Ghost(Struct, frozen=True):
    id: int
    name: str


class Opponents(Struct, frozen=True):
    """``record`` is that of the person called ``name``."""

    levels: list[Level]
    ghosts: list[Ghost]
    name: str | None
    record: ComputerRecord


class PersonQuery(Struct, frozen=True):
    name: str | None = None


class ChallengeRequest(Struct, frozen=True, forbid_unknown_fields=True):
    against: str | int = GHOST
    ghost: Id | None = None
    name: str | None = None
    seed: int | None = None


@routes.get("/computer")
def opponents() -> Opponents:
    table = parts().live.table
    name = clean_name(query(PersonQuery).name) or table.lineup.names[0]
    levels = [Level(str(level), title) for level, title in LEVELS.items()]
    ghosts = [Ghost(rung.id, rung.name) for rung in ladder(store())]
    with store().reading() as db:
        person = find_player(db, name)
        new = name is not None and person is None
        record = ComputerRecord(None, None, []) if new else computer_record(db, person)
    return Opponents([*levels, Level(EVEN, "Even match")], ghosts, name, record)


@routes.post("/computer", phones=True)
def play_the_computer() -> LiveState:
    live, sent = parts().live, body(ChallengeRequest)
    with store().reading() as db:
        chosen = challenge(db, str(sent.against), sent.name, sent.seed, sent.ghost)
    live.ask(lambda: live.table.face(chosen))
    return live.board.read()


@routes.delete("/computer", phones=True)
def play_people() -> LiveState:
    live = parts().live
    live.ask(lambda: live.table.face(None))
    return live.board.read()
