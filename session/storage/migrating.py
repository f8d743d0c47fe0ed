"""Bringing a database up to today's format, and the copies that are saved before that."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from referee.errors import InputError
from session.storage.database import PATIENCE, Database, connect
from session.storage.schema import APPLICATION_ID, FORGET_SECRETS
from session.storage.streams import remember_stream
from vision.sources.addresses import public_address

_CHECKED_BYTES = 64_000_000  # a bigger database is checked as it is read, to keep start-up quick
_APPLICATION_ID_AT = slice(68, 72)  # bytes of a database's header

Migrations = Sequence[Sequence[str]]


def prepare(db: Database, path: Path, migrations: Migrations) -> None:
    """Check the database at ``path``, and migrate it in one transaction if it is old or new."""
    newest = len(migrations)
    version = _version(db, path, newest)
    is_small = path.stat().st_size < _CHECKED_BYTES
    if is_small and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's integrity check")
    if version == newest:
        return
    _use_write_ahead_log(db)
    db.execute("BEGIN IMMEDIATE")
    # Another copy of speedref may have migrated it while this one waited.
    version = _version(db, path, newest)
    if 0 < version < newest:
        _save_copy(path, version)
        _move_stream_out(db, path.parent)
    for step in migrations[version:]:
        _run(db, step)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {newest}")
    db.execute("COMMIT")
    change_earlier_copies(path, [*FORGET_SECRETS, "VACUUM"])
    # Rebuilding drops what the old format left in unused pages, and lets the file shrink from
    # now on. A folder with no room for that is as usable without it.
    with suppress(sqlite3.OperationalError):
        _run(db, ["PRAGMA auto_vacuum = FULL", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"])


def change_earlier_copies(path: Path, statements: Sequence[str], **values: object) -> None:
    """What is to be forgotten must leave the copies too. One that cannot be changed is removed."""
    for copy in filter(_is_a_history, path.parent.glob(f"{path.stem}.format-[0-9].sqlite3")):
        try:
            with closing(connect(copy, alone=True)) as db:
                _run(db, statements, **values)
        except sqlite3.DatabaseError:
            copy.unlink()


def _is_a_history(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return int.from_bytes(file.read(100)[_APPLICATION_ID_AT]) == APPLICATION_ID
    return False


def _save_copy(path: Path, version: int) -> None:
    """A file that has the copy's name already is left as it is."""
    copy = path.with_suffix(f".format-{version}.sqlite3")
    if copy.exists():
        return
    try:
        with closing(sqlite3.connect(copy)) as target, closing(connect(path)) as source:
            source.backup(target)
    except BaseException:
        copy.unlink(missing_ok=True)
        raise


def _move_stream_out(db: Database, folder: Path) -> None:
    """Formats 1 and 2 kept a stream's whole address in the database."""
    query = """SELECT json_extract(value, '$') FROM settings
               WHERE key = 'source' AND instr(value, '://') AND NOT instr(value, '=***')"""
    for (address,) in db.execute(query).fetchall():
        remember_stream(folder, address)


def _use_write_ahead_log(db: Database) -> None:
    """SQLite does not wait for a lock to change the journal mode, so this does."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _version(db: Database, path: Path, newest: int) -> int:
    query = """SELECT *, (SELECT count(*) FROM sqlite_master)
               FROM pragma_user_version, pragma_application_id"""
    version, application, tables = db.execute(query).fetchone()
    if version > newest:
        raise InputError(
            f"{path} was written by a newer speedref (format {version}) and is left as it is; "
            "upgrade speedref, or choose another data folder."
        )
    if tables and application != APPLICATION_ID:
        raise sqlite3.DatabaseError("it belongs to another program")
    return int(version)


def _run(db: Database, statements: Iterable[str], **values: object) -> None:
    db.create_function("public_address", 1, public_address)
    for statement in statements:
        db.execute(statement, values).fetchall()
