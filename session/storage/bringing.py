"""Keeping the games of a brought video, so that each game counts once."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from session.errors import Answer, Choice, QuestionError
from session.names import Names
from session.storage import amending, deleting, folders, games, matches
from session.storage.database import Database
from session.storage.duplicates import Copies, find_copies
from session.storage.games import StoredGame
from session.storage.journal import Journal
from session.storage.sessions import SessionKind, has_games
from session.storage.store import Store

_REPLACE = Choice(Answer.REPLACE, "Replace it with this one")
_RESTORE = Choice(Answer.RESTORE, "Restore the missing games")


class DuplicateError(QuestionError):
    """Nothing was kept. ``stored`` is the games that the video shows again."""

    def __init__(self, stored: Sequence[StoredGame], *choices: Choice) -> None:
        super().__init__("This video is in the history already.", *choices)
        self.stored = stored


def keep_video(journal: Journal, answer: Answer | None, is_dated: bool) -> None:
    """Store a journal's games, less those that the history has, or in place of them.

    A video that ``is_dated`` by a person does not take the date of the one that it copies.
    """
    store, session = journal.store, journal.session
    files: list[Path] = []
    with contextlib.ExitStack() as locks, journal.writing() as db:
        copies, own = find_copies(db, session), games.games_in(db, session.id)
        going = _games_to_go(own, copies, answer)
        if session.kind is SessionKind.VIDEO and not is_dated:
            _take_date(db, own, copies)
        if answer is Answer.REPLACE:
            for name in {game.session for game in going}:
                locks.callback(store.claim(name).release)
            _take_names_and_stars(db, own, copies)
        for game in going:
            its_files = deleting.files_of_game(store, db, game)
            deleting.erase_game(db, games.find_game(db, game.id or 0), its_files)
            files += its_files
    folders.remove_files(files)
    for name in {game.session for game in going} - {session.id}:
        _clear_up(store, name)


def fill_in_names(store: Store, stored: Sequence[StoredGame], names: Names) -> None:
    """People often bring a video again because they left the names out the first time."""
    nameless = [game.id for game in stored if game.id and not any(game.players)]
    if any(names) and nameless:
        with store.writing() as db:
            for game in nameless:
                amending.name_players(db, games.find_game(db, game), names)


def _games_to_go(own: list[StoredGame], copies: Copies, answer: Answer | None) -> list[StoredGame]:
    """Raises DuplicateError if nothing is new, or if what is new may have been deleted."""
    if not copies.stored or answer is Answer.REPLACE:
        return copies.stored
    repeated = [game for game in own if game.number in copies.twins]
    if len(repeated) == len(own) or (copies.same_file and not copies.partly_deleted):
        raise DuplicateError(copies.stored, _REPLACE)
    if copies.partly_deleted and answer is not Answer.RESTORE:
        raise DuplicateError(copies.stored, _RESTORE, _REPLACE)
    return repeated


def _take_date(db: Database, own: list[StoredGame], copies: Copies) -> None:
    """A copy's own date is often only that of copying."""
    for game in own:
        if twin := copies.twins.get(game.number):
            amending.date_game(db, game, datetime.fromisoformat(twin.started))
            return


def _take_names_and_stars(db: Database, own: list[StoredGame], copies: Copies) -> None:
    for game in own:
        if twin := copies.twins.get(game.number):
            games.star_game(db, game.id, twin.starred)
            if not any(game.players):
                games.seat_players(db, game, twin.players)
    matches.regroup(db, (game.match for game in games.games_in(db, own[0].session)))


def _clear_up(store: Store, session: str) -> None:
    deleting.forget_in_copies(store, session)
    with store.reading() as db:
        is_empty = not has_games(db, session)
    if is_empty:
        deleting.remove_session(store, session)
