"""The cards that have been reported on a pile, and what the pile was last said to show."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from referee.events import Sighting, View
from vision.landing.looks import PileLook
from vision.landing.tracks import LIKELY, Track

_HIDDEN = 0.25  # seconds; a shorter loss of sight can hide no card, so it is not reported
_QUIET = 1.0  # seconds after a card, before a hand that reaches is reported
_TAKEN_BACK = 4  # cards that are remembered, since more may be learned of whose they were
_AGAIN = 0.5  # seconds between such reports


@dataclass(eq=False)
class Stack:
    """``cards`` runs from the bottom up. ``seen_at`` is when what it shows was last certain."""

    pile: PileLook
    seen_at: float
    cards: list[Track] = field(default_factory=list)
    taken_back: list[Track] = field(default_factory=list)
    view: View = View.CLEAR
    in_view: bool = False  # at the last look
    _reach_reported_at: float = -math.inf

    @property
    def top(self) -> Track | None:
        return self.cards[-1] if self.cards else None

    @property
    def landed_at(self) -> float:
        return self.top.report.sighting.time if self.top and self.top.report else -math.inf

    def depth(self, track: Track, but: Track | None = None) -> int:
        """How many likely cards lie on one of its cards."""
        above = self.cards[self.cards.index(track) + 1 :]
        return sum(each.landing.chance > LIKELY for each in above if each is not but)

    def uncover(self, buried: Track) -> None:
        """The cards above it have been taken back."""
        above = self.cards.index(buried) + 1
        self.taken_back = [*self.taken_back[-_TAKEN_BACK:], *self.cards[above:]]
        del self.cards[above:]

    def was_hidden_until(self, time: float) -> bool:
        return self.view is View.COVERED or time - self.seen_at >= _HIDDEN

    def notice_hidden(self, time: float) -> Iterator[Sighting]:
        if self.top and time - self.seen_at >= _HIDDEN and self.view in (View.CARD, View.CLEAR):
            self.view = View.COVERED
            yield Sighting(self.seen_at, self.pile.name, View.COVERED)

    def after_look(self, time: float) -> Iterator[Sighting]:
        top = self.top
        self.in_view = top.last.time == time if top else self.pile.gone is not None
        if self.in_view and top and self.view in (View.COVERED, View.LOST):
            self.view = View.CLEAR
            yield Sighting(time, self.pile.name, View.CLEAR)

    def after_frame(self, time: float, last_card: float) -> Iterator[Sighting]:
        """``last_card`` is when one last landed on either pile."""
        if self.in_view:
            self.seen_at = time
        yield from self.notice_hidden(time)
        due = time > max(last_card + _QUIET, self._reach_reported_at + _AGAIN)
        if self.pile.reached_at == time and due and last_card > -math.inf:
            self._reach_reported_at = time
            yield Sighting(time, self.pile.name, View.REACH)
