"""The stored videos: which file shows which seconds of a session."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from session.storage.database import Database
from session.storage.entries import Seconds
from session.storage.folders import size_of
from session.storage.store import Store

_NEVER = 1e9  # seconds; later than any session's end


class VideoLine(Struct, frozen=True):
    """``start`` and ``end`` are session times. A file that was never closed has no end."""

    file: str
    start: Seconds
    end: Seconds | None


@dataclass(frozen=True)
class StoredVideo:
    session: str
    path: Path
    start: float
    finish: float | None
    until: float  # its finish, or for a file that was never closed the next one's start
    starred: bool  # it shows part of a starred game

    @property
    def line(self) -> VideoLine:
        return VideoLine(self.path.name, self.start, self.finish)


def register(db: Database, session: str, video: VideoLine) -> None:
    db.execute(
        """INSERT INTO videos VALUES (?, ?, ?, ?)
           ON CONFLICT (session, file) DO UPDATE SET finish = coalesce(excluded.finish, finish)""",
        (session, video.file, video.start, video.end),
    )


def unregister(db: Database, session: str, paths: Iterable[Path]) -> None:
    rows = ((session, path.name) for path in paths)
    db.executemany("DELETE FROM videos WHERE session = ? AND file = ?", rows)


def all_videos(store: Store) -> list[StoredVideo]:
    """Oldest first."""
    with store.reading() as db:
        return _select(store, db, "1 ORDER BY place")


def recorded(store: Store, db: Database, session: str) -> list[StoredVideo]:
    """All that a session has registered, in order, even if a file is empty or has gone."""
    return _select(store, db, "session = ? ORDER BY start", session)


def videos_of(
    store: Store, session: str, start: float = 0, finish: float = _NEVER
) -> list[StoredVideo]:
    """The files that show any of the given stretch, in order."""
    with store.reading() as db:
        condition = "session = ? AND start <= ? AND until >= ? ORDER BY start"
        videos = _select(store, db, condition, session, finish, start)
    return [video for video in videos if size_of(video.path)]


def remove_video(store: Store, session: str, path: Path) -> int:
    """Returns the bytes freed. Raises PermissionError if Windows has it open for a viewer."""
    freed = size_of(path)
    # The file goes first: on a full disk, that makes the room to note it.
    path.unlink(missing_ok=True)
    with store.writing() as db:
        unregister(db, session, [path])
    return freed


def _select(store: Store, db: Database, condition: str, *values: object) -> list[StoredVideo]:
    rows = db.execute(
        f"""WITH spans AS (
                SELECT *, rowid AS place, coalesce(finish, (SELECT min(start) FROM videos
                    WHERE session = v.session AND start > v.start), {_NEVER}) AS until
                FROM videos v)
            SELECT session, file, start, finish, until, EXISTS (
                SELECT 1 FROM games g WHERE g.session = spans.session AND starred
                AND g.finish >= spans.start AND g.start <= until)
            FROM spans WHERE {condition}""",
        values,
    )
    return [StoredVideo(name, store.files_of(name) / file, *rest) for name, file, *rest in rows]
