"""What quiet, a shout and the piles leaving the table say of whether a player has gone out."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from referee.events import Pile
from referee.inference import habits
from referee.inference.belief import Belief, History, chance_out, reweighed
from referee.rules.position import Position
from referee.rules.variants import Variant

_NEGLIGIBLE = 0.002  # weight: no call turns on making so faint a history fainter
_TICK = 0.001  # seconds to which times are rounded
_UNSEEN_PARTNER = 0.2  # the odds that a flip has landed on a pile that is hidden


@dataclass(frozen=True)
class Signs:
    """What has been seen since the last card."""

    since: float = -math.inf  # when the picture, or the piles, last came back
    hidden: frozenset[Pile] = frozenset()
    shout: int | None = None  # the player who called "Speed!"
    away: float | None = None  # seconds for which the piles have been off the table
    back: bool = False  # cards have started the piles again after that time
    final: bool = False  # the log has ended

    @property
    def lifted(self) -> bool:
        return self.away is not None


def quiet_marks(since: float, patience: float) -> list[float]:
    """The times at which a quiet table comes to say more."""
    return [round(since + step.seconds * _stretch(patience), 3) for step in habits.QUIET]


def as_of(belief: Belief, variant: Variant, signs: Signs, now: float, patience: float) -> Belief:
    """The belief, given that no card has come by ``now``. Play stops for a win or a misfit."""
    somebody_out = any(history.position.out for history in belief)
    likely = [history for history in belief if history.weight > _NEGLIGIBLE]
    misfit = any(history.held_up for history in likely)
    if not (somebody_out or misfit or signs.lifted or any(each.position.owed for each in likely)):
        return belief

    def odds(history: History) -> float:
        position = history.position
        partner = history.partner_odds(math.inf if signs.final else now)
        partner = max(partner, _UNSEEN_PARTNER * (position.owed in signs.hidden))
        quiet = (now - max(history.active, signs.since)) / _stretch(patience)
        if somebody_out and not (position.out or position.last_card_is_a_misfit):
            pause = _going_on_odds(quiet, signs, can_flip=bool(variant.flippers(position)))
        else:
            stopped = position.out or position.owed or history.held_up
            pause = 1.0 if stopped or not misfit else _share(habits.QUIET[:1], quiet)
        if signs.shout not in (None, position.out):
            pause = min(pause, habits.FALSE_SHOUT)
        return partner * pause * _lift_odds(position, variant, signs)

    return reweighed(belief, odds)


def is_restart(view: Belief, variant: Variant, signs: Signs) -> bool:
    """Whether the piles have more likely gone to make new flips than because the game is over."""
    playing = [history for history in view if not history.position.out]
    restart = sum(
        history.weight
        * _restart_odds(history.position, variant, signs)
        / _lift_odds(history.position, variant, signs)
        for history in playing
    )
    return not variant.in_rounds and restart > max(chance_out(view), 1 - restart)


def _stretch(patience: float) -> float:
    return max(patience / habits.BRISK, 1)


def _share(steps: Iterable[habits.Step], seconds: float) -> float:
    """Of the waits that last so long."""
    return min((step.share for step in steps if seconds + _TICK >= step.seconds), default=1.0)


def _going_on_odds(quiet: float, signs: Signs, can_flip: bool) -> float:
    """Quiet and the end of the recording go together, so only the stronger counts."""
    share = max(_share(habits.QUIET, quiet), 0 if can_flip else habits.QUIET_WITHOUT_FLIPS)
    return min(share, habits.RECORDING_STOPS if signs.final else 1.0)


def _lift_odds(position: Position, variant: Variant, signs: Signs) -> float:
    """The odds that the piles have gone, and have stayed away as long as they have."""
    if signs.away is None:
        return 1.0
    too_soon = signs.back and signs.away < habits.QUICKEST_DEAL and not variant.in_rounds
    new_deal = habits.DEALT_SOONER if too_soon else 1.0
    if position.out:
        return new_deal
    given_up = habits.GIVEN_UP if position.known else habits.GIVEN_UP_UNCOUNTED
    if position.last_card_is_a_misfit:
        given_up = habits.GIVEN_UP_AFTER_A_LAST_FOUL
    return given_up * new_deal + _restart_odds(position, variant, signs)


def _restart_odds(position: Position, variant: Variant, signs: Signs) -> float:
    if not variant.flippers(position):
        due = 1.0
    elif position.known and max(position.stocks) == 1:
        due = habits.ONE_FLIP_EARLY  # or one pair of flips was taken for plays
    else:
        return 0.0
    if variant.in_rounds:
        return due
    return due * _share(habits.RESHUFFLING, signs.away or 0)
