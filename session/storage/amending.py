"""What people say of stored games afterwards: who played, and when."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from referee.errors import InputError
from session.names import Names
from session.storage import games, matches, players
from session.storage.database import Database
from session.storage.games import StoredGame
from session.storage.ladder import forget_ratings
from session.storage.sessions import SessionKind, find_session, insert_session

_EARLIEST_YEAR = 2000  # an earlier date is a clock that was never set


def name_players(db: Database, game: StoredGame, names: Names) -> None:
    """Say who sat where. A deleted player has no name to give, and stays where one is blank."""
    if find_session(db, game.session).opponent:
        names = names[0], None
    named = players.player_ids(db, names)
    deleted = [player if players.is_deleted(db, player) else None for player in game.players]
    changed_seats = any(
        new and new == old for new, old in zip(named, game.players[::-1], strict=True)
    )
    if changed_seats:
        deleted.reverse()
    games.seat_players(db, game, (named[0] or deleted[0], named[1] or deleted[1]))
    matches.regroup(db, [game.match])


def date_game(db: Database, game: StoredGame, started: datetime) -> None:
    """Say when a brought video's game began. The video's other games move with it."""
    session = find_session(db, game.session)
    if session.kind is not SessionKind.VIDEO:
        raise InputError("Only the date of a brought video can be changed.")
    session = replace(session, started=started - timedelta(seconds=game.start))
    insert_session(db, session)
    moved = games.games_in(db, session.id)
    for each in moved:
        moment = session.moment(each.start)
        db.execute("UPDATE games SET started = ? WHERE id = ?", (moment, each.id))
        db.execute("UPDATE seats SET started = ? WHERE game = ?", (moment, each.id))
    forget_ratings(db)
    matches.regroup(db, (each.match for each in moved))


def checked_date(moment: datetime) -> datetime:
    """One with no time zone is in local time."""
    now = datetime.now(UTC)
    if not _EARLIEST_YEAR <= moment.year <= now.year + 1 or moment.astimezone() > now:
        raise InputError(f"A game's date must lie between the year {_EARLIEST_YEAR} and now.")
    return moment.astimezone()


def merge_players(db: Database, player: int, into: int) -> None:
    players.merge_players(db, player, into)
    matches.regroup_games_of(db, into)
