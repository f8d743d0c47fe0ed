"""Games against the computer: a record of their own, apart from the people's ladder."""

from __future__ import annotations

from msgspec import Struct

from session.opponent.opponents import EVEN, PERSON
from session.opponent.skills import Result
from session.storage.database import Database

_GAMES = f"""FROM seats a JOIN games g ON g.id = a.game JOIN sessions s ON s.id = g.session
    WHERE a.player IS ? AND a.counted = 0 AND a.seat = {PERSON}
    AND s.kind = 'computer' AND g.winner IS NOT NULL"""
# A win that the players named after a few cards has no time worth keeping.
_TIME = """CASE WHEN a.won AND 2 * a.plays >= json_extract(s.rules, '$.cards[0]')
    THEN round(g.finish - g.start, 1) END"""


class Standing(Struct, frozen=True):
    """Against one kind of opponent. ``best_time`` is the seconds of the quickest win."""

    against: str
    won: int
    lost: int
    best_time: float | None


class ComputerRecord(Struct, frozen=True):
    best_level: int | None
    best_time: float | None
    standings: list[Standing]


def computer_record(db: Database, player: int | None, up_to: int | None = None) -> ComputerRecord:
    """``player`` is None for whoever played without a name. ``up_to`` is the last game's id."""
    query = f"""SELECT against, sum(won), sum(lost), min({_TIME}) {_GAMES}
                AND g.id <= coalesce(?, g.id) GROUP BY against"""
    standings = [Standing(*row) for row in db.execute(query, (player, up_to))]
    beaten = (int(each.against) for each in standings if each.won and each.against.isdecimal())
    times = (each.best_time for each in standings if each.best_time is not None)
    return ComputerRecord(max(beaten, default=None), min(times, default=None), standings)


def results_of(db: Database, player: int | None) -> list[Result]:
    """Oldest first. Games against a ghost are left out: its strength at the time is not kept."""
    query = f"SELECT against, won {_GAMES} AND s.against != 'ghost' ORDER BY g.id"
    rows = db.execute(query, (player,))
    return [Result(None if against == EVEN else int(against), bool(won)) for against, won in rows]
