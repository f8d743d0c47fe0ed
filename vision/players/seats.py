"""Where the players sit, learned from where their cards come from."""

from __future__ import annotations

from collections import deque

import numpy as np

from referee.events import Pile
from vision.layout.table_map import TableMap
from vision.quads import Vector

_BEARINGS = np.radians(np.arange(0, 360, 10))
SEATS = 3 * np.exp(1j * _BEARINGS)  # the places on the map at which somebody may sit
_CARDS = 80  # the seats follow from this many of the latest cards
_APART = 5.0  # card lengths between seats that are nearly opposite
_STRAY = 0.05  # the share of cards that come from nowhere near their player's seat
_SETTLED, _SAME_SEAT = 16, 1.4  # cards, and card lengths within which a seat then keeps its number

_ACROSS = 0.5  # a seat is across the row if the sine of its angle to the row is above this
_TIE = 0.3  # of the way between two seats: less of it down the picture, and they are level


def first_seat(one: Vector, other: Vector, row: Vector) -> bool:
    """Whether ``one`` is player 1's seat. All three are directions in the picture.

    Opposite players are numbered with the row running from left to right, and player 1 below it.
    Otherwise player 1 is nearer the picture's bottom, or its left.
    """
    below = np.array([-row[1], row[0]]) / np.hypot(*row)
    this, that = (float(below @ seat / np.hypot(*seat)) for seat in (one, other))
    if this * that < 0 and min(abs(this), abs(that)) > _ACROSS:
        return this > 0
    across, down = (one - other) / max(np.hypot(*(one - other)), 1e-9)
    return bool(down > 0 if abs(down) > _TIE else across < 0)


def _bump(angles: Vector, degrees: float, spread: float) -> Vector:
    """Peaks at 1 where the angles are ``degrees``."""
    return np.asarray(np.exp((np.cos(angles - np.radians(degrees)) - 1) / np.radians(spread) ** 2))


def _usual_seatings() -> Vector:
    """The odds of each pair of seats: most sit opposite, and nobody in the other's lap."""
    one, two = np.meshgrid(_BEARINGS, _BEARINGS, indexing="ij")
    opposite = _bump(one, 90, 15) * _bump(two, 270, 15)
    odds = np.where(np.cos(one - two) < np.cos(np.radians(35)), 1.0, 1e-9) + 60 * (
        opposite + opposite.T
    )
    return np.asarray(np.log(odds))


class Seats:
    """A chance for every pair of seats, from the bearings of the cards so far.

    ``table`` is the map as the table was found, so that the players' numbers outlast a turn of
    the picture.
    """

    def __init__(self, table: TableMap) -> None:
        self._table = table
        self._cards: deque[Vector] = deque(maxlen=_CARDS)
        self._usual = _usual_seatings()
        ends = {Pile.LEFT: 180, Pile.RIGHT: 0}
        self._side_piles = {
            pile: _bump(_BEARINGS, end, 15) / 4 + 0.01 for pile, end in ends.items()
        }
        self.places = (3j, -3j)
        self._weigh()

    @property
    def learning(self) -> bool:
        """Whether the seats are still little known, or the last card has moved them."""
        return len(self._cards) <= 2 * _SETTLED or self.places != self._before

    @property
    def are_apart(self) -> bool:
        """Whether the players are known to sit so far apart that a rough bearing will do."""
        return len(self._cards) > _SETTLED / 4 and abs(self.places[0] - self.places[1]) > _APART

    def note(self, pile: Pile, bearings: Vector, flipped: float) -> None:
        """Learn from one card, which is a flip with the chance ``flipped``."""
        self._side_piles[pile] = self._side_piles[pile] + flipped * bearings
        stray = _STRAY + (1 - _STRAY) * flipped
        likelihood = (1 - stray) * bearings + stray / len(SEATS)
        self._cards.append(np.log(likelihood[:, None] + likelihood).astype(np.float32))
        self._weigh()

    def first_player(self, bearings: Vector) -> float:
        """The chance that a card with these bearings is player 1's, if it is either's."""
        return float(
            (self._chances * bearings[:, None] / (bearings[:, None] + bearings + 1e-12)).sum()
        )

    def player_odds(self, bearings: Vector) -> float:
        """How much likelier the bearings are from one of the seats than from anywhere."""
        seats = (self._chances.sum(axis=0) + self._chances.sum(axis=1)) / 2
        return float(seats @ bearings * len(SEATS) + _STRAY)

    def side_odds(self, pile: Pile, bearings: Vector) -> float:
        """The same, from where that pile's flips have come."""
        ways = self._side_piles[pile]
        return float(ways @ bearings / ways.mean() + _STRAY)

    def _weigh(self) -> None:
        logs = self._usual + sum(self._cards)
        one, two = (complex(SEATS[at]) for at in np.unravel_index(logs.argmax(), logs.shape))
        middle, along, *seats = self._table.in_picture([0, 1, one, two])
        in_order = first_seat(seats[0] - middle, seats[1] - middle, along - middle)
        for pair in ((one, two), (two, one)):
            moved = max(abs(now - before) for now, before in zip(pair, self.places, strict=True))
            if len(self._cards) > _SETTLED and moved < _SAME_SEAT:
                in_order = pair[0] == one
        self._before = self.places
        self.places = first, second = (one, two) if in_order else (two, one)
        # Of a pair's two orders, the one nearer to the likeliest seats has their numbers.
        nearer = np.abs(SEATS - first) ** 2 - np.abs(SEATS - second) ** 2
        chances = np.exp(logs - logs.max()) * (nearer[:, None] <= nearer)
        self._chances = chances / chances.sum()
