"""Refereeing a brought video in the background, one at a time, giving way to live play."""

from __future__ import annotations

import contextlib
import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct, structs

from referee.errors import InputError
from referee.rules import Rules
from session.names import Names
from session.replaying import Saving, replay_video
from session.storage.history import games_of_session
from session.storage.store import Store
from vision.reading.networks import Networks
from vision.videos import Video

_REST = 1.5  # during a live game, the job rests this many times as long as it works
_LONGEST_REST = 0.2  # seconds
_SEEN_BEFORE = "This video is in the history already, so it was not added again."

log = logging.getLogger(__name__)


class _CancelledError(Exception):
    pass


@dataclass(frozen=True)
class Job:
    """How a brought video is to be refereed. ``slowed`` is as for :class:`Video`."""

    name: str
    rules: Rules
    names: Names
    slowed: float | None = None


class UploadStatus(Struct, frozen=True):
    """``progress`` runs from 0 to 1."""

    state: Literal["idle", "working", "done", "failed", "cancelled"]
    name: str | None = None
    progress: float = 0.0
    games: list[int] = []
    duplicate: bool = False
    note: str | None = None
    error: str | None = None


@contextlib.contextmanager
def received(store: Store, body: IO[bytes]) -> Iterator[Path]:
    """A request's body, as a file in the data folder."""
    with store.scratch("incoming") as folder:
        try:
            with (folder / "file").open("wb") as file:
                shutil.copyfileobj(body, file)
        except OSError as error:
            raise InputError(
                f"The file could not be received ({error.strerror or error}); "
                "free some space and try again."
            ) from error
        yield folder / "file"


class Uploads:
    def __init__(self, store: Store, networks: Networks, game_is_on: Callable[[], bool]) -> None:
        self.status = UploadStatus("idle")
        self._store, self._networks, self._game_is_on = store, networks, game_is_on
        self._cancelled = threading.Event()
        self._busy = threading.Lock()

    def start(self, body: IO[bytes], job: Job) -> None:
        if not self._busy.acquire(blocking=False):
            raise InputError("Another video is being refereed; wait for it, or cancel it.")
        cleanup = contextlib.ExitStack()
        try:
            self._cancelled.clear()
            path = cleanup.enter_context(received(self._store, body))
        except BaseException:
            self._busy.release()
            raise
        self.status = UploadStatus("working", job.name)
        arguments = (path, job, cleanup)
        threading.Thread(target=self._run, args=arguments, name="upload", daemon=True).start()

    def cancel(self) -> None:
        """Returns once the job has stopped and left nothing behind."""
        self._cancelled.set()
        if self._busy.acquire(timeout=10):
            self._busy.release()

    def _run(self, path: Path, job: Job, cleanup: contextlib.ExitStack) -> None:
        try:
            with cleanup:
                outcome = self._referee(path, job)
        except _CancelledError:
            outcome = UploadStatus("cancelled", job.name)
        except InputError as error:
            outcome = UploadStatus("failed", job.name, error=str(error))
        except Exception as error:
            log.exception("Refereeing %r failed", job.name)
            text = f"{job.name} could not be refereed: {error!r}. The log has the details."
            outcome = UploadStatus("failed", job.name, error=text)
        self.status = outcome
        self._busy.release()

    def _referee(self, path: Path, job: Job) -> UploadStatus:
        woke_at = time.monotonic()

        def progress(seconds: float) -> None:
            nonlocal woke_at
            worked = time.monotonic() - woke_at
            if self._cancelled.wait(
                min(worked * _REST, _LONGEST_REST) if self._game_is_on() else 0
            ):
                raise _CancelledError
            woke_at = time.monotonic()
            share = min(seconds / video.duration, 1) if video.duration else 0
            self.status = structs.replace(self.status, progress=round(share, 3))

        with Video(path, job.name, job.slowed) as video:
            saving = Saving(self._store, job.names, path)
            replayed = replay_video(video, self._networks, job.rules, progress, saving)
        with self._store.reading() as db:
            games = [game.id for game in games_of_session(db, replayed.session or "")]
        note = _SEEN_BEFORE if replayed.duplicate else replayed.note
        return UploadStatus("done", job.name, 1.0, games, replayed.duplicate, note)
