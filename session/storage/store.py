"""The data folder: its database, and where each session's files go."""

from __future__ import annotations

import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, Timeout
from platformdirs import user_data_path

from referee.errors import InputError
from session.storage.database import PATIENCE, Database, connect, explained
from session.storage.folders import occupy
from session.storage.migrating import Migrations, prepare
from session.storage.schema import MIGRATIONS

_MOMENT = 0.3  # seconds; another copy that is tidying up holds a lock for less


def data_folder(chosen: Path | None = None) -> Path:
    return Path(
        chosen or os.environ.get("SPEEDREF_DATA") or user_data_path("speedref", appauthor=False)
    ).expanduser()


class Store:
    """Safe to share between threads and processes: no two uses have one connection at once.

    One that is ``alone`` opens even on a full disk, but serves only one use at a time.
    """

    def __init__(
        self, folder: Path, migrations: Migrations = MIGRATIONS, alone: bool = False
    ) -> None:
        self.folder = folder.absolute()
        self.path = self.folder / "history.sqlite3"
        with explained(self.path):
            self.folder.mkdir(parents=True, exist_ok=True)
            # While one connection stays open, the others need not rebuild the write-ahead log.
            self._anchor, self._anchor_in_use = connect(self.path, alone), threading.Lock()
            try:
                prepare(self._anchor, self.path, migrations)
            except BaseException:
                self._anchor.close()
                raise

    def close(self) -> None:
        # It stays marked as in use, so a request that is still being served opens its own.
        self._anchor_in_use.acquire(timeout=PATIENCE)
        self._anchor.close()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """The history as it is at one moment, whatever is written meanwhile."""
        with explained(self.path), self._connection(PATIENCE) as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self, patience: float = PATIENCE) -> Iterator[Database]:
        """One transaction: all of it is stored, or none."""
        with explained(self.path), self._connection(patience) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def check_writable(self) -> None:
        """Raises UnwritableError now, sooner than at the first call of a game."""
        with self.writing(_MOMENT) as db:
            db.execute("DELETE FROM settings WHERE 0")

    def files_of(self, session: str) -> Path:
        return self.folder / "sessions" / session

    def picture_of(self, session: str, cause: int) -> Path:
        return self.files_of(session) / f"picture-{cause}.jpg"

    def claim(self, session: str, patience: float = _MOMENT) -> BaseFileLock:
        """The sole right to change a session. The system releases it if the process dies."""
        with explained(self.path):
            try:
                return occupy(self.files_of(session), patience)
            except Timeout as error:
                raise InputError(
                    f"Session {session} is still being refereed; use the window that is running it."
                ) from error

    @contextmanager
    def scratch(self, prefix: Literal["incoming", "outgoing"]) -> Iterator[Path]:
        """A folder for a file on its way in or out. If the process dies, the next removes it."""
        folder = self.folder / f"{prefix}-{secrets.token_hex(8)}"
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            with explained(self.path):
                stack.callback(occupy(folder, _MOMENT).release)
            yield folder

    def shrink(self) -> None:
        """Give the room of what was deleted back to the disk, unless a reader is in the way."""
        with explained(self.path), self._connection(_MOMENT) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _connection(self, patience: float) -> Iterator[Database]:
        """The open one if it is free, since a new one must first read the whole schema."""
        with ExitStack() as stack:
            if self._anchor_in_use.acquire(blocking=False):
                stack.callback(self._anchor_in_use.release)
                db = self._anchor
            else:
                db = stack.enter_context(closing(connect(self.path)))
            stack.callback(db.rollback)
            db.execute(f"PRAGMA busy_timeout = {round(1000 * patience)}")
            yield db
