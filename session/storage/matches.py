"""Stored matches. Each has two sides, which are people; a game says whether they swapped seats.

A *series* is the games that two people play at the table one after another, until one of them
leaves or a match is ended. Nobody says who is at the table in a brought video, so all of those
share one series. The matches of a series are worked out from its games.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from referee.matches import GameResult, MatchScore, match_score
from referee.rules import Rules
from session.names import NOBODY, Names
from session.storage.database import Database
from session.storage.grouping import Length, PlayedGame, group_into_matches
from session.storage.players import Players

SINGLE = "single"
FILMED = "0"  # the series of brought videos
ORDER_OF_PLAY = "g.place, g.started, g.id"


def new_series() -> str:
    return secrets.token_hex(8)


def length_of(rules: Rules) -> Length:
    return Length(rules.match, rules.match_target)


@dataclass(frozen=True)
class Lineup:
    """Who plays the next game."""

    names: Names = NOBODY
    series: str = field(default_factory=new_series)
    swapped: bool = False  # side 0 sits as player 2

    def replaces_somebody_of(self, old: Lineup) -> bool:
        return self.series != old.series and not set(old.names) <= {*self.names, None}


@dataclass(frozen=True)
class Match:
    id: int
    series: str
    form: str
    target: int
    ended: bool  # somebody ended it
    results: tuple[GameResult, ...]

    @property
    def score(self) -> MatchScore:
        return match_score(self.form, self.target, self.results)

    @property
    def is_open(self) -> bool:
        """Whether the next game between these two belongs to it."""
        return self.form != SINGLE and not self.ended and self.score.winner is None

    @property
    def has_score(self) -> bool:
        return any(self.score.score)


def find_match(db: Database, match: int) -> Match:
    row = db.execute("SELECT * FROM matches WHERE id = ?", (match,)).fetchone()
    query = f"""SELECT winner, swapped, coalesce(points, sure_points) FROM games g
                WHERE match = ? ORDER BY {ORDER_OF_PLAY}"""
    results = tuple(
        GameResult(winner and (winner - 1) ^ swapped, points)
        for winner, swapped, points in db.execute(query, (match,))
    )
    return Match(match, row["series"], row["form"], row["target"], bool(row["ended"]), results)


def latest_match(db: Database, series: str) -> Match | None:
    row = db.execute(
        """SELECT match FROM matches m CROSS JOIN games g ON g.match = m.id WHERE series = ?
           ORDER BY g.place DESC, g.started DESC, g.id DESC LIMIT 1""",
        (series,),
    ).fetchone()
    return find_match(db, row["match"]) if row else None


def open_match(db: Database, series: str) -> Match | None:
    match = latest_match(db, series)
    return match if match and match.is_open else None


def next_place(db: Database, series: str) -> int:
    """The table's games are counted, since clocks jump. A video's are ordered by their dates."""
    if series == FILMED:
        return 0
    query = """SELECT coalesce(max(place), 0) + 1
               FROM matches m CROSS JOIN games g ON g.match = m.id WHERE series = ?"""
    return int(db.execute(query, (series,)).fetchone()[0])


def add_match(db: Database, series: str, length: Length, wanted_id: int | None = None) -> int:
    added = db.execute(
        "INSERT OR IGNORE INTO matches (id, series, form, target) VALUES (?, ?, ?, ?) RETURNING id",
        (wanted_id, series, length.form, length.target),
    ).fetchone()
    return wanted_id or int(added["id"])


def match_for(db: Database, series: str, rules: Rules) -> int:
    """Where the next game of a series stands, until :func:`regroup` has seen its players."""
    match = None if series == FILMED else open_match(db, series)
    return match.id if match else add_match(db, series, length_of(rules))


def change_length(db: Database, match: int, length: Length) -> None:
    query = "UPDATE matches SET form = ?, target = ? WHERE id = ?"
    db.execute(query, (length.form, length.target, match))
    regroup(db, [match])


def end_match(db: Database, match: int) -> None:
    db.execute("UPDATE matches SET ended = 1 WHERE id = ?", (match,))


def seated(db: Database, game: int) -> Players:
    one, two = db.execute("SELECT player FROM seats WHERE game = ? ORDER BY seat", (game,))
    return one["player"], two["player"]


def regroup(db: Database, changed: Iterable[int]) -> None:
    """Work out again the whole series of the matches whose games have changed."""
    changed = set(changed)
    query = f"SELECT series FROM matches WHERE id = ? AND form != '{SINGLE}'"
    for series in {row["series"] for match in changed for row in db.execute(query, (match,))}:
        games = _games_of_series(db, series)
        _store_matches(db, series, games)
        changed |= {game.match for game in games}
    db.executemany(
        """DELETE FROM matches WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM games WHERE match = ?1)
           AND NOT EXISTS (SELECT 1 FROM shelved_games WHERE match = ?1)""",
        [(match,) for match in changed],
    )


def regroup_games_of(db: Database, player: int) -> None:
    query = "SELECT DISTINCT match FROM seats JOIN games ON id = game WHERE player = ?"
    regroup(db, [row["match"] for row in db.execute(query, (player,))])


def _store_matches(db: Database, series: str, before: list[PlayedGame]) -> None:
    """A match keeps the id that its first game's had, unless an earlier match has taken that."""
    taken: set[int] = set()
    for games in group_into_matches(before, filmed=series == FILMED):
        first = games[0]
        match = add_match(db, series, first.length) if first.match in taken else first.match
        taken.add(match)
        if any(game.ended for game in games):
            end_match(db, match)
        db.executemany(
            """UPDATE games SET match = ?1, swapped = ?2
               WHERE id = ?3 AND (match, swapped) != (?1, ?2)""",
            [(match, game.swapped, game.id) for game in games],
        )


def _games_of_series(db: Database, series: str) -> list[PlayedGame]:
    rows = db.execute(
        f"""SELECT g.*, form, target, ended, a.player AS one, b.player AS two
            FROM matches m CROSS JOIN games g ON g.match = m.id
            CROSS JOIN seats a ON a.game = g.id AND a.seat = 1
            CROSS JOIN seats b ON b.game = g.id AND b.seat = 2
            WHERE series = ? AND form != '{SINGLE}' ORDER BY {ORDER_OF_PLAY}""",
        (series,),
    )
    return [
        PlayedGame(
            id=row["id"],
            session=row["session"],
            match=row["match"],
            length=Length(row["form"], row["target"]),
            ended=bool(row["ended"]),
            started=datetime.fromisoformat(row["started"]),
            players=(row["one"], row["two"]),
            swapped=bool(row["swapped"]),
            winner=row["winner"],
            points=row["points"] or row["sure_points"],
        )
        for row in rows
    ]
