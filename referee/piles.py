"""What is known of one centre pile from its sightings, game or no game."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from referee.cards import Card
from referee.events import Sighting, View
from referee.inference import habits
from referee.inference.evidence import Arrival, Gap
from referee.rules import Rules

GONE = (View.EMPTY, View.BACK)
_EARLY_PLAY = 3.0  # seconds before the second starter in which a play on the first one counts


@dataclass(frozen=True)
class Watch:
    card: Card | None = None  # the last real one shown
    hidden_since: float | None = None
    lost: bool = False  # the picture is gone
    blind: bool = False  # it has been, since the pile was last seen
    gone: bool = False  # lifted or face down, whatever has covered the spot since
    cleared: bool = True  # it has been gone since the last deal, so a card here starts the next
    taker: int | None = None
    reached_at: float = -math.inf
    starters: tuple[Arrival, ...] = ()  # cards that wait for the other pile's

    def hidden(self, time: float, lost: bool) -> Watch:
        since = time if self.hidden_since is None else min(self.hidden_since, time)
        return replace(self, hidden_since=since, lost=lost, blind=self.blind or lost)

    def taken(self, sighting: Sighting) -> Watch:
        taker = self.taker if self.gone else sighting.player
        hidden = self.hidden(sighting.time, lost=False)
        return replace(hidden, gone=True, taker=taker, cleared=True, starters=())

    def shown(self, card: Card | None) -> Watch:
        return Watch(card, cleared=self.cleared, taker=self.taker, starters=self.starters)

    def starting(self, seen: Arrival, rules: Rules) -> Watch:
        """A card takes the place of the pile's starter, unless it was played on that."""
        kept = self.starters and (self.starters[-1].told.in_game or self._is_play(seen, rules))
        return replace(self, starters=(*self.starters, seen) if kept else (seen,))

    def is_played_alone(self, seen: Arrival, rules: Rules) -> bool:
        """Whether the card is played on a starter that has lain too long to expect a partner."""
        if not self.starters or seen.time - self.starters[0].time < _EARLY_PLAY:
            return False
        return rules.fits(seen.card, self.starters[-1].card)

    def gap(self, time: float, other: Watch) -> Gap:
        """What came before a card that shows at this time."""
        since = time if self.hidden_since is None else min(self.hidden_since, time)
        hand_seen = time - self.reached_at < habits.RACE
        reached_at = min(since, self.reached_at) if hand_seen else since
        other_hidden = other.hidden_since is not None
        return Gap(time - since, self.blind, self.gone, reached_at, hand_seen, other_hidden)

    def _is_play(self, seen: Arrival, rules: Rules) -> bool:
        soon = seen.time - self.starters[0].time < _EARLY_PLAY
        return soon and bool(seen.sighting.player) and rules.fits(seen.card, self.starters[-1].card)
