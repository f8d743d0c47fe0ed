"""Finding the table: surveys of the whole picture, for the row and for piles that have moved.

Before the deal the best pair of cards may be a fan and a draw pile. So the piles are scored like
any other pair, with credit for the cards played on them, and give way to a better one.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Frame, shrunk
from vision.landing.looks import REACH, Spotted
from vision.layout.piles import CentrePile
from vision.layout.rows import Line, Row, find_row
from vision.layout.table_map import TableMap
from vision.quads import Image, Quad, Vector
from vision.reading.looking import CardReader
from vision.reading.readings import Reading

_SIDES = (320, 576)  # px; surveys of these sizes find cards from a quarter to a twentieth of it
_LARGEST = 800  # px; a bigger survey would hold up the frames behind it
_BEST_LENGTH = 52  # px; the detector's favourite card length
_SEARCHING, _CHECKING = 0.2, 0.5  # seconds between surveys with no good table, and with one
_SURVEYS_OF_A_VIEW = 4  # after this many, at every scale, a still picture has nothing more to tell
_GLIMPSE = (64, 48)  # px of the picture that show whether it has changed
_ASTRAY = 0.7  # seconds out of sight after which a pile may have moved
_SAME_FACE = 0.5  # the agreement at which a card in the row is a pile's top card
_RESIZED = 0.17  # share by which a card's size or shape on the map shows the map to be wrong
_SAME_ROW = 0.2  # card lengths within which two surveys have found the same row
# Scores, as in ``layout``: of a pile with no card, and of each card that both piles have had.
_BARE, _PLAYED_ON = -0.3, 0.7
_BETTER, _MUCH_BETTER = 0.3, 1.0  # by which a row must beat the piles: seen twice, and at once
_DOUBTED, _SURE = 1.0, 3.5  # the piles' scores below which to search on: quickly, and at all
_FEW, _PAST_DOUBT = 3, 6  # cards on each pile: the map may still be wrong; no search is needed


@dataclass(frozen=True)
class Finding:
    """The piles' places in px, and cards lying in their row, if they have been found.

    ``mistaken`` says that what was taken for the piles until now was something else.
    """

    left: Vector
    right: Vector
    cards: list[Quad]
    mistaken: bool = False


class Finder:
    def __init__(self, reader: CardReader) -> None:
        self._reader = reader
        self._surveys = self._unchanged = 0
        self._surveyed_at = -math.inf
        self._glimpse: Image | None = None
        # At the last survey: the cards, their best row, and the score of where the piles are.
        self._cards: list[Reading] = []
        self._row: Row | None = None
        self._setting = 0.0
        self._disputed = False  # that row was not the piles
        self._proven = False  # the piles once scored so well that they were no mistake

    def check(
        self, frame: Frame, table: TableMap | None, piles: Sequence[CentrePile], expected: int
    ) -> Finding | None:
        """Survey the picture if that is due. Gives the piles' places if they have changed."""
        lain = sorted(pile.cards_lain for pile in piles) or [0, 0]
        played, showing = lain[-expected], sum(_is_showing(pile, frame.time) for pile in piles)
        own = sum(1 if pile.lying else _BARE * (not pile.showing) for pile in piles)
        credit = _PLAYED_ON * min(max(played - 1, 0), _PAST_DOUBT) * bool(showing)
        score = self._setting + own + credit if piles else -math.inf
        self._proven |= score + _PLAYED_ON * (lain[-1] - played) > _SURE
        sure = played >= _PAST_DOUBT or (played > 1 and score > _SURE)
        pause = _SEARCHING if score < _DOUBTED and not (piles and self._proven) else _CHECKING
        if frame.time - self._surveyed_at < pause or (showing >= expected and sure):
            return None
        self._surveyed_at = frame.time
        if self._times_unchanged(frame) >= _SURVEYS_OF_A_VIEW:
            return None
        before, self._cards = self._cards, self._survey(frame, table)
        middle = np.array([frame.width, frame.height]) / 2
        last, row = self._row, find_row(self._cards, middle, before)
        self._row, self._disputed = row or last, False
        if table:
            left, right = table.in_picture([pile.centre for pile in piles])
            line = Line(left, right, table.card_length(0), self._cards)
            self._setting = line.score(middle)
            if line.is_hand and not self._proven:
                return Finding(left, right, [], mistaken=True)
        if row is None:
            return None
        ends, again = [row.left, row.right], last is not None and _is_same(row, last)
        free = not any(card.is_held for card in ends)
        if table is None:
            return self._take(ends, middle) if row.score > 0 or (again and free) else None
        pairs = list(zip(_in_order(ends, table, piles), piles, strict=True))
        strays = [(card, pile) for card, pile in pairs if _is_astray(card, pile, table)]
        if not strays:
            return None
        self._disputed, lead = True, row.score - self._setting - own - credit
        moved = any(_is_top(card, pile) for card, pile in strays)
        near = all(pile.distance(_spotted(card, table)) < REACH for card, pile in pairs)
        if not (self._proven or moved or near) and lead > (_BETTER if again else _MUCH_BETTER):
            return self._take(ends, middle, mistaken=True)
        # A card that waits beside a pile can pass for its top card, but makes a worse row.
        at_once = moved and lead + credit > _BETTER
        if free and (at_once or (again and (moved or lead > _BETTER or (near and played < _FEW)))):
            return self._take([card for card, _ in pairs], middle)
        return None

    def _survey(self, frame: Frame, table: TableMap | None) -> list[Reading]:
        self._surveys += 1
        side = _SIDES[self._surveys % 2 == 0]
        if table and (self._surveys % 4 or self._disputed):
            best = _BEST_LENGTH * max(frame.width, frame.height) / table.card_length(0)
            side = min(int(best), _LARGEST)
        return self._reader.survey(frame, side)

    def _take(self, ends: list[Reading], middle: Vector, mistaken: bool = False) -> Finding:
        left, right = ends
        line = Line(left.centre, right.centre, left.length, self._cards)
        self._disputed, self._setting = False, line.score(middle)
        lying = [card.quad for card in line.cards if card in ends or not card.is_held]
        return Finding(left.centre, right.centre, lying, mistaken)

    def _times_unchanged(self, frame: Frame) -> int:
        now = shrunk(frame.luma, _GLIMPSE)
        if self._glimpse is None or np.count_nonzero(cv2.absdiff(now, self._glimpse) > 10) > 8:
            self._glimpse, self._unchanged = now, 0
        else:
            self._unchanged += 1
        return self._unchanged


