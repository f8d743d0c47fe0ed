"""Refereeing brought videos in the background, in turn, giving way to live play."""

from __future__ import annotations

import contextlib
import itertools
import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct, structs

from referee.errors import InputError
from referee.rules import Rules
from session.errors import Choice
from session.replaying import Saving, replay_video
from session.storage.history import games_of_session
from session.storage.store import Store
from vision.reading.letters import Letters
from vision.reading.networks import Networks
from vision.videos import Video

_REST = 1.5  # during a live game, the job rests this many times as long as it works
_LONGEST_REST = 0.2  # seconds
_STOPPING = 10.0  # seconds that a cancelled job is waited for
_REMEMBERED = 50  # finished jobs, for a page that is loaded afresh
_SEEN_BEFORE = "This video is in the history already, so it was not added. It can replace that one."

log = logging.getLogger(__name__)


class _CancelledError(Exception):
    pass


@dataclass(frozen=True)
class Job:
    """How a brought video is to be refereed and kept. ``slowed`` is as for :class:`Video`."""

    name: str
    rules: Rules
    saving: Saving
    slowed: float | None = None
    letters: Letters | None = None


class UploadStatus(Struct, frozen=True):
    """``progress`` runs from 0 to 1. A ``duplicate`` may be sent again with one of ``answers``."""

    state: Literal["idle", "working", "done", "failed", "cancelled"]
    id: int = 0
    name: str | None = None
    queued: bool = False
    progress: float = 0.0
    games: list[int] = []
    duplicate: bool = False
    answers: list[Choice] = []
    note: str | None = None
    error: str | None = None


@dataclass
class _Upload:
    job: Job
    status: UploadStatus
    path: Path
    cleanup: contextlib.ExitStack
    cancelled: threading.Event = field(default_factory=threading.Event)
    done: Future[None] = field(default_factory=Future)

    def tell(self, **news: object) -> None:
        self.status = structs.replace(self.status, **news)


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
    """The queue is here and not in the page, so that it outlasts a reload."""

    def __init__(self, store: Store, networks: Networks, game_is_on: Callable[[], bool]) -> None:
        self._store, self._networks, self._game_is_on = store, networks, game_is_on
        self._uploads: list[_Upload] = []
        self._ids = itertools.count(1)
        self._adding = threading.Lock()
        self._worker = ThreadPoolExecutor(1, "upload")

    def statuses(self) -> list[UploadStatus]:
        """Oldest first."""
        return [upload.status for upload in self._uploads]

    def add(self, body: IO[bytes], job: Job) -> UploadStatus:
        cleanup = contextlib.ExitStack()
        path = cleanup.enter_context(received(self._store, body))
        with self._adding:
            status = UploadStatus("working", next(self._ids), job.name, queued=True)
            upload = _Upload(job, status, path, cleanup)
            upload.done = self._worker.submit(self._run, upload)
            forgotten = [each for each in self._uploads if each.done.done()][:-_REMEMBERED]
            self._uploads = [*(each for each in self._uploads if each not in forgotten), upload]
        return status

    def cancel(self, only: int | None = None) -> None:
        """One job, or all. Returns once they have stopped and left nothing behind."""
        chosen = [each for each in self._uploads if only in (None, each.status.id)]
        for upload in reversed(chosen):
            upload.cancelled.set()
            if upload.done.cancel():
                upload.cleanup.close()
                upload.tell(state="cancelled", queued=False)
        wait([each.done for each in chosen if not each.done.cancelled()], _STOPPING)

    def _run(self, upload: _Upload) -> None:
        upload.tell(queued=False)
        try:
            with upload.cleanup:
                self._referee(upload)
            upload.tell(state="done", progress=1.0)
        except _CancelledError:
            upload.tell(state="cancelled")
        except InputError as error:
            upload.tell(state="failed", error=str(error))
        except Exception:
            log.exception("Refereeing %r failed", upload.job.name)
            text = f"{upload.job.name} could not be refereed. The log has the details."
            upload.tell(state="failed", error=text)

    def _referee(self, upload: _Upload) -> None:
        job, woke_at = upload.job, time.monotonic()

        def progress(seconds: float) -> None:
            nonlocal woke_at
            rest = min((time.monotonic() - woke_at) * _REST, _LONGEST_REST)
            if upload.cancelled.wait(rest if self._game_is_on() else 0):
                raise _CancelledError
            woke_at = time.monotonic()
            share = min(seconds / video.duration, 1) if video.duration else 0
            upload.tell(progress=round(share, 3))

        with Video(upload.path, job.name, job.slowed) as video:
            saving = replace(job.saving, file=upload.path)
            replayed = replay_video(video, self._networks, job.rules, progress, saving, job.letters)
        with self._store.reading() as db:
            games = [game.id for game in games_of_session(db, replayed.session or "")]
        note = _SEEN_BEFORE if replayed.duplicate else replayed.note
        answers = list(replayed.choices)
        upload.tell(games=games, duplicate=replayed.duplicate, answers=answers, note=note)
