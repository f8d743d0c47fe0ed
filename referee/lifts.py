"""The piles leaving the table, and telling from the cards that return whether they were tidied."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from referee.cards import Card
from referee.events import Origin, Pile
from referee.game import Game
from referee.inference import habits
from referee.inference.evidence import Arrival

_LIFTED = 3.0  # seconds: piles gone this long are being reshuffled or packed up, not tidied


@dataclass(frozen=True)
class Lift:
    """What it means is ruled afresh, from the game ``before`` it, as the piles stay away."""

    time: float
    cause: int
    tops: Mapping[Pile, Card | None]
    before: Game
    returned: tuple[Arrival, ...] = ()  # old top cards, while others are still away
    away: float | None = None  # seconds for which the piles had been gone when it was last ruled

    def due(self, game: Game, now: float) -> float:
        """When it is next to be ruled. ``game`` is what the last ruling made of it."""
        if self.away is None:
            return self.time + _LIFTED
        if game.result or game.variant.in_rounds:
            return math.inf
        marks = (self.time + step.seconds for step in habits.RESHUFFLING)
        return min((mark for mark in marks if mark > now), default=math.inf)

    def is_old_top(self, seen: Arrival, game: Game) -> bool:
        """A new deal may turn up the same card by chance."""
        new = seen.sighting.origin is Origin.SIDE or game.result is not None
        dealt = new and seen.time > self.time + habits.RESHUFFLING[0].seconds
        return self.tops.get(seen.sighting.pile) == seen.card and not (dealt or seen.told.in_game)

    def was_tidying(self, old_top: bool) -> bool:
        """Once the last pile shows a card again, which may be its old top."""
        variant = self.before.variant
        restart_due = not variant.flippers(self.before.position)
        at_once = bool(self.returned) and self.away is None and not restart_due
        return (old_top or at_once) and not (restart_due and variant.tops_stay)
