"""Routes for playing against the computer."""

from __future__ import annotations

from flask import request
from msgspec import Struct

from session.display.state import LiveState
from session.errors import Answer
from session.names import clean_name
from session.opponent.opponents import EVEN, GHOST
from session.opponent.skills import LEVELS
from session.storage.challenges import ComputerRecord, computer_record
from session.storage.ladder import ladder
from session.storage.players import find_player
from session.storage.records import player_record
from session.table import commands
from session.table.challenges import challenge
from web.context import parts, store
from web.requests import Answered, Id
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
    start: bool = False  # at once, and not at the set-up's Start
    answer: Answer | None = None


@routes.get("/computer")
def opponents() -> Opponents:
    setup = parts().live.table.setup
    seated = setup.challenge.name if setup.challenge else setup.settings.challenger
    name = clean_name(query(PersonQuery).name) or seated or setup.settings.names[0]
    levels = [Level(str(level), title) for level, title in LEVELS.items()]
    known = ladder(store())
    with store().reading() as db:
        ghosts = [Ghost(row.id, row.name) for row in known if player_record(db, row.id).trend]
        person = find_player(db, name)
        new = name is not None and person is None
        record = ComputerRecord(None, None, []) if new else computer_record(db, person)
    return Opponents([*levels, Level(EVEN, "Even match")], ghosts, name, record)


@routes.post("/computer", phones=True)
def play_the_computer() -> LiveState:
    live, sent = parts().live, body(ChallengeRequest)
    with store().reading() as db:
        chosen = challenge(db, str(sent.against), sent.name, sent.seed, sent.ghost)
    live.ask(commands.seat_computer, chosen, sent.start, sent.answer)
    return live.board.read()


@routes.delete("/computer", phones=True)
def play_people() -> LiveState:
    live, sent = parts().live, body(Answered) if request.content_length else query(Answered)
    live.ask(commands.send_computer_away, sent.answer)
    return live.board.read()
