"""One call as a short captioned MP4."""

from __future__ import annotations

from pathlib import Path

from referee.summary import summarise_games
from session.errors import NotFoundError
from session.names import NOBODY
from session.recording.shots import Shot, write_film
from session.reports.call_words import detail, headline
from session.reports.shown import clock, summary_report
from session.storage.history import names_by_game
from session.storage.sessions import find_session, read_log
from session.storage.store import Store

_BEFORE, _AFTER = 2.5, 1.5  # seconds around the call


def write_clip(store: Store, name: str, number: int, path: Path) -> None:
    """From the recording if there is one, and otherwise with drawn cards."""
    with store.reading() as db:
        session = find_session(db, name)
        log = read_log(db, session.id)
        if log.calls.get(number) not in log.made():
            raise NotFoundError(
                f"Session {session.id} has no call {number}; its replay numbers the calls."
            )
        call = log.calls[number]
        names = names_by_game(db, session.id).get(call.game, NOBODY)
    words = (
        clock(call.time),
        headline(call.kind, call.player, names),
        detail(call.kind, call.reason),
    )
    shot = Shot(max(call.time - _BEFORE, 0), call.time + _AFTER, " · ".join(filter(None, words)))
    standing = (each for each in log.standing() if each.game == call.game)
    games = summarise_games(standing, session.rules)
    moments = summary_report(games[0], names).moments if games else []
    write_film(store, session.id, moments, [shot], path)
