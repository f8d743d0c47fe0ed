"""When to ask "Stuck?", when to ask again, and when to name the player who owes a flip."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from referee.calling.candidates import Deal
from referee.calling.reasons import Plain, Stuck
from referee.calling.rulings import Decision, Ruling
from referee.events import Kind, Pile, opponent
from referee.inference.belief import chance, chance_out
from referee.inference.signs import Signs

_PROVEN_STALL = 1.5  # seconds: when no card can fit, only the players' noticing is waited for
_REACHING = 0.8  # seconds for which a moving hand holds the prompt back
_MOST_REACHING = 1.5  # seconds, however often it moves
_AGAIN = (20.0, 30.0, 60.0)  # seconds from a prompt to the next; the slowest count-in takes 13
_OWED = 4.0  # seconds after a lone flip; a slow partner comes sooner
_SURELY_OWED = 0.9  # the chance that a flip is owed
_STILL_PLAYING = 0.5  # the chance that nobody is out


class Lull(NamedTuple):
    """The quiet since the last card. ``asked`` is the prompts that have been given in it."""

    signs: Signs
    patience: float
    reached_at: float
    asked: Sequence[Ruling]
    blocked: bool
    flips_left: int | None


def prompt(deal: Deal, lull: Lull) -> Decision:
    """None is given over a hidden pile, while a misfit holds up play, or once all were ignored."""
    best = deal.belief[0]
    position = best.position
    hidden = any(position.stack(pile) for pile in lull.signs.hidden)
    if hidden or best.held_up or len(lull.asked) > len(_AGAIN):
        return Decision()
    if position.owed and best.opener.time == best.active:
        ruling = _flip_owed(deal, lull, position.owed)
    else:
        ruling = _stuck(deal, lull)
    if ruling is None or chance_out(deal.belief) > 1 - _STILL_PLAYING:
        return Decision()
    return Decision(ruling) if deal.now >= ruling.time else Decision(until=ruling.time)


def _stuck(deal: Deal, lull: Lull) -> Ruling:
    due = _due(deal, lull, min(_PROVEN_STALL, lull.patience) if lull.blocked else lull.patience)
    reason = Stuck(lull.blocked, lull.flips_left)
    return Ruling(Kind.STALL, due, reason, _last_cause(deal), repeat=len(lull.asked))


def _flip_owed(deal: Deal, lull: Lull, pile: Pile) -> Ruling | None:
    if chance(deal.belief, lambda history: history.position.owed is pile) < _SURELY_OWED:
        return None
    due, cause, player = _due(deal, lull, _OWED), _last_cause(deal), _who_owes(deal, pile)
    return Ruling(
        Kind.FLIP_OWED, due, Plain.FLIP_OWED, cause, pile, None, player, repeat=len(lull.asked)
    )


def _due(deal: Deal, lull: Lull, wait: float) -> float:
    due = max(deal.belief[0].active, lull.signs.since) + wait
    if lull.asked:
        due = max(due, lull.asked[-1].time + _AGAIN[len(lull.asked) - 1])
    return round(max(due, min(lull.reached_at + _REACHING, due + _MOST_REACHING)), 3)


def _last_cause(deal: Deal) -> int:
    moved = zip(reversed(deal.arrivals), reversed(deal.belief[0].moves), strict=True)
    return next((seen for seen, move in moved if move.kind), deal.arrivals[-1]).cause


def _who_owes(deal: Deal, pile: Pile) -> int:
    """Whoever did not just flip; or else whoever has been flipping onto that pile."""
    moved = zip(deal.arrivals, deal.belief[0].moves, strict=True)
    flips = [seen for seen, move in moved if move.kind is Kind.FLIP]
    if flips and flips[-1].bringer:
        return opponent(flips[-1].bringer)
    lean = sum(
        (seen.by(1) - seen.by(2)) * (1 if seen.sighting.pile is pile else -1) for seen in flips
    )
    return 1 if lean > 0 or (not lean and pile is Pile.LEFT) else 2
