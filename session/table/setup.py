"""Who is playing what, from which source."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from referee.rules import Rules
from session.names import NOBODY
from session.pipeline.sources import DEMO, Source
from session.storage.matches import Lineup, new_series
from session.storage.sessions import SessionKind
from session.storage.settings import Settings
from session.table.challenges import Challenge


@dataclass(frozen=True)
class Setup:
    """The people and their match outlast sources and sessions. Any thread may read it."""

    settings: Settings
    demo_rules: Rules
    source: Source | None = None  # the one that is open
    camera: Source | None = None  # the last that was not the demo
    phone: str | None = None  # the id of the phone whose frames are used
    piles_placed: bool = False  # by a person, on this source
    only_looking: bool = False  # the source is judged, but nothing is kept until Start
    challenge: Challenge | None = None
    computer_waits: bool = False  # for Start
    series: str = field(default_factory=new_series)  # of the two people
    drawn: bool = False  # they were seated by an evening's draw
    side_series: str = field(default_factory=new_series)  # of the demo, or against the computer

    @property
    def is_demo(self) -> bool:
        return self.source == DEMO

    @property
    def looking(self) -> bool:
        return self.only_looking or self.computer_waits

    @property
    def kind(self) -> SessionKind | None:
        """What the next game is stored as, if it is."""
        if self.looking:
            return None
        if self.is_demo:
            return SessionKind.DEMO
        return SessionKind.COMPUTER if self.challenge else SessionKind.LIVE

    @property
    def rules(self) -> Rules:
        """Those of the next game."""
        if self.is_demo:
            return self.demo_rules
        return self.challenge.rules(self.settings) if self.challenge else self.settings.rules

    @property
    def lineup(self) -> Lineup:
        if self.is_demo:
            return Lineup(NOBODY, self.side_series)
        if self.challenge:
            return Lineup(self.challenge.names(self.settings), self.side_series)
        return Lineup(self.settings.names, self.series, self.settings.swapped)

    def watching(self, source: Source | None, only_looking: bool = False) -> Setup:
        """The computer does not play the demo."""
        return replace(
            self.against(None if source == DEMO else self.challenge),
            source=source,
            camera=self.camera
            if source is None or source == DEMO
            else replace(source, number=None),
            phone=None,
            piles_placed=False,
            only_looking=only_looking,
        )

    def against(self, challenge: Challenge | None, waits: bool = False) -> Setup:
        """The people's own match is still there when the computer leaves."""
        return replace(self, challenge=challenge, computer_waits=waits, side_series=new_series())

    def started(self) -> Setup:
        return replace(self, only_looking=False, computer_waits=False)

    def with_a_new_match(self) -> Setup:
        """For whoever is at the table."""
        if self.is_demo or self.challenge:
            return replace(self, side_series=new_series())
        return replace(self, series=new_series())
