"""Which two cards are the centre piles: every pair of lying cards is scored, and the best is taken.

A deal shows itself by a face-down side pile at each end of the row, so that counts most. Without
them, the piles are the two faces that lie side by side, alone, nearest the picture's middle.
Distances are in card lengths.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.quads import Vector
from vision.reading.readings import JOKER_FACE, Reading

_NEAREST = 0.6  # between the centres of neighbours in the row: any less, and they would overlap
_FURTHEST = 2.8  # the same, beyond which they are not neighbours
_USUAL_GAP = 1.25  # between the centre piles
_IN_LINE = 0.55  # off the row's line: about half a card
_BEND = 0.08  # further off it, for each card length along it
_LIKE_SIZED = 1.5  # neighbours differ in size by less than this, even in a steep view
_EVENLY = 1.4  # times the piles' gap, within which the next face is of the same laid-out hand
_BESIDE = 1.15  # the most between the cards of such a hand
_SYMMETRIC = 0.6  # by which the side piles' distances may differ
_AT_AN_END = 0.2  # a card this near one of a line's two places is the one that lies there
_CENTRAL = 0.7  # by which two starting cards may be out of place, with no side piles in sight
_UPRIGHT = math.sin(math.radians(5))  # a row this close to upright is a tie, named clockwise

# Scores. A face-up card is worth one point.
_DEALT = 3.0  # for both side piles
_STARTERS = 1.5  # for two backs, which wait to be turned over
_ONE_SIDE_PILE = 0.6  # one back in line is often a draw pile, and there by chance
_CARD_BETWEEN = -2.0  # the centre piles are neighbours
_FACE_BESIDE = -0.7  # it suggests a hand that is laid on the table
_UNLIKE_A_PILE = -0.5  # for a card that is held, reads as a joker, or points along the row
_OUT_OF_PLACE = -0.7  # for each card length off the picture's middle, or off the usual gap
_LEAST = -1.0  # that a pair needs, unless they are the only cards in sight
_LEAST_IN_A_CROWD = 0.3  # the same where more cards lie face up than the piles and one other


@dataclass(frozen=True, eq=False)
class Row:
    """Two cards that may be the centre piles, and how much they look it."""

    left: Reading
    right: Reading
    score: float
    dealt: bool  # they lie between two side piles
    cards: Sequence[Reading]  # all that lie in their line

    @property
    def face_down(self) -> bool:
        return self.left.face_down and self.right.face_down


def left_to_right(one: Vector, other: Vector) -> bool:
    """Whether ``one`` is the left pile once the picture is turned until the row runs across."""
    across, down = (other - one) / max(float(np.hypot(*(other - one))), 1e-6)
    return bool(down < 0 if abs(across) < _UPRIGHT else across > 0)


@dataclass(frozen=True)
class _Beyond:
    """A card that lies in line, past one of the two places."""

    distance: float
    face_down: bool


class Line:
    """The line through two places in the picture, and the cards that lie on it."""

    def __init__(
        self, left: Vector, right: Vector, length: float, cards: Sequence[Reading]
    ) -> None:
        self.gap = max(math.dist(left, right), 1e-6) / length
        along = (right - left) / self.gap / length**2
        self._axes, self._middle = np.array([along, [-along[1], along[0]]]), (left + right) / 2
        self._places = {card: self._place(card.centre) for card in cards}
        self.cards = [
            card
            for card, at in self._places.items()
            if abs(at.imag) < _IN_LINE + _BEND * abs(at.real)
        ]
        self._ends = [self._beyond(way) for way in (-1, 1)]

    @property
    def side_piles(self) -> int:
        backs = ([each.distance for each in end if each.face_down] for end in self._ends)
        nearest = [end[0] for end in backs if end and end[0] < _FURTHEST]
        return 1 if nearest and max(nearest) - min(nearest) > _SYMMETRIC else len(nearest)

    @property
    def is_laid_out_hand(self) -> bool:
        """Whether more faces go on at even steps than two side piles, misread, would make."""
        return sum(map(self._even_faces, self._ends)) > 2

    def out_of_place(self, middle: Vector) -> float:
        """How far the two are from the picture's middle, and from the usual gap."""
        return abs(self._place(middle)) + abs(self.gap - _USUAL_GAP)

    def score(self, middle: Vector) -> float:
        """For where and how the two lie. ``middle`` is the picture's."""
        along = (abs(self._places[card].real) for card in self.cards)
        at_the_ends = [card for card in self._places if self._from_an_end(card) < _AT_AN_END]
        starters = len(at_the_ends) > 1 and all(card.face_down for card in at_the_ends)
        return (
            (0, _ONE_SIDE_PILE, _DEALT)[self.side_piles]
            + _CARD_BETWEEN * sum(at < self.gap / 2 - _NEAREST for at in along)
            + _OUT_OF_PLACE * self.out_of_place(middle)
            + sum(map(self._turn_score, at_the_ends))
            + (_STARTERS if starters else _FACE_BESIDE * sum(map(self._is_beside, self._places)))
        )

    def _from_an_end(self, card: Reading) -> float:
        at = self._places[card]
        return min(abs(at - self.gap / 2), abs(at + self.gap / 2))

    def _turn_score(self, card: Reading) -> float:
        side = self._place(card.quad[3]) - self._place(card.quad[0])
        return _UNLIKE_A_PILE * (side.real / abs(side)) ** 2

    def _is_beside(self, card: Reading) -> bool:
        lies_face_up = not (card.face_down or card.is_held)
        return lies_face_up and _AT_AN_END <= self._from_an_end(card) < _BESIDE

    def _beyond(self, way: int) -> list[_Beyond]:
        """Nearest first."""
        lying = (card for card in self.cards if card.face_down or not card.is_held)
        found = (_Beyond(way * self._places[c].real - self.gap / 2, c.face_down) for c in lying)
        return sorted(
            (each for each in found if each.distance > _NEAREST), key=lambda b: b.distance
        )

    def _even_faces(self, end: list[_Beyond]) -> int:
        last = 0.0
        for count, card in enumerate(end):
            if card.face_down or card.distance - last > _EVENLY * self.gap:
                return count
            last = card.distance
        return len(end)

    def _place(self, point: Vector) -> complex:
        return complex(*self._axes @ (point - self._middle))


