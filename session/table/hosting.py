"""Keeping an evening going: the draw follows the results, and the camera's table the draw."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from msgspec import structs

from session.evenings.draw import redraw
from session.evenings.evening import Pairing
from session.names import Names
from session.storage import evenings
from session.storage.database import Database
from session.storage.evenings import StoredEvening
from session.storage.games import game_numbered
from session.storage.head_starts import cards_for
from session.storage.matches import new_series
from session.table.table import Table

_FORGOTTEN = timedelta(hours=12)  # with no result; later games are not that evening's
_PATIENCE = 0.5  # seconds that live play will wait for another writer


def follow_evening(table: Table) -> StoredEvening | None:
    """Bring the draw and the seats up to date. Gives the evening that is on, if one is."""
    with table.store.reading() as db:
        stored = tonight(table, db)
    if stored and (_is_forgotten(stored) or redraw(stored.evening) != stored.evening):
        with table.store.writing(_PATIENCE) as db:
            stored = _draw(table, db)
    _follow_draw(table, stored)
    return stored


def tonight(table: Table, db: Database) -> StoredEvening | None:
    """The evening that is on, with the pairing marked whose cards are on the camera's table."""
    stored = evenings.running_evening(db)
    session, game = table.pipeline.session, table.pipeline.refereeing.state.game
    if not (stored and session and game and table.people_are_playing):
        return stored
    live = game_numbered(db, session, game.number)
    playing = {n for n, games in stored.games.items() if live and games[-1].id == live.id}
    pairings = tuple(
        replace(each, in_play=True) if each.number in playing else each
        for each in stored.evening.pairings
    )
    return replace(stored, evening=replace(stored.evening, pairings=pairings))


def at_the_camera(table: Table, stored: StoredEvening) -> Pairing | None:
    series = table.setup.series
    return next(
        (each for each in stored.evening.playable if stored.series_of(each) == series), None
    )


def seat(table: Table, stored: StoredEvening, pairing: Pairing) -> None:
    """Each of the two brings their own head start."""
    settings = table.setup.settings
    names = _seats(stored, pairing, settings.names)
    with table.store.reading() as db:
        cards = cards_for(db, names, sum(settings.rules.cards))
    if names != settings.names:
        settings = structs.replace(
            settings, names=names, rules=replace(settings.rules, cards=cards)
        )
    series = stored.series_of(pairing)
    table.adopt(replace(table.setup, settings=settings, series=series, drawn=True))


def _draw(table: Table, db: Database) -> StoredEvening | None:
    stored = tonight(table, db)
    if stored is None:
        return None
    if _is_forgotten(stored):
        evenings.end_evening(db, stored)
        return None
    evening = redraw(stored.evening)
    evenings.save_evening(db, stored, evening)
    return replace(stored, evening=evening)


def _is_forgotten(stored: StoredEvening) -> bool:
    return datetime.now(UTC) - datetime.fromisoformat(stored.touched) > _FORGOTTEN


def _follow_draw(table: Table, stored: StoredEvening | None) -> None:
    """A pair who have begun a match come first. Nobody is moved in mid-game."""
    if table.setup.challenge or (stored and at_the_camera(table, stored)):
        return
    waiting = sorted(stored.evening.playable, key=lambda each: not each.begun) if stored else []
    if stored and table.people_are_playing:
        sitting = {*table.setup.settings.names} - {None}
        waiting = [each for each in waiting if sitting <= {*stored.names_of(each)}]
    if stored and waiting:
        seat(table, stored, waiting[0])
    elif table.setup.drawn and not table.people_are_playing:
        table.adopt(replace(table.setup, series=new_series(), drawn=False))


def _seats(stored: StoredEvening, pairing: Pairing, now: Names) -> Names:
    """Whoever stays keeps their seat, even if they were taken for the loser at first."""
    one, two = stored.names_of(pairing)
    results = stored.evening.results
    last = stored.deciders[results[-1].number] if results else None
    if last and not last.typed and {*now} != {one, two} and {last.one, last.two} & pairing.players:
        now = stored.name_of(last.one), stored.name_of(last.two)
    return (two, one) if now[0] == two or now[1] == one else (one, two)
