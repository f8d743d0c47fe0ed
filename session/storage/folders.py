"""Folders within the data folder. speedref deletes only what it can prove that it made.

People keep files of their own here, and put back older databases. So a name proves nothing, and
nor does the database's silence. The proof is a marker, which lies in a folder from when speedref
makes it until it holds something worth keeping.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from filelock import BaseFileLock, FileLock

_MARKER = "unsaved-by-speedref"
_LOCK = "lock"
VIDEO_NAME = re.compile(r"video-\d{1,12}\.mp4", re.ASCII)
PICTURE_NAME = re.compile(r"picture-\d{1,9}\.jpg", re.ASCII)
SESSION_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}", re.ASCII)
HALF_WRITTEN_PICTURE = "picture.part"


def lock_on(folder: Path) -> BaseFileLock:
    return FileLock(folder / _LOCK, thread_local=False)


def occupy(folder: Path, patience: float) -> BaseFileLock:
    """Lock a folder, making and marking it if it is new. Raises filelock's Timeout."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = lock_on(folder)
    lock.acquire(timeout=patience)
    if is_new:
        (folder / _MARKER).touch()
    return lock


def is_unsaved(folder: Path) -> bool:
    return os.path.isfile(folder / _MARKER)  # noqa: PTH113 - Path's raises where it may not look


def keep(folder: Path) -> None:
    """From now on, only a person's word deletes what is in it."""
    with contextlib.suppress(OSError):
        (folder / _MARKER).unlink()


def files_named(folder: Path, name: re.Pattern[str]) -> list[Path]:
    return sorted(path for path in folder.glob("*") if name.fullmatch(path.name) and path.is_file())


def remove_files(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)


def remove_if_empty(folder: Path) -> None:
    """A folder that holds anybody else's file stays."""
    with contextlib.suppress(OSError):
        remove_files(folder / name for name in (HALF_WRITTEN_PICTURE, _LOCK, _MARKER))
        folder.rmdir()


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def write_private(path: Path, content: bytes) -> None:
    """Only this user may read it."""
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
