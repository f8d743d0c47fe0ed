"""Keeping the stored video under its cap, and the disk from filling up."""

from __future__ import annotations

import contextlib
import shutil
import time

from referee.errors import InputError
from session.storage.folders import size_of
from session.storage.store import Store
from session.storage.videos import StoredVideo, all_videos, remove_video

_RESERVE = 100_000_000  # bytes left free for the database and the rest of the computer
_STILL_WRITING = 120.0  # seconds; an unfinished file touched this lately is in use


def check_space(store: Store) -> None:
    if shutil.disk_usage(store.folder).free < _RESERVE:
        raise InputError("the disk is full")


def enforce_cap(store: Store, cap: int) -> None:
    """Remove the oldest videos until all fit in ``cap`` bytes, sparing those of starred games."""
    videos = all_videos(store)
    total = sum(size_of(video.path) for video in videos)
    for video in videos:
        # Windows keeps a file while it is being watched; a newer one goes instead.
        with contextlib.suppress(PermissionError, FileNotFoundError):
            if total > cap and not video.starred and not _in_use(video):
                total -= remove_video(store, video.session, video.path)


def _in_use(video: StoredVideo) -> bool:
    return video.finish is None and time.time() - video.path.stat().st_mtime < _STILL_WRITING
