"""Whether the cards are being played by these rules at all.

Beside the belief's histories stands one more, in which any card is as likely as any other.
"""

from __future__ import annotations

from dataclasses import dataclass

from referee.inference import habits
from referee.inference.belief import Update
from referee.inference.evidence import Arrival

_LOST = 0.5  # the chance of no game at which the referee gives up
_FOUND = 0.001  # and at which it follows again: so low that the next misfit can be believed
_LONGEST_DOUBT = 20  # cards


@dataclass(frozen=True, slots=True)
class Sense:
    """``lawless`` is the chance that the cards are now laid by no rule."""

    lawless: float = habits.NO_GAME
    lost: bool = False
    doubted: tuple[int, ...] = ()  # the causes of the cards since the game last made good sense

    def after(self, seen: Arrival, update: Update) -> Sense:
        stays = self.lawless * (1 - habits.STARTS_PLAYING)
        before = stays + (1 - self.lawless) * habits.STOPS_PLAYING
        likelihood = max(update.likelihood, habits.ODDEST)
        if _too_quick(seen, update):
            likelihood = min(likelihood, habits.QUICKER)
        lawless = before / (before + (1 - before) * likelihood)
        lost = lawless > (_FOUND if self.lost else _LOST)
        doubted = (*self.doubted[-_LONGEST_DOUBT:], seen.cause)
        return Sense(lawless, lost, doubted if lawless > habits.STOPS_PLAYING else ())


def _too_quick(seen: Arrival, update: Update) -> bool:
    """Whether one hand laid it on the last card faster than anybody plays, as in a spread deck."""
    move = update.belief[0].moves[-1]
    if move.laid is None or move.on is None or move.on.cause is None or not move.on.in_deck:
        return False
    rivals = {move.laid.player, move.on.player} == {1, 2}
    return 0 <= seen.time - move.on.time < habits.QUICKEST_CARD and not rivals
