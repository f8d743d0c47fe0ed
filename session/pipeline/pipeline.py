"""Frames in, calls logged: one source, watched through one session after another."""

from __future__ import annotations

import contextlib
import logging
import random
import time
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from referee.errors import InputError
from referee.events import Change, Kind, Pile, Sighting, View
from referee.referee import Referee
from referee.state import Phase
from referee.summary import summarise_games
from session.opponent.computer import Computer
from session.pipeline.awake import Awake
from session.pipeline.brief import Brief
from session.pipeline.refereeing import Refereeing, shifted
from session.pipeline.watching import Watching
from session.recording.photo_finish import PhotoFinish
from session.storage.journal import Journal
from session.storage.sessions import Session
from session.storage.store import Store
from vision.frames import Frame
from vision.quality.advice import Advice
from vision.quality.inspector import Inspector
from vision.reading.networks import Networks
from vision.reading.signs import DeckLetters
from vision.sources.feeds import Feed
from vision.table import TableWatcher

_PHOTO_MARGIN = 1.0  # card lengths round the piles in a photo finish
_GAMES_A_SESSION = 10  # a session's log stays in memory, so a long evening is several

log = logging.getLogger(__name__)


class Pipeline:
    """Only the loop's thread may call it. New rules wait for the next game and a new session."""

    def __init__(self, store: Store, networks: Networks, brief: Brief) -> None:
        self.watching: Watching | None = None
        self.refereeing = Refereeing(TableWatcher(networks), Referee(brief.rules))
        self.photo_finish = PhotoFinish()
        self._store, self._networks, self._brief = store, networks, brief
        self._unsaved: list[Journal] = []  # ended sessions that still wait for room on the disk
        self._rules_changed_at = 0.0  # on the session's clock
        self._is_pinned = False
        self._awake = Awake()

    @property
    def has_ended(self) -> bool:
        """Whether the source has no more frames."""
        return self.watching is not None and self.watching.ended

    @property
    def is_running(self) -> bool:
        return self.watching is not None and not self.watching.ended

    @property
    def in_game(self) -> bool:
        return self.refereeing.state.in_game and not self.has_ended

    @property
    def in_play(self) -> bool:
        """Whether a game is on that is more than its starting cards."""
        return self.in_game and self.refereeing.has_play()

    @property
    def session(self) -> str | None:
        return self.refereeing.journal.session.id if self.refereeing.journal else None

    @property
    def storage_trouble(self) -> str | None:
        journal = next(iter(self._unsaved), self.refereeing.journal)
        return journal.trouble if journal else None

    @property
    def advice(self) -> Advice | None:
        return self.refereeing.watcher.advice() if self.is_running else None

    def watch(self, feed: Feed | None, brief: Brief) -> None:
        """Go over to another source, or to none, in a new session."""
        self._stop()
        self.watching, self._brief = Watching(feed) if feed else None, brief
        self._awake.renew()
        self.refereeing = Refereeing(self._new_watcher(), Referee(brief.rules))
        self.next_session()

    def follow(self, brief: Brief) -> None:
        """New names apply at once, and new rules from the next game."""
        old, self._brief = self._brief, brief
        recording = brief.settings.recording, brief.settings.video_gigabytes
        if recording != (old.settings.recording, old.settings.video_gigabytes):
            self.refereeing.record(brief.settings)
        self.refereeing.watcher.letters.chosen = brief.letters
        if old.piles != brief.piles:
            self._is_pinned = False
        if old.rules != brief.rules:
            self._rules_changed_at = self.refereeing.time
        self._follow_lineup()
        self._follow_rules()

    def next_session(self, brief: Brief | None = None, keep_the_deal: bool = True) -> None:
        """Go on watching in a new session, which takes over the cards of a game that has begun."""
        old, self._brief = self.refereeing, brief or self._brief
        # A game whose video has ended cannot go on, and stays where it is stored.
        carried = old.this_deal() if keep_the_deal and not self.has_ended else []
        if old.journal and old.state.game and self.in_game and carried:
            old.journal.disown(old.state.game.number)
        self._leave(old)
        listener = self._new_journal() or Referee(self._brief.rules)
        new = self._begin(Refereeing(old.watcher, listener, old.offset), old.time)
        new.catch_up(carried)
        # Cards that were played while looking may only have been a check of the seats.
        if old.journal is None and new.journal and new.state.game:
            new.journal.disown(new.state.game.number)

    def resume(self, journal: Journal, brief: Brief) -> None:
        """Carry a stored session on, with all that was seen since the restart.

        The time in between counts as a lost picture.
        """
        fresh, last, self._brief = self.refereeing, journal.time, brief
        elapsed = (datetime.now(UTC) - journal.session.started).total_seconds()
        offset = max(elapsed - fresh.time, last + 1)
        resumed = Refereeing(fresh.watcher, journal, round(offset + fresh.offset, 3))
        self._begin(resumed, round(fresh.time + offset, 3))
        self._rules_changed_at = last
        self._follow_lineup()
        for pile in Pile:
            resumed.feed(Sighting(last, pile, View.LOST))
        resumed.catch_up(shifted(event, offset) for event in fresh.referee.events)
        self._follow_rules()
        fresh.close_video()
        if fresh.journal:
            games = summarise_games(fresh.referee.standing(), fresh.referee.rules)
            fresh.journal.close(discard=not any(game.result for game in games))

    def step(self, patience: float) -> bool:
        """Referee the next frame, if one comes in time. Returns whether there is news."""
        watching = self.watching
        if watching is None or watching.ended:
            time.sleep(patience)
            return False
        if frame := watching.next_frame(patience):
            return self._see(watching, frame)
        if watching.ended:
            self.refereeing.finish()
            self._awake.release()
        elif watching.is_silent:
            self.refereeing.lose_picture()
        return watching.ended

    def save(self) -> bool:
        """Write what is new, or what could not be written before. Returns whether there was any."""
        journals = [*self._unsaved, self.refereeing.journal]
        written = [journal for journal in journals if journal and journal.try_to_write()]
        for journal in written:
            if journal in self._unsaved:
                self._unsaved.remove(journal)
                journal.close()
        return bool(written)

    def look_afresh(self) -> None:
        """After a fault, which counts as a lost picture."""
        if self.watching:
            self.watching.frame = None
        try:
            self.refereeing.lose_picture()
        finally:
            self.refereeing.watcher = self._new_watcher()

    def close(self) -> None:
        """Raises InputError if there are calls that cannot be saved."""
        self._stop()
        try:
            for journal in self._unsaved:
                with contextlib.closing(journal):
                    journal.write()
        except InputError as error:
            raise InputError(
                f"The latest calls could not be saved, and are lost. {error}"
            ) from error

    def _see(self, watching: Watching, frame: Frame) -> bool:
        if not self._is_pinned:
            self._pin(frame)
        computer = self.refereeing.computer
        said = computer.news if computer else None
        changes = self.refereeing.see(frame)
        if inspector := self.refereeing.watcher.inspector:
            watching.feed.stops_down = inspector.dimmer.stops
        self._photograph(frame, changes)
        if changes:
            self._awake.renew()
            self._follow_rules()
            if self._is_session_full():
                self.next_session()
        return bool(changes) or (computer is not None and computer.news != said)

    def _is_session_full(self) -> bool:
        """True at the deal after its last game. The computer's deck belongs to its session."""
        if self.refereeing.computer or not self.in_game or self.refereeing.has_play():
            return False
        games = {call.game for call in self.refereeing.referee.standing()}
        return len(games) > _GAMES_A_SESSION

    def _photograph(self, frame: Frame, changes: list[Change]) -> None:
        for change in changes:
            if change.call.kind in (Kind.FOUL, Kind.LATE) and not change.withdrawn:
                self.photo_finish.want(change.call)
        if box := self.refereeing.watcher.box_around(frame, Pile, _PHOTO_MARGIN):
            shown = (self.refereeing.shown or frame).cropped(box)
            self.photo_finish.keep(replace(shown, time=self.refereeing.time))

    def _pin(self, frame: Frame) -> None:
        self._is_pinned = True
        if self._brief.piles is None:
            self.refereeing.watcher.unpin()
        else:
            left, right = np.array(self._brief.piles) * [frame.width, frame.height]
            self.refereeing.watcher.pin(left, right)

    def _follow_lineup(self) -> None:
        journal, state = self.refereeing.journal, self.refereeing.state
        if journal is None or journal.lineup == self._brief.lineup:
            return
        # A game that only waits to be told its winner was played in the old seats.
        if state.game and self.in_game and state.phase is not Phase.ASKING:
            journal.reseat(self._brief.lineup, state.game.number)
        else:
            journal.lineup = self._brief.lineup

    def _follow_rules(self) -> None:
        """A game that was played before the rules changed keeps its session until the next deal."""
        if self.refereeing.referee.rules == self._brief.rules:
            return
        if self.refereeing.has_play():
            began = min(call.time for call in self.refereeing.calls())
            if began <= self._rules_changed_at or not self.in_game:
                return
        self.next_session()

    def _begin(self, refereeing: Refereeing, time: float) -> Refereeing:
        self.refereeing, self.photo_finish = refereeing, PhotoFinish()
        refereeing.watcher.letters.chosen = self._brief.letters
        refereeing.time = self._rules_changed_at = time
        refereeing.record(self._brief.settings)
        if (seat := self._brief.computer) and self._brief.kind:
            seed = random.getrandbits(64) if seat.seed is None else seat.seed
            refereeing.computer = Computer(refereeing, seat.skill, seed, self._for_beginners)
        return refereeing

    def _for_beginners(self) -> bool:
        return self._brief.settings.voice == "beginner"

    def _new_watcher(self) -> TableWatcher:
        self._is_pinned = self._brief.piles is None
        if self.watching is None:
            return TableWatcher(self._networks)
        feed = self.watching.feed
        letters = DeckLetters(self._brief.letters, self._brief.expected_letters)
        return TableWatcher(self._networks, feed.may_freeze, letters, Inspector(feed.may_darken))

    def _new_journal(self) -> Journal | None:
        brief = self._brief
        if self.watching is None or brief.kind is None:
            return None
        source, now = self.watching.feed.name, self.refereeing.time
        opponent = brief.computer.opponent if brief.computer else None
        session = replace(Session.begin(brief.kind, source, brief.rules, now), opponent=opponent)
        return Journal(self._store, session, brief.lineup)

    def _stop(self) -> None:
        if not self.has_ended:
            self.refereeing.finish()
        self._leave(self.refereeing)
        if self.watching:
            self.watching.feed.close()
        self._awake.release()

    def _leave(self, refereeing: Refereeing) -> None:
        refereeing.close_video()
        if journal := refereeing.journal:
            try:
                journal.write()
                journal.close()
            except InputError as error:
                log.warning("%s", error)
                journal.trouble = f"{error} The last game is saved as soon as it can be."
                self._unsaved.append(journal)
