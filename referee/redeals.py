"""A quick new deal looks like a reshuffle, until more cards are played than were left."""

from __future__ import annotations

import copy
import math
from dataclasses import dataclass, replace

from referee.events import Kind
from referee.game import Game
from referee.inference.evidence import Arrival, Gap
from referee.lifts import Lift

_SPARE = 2  # plays beyond the cards that were left, for a count that was a little out


@dataclass(frozen=True)
class Redeal:
    """The other reading of a reshuffle: one game has ``ended``, and a ``new`` one is on."""

    ended: Game
    new: Game
    cards_left: int  # to both players, had it been a reshuffle

    @classmethod
    def at(cls, lift: Lift, first: Arrival) -> Redeal:
        ended = copy.copy(lift.before)
        ended.signs = replace(ended.signs, away=math.inf)
        ended.call(lift.time)
        ended.closed = True
        new = Game.start(ended.variant, first.cause, known=True, carried=ended.legacy)
        return cls(ended, new, sum(lift.before.tally.most))

    def after(self, seen: Arrival) -> Redeal:
        new = copy.copy(self.new)
        starts_a_pile = not new.position.stack(seen.sighting.pile)
        new.see(replace(seen, gap=Gap()) if starts_a_pile else seen)
        return replace(self, new=new)

    @property
    def is_proved(self) -> bool:
        plays = sum(move.kind is Kind.PLAY for move in self.new.view[0].moves)
        return plays > self.cards_left + _SPARE and not self.new.sense.lost
