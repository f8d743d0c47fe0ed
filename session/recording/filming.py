"""What is recorded, and when: the table or the whole picture, and only while people are at it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from referee.events import Pile, Sighting
from session.recording.recorder import Recorder, Shot
from session.storage.sessions import Session
from session.storage.settings import Recording, Settings
from session.storage.store import Store
from vision.frames import Box, Frame
from vision.table import TableWatcher

IDLE = 120.0  # seconds with nothing happening on the piles, after which the players have left
PILES_MARGIN = 0.5  # card lengths round the piles that must be shown
TABLE_MARGIN = 1.25  # card lengths round them that are, so that the box need seldom move


class Filming:
    """``time`` is the session's, here and in every method."""

    def __init__(
        self, store: Store, session: Session, settings: Settings, time: float, lossless: bool
    ) -> None:
        self.trouble: str | None = None
        self._wanted = settings.recording
        self._new_recorder = partial(
            Recorder, store, session, int(settings.video_gigabytes * 1e9), lossless
        )
        self._recorder: Recorder | None = None
        self._box: Box | None = None
        self._time = self._movement_at = self._card_at = time

    @property
    def mode(self) -> Recording:
        """What is being recorded now."""
        idle = self._time - self._movement_at > IDLE
        return "off" if idle or self.trouble else self._wanted

    def note(self, sightings: Iterable[Sighting], time: float) -> None:
        for sighting in sightings:
            self._movement_at = time
            self._card_at = time if sighting.card else self._card_at

    def film(self, frame: Frame, time: float, watcher: TableWatcher, game: int | None) -> None:
        """``game`` is the number of the game that is on, if any."""
        self._time = time
        if self.mode == "off":
            self.close()
            return
        if self._wanted == "table":
            piles = watcher.box_around(frame, Pile, PILES_MARGIN)
            if piles is None:
                return
            if self._box is None or not self._box.contains(piles):
                self._box = watcher.box_around(frame, Pile, TABLE_MARGIN)
        self._recorder = self._recorder or self._new_recorder()
        # A cat on the table wakes the recorder, but only cards make its files worth keeping.
        played = game if time - self._card_at <= IDLE else None
        self._recorder.offer(Shot(replace(frame, time=time), self._box, played))
        self.trouble = self._recorder.trouble

    def close(self) -> None:
        """Finish the file that is being written. Another frame begins a new one."""
        recorder, self._recorder = self._recorder, None
        if recorder:
            recorder.close()
            self.trouble = recorder.trouble
