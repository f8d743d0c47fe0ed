"""Where the two centre piles lie: every pair of cards is scored, and the best one is taken.

A fan, a draw pile or a hand laid on the table can each look like a pile, and any card can be
missed or misread. So no one sign decides. A point of score is about what a face-up card is worth.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.quads import Vector
from vision.reading.readings import JOKER_FACE, Reading

# Distances are in card lengths.
_NEIGHBOURS = (0.6, 2.8)  # between the centres of neighbours in the row
_IN_LINE = 0.55  # off the row's line
_LIKE_SIZED = 1.5  # neighbours differ in size by less than this, even in a steep view
_EVENLY = 1.4  # times the piles' gap, within which the next card is of the same row
_USUAL_GAP, _BESIDE = 1.25, 1.15  # between the piles, and at most between the cards of a hand
_SYMMETRIC = 0.6  # by which the side piles' distances may differ
_UNMOVED = 0.2  # between a card's places in two surveys
_UPRIGHT = math.sin(math.radians(5))  # a row this close to upright is a tie, named clockwise

# Scores. One back in line with two cards is often a draw pile, and there by chance.
_SIDE_PILES, _ONE_SIDE_PILE = 3.0, 0.6
_CROWDING, _BETWEEN = -0.7, -2.0  # of a face that lies beside a pile, and of a card between the two
_LENGTHWISE = -0.6  # of a pile's card that points along the row
_HELD, _JUST_COME, _ODD_FACE = -0.5, -0.4, -0.6  # likewise; a strange back reads as a joker
_OFF_CENTRE, _ODD_GAP = -0.8, -0.6  # for each card length
_LEAST = -1.0  # that a pair needs, unless they are the only cards in sight
_AMONG_OTHERS = 0.3  # the score that a pair needs where many cards lie face up
_MOST_FACES = 3


@dataclass(frozen=True, eq=False)
class Row:
    """Two cards that may be the centre piles, and how much they look it."""

    left: Reading
    right: Reading
    score: float


def left_to_right(one: Vector, other: Vector) -> bool:
    """Whether ``one`` is the left pile once the picture is turned until the row runs across."""
    across, down = (other - one) / max(float(np.hypot(*(other - one))), 1e-6)
    return bool(down < 0 if abs(across) < _UPRIGHT else across > 0)


class Line:
    """The line through two places in the picture, and the other cards that lie on it."""

    def __init__(
        self, left: Vector, right: Vector, length: float, cards: Sequence[Reading]
    ) -> None:
        self.gap = max(math.dist(left, right), 1e-6) / length
        along = (right - left) / self.gap / length**2
        self._axes, self._middle = np.array([along, [-along[1], along[0]]]), (left + right) / 2
        self._places = [(self._place(card.centre), card) for card in cards]
        inside = [
            (at.real, card)
            for at, card in self._places
            if abs(at.imag) < _IN_LINE + 0.08 * abs(at.real)
        ]
        self.cards = [card for _, card in inside]
        self._between = sum(abs(at) < self.gap / 2 - _NEIGHBOURS[0] for at, _ in inside)
        lying = [(at, card.face_down) for at, card in inside if card.face_down or not card.is_held]
        beyond = ([(way * at - self.gap / 2, back) for at, back in lying] for way in (-1, 1))
        self._ends = [sorted(each for each in end if each[0] > _NEIGHBOURS[0]) for end in beyond]

    @property
    def side_piles(self) -> int:
        backs = ([at for at, back in end if back and at < _NEIGHBOURS[1]] for end in self._ends)
        nearest = [end[0] for end in backs if end]
        return 1 if nearest and max(nearest) - min(nearest) > _SYMMETRIC else len(nearest)

    @property
    def is_hand(self) -> bool:
        """Whether more faces go on at even steps than two side piles, misread, would make."""
        count = 0
        for end in self._ends:
            last = 0.0
            for at, back in end:
                if back or at - last > _EVENLY * self.gap:
                    break
                count, last = count + 1, at
        return count > 2

    def score(self, middle: Vector) -> float:
        """For where and how the two lie. ``middle`` is the picture's."""
        score = (0, _ONE_SIDE_PILE, _SIDE_PILES)[self.side_piles] + _BETWEEN * self._between
        score += _OFF_CENTRE * abs(self._place(middle)) + _ODD_GAP * abs(self.gap - _USUAL_GAP)
        for at, card in self._places:
            away = min(abs(at - self.gap / 2), abs(at + self.gap / 2))
            if away < _UNMOVED:
                side = self._place(card.quad[3]) - self._place(card.quad[0])
                score += _LENGTHWISE * (side.real / abs(side)) ** 2
            elif away < _BESIDE and not (card.face_down or card.is_held):
                score += _CROWDING
        return score

    def _place(self, point: Vector) -> complex:
        return complex(*self._axes @ (point - self._middle))


def _card_score(card: Reading, before: Sequence[Reading]) -> float:
    unmoved = any(math.dist(card.centre, each.centre) < _UNMOVED * card.length for each in before)
    face = 0.0 if card.face_down else 1 + _ODD_FACE * (card.belief.best >= JOKER_FACE)
    return face + _HELD * card.is_held + _JUST_COME * (not unmoved)


def find_row(cards: Sequence[Reading], middle: Vector, before: Sequence[Reading]) -> Row | None:
    """The likeliest centre piles. ``before`` has the cards of the survey before this one."""
    rows = []
    for one, other in itertools.combinations(cards, 2):
        left, right = (one, other) if left_to_right(one.centre, other.centre) else (other, one)
        line = Line(left.centre, right.centre, (left.length + right.length) / 2, cards)
        alike = 1 / _LIKE_SIZED < left.length / right.length < _LIKE_SIZED
        # A face-down card is a starting card only between two side piles.
        dealt = line.side_piles == 2 or not (left.face_down or right.face_down)
        if alike and dealt and _NEIGHBOURS[0] < line.gap < _NEIGHBOURS[1] and not line.is_hand:
            score = line.score(middle) + _card_score(left, before) + _card_score(right, before)
            rows.append(Row(left, right, score))
    crowded = sum(not card.face_down for card in cards) > _MOST_FACES
    least = _AMONG_OTHERS if crowded else _LEAST if len(cards) > 2 else -math.inf
    return max((row for row in rows if row.score > least), key=lambda row: row.score, default=None)
