"""Knockout: a seeded bracket, in which the best seeds have the byes and meet last.

The final is place 1 of the bracket, and place n is fed by places 2n and 2n + 1. So a bracket can
gain a round for a latecomer, and every match keeps its place.
"""

from __future__ import annotations

from referee.errors import InputError
from session.evenings.evening import Evening, Presence

FINAL = 1


class Bracket:
    """Works out from the final down who can still reach each place, and which matches are due."""

    def __init__(self, evening: Evening) -> None:
        self.due: dict[int, tuple[int, int]] = {}  # by place
        self._played = {each.round: each for each in evening.pairings if not each.is_untouched}
        self._left = {each.player for each in evening.members if each.presence is Presence.LEFT}
        self._seeded = {member.seed: member.player for member in evening.members}
        self._size = _size_for(max(self._seeded))
        self.contenders = self._reaching(FINAL, best_seed=1)

    def _reaching(self, place: int, best_seed: int) -> set[int]:
        """A match that has begun stands, whatever was changed before it."""
        if played := self._played.get(place):
            return set(played.players) if played.winner is None else {played.winner}
        if place >= self._size:
            return {self._seeded[best_seed]} if best_seed in self._seeded else set()
        upper = self._reaching(2 * place, best_seed) - self._left
        lower = self._reaching(2 * place + 1, players_left(place) + 1 - best_seed) - self._left
        if len(upper) == len(lower) == 1:
            self.due[place] = min(upper), min(lower)
        return upper | lower


def draw(evening: Evening) -> Evening:
    due = {
        place: pair for place, pair in Bracket(evening).due.items() if {*pair} <= {*evening.here}
    }
    evening = evening.without(
        pairing
        for pairing in evening.pairings
        if pairing.is_untouched and pairing.players != set(due.get(pairing.round, ()))
    )
    for place in sorted(due.keys() - {pairing.round for pairing in evening.pairings}):
        evening = evening.with_pairing(place, *due[place])
    return evening


def players_left(place: int) -> int:
    """In the round that a place belongs to: 2 for the final, 4 for a semi-final."""
    return 1 << place.bit_length()


def free_seed(evening: Evening) -> int:
    """A latecomer plays somebody who has yet to play: one with a bye, if there is one."""
    started = {
        player for each in evening.pairings if not each.is_untouched for player in each.players
    }
    taken = {member.seed for member in evening.members}
    waiting = {each.seed for each in evening.members if each.player in {*evening.here} - started}
    for seed in range(2, 2 * _size_for(max(taken)) + 1):
        if seed not in taken and _size_for(seed) + 1 - seed in waiting:
            return seed
    raise InputError("It is too late to join this knockout: everybody in it has played.")


def _size_for(seed: int) -> int:
    return 1 << (seed - 1).bit_length()
