"""Correcting and deleting, the same for the session at the live table and for a stored one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from referee.errors import InputError
from referee.events import Command
from session.reports.review import about_game
from session.storage import deleting, typed
from session.storage.excerpts import Wanted
from session.storage.games import StoredGame, games_in
from session.storage.journal import Journal, reopened
from session.storage.sessions import SessionKind, find_session
from session.storage.store import Store

if TYPE_CHECKING:  # the command line edits with no camera, and should not wait for vision to load
    from session.pipeline.pipeline import Pipeline


class Editor:
    """Edits one session. Give it the ``live`` pipeline if that is refereeing the session."""

    def __init__(self, store: Store, session: str, live: Pipeline | None = None) -> None:
        self._store, self._session, self._live = store, session, live

    def correct(self, command: Command, game: StoredGame | None = None) -> None:
        """With ``game``, a command that names no call is about that game."""
        if self._is_typed():
            with self._store.writing() as db:
                [game] = games_in(db, self._session)
                typed.change_result(db, game, command.action, command.player)
            return
        with self._journal(Wanted(command.call, game.number if game else None)) as journal:
            if game:
                command = about_game(command, journal.referee, game.number)
            if self._live:
                self._live.refereeing.obey(command)
            else:
                journal.feed(replace(command, time=journal.time))

    def delete_game(self, game: StoredGame) -> int:
        """Returns the bytes of video and pictures that were freed, as each deletion does."""
        if self._is_typed():
            return self.delete_session()
        self._stop_filming(game)
        with self._journal() as journal:
            return journal.delete_game(game)

    def delete_videos(self, game: StoredGame | None = None) -> int:
        if self._live:
            self._live.refereeing.close_video()
            return deleting.delete_videos(self._store, self._session, game)
        lock = self._store.claim(self._session)
        try:
            return deleting.delete_videos(self._store, self._session, game)
        finally:
            lock.release()

    def delete_session(self) -> int:
        self._stop_filming()
        if self._live:
            self._live.next_session()
        self._store.claim(self._session).release()
        return deleting.remove_session(self._store, self._session)

    def _is_typed(self) -> bool:
        if self._live:
            return False
        with self._store.reading() as db:
            return find_session(db, self._session).kind is SessionKind.TYPED

    def _stop_filming(self, game: StoredGame | None = None) -> None:
        if self._live is None:
            return
        current = self._live.refereeing.state.game
        if current and self._live.in_play and (game is None or game.number == current.number):
            raise InputError("That game is still being played; end it first.")
        self._live.refereeing.close_video()

    @contextlib.contextmanager
    def _journal(self, only: Wanted | None = None) -> Iterator[Journal]:
        if self._live and self._live.refereeing.journal:
            yield self._live.refereeing.journal
        else:
            with reopened(self._store, self._session, only) as journal:
                yield journal
