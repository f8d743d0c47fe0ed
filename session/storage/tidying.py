"""Clearing up after a process that was killed, and finding video that the history has lost."""

from __future__ import annotations

import contextlib
import os
import shutil
from pathlib import Path

from referee.errors import InputError
from session.storage import folders
from session.storage.deleting import remove_session
from session.storage.duplicates import was_brought
from session.storage.sessions import has_games
from session.storage.store import Store

# What a running copy holds, or what cannot be removed now, waits for the next start.
_REASONS_TO_WAIT = (InputError, OSError)


def tidy(store: Store) -> None:
    """Remove half-received files, and sessions that came to no game."""
    for folder in filter(folders.is_unsaved, store.folder.glob("sessions/*")):
        with contextlib.suppress(*_REASONS_TO_WAIT):
            _tidy_session(store, folder)
    scratch = (*store.folder.glob("incoming-*"), *store.folder.glob("outgoing-*"))
    for folder in filter(folders.is_unsaved, scratch):
        with contextlib.suppress(*_REASONS_TO_WAIT):
            folders.lock_on(folder).acquire(timeout=0).lock.release()
            shutil.rmtree(folder)


def stray_videos(store: Store) -> list[Path]:
    """Recordings that the history does not know, as after an older one was put back."""
    with store.reading() as db:
        rows = db.execute(
            """SELECT session, file FROM videos WHERE session IN
               (SELECT session FROM games UNION SELECT session FROM shelved_games)"""
        )
        known = {store.files_of(session) / file for session, file in rows}
        return [
            path
            for path in sorted(store.folder.glob("sessions/*/video-*.mp4"))
            if path not in known
            and folders.SESSION_NAME.fullmatch(path.parent.name)
            and not folders.is_unsaved(path.parent)
            and os.access(path, os.R_OK)
            and path.is_file()
            and not was_brought(db, path)
        ]


def _tidy_session(store: Store, folder: Path) -> None:
    with folders.lock_on(folder).acquire(timeout=0):
        with store.reading() as db:
            was_saved = has_games(db, folder.name)
        if was_saved or not folders.is_unsaved(folder):
            folders.keep(folder)
            return
        folders.remove_files(folders.files_named(folder, folders.VIDEO_NAME))
        remove_session(store, folder.name)
    # Windows cannot remove a folder while its lock is held.
    folders.remove_if_empty(folder)
