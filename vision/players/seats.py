"""Where the players sit, which of them is player 1, and whose each card is."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from vision.layout.table_map import TableMap
from vision.players.bearings import SEATS
from vision.players.people import USUAL, Sorter, Sorting, next_seatings
from vision.players.sources import Source
from vision.quads import Vector

_CARDS = 60  # the seats follow from this many of the latest cards
_FIRST_CARDS = 5  # after which the seats are roughly known
_APART = 5.3  # card lengths between two seats on the map that are 125 degrees apart
_SETTLED = 16  # cards after which a person keeps their number
_AFRESH = 6  # from then on, cards between tries at sorting them all afresh
_CLEARLY_BETTER = 1.0  # the merit by which a new sorting must beat the one so far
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


class Seats:
    """``table`` is the map as it was found, so that the numbers outlast a turn of the picture."""

    def __init__(self, table: TableMap) -> None:
        self._table = table
        self.places = (3j, -3j) if self._is_first(3j, -3j) else (-3j, 3j)  # of players 1 and 2
        self._cards: dict[Hashable, Source] = {}
        self._firsts: dict[Hashable, float] = {}
        self._seats = np.full((2, len(SEATS)), 1 / len(SEATS))
        self._count = 0
        self._expected = self._seatings = USUAL
        self._former: tuple[complex, complex] | None = None  # the places in the game before

    @property
    def are_apart(self) -> bool:
        """Whether the players are known to sit about opposite each other."""
        return self._count > _FIRST_CARDS and abs(self.places[0] - self.places[1]) > _APART

    def note(self, card: Hashable, source: Source) -> None:
        """Learn from a card, in place of what was known of it."""
        new, self._cards[card] = card not in self._cards, source
        self._count += new
        self._firsts.setdefault(card, self._by_direction(source))
        if len(self._cards) > _CARDS:
            del self._cards[next(iter(self._cards))]
        afresh = new and (self._count <= _SETTLED or self._count % _AFRESH == 0)
        self._number(self._sorted(afresh))

    def begin_a_game(self) -> None:
        """Other people may have sat down, so the seats keep their numbers and the rest is new."""
        if self._count > _SETTLED:
            self._expected, self._former = next_seatings(self._seatings), self.places
        self._cards, self._firsts, self._count = {}, {}, 0

    def forget(self, card: Hashable) -> None:
        self._cards.pop(card, None)

    def first_player(self, card: Hashable) -> float | None:
        """The chance that a card is player 1's, if it is either's. None for one that is too old."""
        return self._firsts.get(card)

    def first_player_by_path(self, bearings: Vector) -> float:
        one, two = self._seats @ bearings + 1e-9
        return float(one / (one + two))

    def odds_of_path(self, bearings: Vector) -> float:
        """How much likelier the bearings are from one of the seats than from anywhere."""
        return float(self._seats.mean(axis=0) @ bearings * len(SEATS))

    def _by_direction(self, source: Source) -> float:
        """A first guess: 1 if the card came from nearer player 1's seat, or else 0."""
        one, two = self.places
        return float((source.direction.conjugate() * (one - two)).real > 0)

    def _so_far(self) -> Vector:
        return np.array([self._firsts[card] for card in self._cards])

    def _sorted(self, afresh: bool) -> Sorting:
        sorter = Sorter(list(self._cards.values()), self._expected)
        best = sorter.improved(self._so_far())
        if not afresh:
            return best
        best = sorter.improved(best.firsts)
        for guess in sorter.first_guesses():
            other = sorter.improved(sorter.improved(guess).firsts)
            best = other if other.merit > best.merit + _CLEARLY_BETTER else best
        return best

    def _number(self, sorting: Sorting) -> None:
        seatings, firsts = sorting.seatings, sorting.firsts
        one, two = (
            complex(SEATS[at]) for at in np.unravel_index(seatings.argmax(), seatings.shape)
        )
        if self._count > _SETTLED:
            in_order = float((firsts - 0.5) @ (self._so_far() - 0.5)) >= 0
        elif self._former:
            in_order = ((one - two).conjugate() * (self._former[0] - self._former[1])).real >= 0
        else:
            in_order = self._is_first(one, two)
        self._seatings = seatings
        way = 1 if in_order else -1
        self.places = (one, two) if in_order else (two, one)
        self._seats = np.array([seatings.sum(axis=1), seatings.sum(axis=0)])[::way]
        self._firsts = dict(
            zip(self._cards, (firsts if in_order else 1 - firsts).tolist(), strict=True)
        )

    def _is_first(self, one: complex, other: complex) -> bool:
        middle, along, this, that = self._table.in_picture([0, 1, one, other])
        return first_seat(this - middle, that - middle, along - middle)
