"""Ratings, by OpenSkill's Plackett-Luce model, from decided games between two known players."""

from __future__ import annotations

import contextlib
import math

from msgspec import Struct
from openskill.models import PlackettLuce, PlackettLuceRating

from session.errors import UnwritableError
from session.storage.database import Database
from session.storage.store import Store

_UNRATED = "FROM games INDEXED BY games_to_rate WHERE winner IS NOT NULL AND NOT rated"
_MODEL = PlackettLuce()
_NEWCOMER = 1000  # points; with the next, it puts OpenSkill's cautious estimate on a familiar scale
_POINTS_A_UNIT = 40
_PATIENCE = 0.5  # seconds that a page waits for another writer


class LadderRow(Struct, frozen=True):
    """``rating`` is None for a player with no rated game."""

    id: int
    name: str
    rating: int | None
    games: int
    won: int
    lost: int


def forget_ratings(db: Database) -> None:
    """Ratings depend on order, so a change to the past has them all worked out again."""
    db.execute("UPDATE players SET mu = NULL, sigma = NULL")
    db.execute("UPDATE games SET rated = 0 WHERE rated")


def ladder(store: Store) -> list[LadderRow]:
    """Every player with a game that counts, best first."""
    with store.reading() as db:
        is_behind = db.execute(f"SELECT 1 {_UNRATED} LIMIT 1").fetchone()
    if is_behind:
        # Stored ratings only save time, so a folder that cannot be written does without.
        with contextlib.suppress(UnwritableError), store.writing(_PATIENCE) as db:
            _store_ratings(db)
    with store.reading() as db:
        ratings = _ratings(db)
        totals = db.execute(
            """SELECT id, name, sum(games), sum(won), sum(lost)
               FROM players JOIN totals ON player = id WHERE name != ''
               GROUP BY id HAVING sum(games) ORDER BY folded"""
        ).fetchall()
    rows = [LadderRow(id_, name, _points(ratings.get(id_)), *sums) for id_, name, *sums in totals]
    return sorted(rows, key=lambda row: math.inf if row.rating is None else -row.rating)


def _points(rating: PlackettLuceRating | None) -> int | None:
    return None if rating is None else round(_NEWCOMER + _POINTS_A_UNIT * rating.ordinal())


def _ratings(db: Database) -> dict[int, PlackettLuceRating]:
    """The stored ratings, carried on through the games that they do not take in yet."""
    earliest = f"SELECT started, id {_UNRATED} ORDER BY started, id LIMIT 1"
    overtaken = f"SELECT 1 FROM games WHERE (started, id) > ({earliest}) AND rated"
    afresh = db.execute(overtaken).fetchone() is not None
    stored = [] if afresh else db.execute("SELECT * FROM players WHERE mu IS NOT NULL")
    ratings = {row["id"]: _MODEL.rating(row["mu"], row["sigma"]) for row in stored}
    results = db.execute(
        f"""SELECT player, opponent FROM seats
            WHERE game IN (SELECT id {"FROM games" if afresh else _UNRATED})
            AND won AND counted AND player IS NOT NULL AND opponent IS NOT NULL
            ORDER BY started, game"""
    )
    for winner, loser in results:
        teams = [[ratings.get(player) or _MODEL.rating()] for player in (winner, loser)]
        [ratings[winner]], [ratings[loser]] = _MODEL.rate(teams)
    return ratings


def _store_ratings(db: Database) -> None:
    rows = [(rating.mu, rating.sigma, player) for player, rating in _ratings(db).items()]
    db.executemany("UPDATE players SET mu = ?, sigma = ? WHERE id = ?", rows)
    db.execute(f"UPDATE games SET rated = 1 WHERE id IN (SELECT id {_UNRATED})")
