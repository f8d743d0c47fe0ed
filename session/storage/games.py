"""Stored games. A game is known in its log by its number, and keeps its id whatever is done."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from referee.events import PLAYERS, Call, opponent
from referee.summary import Summary, summarise_games
from session.errors import NotFoundError
from session.storage import matches
from session.storage.database import Database
from session.storage.ladder import forget_ratings
from session.storage.matches import FILMED, Lineup, seated
from session.storage.players import Players, drop_gameless, insert_seat, player_ids
from session.storage.sessions import Session, SessionKind

_COLUMNS = "id, session, number, match, place, swapped, started, start, finish, starred"
_VALUES = ", ".join(f":{column}" for column in _COLUMNS.split(", "))


@dataclass(frozen=True)
class StoredGame:
    """All that a game has besides its calls. ``number`` is the ``game`` of those calls."""

    id: int | None
    session: str
    number: int
    match: int
    place: int  # in its series
    swapped: bool
    started: str
    start: float
    finish: float
    starred: bool
    players: Players

    def overlap(self, start: float, finish: float) -> float:
        """Seconds that it shares with a stretch of its session; negative if they lie apart."""
        return min(self.finish, finish) - max(self.start, start)


def find_game(db: Database, game: int, shelved_too: bool = False) -> StoredGame:
    found = _select(db, "id = ?", game)
    if shelved_too:
        found += _shelved(db, "id = ?", game)
    if not found:
        raise NotFoundError(f"There is no game {game}.")
    return found[0]


def games_in(db: Database, session: str) -> list[StoredGame]:
    return _select(db, "session = ?", session)


def shelved_in(db: Database, session: str) -> list[StoredGame]:
    return _shelved(db, "session = ?", session)


def add_shelved(db: Database, game: StoredGame) -> None:
    """One from another history. It passes through the games, to be given an id."""
    [number] = db.execute(
        f"INSERT INTO games ({_COLUMNS}) VALUES ({_VALUES}) RETURNING id", vars(game)
    ).fetchone()
    _shelve(db, replace(game, id=number))


def games_of_match(db: Database, match: int) -> list[StoredGame]:
    return _select(db, "match = ?", match)


def game_numbered(db: Database, session: str, number: int) -> StoredGame | None:
    return next(iter(_select(db, "session = ? AND number = ?", session, number)), None)


def count_games(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM games").fetchone()[0])


def reserve_ids(db: Database, games: int, matches: int) -> bool:
    """Set that many ids aside. Returns False if this history has given any out before."""
    if db.execute("SELECT 1 FROM sqlite_sequence WHERE name IN ('games', 'matches')").fetchone():
        return False
    db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?), ('matches', ?)", (games, matches))
    return True


def new_game(db: Database, session: Session, summary: Summary, lineup: Lineup) -> StoredGame:
    """The next game of a lineup, not stored yet."""
    series = FILMED if session.kind is SessionKind.VIDEO else lineup.series
    return StoredGame(
        id=None,
        session=session.id,
        number=summary.game,
        match=matches.match_for(db, series, session.rules),
        place=matches.next_place(db, series),
        swapped=lineup.swapped,
        started=session.moment(summary.start),
        start=summary.start,
        finish=summary.end,
        starred=False,
        players=player_ids(db, lineup.names),
    )


def save_games(
    db: Database,
    session: Session,
    standing: Iterable[Call],
    touched: Collection[int],
    lineup_of: Callable[[int], Lineup],
) -> None:
    """Bring the games whose calls have changed up to date. ``touched`` holds their numbers.

    A game that is left without a play is shelved, in case that is undone.
    """
    summaries = summarise_games((call for call in standing if call.game in touched), session.rules)
    before = [game for number in touched if (game := game_numbered(db, session.id, number))]
    kept = {game.number: game for game in before}
    changed = [game.match for game in before]
    for number in kept.keys() - {summary.game for summary in summaries}:
        _shelve(db, kept.pop(number))
    for summary in summaries:
        game = kept.get(summary.game) or _take_down(db, session.id, summary.game)
        game = game or new_game(db, session, summary, lineup_of(summary.game))
        save_game(db, session, summary, game)
        changed.append(game.match)
    matches.regroup(db, changed)


def save_game(db: Database, session: Session, summary: Summary, game: StoredGame) -> None:
    """Add or update one game. Its match is then for the caller to regroup."""
    _unrate(db, game.id, unless_won_by=summary.winner)
    [saved] = db.execute(
        f"""INSERT INTO games ({_COLUMNS}, result, winner, points, sure_points, rounds)
            VALUES (:id, :session, :number, :match, :place, :swapped, :started, :start, :finish,
                    :starred, :result, :winner, :points, :sure_points, :rounds)
            ON CONFLICT (id) DO UPDATE SET start = :start, finish = :finish, result = :result,
                winner = :winner, points = :points, sure_points = :sure_points, rounds = :rounds
            RETURNING id""",
        vars(replace(game, start=summary.start, finish=summary.end))
        | {
            "result": summary.result and summary.result.kind,
            "winner": summary.winner,
            "points": summary.points,
            "sure_points": summary.sure_points,
            "rounds": summary.moments[-1].round if session.rules.rounds else None,
        },
    ).fetchone()
    db.execute("DELETE FROM seats WHERE game = ?", (saved,))
    for seat, figures in zip(PLAYERS, summary.figures, strict=True):
        who = {"player": game.players[seat - 1], "opponent": game.players[2 - seat]}
        outcome = {"won": summary.winner == seat, "lost": summary.winner == opponent(seat)}
        place = {"game": saved, "seat": seat, "started": game.started, "counted": session.counts}
        insert_seat(db, place | who | outcome | asdict(figures))


def remove_games(db: Database, games: Sequence[StoredGame]) -> None:
    for game in games:
        _remove(db, game)
        db.execute("DELETE FROM shelved_games WHERE id = ?", (game.id,))
    matches.regroup(db, (game.match for game in games))
    drop_gameless(db, {player for game in games for player in game.players})


def star_game(db: Database, game: int | None, starred: bool) -> None:
    db.execute("UPDATE games SET starred = ? WHERE id = ?", (starred, game))


def seat_players(db: Database, game: StoredGame, players: Players) -> None:
    """Its match is then for the caller to regroup."""
    if players == game.players:
        return
    query = "SELECT * FROM seats WHERE game = ? ORDER BY seat"
    seats = db.execute(query, (game.id,)).fetchall()
    db.execute("DELETE FROM seats WHERE game = ?", (game.id,))
    for seat, player, other in zip(seats, players, players[::-1], strict=True):
        insert_seat(db, dict(seat) | {"player": player, "opponent": other})
    drop_gameless(db, game.players)
    _unrate(db, game.id)


def reseat(db: Database, session: Session, game: StoredGame, lineup: Lineup) -> None:
    """Give the game in progress to another lineup. It changes match only if the people changed."""
    seat_players(db, game, player_ids(db, lineup.names))
    match, place = game.match, game.place
    if matches.find_match(db, match).series != lineup.series:
        match = matches.match_for(db, lineup.series, session.rules)
        place = matches.next_place(db, lineup.series)
    db.execute(
        "UPDATE games SET match = ?, place = ?, swapped = ? WHERE id = ?",
        (match, place, lineup.swapped, game.id),
    )
    matches.regroup(db, [game.match, match])


def _select(db: Database, condition: str, *values: object) -> list[StoredGame]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM games WHERE {condition} ORDER BY start", values)
    return [StoredGame(**row, players=seated(db, row["id"])) for row in rows.fetchall()]


def _remove(db: Database, game: StoredGame) -> None:
    _unrate(db, game.id)
    db.execute("DELETE FROM games WHERE id = ?", (game.id,))


def _unrate(db: Database, game: int | None, unless_won_by: int | None = None) -> None:
    query = "SELECT 1 FROM games WHERE id = ? AND rated AND winner IS NOT ?"
    if db.execute(query, (game, unless_won_by)).fetchone():
        forget_ratings(db)


def _shelve(db: Database, game: StoredGame) -> None:
    db.execute(
        f"""INSERT INTO shelved_games ({_COLUMNS}, player_1, player_2)
            SELECT {_COLUMNS}, ?, ? FROM games WHERE id = ?""",
        (*game.players, game.id),
    )
    _remove(db, game)


def _shelved(db: Database, condition: str, *values: object) -> list[StoredGame]:
    games = []
    for row in map(dict, db.execute(f"SELECT * FROM shelved_games WHERE {condition}", values)):
        players = row.pop("player_1"), row.pop("player_2")
        games.append(StoredGame(**row, players=players))
    return games


def _take_down(db: Database, session: str, number: int) -> StoredGame | None:
    game = next(iter(_shelved(db, "session = ? AND number = ?", session, number)), None)
    if game:
        db.execute("DELETE FROM shelved_games WHERE id = ?", (game.id,))
    return game
