"""The deal is itself in doubt: a hand may be a card short or over, and the deck may be mixed.

No card tells one deal from another until a hand runs out, so the deals are summed over here, and
take no room in the belief.
"""

from __future__ import annotations

from functools import cache
from math import comb

from referee.inference import habits
from referee.rules.position import Pair, Position, added

_MISDEALS = habits.MISDEALS | {(two, one): odds for (one, two), odds in habits.MISDEALS.items()}
MOST_MISDEALT = max(max(misdeal) for misdeal in _MISDEALS)
_MOST_UNOWNED = 60  # cards; more than a deck says no more


def may_end(after: Position) -> bool:
    """Whether any deal would have a player out by now."""
    return not after.known or min(after.left) <= after.unowned + MOST_MISDEALT


def last_card_share(after: Position, player: int) -> float:
    """The chance that the card which the player has just laid was their last."""
    left = after.left[player - 1]
    if after.misfits_of(player):
        return 0.0
    if not after.known and left > 0:
        return 1 / (left + 1)
    to_go, unowned = (after.to_go(1), after.to_go(2)), min(after.unowned, _MOST_UNOWNED)
    before = _both_hold_cards(added(to_go, player, 1), unowned)
    return 1 - _both_hold_cards(to_go, unowned) / before if before else habits.PAST_ALL_COUNT


def _both_hold_cards(left: Pair, unowned: int) -> float:
    """How likely that is, over every deal and every way to own the unowned cards."""
    if min(left) < -MOST_MISDEALT:
        return 0.0
    return _summed(left, unowned)


@cache
def _summed(left: Pair, unowned: int) -> float:
    return sum(
        odds * comb(unowned, ones)
        for (one, two), odds in _MISDEALS.items()
        for ones in range(unowned + 1)
        if left[0] + one > ones and left[1] + two > unowned - ones
    )


def mixed_chance(twins: int, slip: float, mixed_before: bool) -> float:
    """The chance that the deck is mixed. ``slip`` is the odds that a twin is a misread suit."""
    mixed = habits.STILL_MIXED if mixed_before else habits.MIXED_DECK
    return mixed / (mixed + slip**twins)
