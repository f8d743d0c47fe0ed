"""The evening's part of the live state."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass

from referee.errors import InputError
from session.reports.evenings import EveningReport, evening_report
from session.storage.evenings import StoredEvening, evening_with_key
from session.table.hosting import at_the_camera, follow_evening
from session.table.table import Table


@dataclass(frozen=True)
class ShownEvening:
    stored: StoredEvening
    report: EveningReport


class Tonight:
    """The evening that is on. One that has just ended stays on the screens until the next game."""

    def __init__(self, table: Table) -> None:
        self.shown: ShownEvening | None = None  # any thread may read it
        self._table = table
        self._followed: object = None

    def follow(self, asked: bool) -> None:
        """Unless a person has ``asked`` for something, only a game's start or end matters."""
        table, refereeing = self._table, self._table.pipeline.refereeing
        game, journal = refereeing.state.game, refereeing.journal
        is_behind = bool(journal and journal.is_behind)
        now = (refereeing, game and (game.number, game.result), table.people_are_playing, is_behind)
        if asked or now != self._followed:
            # The journal reports a database in trouble, and the next call tries again.
            with contextlib.suppress(InputError):
                self._read()
                self._followed = now

    def _read(self) -> None:
        table = self._table
        running = follow_evening(table)
        stored = running or self._just_ended()
        camera = at_the_camera(table, running) if running else None
        self.shown = ShownEvening(stored, evening_report(stored, camera)) if stored else None

    def _just_ended(self) -> StoredEvening | None:
        table, shown = self._table, self.shown
        if shown is None or (shown.stored.ended and table.pipeline.in_play):
            return None
        with table.store.reading() as db:
            return evening_with_key(db, shown.stored.key)
