"""Finding the copy of speedref that is already running on a data folder."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

from filelock import FileLock

_PATIENCE = 60.0  # seconds for another copy to finish starting, or stopping
_RETRY = 0.1  # seconds


class Instance:
    """The first copy holds a lock, which the system frees if it dies, and posts its port."""

    def __init__(self, folder: Path) -> None:
        self._lock = FileLock(folder / "running.lock", thread_local=False)
        self._posted = folder / "running-port"

    def claim(self) -> bool:
        """Returns False if another copy came first. A folder that cannot be written has none."""
        try:
            self._lock.acquire(timeout=0)
            self.withdraw()
        except OSError as error:
            return not isinstance(error, TimeoutError)
        return True

    def port_of_another(self) -> int | None:
        """Where the copy that came first is, or None if this one is to run."""
        deadline = time.monotonic() + _PATIENCE
        while not self.claim() and time.monotonic() < deadline:
            with contextlib.suppress(OSError, ValueError):
                return int(self._posted.read_text("ascii"))
            time.sleep(_RETRY)
        return None

    def post(self, port: int) -> None:
        if self._lock.is_locked:
            with contextlib.suppress(OSError):
                self._posted.write_text(str(port), "ascii")

    def withdraw(self) -> None:
        if self._lock.is_locked:
            with contextlib.suppress(OSError):
                self._posted.unlink()

    def close(self) -> None:
        self.withdraw()
        self._lock.release()
