"""The one place where the set-up changes."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec import structs

from referee.errors import InputError
from referee.rules import Rules
from session.opponent.skills import Skill
from session.pipeline.brief import Brief, ComputerSeat
from session.pipeline.pipeline import Pipeline
from session.pipeline.refereeing import Refereeing
from session.pipeline.sources import PHONE, Source, SourceKind
from session.storage.database import Database
from session.storage.journal import Journal
from session.storage.sessions import SessionKind
from session.storage.settings import Settings, load_settings, save_changes
from session.storage.store import Store
from session.storage.streams import remember_stream
from session.table.challenges import Challenge
from session.table.setup import Setup
from vision.reading.letters import Letters
from vision.reading.networks import Networks
from vision.sources.feeds import Feed

Write = Callable[[Database], None]  # what a change means for the history


class Table:
    """Holds the set-up, and keeps the pipeline and the saved settings in step with it.

    Only the loop's thread may change it. Whatever can fail is done first, so a change that is
    refused has changed nothing.
    """

    def __init__(
        self,
        store: Store,
        networks: Networks,
        rules: Rules | None = None,
        letters: Letters | None = None,
    ) -> None:
        """``rules`` and ``letters`` stand in for the saved ones, and are not saved.

        The demo is played by those rules too.
        """
        self.store = store
        self._saved = load_settings(store)  # as this copy last read or wrote them
        settings = structs.replace(
            self._saved, rules=rules or self._saved.rules, letters=letters or self._saved.letters
        )
        camera = Source.recall(settings.source, store.folder) if settings.source else None
        self._setup = Setup(settings, rules or Rules(), camera=camera)
        self.pipeline = Pipeline(store, networks, self._brief())
        self._dismissed: tuple[Refereeing, int] | None = None

    @property
    def setup(self) -> Setup:
        return self._setup

    @property
    def has_camera(self) -> bool:
        """Whether another source would take the picture away from people who may be playing."""
        setup, watching = self._setup, self.pipeline.watching
        if watching and setup.source == PHONE:
            return setup.phone is not None and not watching.is_deserted
        return self.pipeline.is_running and not setup.is_demo

    @property
    def people_are_playing(self) -> bool:
        """Whether two people are in the middle of a game that counts."""
        return self.pipeline.in_play and self._setup.kind is SessionKind.LIVE

    @property
    def shows_result(self) -> bool:
        """False once people have moved on from the last game, and set the table for the next."""
        refereeing = self.pipeline.refereeing
        game = refereeing.state.game
        return game is None or self.pipeline.in_game or self._dismissed != (refereeing, game.number)

    def dismiss_result(self) -> None:
        game = self.pipeline.refereeing.state.game
        if game and not self.pipeline.in_game:
            self._dismissed = self.pipeline.refereeing, game.number

    def adopt(self, new: Setup, write: Write | None = None) -> None:
        """Change anything but the source."""
        old = self._setup
        self._save(new, write)
        if _is_another_opponent(old, new):
            self.pipeline.next_session(self._brief(), keep_the_deal=not self.pipeline.in_play)
        elif new.kind != old.kind:
            self.pipeline.next_session(self._brief())
        else:
            self.pipeline.follow(self._brief())

    def switch(self, new: Setup, write: Write | None = None, feed: Feed | None = None) -> None:
        """Open the set-up's source afresh, unless its ``feed`` is given."""
        feed = feed or (new.source.open() if new.source else None)
        try:
            self._save(new, write)
        except BaseException:
            if feed:
                feed.close()
            raise
        source = new.source
        if source and source.kind is SourceKind.STREAM and source.saved == new.settings.source:
            remember_stream(self.store.folder, source.address)
        self.pipeline.watch(feed, self._brief())

    def resume(self, new: Setup, journal: Journal) -> None:
        """Carry on in a stored session. Its rules may have been a flag's, and are not saved."""
        people = structs.replace(new.settings, rules=self._setup.settings.rules)
        self._save_settings(people, None)
        self._setup = new
        self.pipeline.resume(journal, self._brief())

    def remember_letters(self) -> None:
        """Those that vision has worked out are expected next time. The demo's deck is nobody's."""
        setup, seen = self._setup, self.pipeline.refereeing.watcher.letters.worked_out
        if seen and seen != setup.settings.letters_seen and not setup.is_demo:
            settings = structs.replace(setup.settings, letters_seen=seen)
            with contextlib.suppress(InputError):  # the journal reports a full disk
                self.adopt(replace(setup, settings=settings))

    def reread_settings(self) -> Settings:
        """The settings in force, with whatever was saved behind this table's back."""
        before, self._saved = self._saved, load_settings(self.store)
        return _with_changes(self._setup.settings, before, self._saved)

    def _save(self, new: Setup, write: Write | None) -> None:
        self._save_settings(new.settings, write)
        self._setup = new

    def _save_settings(self, settings: Settings, write: Write | None) -> None:
        saved = _with_changes(self._saved, self._setup.settings, settings)
        if write or saved != self._saved:
            with self.store.writing() as db:
                if write:
                    write(db)
                save_changes(db, self._saved, saved)
            self._saved = saved

    def _brief(self) -> Brief:
        setup, computer = self._setup, None
        if challenge := setup.challenge:
            skill = partial(self._skill, challenge)
            computer = ComputerSeat(challenge.opponent, skill, challenge.seed)
        is_same_view = setup.source is not None and setup.source.saved == setup.settings.source
        piles = setup.settings.piles if is_same_view or setup.piles_placed else None
        brief = Brief(setup.rules, setup.lineup, setup.kind, setup.settings, piles, computer)
        if setup.is_demo:
            return brief
        settings = setup.settings
        return replace(brief, letters=settings.letters, expected_letters=settings.letters_seen)

    def _skill(self, challenge: Challenge) -> Skill:
        with self.store.reading() as db:
            return challenge.skill(db, self._setup.settings)


def _is_another_opponent(old: Setup, new: Setup) -> bool:
    """A challenge also differs when its player is renamed, but then their series goes on."""
    return new.challenge != old.challenge and new.side_series != old.side_series


def _with_changes(base: Settings, old: Settings, new: Settings) -> Settings:
    changed = {
        key: value for key, value in structs.asdict(new).items() if value != getattr(old, key)
    }
    return structs.replace(base, **changed)
