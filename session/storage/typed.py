"""Results that were typed in, from a table with no camera. Each is a session with no cards."""

from __future__ import annotations

from dataclasses import replace

from referee.errors import InputError
from referee.events import Action, Kind
from referee.rules import Rules
from referee.summary import Figures, Summary, summarise_games
from session.storage import games
from session.storage.database import Database
from session.storage.entries import CallEntry, CommandEntry, Log, Player, WithdrawalEntry
from session.storage.games import StoredGame
from session.storage.matches import SINGLE, Lineup
from session.storage.sessions import (
    Session,
    SessionKind,
    append_entries,
    find_session,
    has_session,
    insert_session,
    read_log,
)

_REASON = "The result was typed in"
_NO_FIGURES = Figures(0, 0, 0, None, None, None, 0)
_NO_CARDS = Summary(
    game=0,
    start=0,
    end=0,
    result=None,
    counts_known=True,
    points=None,
    figures=(_NO_FIGURES, _NO_FIGURES),
    moments=(),
    fouls=(),
    doubts=(),
    missed_plays=(),
)


def summaries_of(session: Session, log: Log, only: int | None = None) -> list[Summary]:
    """The games of a stored session of any kind, or ``only`` the one of that number."""
    standing = [call for call in log.standing() if only in (None, call.game)]
    if session.kind is not SessionKind.TYPED:
        return summarise_games(standing, session.rules)
    return [replace(_NO_CARDS, result=win) for win in standing[-1:]]


def add_result(db: Database, lineup: Lineup, winner: Player, rules: Rules) -> None:
    """It is a match of its own, whatever the length of the table's."""
    session = _new_session(db, replace(rules, match=SINGLE))
    insert_session(db, session)
    summary = _enter(db, session, winner)
    game = games.new_game(db, session, summary, lineup)
    games.save_game(db, session, summary, game)


def change_result(db: Database, game: StoredGame, action: Action, winner: int | None) -> None:
    if action is not Action.WINNER or winner is None:
        raise InputError("That result was typed in; only its winner can be changed.")
    session = find_session(db, game.session)
    games.save_game(db, session, _enter(db, session, 1 if winner == 1 else 2), game)


def _new_session(db: Database, rules: Rules) -> Session:
    """Many results may come in one second, and an id has only so many endings."""
    session = Session.begin(SessionKind.TYPED, "typed", rules)
    return _new_session(db, rules) if has_session(db, session.id) else session


def _enter(db: Database, session: Session, winner: Player) -> Summary:
    log = read_log(db, session.id)
    said = CommandEntry(0, Action.WINNER, player=winner)
    withdrawals = [WithdrawalEntry(call.id) for call in log.standing()]
    cause, number = len(log.events), len(log.calls) + 1
    win = CallEntry(Kind.WIN, 0, _REASON, 0, cause, player=winner, id=number)
    append_entries(db, session.id, [said, *withdrawals, win])
    return summaries_of(session, read_log(db, session.id))[0]
