"""Beginning an evening, people coming and going, and bringing the draw up to date."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from referee.errors import InputError
from session.evenings import knockout, round_robin, swiss, winner_stays
from session.evenings.evening import MOST_PLAYERS, Evening, Form, Member, Presence

_DRAWS = {
    Form.WINNER_STAYS: winner_stays.draw,
    Form.ROUND_ROBIN: round_robin.draw,
    Form.SWISS: swiss.draw,
    Form.KNOCKOUT: knockout.draw,
}
_FEWEST_PLAYERS = 2


def begin(form: Form, players: Sequence[int], ratings: Mapping[int, int], seed: int) -> Evening:
    """A family plays in the order given. A club is seeded by rating, and by lot among equals."""
    if not _FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
        raise InputError(
            f"An evening takes {_FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {len(players)}."
        )
    order = list(players)
    if form is not Form.WINNER_STAYS:
        Random(seed).shuffle(order)
        order.sort(key=lambda player: -ratings.get(player, 0))
    return Evening(form, tuple(Member(player, rank) for rank, player in enumerate(order, 1)))


def redraw(evening: Evening) -> Evening:
    """Take back the pairings that no longer follow from the results, and draw those that do."""
    here = set(evening.here)
    deserted = (
        pairing
        for pairing in evening.pairings
        if pairing.is_open and not pairing.in_play and not pairing.players <= here
    )
    return _DRAWS[evening.form](evening.without(deserted))


def with_presence(evening: Evening, player: int, presence: Presence) -> Evening:
    """Somebody joins, sits out, comes back or leaves."""
    member = evening.member(player)
    if member and member.presence is presence:
        return evening
    if member and presence is not Presence.HERE:
        return evening.with_member(replace(member, presence=presence))
    if not member or member.presence is Presence.LEFT:
        _check_room(evening)
    if evening.form is Form.WINNER_STAYS:
        return winner_stays.to_the_back(evening, player)
    seed = member.seed if member else _latecomers_seed(evening)
    return evening.with_member(Member(player, seed, since=evening.round))


def _check_room(evening: Evening) -> None:
    if sum(each.presence is not Presence.LEFT for each in evening.members) >= MOST_PLAYERS:
        raise InputError(f"An evening takes at most {MOST_PLAYERS} players.")


def _latecomers_seed(evening: Evening) -> int:
    if evening.form is Form.KNOCKOUT:
        return knockout.free_seed(evening)
    return max(member.seed for member in evening.members) + 1
