"""A session that is open for more events: the live table's, or a stored one being corrected."""

from __future__ import annotations

import contextlib
import logging
import math
import time
from collections.abc import Iterator

from filelock import BaseFileLock

from referee.errors import InputError
from referee.events import LANDINGS, Change, Event, Kind, known_at
from referee.referee import Referee
from session.errors import UnwritableError
from session.storage import deleting, folders, games
from session.storage.database import PATIENCE, Database
from session.storage.entries import Entry, to_entry
from session.storage.excerpts import Wanted
from session.storage.history import last_lineup
from session.storage.matches import Lineup
from session.storage.sessions import (
    Session,
    append_entries,
    find_session,
    has_games,
    insert_session,
    read_log,
)
from session.storage.store import Store

_PATIENCE = 0.5  # seconds that live play will wait for another writer
_RETRY = 3.0  # seconds between attempts while the folder cannot be written
PLAYED = LANDINGS - {Kind.FLIP}

log = logging.getLogger(__name__)


class Journal:
    """Holds a session's lock and its referee, and keeps the history in step with the calls.

    What cannot be written is kept and tried again, with ``trouble`` set.
    """

    def __init__(self, store: Store, session: Session, lineup: Lineup) -> None:
        self.store, self.session, self.lineup = store, session, lineup
        self.referee = Referee(session.rules)
        self.trouble: str | None = None
        self._lock: BaseFileLock | None = None
        self._unwritten: list[Entry] = []
        self._touched: set[int] = set()
        self._lineups: dict[int, Lineup] = {}  # of unwritten games, as they were at the first play
        self._reseated: set[int] = set()
        self._left_behind: int | None = (
            None  # a game that goes on, though the next people are named
        )
        self._disowned: dict[int, float] = {}
        self._retry_at = 0.0
        with contextlib.suppress(UnwritableError):  # the first write says so, and tries again
            self._claim()

    @classmethod
    def take_up(cls, store: Store, name: str, only: Wanted | None = None) -> Journal:
        """A stored session, ready for more events, or ``only`` for corrections of one game."""
        with store.reading() as db:
            session = find_session(db, name)
            journal = cls(store, session, last_lineup(db, session.id))
        try:
            journal._claim()
            journal._restore(only)
        except BaseException:
            journal._release()
            raise
        return journal

    @property
    def is_behind(self) -> bool:
        return bool(self._unwritten or self._reseated)

    @property
    def time(self) -> float:
        """When the latest event became known."""
        return max(map(known_at, self.referee.events), default=0.0)

    def feed(self, event: Event) -> list[Change]:
        logged = len(self.referee.events)
        changes = self.referee.feed(event)
        amended = self.referee.amended
        if len(self.referee.events) > logged:
            self._unwritten += map(
                to_entry, [self.referee.events[-1], *changes, *map(Change, amended)]
            )
        self._touched |= {call.game for call in amended}
        for call in (change.call for change in changes):
            self._touched.add(call.game)
            if call.kind in PLAYED:
                self._lineups.setdefault(call.game, self.lineup)
                if call.time > self._disowned.get(call.game, math.inf):
                    del self._disowned[call.game]
        return changes

    def reseat(self, lineup: Lineup, number: int) -> None:
        """The lineup applies to this game too, unless others have played in it: it stays theirs."""
        was_played = any(c.game == number and c.kind in PLAYED for c in self.referee.standing())
        if was_played and lineup.replaces_somebody_of(self.lineup):
            self._left_behind = number
        self.lineup = lineup
        if number != self._left_behind:
            self._lineups[number] = lineup
            self._reseated.add(number)

    def disown(self, number: int) -> None:
        """Leave a game out of the history, unless a card is played in it from now on."""
        self._disowned[number] = self.time

    def delete_game(self, game: games.StoredGame) -> int:
        """Returns the bytes of video and pictures that were freed."""
        self.write()
        freed = deleting.delete_game(self.store, game)
        self._restore()
        return freed

    def write(self, patience: float = PATIENCE) -> None:
        """Store what is new, or raise InputError."""
        if self.is_behind:
            with self.writing(patience):
                pass

    @contextlib.contextmanager
    def writing(self, patience: float = PATIENCE) -> Iterator[Database]:
        """Store what is new, in one transaction with whatever the caller does."""
        self._claim()
        if self._lineups.keys() - self._disowned.keys():
            folders.keep(self.store.files_of(self.session.id))
        with self.store.writing(patience) as db:
            self._save(db)
            yield db
        self._unwritten, self._touched, self._lineups, self._reseated = [], set(), {}, set()
        self.trouble = None

    def try_to_write(self) -> bool:
        """Returns whether anything was written."""
        if not self.is_behind or time.monotonic() < self._retry_at:
            return False
        try:
            self.write(_PATIENCE)
        except InputError as error:
            log.warning("%s", error)
            self.trouble = (
                f"{error} Refereeing goes on, and the calls are saved as soon as they can be."
            )
            self._retry_at = time.monotonic() + _RETRY
        return not self.is_behind

    def close(self, discard: bool = False) -> None:
        """Let the session go. One with no game in it is removed."""
        self._release()
        # What cannot be removed now is cleared up by the next start.
        with contextlib.suppress(InputError):
            with self.store.reading() as db:
                is_kept = has_games(db, self.session.id) and not discard
            if not is_kept:
                deleting.remove_session(self.store, self.session.id)

    def _save(self, db: Database) -> None:
        session, lineups = self.session, self._lineups
        insert_session(db, session)
        append_entries(db, session.id, self._unwritten)
        if touched := self._touched - self._disowned.keys():
            standing = self.referee.standing()
            games.save_games(db, session, standing, touched, lambda n: lineups.get(n, self.lineup))
        for number in self._reseated:
            if game := games.game_numbered(db, session.id, number):
                games.reseat(db, session, game, lineups[number])

    def _claim(self) -> None:
        self._lock = self._lock or self.store.claim(self.session.id)

    def _release(self) -> None:
        if self._lock:
            self._lock.release()

    def _restore(self, only: Wanted | None = None) -> None:
        with self.store.reading() as db:
            self.referee = read_log(db, self.session.id, only).referee(self.session.rules)


@contextlib.contextmanager
def reopened(store: Store, name: str, only: Wanted | None = None) -> Iterator[Journal]:
    """A stored session, for one change."""
    with contextlib.closing(Journal.take_up(store, name, only)) as journal:
        yield journal
        journal.write()
