"""Connecting to SQLite, and saying in plain words why that failed."""

from __future__ import annotations

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from referee.errors import InputError
from session.errors import BusyError, DiskFullError, UnwritableError

PATIENCE = 10.0  # seconds to wait for another writer
_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)

Database: TypeAlias = sqlite3.Connection


def connect(path: Path, alone: bool = False) -> Database:
    """A connection that is ``alone`` shuts all others out, and so needs no file to meet them in."""
    db = sqlite3.connect(path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)
    try:
        db.row_factory = sqlite3.Row
        if alone:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
    except sqlite3.Error:
        db.close()
        raise
    return db


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of the database at ``path``, and of its folder, into InputError."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise _unwritable(path.parent, error) from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise InputError(
            f"{path} is damaged ({error}) and is left as it is; "
            "move it away, and then restore a backup or start afresh."
        ) from error


def _unwritable(folder: Path, error: Exception) -> UnwritableError:
    code = getattr(error, "sqlite_errorcode", None)
    cause = getattr(error, "strerror", None) or error
    problem = f"The data folder {folder} cannot be written ({cause})"
    if code == sqlite3.SQLITE_BUSY:
        return BusyError(f"{problem}; close the program that is using it.")
    is_full = code in _FULL or getattr(error, "errno", None) == errno.ENOSPC
    kind = DiskFullError if is_full else UnwritableError
    return kind(f"{problem}; free some space, or choose another data folder.")
