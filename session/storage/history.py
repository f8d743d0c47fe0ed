"""Games and matches as the history lists them."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

from msgspec import Struct

from referee.events import Kind
from session.names import Names, seat_name
from session.opponent.opponents import opponent_name
from session.storage.database import Database
from session.storage.matches import ORDER_OF_PLAY, Lineup, find_match
from session.storage.search import EVERYTHING, Search, condition_for
from session.storage.sessions import SessionKind

# A deleted player's name is empty.
_GAMES = """
    SELECT g.*, s.kind, json_extract(s.rules, '$.name') AS rules, one.id AS id1, two.id AS id2,
           one.name AS name1, two.name AS name2, s.against,
           (SELECT name FROM players WHERE id = s.ghost) AS ghost
    FROM games g CROSS JOIN sessions s ON s.id = g.session
    CROSS JOIN seats a ON a.game = g.id AND a.seat = 1
    CROSS JOIN seats b ON b.game = g.id AND b.seat = 2
    LEFT JOIN players one ON one.id = a.player AND one.name != ''
    LEFT JOIN players two ON two.id = b.player AND two.name != ''"""
_NEWEST_FIRST = "ORDER BY g.started DESC, g.id DESC"


class GameFacts(Struct, frozen=True):
    id: int
    session: str
    number: int
    started: str
    players: tuple[str, str]
    player_ids: tuple[int | None, int | None]
    winner: str | None
    winner_seat: int | None
    result: Kind | None
    points: int | None
    rounds: int | None
    seconds: float
    rules: str
    kind: SessionKind
    starred: bool
    against: str | None  # the computer's level, "even" or "ghost", if it was player 2

    @property
    def names(self) -> Names:
        """The players, with None for one who is unknown."""
        one, two = (
            name if known else None
            for name, known in zip(self.players, self.player_ids, strict=True)
        )
        return one, two


class GameLine(GameFacts, frozen=True):
    match: int


class MatchLine(Struct, frozen=True):
    """``players`` and ``score`` are by seat."""

    id: int
    form: str
    target: int
    players: tuple[str, str]
    score: tuple[int, int]
    winner: str | None
    ended: bool
    started: str
    games: list[int]


def list_games(
    db: Database, search: Search = EVERYTHING, skip: int = 0, most: int = -1
) -> Iterator[GameLine]:
    condition, values = condition_for(db, search)
    query = f"{_GAMES} WHERE {condition} {_NEWEST_FIRST} LIMIT ? OFFSET ?"
    return map(_game_line, db.execute(query, [*values, most, skip]))


def list_matches(db: Database, search: Search, skip: int, most: int) -> list[MatchLine]:
    """The matches that have a game which the search finds."""
    condition, values = condition_for(db, search)
    found: dict[int, None] = {}
    for row in db.execute(f"{_GAMES} WHERE {condition} {_NEWEST_FIRST}", values):
        found[row["match"]] = None
        if len(found) == skip + most:
            break
    return [match_line(db, match) for match in list(found)[skip:]]


def game_line(db: Database, game: int | None) -> GameLine:
    return _game_line(db.execute(f"{_GAMES} WHERE g.id = ?", (game,)).fetchone())


def games_of_session(db: Database, session: str) -> list[GameLine]:
    rows = db.execute(f"{_GAMES} WHERE g.session = ? ORDER BY g.number", (session,))
    return [_game_line(row) for row in rows]


def names_by_game(db: Database, session: str) -> dict[int, Names]:
    """The players of each game of a session, by the number that its calls carry."""
    return {
        game.number: (game.players[0], game.players[1]) for game in games_of_session(db, session)
    }


def last_lineup(db: Database, session: str) -> Lineup:
    query = f"{_GAMES} WHERE g.session = ? ORDER BY g.number DESC LIMIT 1"
    if row := db.execute(query, (session,)).fetchone():
        series = find_match(db, row["match"]).series
        return Lineup((row["name1"], row["name2"]), series, bool(row["swapped"]))
    return Lineup()


def newest_live_game(db: Database, match: int | None) -> GameLine | None:
    """Of that match, or of any. None if it came from another computer, where it has to go on."""
    condition = "s.kind = 'live' AND g.match = coalesce(?, g.match)"
    row = db.execute(f"{_GAMES} WHERE {condition} {_NEWEST_FIRST} LIMIT 1", (match,)).fetchone()
    query = "SELECT 1 FROM sessions WHERE id = ? AND resumable"
    return _game_line(row) if row and db.execute(query, (row["session"],)).fetchone() else None


def match_line(db: Database, match_id: int, swapped: bool | None = None) -> MatchLine:
    """With its players in the seats of its latest game, unless ``swapped`` says how they sit."""
    match = find_match(db, match_id)
    rows = db.execute(
        f"{_GAMES} WHERE g.match = ? ORDER BY {ORDER_OF_PLAY}", (match_id,)
    ).fetchall()
    swapped = bool(rows[-1]["swapped"]) if swapped is None else swapped
    known: list[str | None] = [None, None]
    for row in rows:
        names = _shown_names(row)[:: 1 if row["swapped"] == swapped else -1]
        known = [name or before for name, before in zip(names, known, strict=True)]
    players, score = (seat_name(known, 1), seat_name(known, 2)), match.score
    return MatchLine(
        match.id,
        match.form,
        match.target,
        players,
        (score.score[swapped], score.score[not swapped]),
        None if score.winner is None else players[score.winner ^ swapped],
        match.ended and score.winner is None,
        rows[0]["started"],
        [row["id"] for row in rows],
    )


def _shown_names(row: sqlite3.Row) -> Names:
    computer = row["against"] and opponent_name(row["against"], row["ghost"])
    return row["name1"], computer or row["name2"]


def _game_line(row: sqlite3.Row) -> GameLine:
    names = _shown_names(row)
    return GameLine(
        row["id"],
        row["session"],
        row["number"],
        row["started"],
        (seat_name(names, 1), seat_name(names, 2)),
        (row["id1"], row["id2"]),
        row["winner"] and seat_name(names, row["winner"]),
        row["winner"],
        row["result"] and Kind(row["result"]),
        row["points"],
        row["rounds"],
        round(row["finish"] - row["start"], 1),
        row["rules"],
        SessionKind(row["kind"]),
        bool(row["starred"]),
        row["against"],
        row["match"],
    )