def _may_be_a_back(card: Reading) -> bool:
    """A strange one reads as a joker."""
    return card.face_down or card.odds.best == JOKER_FACE


def _pile_score(card: Reading) -> float:
    odd = card.is_held + (card.odds.best == JOKER_FACE)
    return (not card.face_down) + _UNLIKE_A_PILE * odd


def _may_start_alone(left: Reading, right: Reading, line: Line, middle: Vector) -> bool:
    """With no side piles to show it, backs start a game only as a pair in the picture's middle."""
    backs = [_may_be_a_back(card) for card in (left, right)]
    return line.out_of_place(middle) < _CENTRAL if all(backs) else not any(backs)


def _row(one: Reading, other: Reading, cards: Sequence[Reading], middle: Vector) -> Row | None:
    left, right = (one, other) if left_to_right(one.centre, other.centre) else (other, one)
    length = (left.length + right.length) / 2
    neighbours = _NEAREST < math.dist(left.centre, right.centre) / length < _FURTHEST
    if not (neighbours and 1 / _LIKE_SIZED < left.length / right.length < _LIKE_SIZED):
        return None
    line = Line(left.centre, right.centre, length, cards)
    dealt = line.side_piles == 2
    if line.is_laid_out_hand or not (dealt or _may_start_alone(left, right, line, middle)):
        return None
    score = line.score(middle) + _pile_score(left) + _pile_score(right)
    lying = [card for card in line.cards if card in (left, right) or not card.is_held]
    return Row(left, right, score, dealt, lying)


def find_row(
    cards: Sequence[Reading], middle: Vector, hidden: Sequence[Reading] = ()
) -> Row | None:
    """The likeliest centre piles among cards that are in nobody's hand.

    ``hidden`` cards lay on the table a moment ago, so they still show what the others are.
    """
    pairs = itertools.combinations(cards, 2)
    rows = (_row(one, other, [*cards, *hidden], middle) for one, other in pairs)
    crowded = sum(not card.face_down for card in cards) > 3
    least = _LEAST_IN_A_CROWD if crowded else _LEAST if len(cards) > 2 else -math.inf
    good = (row for row in rows if row and row.score > (_LEAST if row.left.face_down else least))
    return max(good, key=lambda row: row.score, default=None)
