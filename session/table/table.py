"""The live table: one source, watched through one session after another."""

from __future__ import annotations

import logging
import random
import time
from dataclasses import replace
from functools import partial

import numpy as np

from referee.errors import InputError
from referee.events import Kind, Pile
from referee.referee import Referee
from referee.rules import Rules
from referee.state import Phase
from session.opponent.computer import Computer
from session.opponent.skills import Skill
from session.pipeline.awake import Awake
from session.pipeline.refereeing import Refereeing
from session.pipeline.sources import DEMO, PHONE, lasting_name
from session.recording.photo_finish import PhotoFinish
from session.storage.journal import Journal
from session.storage.matches import Lineup, new_series
from session.storage.sessions import Session, SessionKind
from session.storage.settings import Settings
from session.storage.store import Store
from session.table.challenges import Challenge
from vision.frames import Frame
from vision.health import Advice, CameraWatch
from vision.reading.networks import Networks
from vision.sources.addresses import public_address
from vision.sources.feeds import Feed, FileFeed
from vision.table import TableWatcher

_SILENCE = 1.5  # seconds without a frame after which the picture is lost

log = logging.getLogger(__name__)


class Table:
    """Only the loop's thread may change it.

    The people and their match outlast sources and sessions. New rules wait for the next game,
    which then begins a new session.
    """

    def __init__(
        self, store: Store, networks: Networks, settings: Settings, demo_rules: Rules
    ) -> None:
        self.store, self.networks, self.settings = store, networks, settings
        self.series = new_series()
        self.challenge: Challenge | None = None
        self.source: str | None = None
        self.feed: Feed | None = None
        self.frame: Frame | None = None
        self.phone: str | None = None  # the one whose frames are used
        self.looking = False  # the source is shown and judged, but nothing is kept
        self.finished = False  # the source has no more frames
        self.dismissed: int | None = None  # the number of a game whose result is no longer shown
        self.alerts: dict[str, str] = {}
        self.photo_finish = PhotoFinish()
        self.refereeing = Refereeing(TableWatcher(networks), Referee(settings.rules))
        self.unsaved: list[Journal] = []  # ended sessions that still wait for room on the disk
        self.rules_changed_at = 0.0  # on the session's clock
        self._demo_rules, self._side_series = demo_rules, new_series()
        self._camera, self._awake = CameraWatch(), Awake()
        self._frame_at = time.monotonic()

    @property
    def is_simulated(self) -> bool:
        return self.source == DEMO

    @property
    def rules(self) -> Rules:
        """Those of the next game."""
        if self.is_simulated:
            return self._demo_rules
        return self.challenge.rules(self.settings) if self.challenge else self.settings.rules

    @property
    def lineup(self) -> Lineup:
        if self.challenge:
            return Lineup(self.challenge.names(self.settings), self._side_series)
        series = self._side_series if self.is_simulated else self.series
        return Lineup(self.settings.names, series, self.settings.swapped)

    @property
    def in_game(self) -> bool:
        return self.refereeing.state.in_game and not self.finished

    @property
    def in_play(self) -> bool:
        """Whether a game is on that is more than its starting cards."""
        return self.in_game and self.refereeing.has_play()

    def is_watching(self, source: str) -> bool:
        """A page knows a stream's address only without its password."""
        own = self.source
        return own is not None and lasting_name(source) in (own, public_address(own))

    @property
    def has_camera(self) -> bool:
        """Whether another source would take the picture away from people who may be playing."""
        unclaimed = self.source == PHONE and self.phone is None
        return self.feed is not None and not (self.finished or self.is_simulated or unclaimed)

    def admits_phone(self, phone: str) -> bool:
        """The first phone to send a frame is the camera, until another is let take over."""
        self.phone = self.phone or phone
        return self.phone == phone

    def watch(self, source: str, feed: Feed, looking: bool = False) -> None:
        """Go over to another source, in a new session."""
        self.close()
        self.source, self.feed, self.frame, self.looking = lasting_name(source), feed, None, looking
        self._camera, self.phone = CameraWatch(), None
        self._awake.renew()
        self.finished, self._frame_at, self._side_series = False, time.monotonic(), new_series()
        self.alerts.pop("source", None)
        self.refereeing = Refereeing(self.new_watcher(), Referee(self.rules))
        self.next_session()

    def face(self, challenge: Challenge | None) -> None:
        """Play the computer from now on, or with None each other. The people's match waits."""
        if challenge != self.challenge:
            keep_the_deal = not self.in_play
            self.challenge, self._side_series = challenge, new_series()
            self.next_session(keep_the_deal)

    def new_match(self) -> None:
        """Whoever is at the table begins afresh with their next game."""
        if self.lineup.series == self.series:
            self.series = new_series()
        self._side_series = new_series()

    def next_session(self, keep_the_deal: bool = True) -> None:
        """Go on watching in a new session, which takes over the cards of a game that has begun."""
        old = self.refereeing
        # A game whose video has ended cannot go on, and stays where it is stored.
        carried = old.this_deal() if keep_the_deal and not self.finished else []
        if old.journal and old.state.game and self.in_game and carried:
            old.journal.disown(old.state.game.number)
        self._leave(old)
        self.sit(
            Refereeing(old.watcher, self._new_journal() or Referee(self.rules), old.offset),
            old.time,
        )
        self.refereeing.catch_up(carried)
        # Cards that were played while looking may only have been a check of the seats.
        if old.journal is None and self.refereeing.journal and self.refereeing.state.game:
            self.refereeing.journal.disown(self.refereeing.state.game.number)

    def sit(self, refereeing: Refereeing, time: float) -> None:
        self.refereeing, self.photo_finish, self.dismissed = refereeing, PhotoFinish(), None
        refereeing.time = self.rules_changed_at = time
        refereeing.record(self.settings)
        if (challenge := self.challenge) and not self.looking:
            seed = random.getrandbits(64) if challenge.seed is None else challenge.seed
            refereeing.computer = Computer(refereeing, partial(self._skill, challenge), seed)

    def change(self, settings: Settings) -> None:
        """New names apply at once, and new rules from the next game."""
        old, self.settings, refereeing = self.settings, settings, self.refereeing
        game, journal = refereeing.state.game, refereeing.journal
        if (old.recording, old.video_gigabytes) != (settings.recording, settings.video_gigabytes):
            refereeing.record(settings)
        if old.piles != settings.piles and self.frame:
            self._pin(self.frame)
        if journal and journal.lineup != self.lineup:
            journal.lineup = self.lineup
            # A game that only waits to be told its winner was played in the old seats.
            if game and self.in_game and refereeing.state.phase is not Phase.ASKING:
                journal.reseat(game.number)
        if old.rules != settings.rules:
            self.rules_changed_at = refereeing.time
        self.follow_rules()

    def follow_rules(self) -> None:
        """A game that was played before the rules changed keeps its session until the next deal."""
        refereeing = self.refereeing
        if refereeing.referee.rules == self.rules:
            return
        if refereeing.has_play():
            began = min(call.time for call in refereeing.calls())
            if began <= self.rules_changed_at or not self.in_game:
                return
        self.next_session()

    def dismiss_result(self) -> None:
        """Show the table as it is set for the next game, not as the last one left it."""
        game = self.refereeing.state.game
        if game and not self.in_game:
            self.dismissed = game.number

    def step(self, patience: float) -> bool:
        """Referee the next frame, if one comes in time. Returns whether there is news."""
        feed, news = self.feed, False
        if feed is None or self.finished:
            time.sleep(patience)
        elif frame := feed.take(patience):
            news = self._see(frame)
        elif feed.ended:
            self.finished = news = True
            self.refereeing.finish()
            self._awake.release()
        elif time.monotonic() - self._frame_at > _SILENCE and not isinstance(feed, FileFeed):
            self.refereeing.lose_picture()
        return news

    def save(self) -> bool:
        """Write what is new, or what could not be written before. Returns whether there was any."""
        journals = [*self.unsaved, self.refereeing.journal]
        written = [journal for journal in journals if journal and journal.try_to_write()]
        for journal in written:
            if journal in self.unsaved:
                self.unsaved.remove(journal)
                journal.close()
        return bool(written)

    def close(self) -> None:
        """Stop watching. A session that could not be written is left in ``unsaved``."""
        if not self.finished:
            self.refereeing.finish()
        self._leave(self.refereeing)
        if self.feed:
            self.feed.close()
        self._awake.release()

    def advice(self) -> list[Advice]:
        watching = self.feed and not self.finished
        return self.refereeing.watcher.advice() + self._camera.advice() if watching else []

    def new_watcher(self) -> TableWatcher:
        return TableWatcher(self.networks, self.feed is not None and self.feed.may_freeze)

    def _see(self, frame: Frame) -> bool:
        first, self.frame, self._frame_at = self.frame is None, frame, time.monotonic()
        if first and self.is_watching(self.settings.source or ""):
            self._pin(frame)
        computer = self.refereeing.computer
        said = computer.news if computer else None
        changes = self.refereeing.see(frame)
        for change in changes:
            if change.call.kind in (Kind.FOUL, Kind.LATE) and not change.withdrawn:
                self.photo_finish.want(change.call)
        self._camera.see(frame)
        if changes:
            self._awake.renew()
            self.follow_rules()
        if box := self.refereeing.watcher.box_around(frame, Pile, 1.0):
            self.photo_finish.keep(
                replace((self.refereeing.shown or frame).cropped(box), time=self.refereeing.time)
            )
        return bool(changes) or (computer is not None and computer.news != said)

    def _skill(self, challenge: Challenge) -> Skill:
        with self.store.reading() as db:
            return challenge.skill(db, self.settings)

    def _pin(self, frame: Frame) -> None:
        if self.settings.piles is None:
            self.refereeing.watcher.unpin()
        else:
            left, right = np.array(self.settings.piles) * [frame.width, frame.height]
            self.refereeing.watcher.pin(left, right)

    def _new_journal(self) -> Journal | None:
        if self.feed is None or self.looking:
            return None
        kind = SessionKind.COMPUTER if self.challenge else SessionKind.LIVE
        kind = SessionKind.DEMO if self.is_simulated else kind
        session = Session.begin(kind, self.feed.name, self.rules, self.refereeing.time)
        if self.challenge:
            session = replace(session, opponent=self.challenge.opponent)
        self.alerts.pop("storage", None)
        try:
            return Journal(self.store, session, self.lineup)
        except InputError as error:
            self.alerts["storage"] = f"{error} Refereeing goes on, but nothing is kept."
            return None

    def _leave(self, refereeing: Refereeing) -> None:
        refereeing.close_video()
        if journal := refereeing.journal:
            try:
                journal.write()
                journal.close()
            except InputError as error:
                log.warning("%s", error)
                journal.trouble = f"{error} The last game is saved as soon as it can be."
                self.unsaved.append(journal)