def _is_showing(pile: CentrePile, time: float) -> bool:
    return pile.lying is not None and (not pile.misses or time - pile.read_at < _ASTRAY)


def _spotted(card: Reading, table: TableMap) -> Spotted:
    return Spotted.at(0, card, table.on_map(card.quad))


def _is_same(row: Row, other: Row) -> bool:
    pairs = ((row.left, other.left), (row.right, other.right))
    return all(math.dist(one.centre, two.centre) < _SAME_ROW * one.length for one, two in pairs)


def _is_astray(card: Reading, pile: CentrePile, table: TableMap) -> bool:
    """Whether a card in the row is not where, or not as big as, the map has its pile's."""
    seen = _spotted(card, table)
    resized = abs(math.log(seen.size)) > _RESIZED or abs(seen.narrowness - 0.7) > _RESIZED
    return resized or pile.distance(seen) > REACH * (0.7 if pile.cards_lain > 1 else 0.4)


def _is_top(card: Reading, pile: CentrePile) -> bool:
    top = pile.lying and pile.lying.reading
    return bool(top and top.belief.agreement(card.belief) > _SAME_FACE)


def _in_order(ends: list[Reading], table: TableMap, piles: Sequence[CentrePile]) -> list[Reading]:
    """Piles keep their names: by their top cards, or failing that by the row's direction."""

    def fit(order: list[Reading]) -> tuple[int, float]:
        left, right = table.on_map(np.array([card.centre for card in order]))
        return sum(map(_is_top, order, piles)), (right - left).real

    return max(ends, ends[::-1], key=fit)
