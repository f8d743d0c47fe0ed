"""The latest state of live play, and waiting for it to change."""

from __future__ import annotations

import threading

from msgspec import structs

from session.display.state import LiveState


class Board:
    """The loop posts to it; any thread may wait for a newer state."""

    def __init__(self, state: LiveState) -> None:
        self._state = state
        self._changed = threading.Condition()

    def post(self, state: LiveState) -> None:
        with self._changed:
            self._state = structs.replace(state, version=self._state.version + 1)
            self._changed.notify_all()

    def read(self, after: int | None = None, timeout: float = 0.0) -> LiveState:
        with self._changed:
            self._changed.wait_for(lambda: self._state.version != after, timeout)
            return self._state
