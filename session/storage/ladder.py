"""Ratings, by OpenSkill's Plackett-Luce model, from decided games between two known players."""

from __future__ import annotations

import math

from msgspec import Struct
from openskill.models import PlackettLuce

from session.errors import UnwritableError
from session.storage.database import Database
from session.storage.store import Store

_UNRATED = "FROM games INDEXED BY games_to_rate WHERE winner IS NOT NULL AND NOT rated"
NEWCOMER = 1000  # points; with the next, it puts OpenSkill's cautious estimate on a familiar scale
_POINTS_A_UNIT = 40
_PATIENCE = 0.5  # seconds that a page waits for another writer


class _Rating(Struct, frozen=True):
    mu: float
    sigma: float


_Ratings = dict[int, _Rating]  # by player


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
        if not db.execute(f"SELECT 1 {_UNRATED} LIMIT 1").fetchone():
            return _rows(db, _stored_ratings(db))
    try:
        with store.writing(_PATIENCE) as db:
            return _rows(db, _store_ratings(db))
    except UnwritableError:
        # Stored ratings only save time, so a folder that cannot be written does without.
        with store.reading() as db:
            return _rows(db, _ratings(db))


def _rows(db: Database, ratings: _Ratings) -> list[LadderRow]:
    totals = db.execute(
        """SELECT id, name, sum(games), sum(won), sum(lost)
           FROM players JOIN totals ON player = id WHERE name != ''
           GROUP BY id HAVING sum(games) ORDER BY folded"""
    )
    rows = [LadderRow(id_, name, _points(ratings.get(id_)), *sums) for id_, name, *sums in totals]
    return sorted(rows, key=lambda row: math.inf if row.rating is None else -row.rating)


def _points(rating: _Rating | None) -> int | None:
    """From OpenSkill's cautious estimate."""
    if rating is None:
        return None
    return round(NEWCOMER + _POINTS_A_UNIT * (rating.mu - 3 * rating.sigma))


def _stored_ratings(db: Database) -> _Ratings:
    rows = db.execute("SELECT id, mu, sigma FROM players WHERE mu IS NOT NULL")
    return {player: _Rating(mu, sigma) for player, mu, sigma in rows}


def _ratings(db: Database) -> _Ratings:
    """The stored ratings, carried on through the games that they do not take in yet."""
    earliest = f"SELECT started, id {_UNRATED} ORDER BY started, id LIMIT 1"
    overtaken = f"SELECT 1 FROM games WHERE (started, id) > ({earliest}) AND rated"
    afresh = db.execute(overtaken).fetchone() is not None
    model, stored = PlackettLuce(), {} if afresh else _stored_ratings(db)
    ratings = {player: model.rating(each.mu, each.sigma) for player, each in stored.items()}
    results = db.execute(
        f"""SELECT player, opponent FROM seats
            WHERE game IN (SELECT id {"FROM games" if afresh else _UNRATED})
            AND won AND counted AND player IS NOT NULL AND opponent IS NOT NULL
            ORDER BY started, game"""
    )
    for winner, loser in results:
        teams = [[ratings.get(player) or model.rating()] for player in (winner, loser)]
        [ratings[winner]], [ratings[loser]] = model.rate(teams)
    return {player: _Rating(each.mu, each.sigma) for player, each in ratings.items()}


def _store_ratings(db: Database) -> _Ratings:
    ratings = _ratings(db)
    rows = [(rating.mu, rating.sigma, player) for player, rating in ratings.items()]
    db.executemany("UPDATE players SET mu = ?, sigma = ? WHERE id = ?", rows)
    db.execute(f"UPDATE games SET rated = 1 WHERE id IN (SELECT id {_UNRATED})")
    return ratings
