"""What people let stand while they corrected a game.

The calls that they could see, and left alone, are taken as agreed, so that the referee cannot bend
other cards to undo a correction. Only the first correction after a card counts for this. What a
correction led to is not agreed, so a second one can take the first back.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from referee.events import LANDINGS, PLAYERS, RESULTS, Action, Call, Command, Kind, Sighting
from referee.inference import habits
from referee.inference.evidence import Testimony


class _Stretch(NamedTuple):
    """The log from one correction to the next, which is at the place ``end``."""

    end: int
    time: float
    last_card: int  # the place of the last that had a call
    result: Call | None

    def on_uncalled(self, place: int, sighting: Sighting) -> Testimony:
        """A leftover is no foul, and a glimpse that nobody missed takes no card's place."""
        if place > self.last_card:
            return Testimony(excused=self.result is not None)
        shown_again = sighting.landed is None
        glimpse = sighting.filmed and not sighting.found and (sighting.doubtful or shown_again)
        call_was_due = sighting.time + habits.FLIP_PAIR < self.time
        return Testimony(unlanded=glimpse and call_was_due)


class Agreement:
    def __init__(self) -> None:
        self._cards: dict[int, Testimony] = {}  # by cause
        self._stretches: list[_Stretch] = []
        self._gained: Counter[int | None] = Counter()  # plays, by player

    def take(
        self, place: int, command: Command, target: Call | None, standing: Sequence[Call]
    ) -> None:
        """For each correction, oldest first, with the calls that stood when it was given."""
        start = self._stretches[-1].end if self._stretches else -1
        new = [call for call in standing if call.cause > start]
        cards = {call.cause: _as_called(call) for call in new if call.kind in LANDINGS}
        result = next((call for call in new if call.kind in RESULTS), None)
        self._stretches.append(_Stretch(place, command.time, max(cards, default=start), result))
        self._cards |= cards
        for call in standing:
            if call.cause in self._cards and _may_be_partner(call, command, target):
                self._cards[call.cause] = replace(self._cards[call.cause], kind=None)

    def move_a_card(self, loser: int | None, gainer: int | None) -> None:
        self._gained[loser] -= 1
        self._gained[gainer] += 1

    def on(self, place: int, sighting: Sighting) -> Testimony:
        stretch = next((each for each in self._stretches if place <= each.end), None)
        if stretch is None:
            return Testimony()
        told = self._cards.get(place) or stretch.on_uncalled(place, sighting)
        return replace(told, short=self._short(stretch.result))

    def _short(self, result: Call | None) -> frozenset[int]:
        """Once a player has lost a play, only the other can keep a win that their count lacks."""
        losers = frozenset(player for player in PLAYERS if self._gained[player] < 0)
        if not losers:
            return losers
        return losers | {player for player in PLAYERS if not (result and result.player == player)}


def _as_called(call: Call) -> Testimony:
    unsure = call.kind is Kind.UNSURE
    kind = None if unsure else call.kind
    return Testimony(in_game=True, kind=kind, player=call.player, excused=unsure)


def _may_be_partner(call: Call, command: Command, target: Call | None) -> bool:
    """A card that turns out to be a flip may have had its partner taken for a play too."""
    added_flip = command.action is Action.ADD_CARD and not command.player
    if target is None or call.kind is not Kind.PLAY:
        return False
    pile = command.pile if added_flip else target.pile
    beside = call.pile is not pile and abs(call.time - target.time) < habits.FLIP_PAIR
    return beside and (added_flip or command.action is Action.WAS_FLIP)
