"""The data folder: opening its database safely, and where each session's files go."""

from __future__ import annotations

import os
import secrets
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, TypeAlias

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from referee.errors import InputError
from session.errors import UnwritableError
from session.storage.schema import APPLICATION_ID, FORGET_PASSWORDS, MIGRATIONS
from vision.sources.addresses import public_address

_PATIENCE = 10.0  # seconds to wait for another writer
_LOCK_PATIENCE = 0.3  # seconds; another copy that is tidying up holds a lock for less
_CHECKED_BYTES = 64_000_000  # a bigger database is checked as it is read, to keep start-up quick


# Marks a session's folder that was there before the database, which may only have been moved away.
EARLIER_HISTORY = "from-an-earlier-history"

Database: TypeAlias = sqlite3.Connection


def data_folder(chosen: Path | None = None) -> Path:
    return Path(
        chosen or os.environ.get("SPEEDREF_DATA") or user_data_path("speedref", appauthor=False)
    ).expanduser()


def lock_on(folder: Path) -> BaseFileLock:
    return FileLock(folder / "lock", thread_local=False)


class Store:
    """Safe to share between threads and processes: no two uses have one connection at once."""

    def __init__(self, folder: Path, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
        self.folder = folder.absolute()
        self.path = self.folder / "history.sqlite3"
        with self._explained():
            self.folder.mkdir(parents=True, exist_ok=True)
            # While one connection stays open, the others need not rebuild the write-ahead log.
            self._anchor, self._anchor_in_use = self._connect(), threading.Lock()
            try:
                self._prepare(migrations)
            except BaseException:
                self._anchor.close()
                raise

    def close(self) -> None:
        # It stays marked as in use, so a request that is still being served opens its own.
        self._anchor_in_use.acquire(timeout=_PATIENCE)
        self._anchor.close()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with self._explained(), self._connection(_PATIENCE) as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self, patience: float = _PATIENCE) -> Iterator[Database]:
        """One transaction: all of it is stored, or none."""
        with self._explained(), self._connection(patience) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def check_writable(self) -> None:
        """Raises UnwritableError now, sooner than at the first call of a game."""
        with self.writing() as db:
            db.execute("DELETE FROM settings WHERE 0")

    def files_of(self, session: str) -> Path:
        return self.folder / "sessions" / session

    def picture_of(self, session: str, cause: int) -> Path:
        return self.files_of(session) / f"picture-{cause}.jpg"

    def claim(self, session: str) -> BaseFileLock:
        """The sole right to change a session. The system releases it if the process dies."""
        return self._occupy(self.files_of(session))

    @contextmanager
    def scratch(self, prefix: Literal["incoming", "outgoing"]) -> Iterator[Path]:
        """A folder for a file on its way in or out. If the process dies, the next removes it."""
        folder = self.folder / f"{prefix}-{secrets.token_hex(4)}"
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.callback(self._occupy(folder).release)
            yield folder

    def shrink(self) -> None:
        """Give the room of what was deleted back to the disk, unless a reader is in the way."""
        with self._explained(), self._connection(_LOCK_PATIENCE) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _occupy(self, folder: Path) -> BaseFileLock:
        lock = lock_on(folder)
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=_LOCK_PATIENCE)
            except Timeout as error:
                raise InputError(
                    f"Session {folder.name} is still being refereed; "
                    "use the window that is running it."
                ) from error
        return lock

    @contextmanager
    def _connection(self, patience: float) -> Iterator[Database]:
        """The open one if it is free, since a new one must first read the whole schema."""
        with ExitStack() as stack:
            if self._anchor_in_use.acquire(blocking=False):
                stack.callback(self._anchor_in_use.release)
                db = self._anchor
            else:
                db = stack.enter_context(closing(self._connect()))
            stack.callback(db.rollback)
            db.execute(f"PRAGMA busy_timeout = {round(1000 * patience)}")
            yield db

    def _connect(self) -> Database:
        db = sqlite3.connect(
            self.path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False
        )
        try:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA secure_delete = ON")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _prepare(self, migrations: Sequence[Sequence[str]]) -> None:
        db = self._anchor
        version = self._version(db, len(migrations))
        if (
            self.path.stat().st_size < _CHECKED_BYTES
            and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok"
        ):
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        if version == len(migrations):
            return
        self._use_write_ahead_log()
        with self.writing() as writer:
            # Another copy of speedref may have migrated it while this one waited.
            version = self._version(writer, len(migrations))
            if 0 < version < len(migrations):
                self._back_up(version)
            for folder in () if version else self.folder.glob("sessions/*/"):
                (folder / EARLIER_HISTORY).touch()
            _run(writer, [statement for step in migrations[version:] for statement in step])
            writer.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            writer.execute(f"PRAGMA user_version = {len(migrations)}")
        # Rebuilding drops what the old format left in unused pages, and lets the file shrink from
        # now on. A folder with no room for that is as usable without it.
        with suppress(sqlite3.OperationalError):
            _run(db, ["PRAGMA auto_vacuum = FULL", "VACUUM"])
        self.shrink()

    def _back_up(self, version: int) -> None:
        path = self.path.with_suffix(f".format-{version}.sqlite3")
        with closing(sqlite3.connect(path, isolation_level=None)) as backup, self.reading() as db:
            db.backup(backup)
            _run(backup, [*FORGET_PASSWORDS, "VACUUM"])

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for a lock to change the journal mode, so this does."""
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                self._anchor.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _version(self, db: Database, newest: int) -> int:
        query = """SELECT *, (SELECT count(*) FROM sqlite_master)
                   FROM pragma_user_version, pragma_application_id"""
        version, application, tables = db.execute(query).fetchone()
        if version > newest:
            raise InputError(
                f"{self.path} was written by a newer speedref (format {version}) "
                "and is left as it is; "
                "upgrade speedref, or choose another folder with --data-dir."
            )
        if tables and application != APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", None) or error
            raise UnwritableError(
                f"The data folder {self.folder} cannot be written ({cause}); free some space, "
                "or choose another with --data-dir."
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise InputError(
                f"{self.path} is damaged ({error}) and is left as it is; restore a backup, "
                "or move it away to start afresh."
            ) from error


def _run(db: Database, statements: Sequence[str]) -> None:
    db.create_function("without_password", 1, public_address)
    for statement in statements:
        db.execute(statement)
