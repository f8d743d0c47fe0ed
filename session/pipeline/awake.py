"""Keeping the computer from sleeping while people play, since nobody touches it."""

from __future__ import annotations

import logging
import threading
import time

import wakepy

_BETWEEN_GAMES = 300.0  # seconds after the last sign of play; long enough to shuffle and deal

log = logging.getLogger(__name__)


class Awake:
    """The hold is taken on a thread of its own, because asking the system can take a while."""

    def __init__(self, linger: float = _BETWEEN_GAMES) -> None:
        self._linger, self._until = linger, 0.0
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def renew(self) -> None:
        """Say that play is going on."""
        with self._changed:
            self._until = time.monotonic() + self._linger
            if self._thread is None:
                self._thread = threading.Thread(target=self._hold, name="awake", daemon=True)
                self._thread.start()

    def release(self) -> None:
        with self._changed:
            self._until, thread = 0.0, self._thread
            self._changed.notify()
        if thread:
            thread.join(1)

    def _hold(self) -> None:
        with wakepy.keep.running(on_fail="pass") as mode:
            if not mode.active:
                log.info("This system offers no way to keep it from sleeping")
            with self._changed:
                while (left := self._until - time.monotonic()) > 0:
                    self._changed.wait(left)
                self._thread = None
