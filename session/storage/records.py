"""A player's record: totals, typical figures, and how they have done against each opponent."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from msgspec import Struct

from session.storage.database import Database
from session.storage.players import player_name

_RECENT = 50  # games behind a player's typical figures and trends
# A typed result has no figures.
_FILMED = """(plays OR NOT EXISTS (SELECT 1 FROM games g JOIN sessions s ON s.id = g.session
    WHERE g.id = game AND s.kind = 'typed'))"""
_OWN = f"FROM seats WHERE player = ? AND counted = 1 AND {_FILMED}"
_BEST = {"cards_a_minute": "max", "best_reaction": "min", "longest_run": "max"}


class NewBest(Struct, frozen=True):
    seat: int
    figure: str
    value: float


class HeadToHead(Struct, frozen=True):
    id: int
    name: str
    won: int
    lost: int


class GameFigures(Struct, frozen=True):
    game: int
    started: str
    won: int
    lost: int
    fouls: int
    cards_a_minute: float | None
    median_reaction: float | None
    longest_run: int


class PlayerRecord(Struct, frozen=True):
    """``trend`` is the latest games, oldest first."""

    id: int
    name: str
    won: int
    lost: int
    cards_a_minute: float | None
    median_reaction: float | None
    best_reaction: float | None
    longest_run: int | None
    head_to_head: list[HeadToHead]
    trend: list[GameFigures]


def player_record(db: Database, player: int) -> PlayerRecord:
    name = player_name(db, player)
    totals = db.execute(
        """SELECT totals.*, name FROM totals LEFT JOIN players ON id = opponent
           WHERE player = ? AND games ORDER BY games DESC""",
        (player,),
    ).fetchall()
    query = (
        f"SELECT {', '.join(GameFigures.__struct_fields__)} {_OWN} ORDER BY started DESC LIMIT ?"
    )
    recent = [GameFigures(*row) for row in db.execute(query, (player, _RECENT))]
    return PlayerRecord(
        player,
        name,
        won=sum(row["won"] for row in totals),
        lost=sum(row["lost"] for row in totals),
        cards_a_minute=_typical([game.cards_a_minute for game in recent]),
        median_reaction=_typical([game.median_reaction for game in recent]),
        best_reaction=db.execute(f"SELECT min(best_reaction) {_OWN}", (player,)).fetchone()[0],
        longest_run=db.execute(f"SELECT max(longest_run) {_OWN}", (player,)).fetchone()[0],
        head_to_head=[
            HeadToHead(row["opponent"], row["name"], row["won"], row["lost"])
            for row in totals
            if row["name"]
        ],
        trend=recent[::-1],
    )


def new_bests(db: Database, game: int) -> Iterator[NewBest]:
    """A player's first game sets no best, since there was nothing to beat."""
    earlier = ", ".join(f"{pick}({figure}) AS {figure}" for figure, pick in _BEST.items())
    for own in db.execute("SELECT * FROM seats WHERE game = ? AND counted = 1", (game,)).fetchall():
        query = f"SELECT {earlier} {_OWN} AND (started, game) < (?, ?)"
        before = db.execute(query, (own["player"], own["started"], game)).fetchone()
        for figure, pick in _BEST.items():
            new, old = own[figure], before[figure]
            if new is not None and old is not None and (new > old if pick == "max" else new < old):
                yield NewBest(own["seat"], figure, new)


def _typical(figures: list[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return round(median(known), 2) if known else None
