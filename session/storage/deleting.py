"""Deleting games, sessions, video and names for good.

The caller holds the session's lock. Each function that deletes media gives the bytes freed.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from referee.errors import InputError
from session.errors import DiskFullError
from session.storage import folders, players
from session.storage.database import Database
from session.storage.entries import Log
from session.storage.erasing import erased, span_of
from session.storage.games import StoredGame, games_in, remove_games
from session.storage.migrating import change_earlier_copies
from session.storage.sessions import has_games, read_entries, read_log, rewrite_entries
from session.storage.store import Store
from session.storage.videos import StoredVideo, recorded, unregister

# For the copies that migrations saved. These suit every format.
_FORGET_SESSION = (
    "DELETE FROM sessions WHERE id = :session",
    """UPDATE players SET name = '', folded = ' ' || id
       WHERE NOT EXISTS (SELECT 1 FROM seats WHERE player = id)""",
)
_FORGET_PLAYER = (
    "UPDATE players SET name = '', folded = ' ' || id WHERE id = :player",
    "DELETE FROM settings WHERE key = 'names'",
)


def remove_session(store: Store, session: str) -> int:
    folder = store.files_of(session)

    def change(db: Database) -> None:
        remove_games(db, games_in(db, session))
        db.execute("DELETE FROM sessions WHERE id = ?", (session,))

    with store.reading() as db:
        videos = [video.path for video in recorded(store, db, session)]
        was_played = has_games(db, session)
    freed = _delete(store, [*videos, *folders.files_named(folder, folders.PICTURE_NAME)], change)
    if was_played:
        forget_in_copies(store, session)
    folders.remove_if_empty(folder)
    return freed


def delete_videos(store: Store, session: str, game: StoredGame | None = None) -> int:
    """A session's video, or one game's."""
    with store.reading() as db:
        videos = _videos_of_game(store, db, game) if game else recorded(store, db, session)
    paths = [video.path for video in videos]
    return _delete(store, paths, lambda db: unregister(db, session, paths))


def delete_game(store: Store, game: StoredGame) -> int:
    with store.reading() as db:
        files = files_of_game(store, db, game)
    freed = _delete(store, files, lambda db: erase_game(db, game, files))
    forget_in_copies(store, game.session)
    return freed


def files_of_game(store: Store, db: Database, game: StoredGame) -> list[Path]:
    span = span_of(read_log(db, game.session), game.number)
    videos = [video.path for video in _videos_of_game(store, db, game)]
    return [*videos, *(store.picture_of(game.session, place) for place in span)]


def erase_game(db: Database, game: StoredGame, files: Sequence[Path]) -> None:
    """The database's part of deleting a game, whose ``files`` are then for the caller to remove."""
    entries = read_entries(db, game.session)
    span = span_of(Log.read(entries), game.number)
    rewrite_entries(db, game.session, entries, list(erased(entries, span)))
    unregister(db, game.session, files)
    remove_games(db, [game])


def forget_in_copies(store: Store, session: str) -> None:
    change_earlier_copies(store.path, _FORGET_SESSION, session=session)


def delete_player(store: Store, player: int) -> None:
    with store.writing() as db:
        players.delete_player(db, player)
    change_earlier_copies(store.path, _FORGET_PLAYER, player=player)
    store.shrink()


def _delete(store: Store, files: Sequence[Path], change: Callable[[Database], None]) -> int:
    """The database goes first, so that a refusal loses nothing. A full disk needs the room."""
    freed = sum(map(folders.size_of, files))
    for path in files:
        _check_not_open(path)
    try:
        with store.writing() as db:
            change(db)
    except DiskFullError:
        folders.remove_files(files)
        with store.writing() as db:
            change(db)
    folders.remove_files(files)
    # The deletion stands, even if its room in the database is given back only later.
    with contextlib.suppress(InputError):
        store.shrink()
    return freed


def _check_not_open(path: Path) -> None:
    """Windows will neither rename nor delete a file that is being watched."""
    try:
        with contextlib.suppress(FileNotFoundError):
            path.rename(path)
    except PermissionError as error:
        raise InputError(
            f"{path} cannot be deleted ({error.strerror}); "
            "close whatever is playing it, and try again."
        ) from error


def _videos_of_game(store: Store, db: Database, game: StoredGame) -> list[StoredVideo]:
    """A file that mostly shows another game too is not among them."""
    games = [*games_in(db, game.session), game]
    videos = recorded(store, db, game.session)
    return [video for video in videos if _games_shown(video, games) == {game.id}]


def _games_shown(video: StoredVideo, games: Sequence[StoredGame]) -> set[int | None]:
    """A file runs a little past its game's ends, so a short overlap is not counted."""
    return {
        game.id
        for game in games
        if 2 * game.overlap(video.start, video.until)
        > min(game.finish - game.start, video.until - video.start)
    }
