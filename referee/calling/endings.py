"""How sure the belief must be that a player has gone out, and when to ask instead."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from referee.calling.candidates import Deal
from referee.calling.rulings import Ruling
from referee.events import LANDINGS, PLAYERS, Kind, Pile, opponent
from referee.inference import habits
from referee.inference.belief import History, chance_out
from referee.inference.evidence import Arrival
from referee.inference.moves import Move
from referee.inference.signs import Signs, quiet_marks
from referee.rules.position import Position

# The chance that a player is out
_WON = 0.97
_WON_AT_LAST = 0.95  # less will do once waiting can show no more
_STANDS = 0.5  # a win that has been called stands while it has this chance
_CONTESTED = 0.04  # nobody is named while the other player has this chance
_WORTH_ASKING = 0.3
_MAY_BE_A_FLIP = 0.002  # nobody is named while a pair of flips has this chance of being under way

# Steps of habits.QUIET
_WARY_MARK = 1  # at which a second win may be called
_ASKING_MARK = 2  # at which the players are asked who won

_LEFTOVERS = 3  # cards tossed down after a sure win, after which none is part of the game


class GoingOut(NamedTuple):
    player: int
    last_card: Arrival
    position: Position


class Outlook(NamedTuple):
    """``waits`` are the times at which more may be known."""

    out: GoingOut | None = None
    asking: bool = False
    waits: tuple[float, ...] = ()


class Fouls(NamedTuple):
    """One player's called fouls that were not taken back, and those that they covered."""

    standing: int
    covered: int


def outlook(
    deal: Deal, signs: Signs, patience: float, called: Ruling | None, wary: bool
) -> Outlook:
    """``called`` is the going out that stands, if any.

    A ``wary`` referee has had to withdraw one, and waits for quiet before it calls another.
    """
    if not chance_out(deal.belief):
        return Outlook()
    out = {player: chance_out(deal.belief, player) for player in PLAYERS}
    player = max(out, key=out.__getitem__)
    best = next(history for history in deal.belief if history.position.out == player)
    marks = quiet_marks(max(best.active, signs.since), patience)
    place = _last_card(best, player)
    seen = deal.arrivals[place]
    named = called.player if called else None
    again = (called.player, called.cause) != (player, seen.cause) if called else wary
    waits_for_quiet = again and signs.shout != player
    let_go = max(seen.let_go_at, marks[_WARY_MARK] if waits_for_quiet else 0)
    if not (called or signs.shout == player):
        let_go = max(let_go, _flips_due(deal), deal.arrivals[-1].glimpsed_until)
    needed = _STANDS if named == player else _WON_AT_LAST if deal.now >= marks[-1] else _WON
    contested = out[opponent(player)] >= _CONTESTED
    dawdled = seen.sighting.filmed and _pause_before(deal, best, place) > habits.DAWDLING * patience
    leftover = signs.shout != player and _may_be_a_leftover(best.moves[place], dawdled)
    not_theirs = signs.shout != player and _is_plainly_the_others(best.moves[place], seen, player)
    short = player in seen.told.short and best.position.left[player - 1] > 0
    doubted = contested or leftover or not_theirs or short
    if out[player] >= needed and deal.now >= let_go and not doubted:
        return Outlook(GoingOut(player, seen, best.position))
    waited = deal.now >= marks[_ASKING_MARK] or bool(signs.shout)
    return Outlook(None, waited and sum(out.values()) > _WORTH_ASKING, (let_go, *marks))


def is_beyond_recall(deal: Deal) -> bool:
    """Whether a called win is so sure that no later card is to be weighed against it."""
    stacks = deal.belief[0].position.piles
    leftovers = sum(laid.kind is None for stack in stacks for laid in stack)
    return leftovers >= _LEFTOVERS and chance_out(deal.belief) > _WON


def fouls_of(player: int, rulings: Iterable[Ruling]) -> Fouls:
    """Only what was called counts, so that a result never speaks of a foul that no list shows."""
    standing = covered = 0
    for stack in _stacks(rulings):
        for card, above in zip_longest(stack, stack[1:]):
            if card.kind is Kind.FOUL and card.player == player:
                standing += 1
                covered += bool(above and above.kind is not Kind.FLIP and above.player == player)
    return Fouls(standing, covered)


def _stacks(rulings: Iterable[Ruling]) -> Iterator[list[Ruling]]:
    """The cards that stayed on each pile, from the bottom up, each time that it was gathered."""
    stacks: dict[Pile | None, list[Ruling]] = defaultdict(list)
    for ruling in sorted(rulings, key=lambda ruling: ruling.time):
        if ruling.kind in (Kind.RESHUFFLE, Kind.TOOK):
            yield from stacks.values()
            stacks.clear()
        elif ruling.kind is Kind.TAKE_BACK:
            del stacks[ruling.pile][-1:]
        elif ruling.kind in LANDINGS:
            stacks[ruling.pile].append(ruling)
    yield from stacks.values()


def _flips_due(deal: Deal) -> float:
    """When a partner would have come, if what looks like a leftover is the first of two flips."""
    owed = (each for each in deal.belief if each.position.owed and not each.position.out)
    openers = (each.opener.time for each in owed if each.weight > _MAY_BE_A_FLIP)
    return max(openers, default=-math.inf) + habits.FLIP_PAIR


def _may_be_a_leftover(last: Move, dawdled: bool) -> bool:
    """Whether it fits only if it was misread, or came late and fits only a card that was."""
    misread = last.laid is not None and last.laid.card is None
    return misread or (dawdled and last.on is not None and last.on.card is None)


def _is_plainly_the_others(last: Move, seen: Arrival, player: int) -> bool:
    """The record would give the card to the other player, and so must not give this one the win."""
    return last.kind is Kind.PLAY and not seen.may_be_by(player)


def _pause_before(deal: Deal, history: History, place: int) -> float:
    moved = zip(deal.arrivals[:place], history.moves, strict=False)
    time = deal.arrivals[place].time
    return time - max((seen.time for seen, move in moved if move.kind), default=time)


def _last_card(history: History, player: int) -> int:
    laid = (move.laid for move in history.moves)
    return max((n for n, card in enumerate(laid) if card and card.player == player), default=0)
