"""Correcting and deleting, the same for the session at the live table and for a stored one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from referee.errors import InputError
from referee.events import Command
from session.reports.review import about_game
from session.storage import deleting
from session.storage.games import Game
from session.storage.journal import Journal, reopened
from session.storage.store import Store

if TYPE_CHECKING:  # the command line edits with no table, and should not wait for vision to load
    from session.table.table import Table


class Editor:
    """Edits the sessions of a store. For the one at ``table``, use it on the loop's thread."""

    def __init__(self, store: Store, table: Table | None = None) -> None:
        self._store, self._table = store, table

    def correct(self, session: str, command: Command, game: Game | None = None) -> None:
        """With ``game``, a command that names no call is about that game."""
        with self._journal(session) as journal:
            if game:
                command = about_game(command, journal.referee, game.number)
            if table := self._table_with(session):
                table.refereeing.obey(command)
            else:
                journal.feed(replace(command, time=journal.time))

    def delete_game(self, game: Game) -> int:
        """Returns the bytes of video and pictures that were freed, as each deletion does."""
        self._stop_filming(game.session, game)
        with self._journal(game.session) as journal:
            freed = journal.delete_game(game)
        self._store.shrink()
        return freed

    def delete_videos(self, session: str, game: Game | None = None) -> int:
        if table := self._table_with(session):
            table.refereeing.close_video()
            return deleting.delete_videos(self._store, session, game)
        lock = self._store.claim(session)
        try:
            return deleting.delete_videos(self._store, session, game)
        finally:
            lock.release()

    def delete_session(self, session: str) -> int:
        self._stop_filming(session)
        if table := self._table_with(session):
            table.next_session()
        self._store.claim(session).release()
        freed = deleting.remove_session(self._store, session)
        self._store.shrink()
        return freed

    def _stop_filming(self, session: str, game: Game | None = None) -> None:
        table = self._table_with(session)
        if table is None:
            return
        current = table.refereeing.state.game
        if current and table.in_play and (game is None or game.number == current.number):
            raise InputError("That game is still being played; end it first.")
        table.refereeing.close_video()

    def _table_with(self, session: str) -> Table | None:
        journal = self._table and self._table.refereeing.journal
        return self._table if journal and journal.session.id == session else None

    @contextlib.contextmanager
    def _journal(self, session: str) -> Iterator[Journal]:
        table = self._table_with(session)
        if table and table.refereeing.journal:
            yield table.refereeing.journal
        else:
            with reopened(self._store, session) as journal:
                yield journal
