"""Finding the centre piles, by surveys of the whole picture.

A pile is a place. It is found from the deal, and is never left while its card still lies there.
Only piles that nobody has dealt or played on can turn out to have been something else.
Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Frame, shrunk
from vision.layout.fans import FanWatch, Survey, Surveys
from vision.layout.placed import Placed
from vision.layout.rows import Line, Row, find_row
from vision.layout.table_map import TableMap
from vision.quads import Image, Quad, Vector
from vision.reading.looking import CardReader
from vision.reading.readings import Reading

_SIDES = (320, 576)  # px; surveys of these sizes find cards from a quarter to a twentieth of it
_LARGEST = 800  # px; a bigger survey would hold up the frames behind it
_BEST_LENGTH = 52  # px; the detector's favourite card length
_SEARCHING = 0.2  # between surveys while the piles are in doubt, or seem to be elsewhere
_CHECKING = 0.5  # between surveys otherwise, until both piles show
_SURVEYS_OF_A_VIEW = 4  # after this many, at every scale, a still picture has nothing more to tell
_GLIMPSE = (64, 48)  # px of the picture that show whether it has changed
_GLIMPSE_CHANGE = 10  # grey levels by which one of them must differ
_GLIMPSE_PX = 8  # how many of them must
_PLAYED_ON = 2  # cards laid on top of others, which show that these are the piles
_TAKEN_AWAY = 3.0  # for which a starter's place is bare, unless it is only being turned over
_BETTER = 0.3  # the score by which a row must beat piles that have not shown that
_ON_THE_PILE = 0.6  # from a pile's centre to that of a card which lies on it
_WRONG_SIZE = 0.17  # share by which a card's size or shape on the map shows the map to be wrong
_PLAINLY_ALIKE = 1.33  # a card in a hand is nearer the camera, and looks bigger by more than this
_SAME_FACE = 0.5  # the agreement at which a card in the row is a pile's top card


@dataclass(frozen=True)
class Place:
    """A centre pile, as the looks at it have left it."""

    centre: complex
    top: Reading | None  # the last card that was seen to lie there, unless it has been cleared
    showing: bool  # a card has been read there just now
    cards_lain: int
    bare_for: float = 0.0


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
        self.fans = FanWatch()
        self._reader = reader
        self._surveys = Surveys()
        self._count = self._unchanged = 0
        self._surveyed_at = -math.inf
        self._glimpse: Image | None = None
        self._searching = True
        self._proven = False  # the piles were dealt or played on, so they are no mistake
        self._on_starters = False  # they were found as two backs, and play has not begun
        self._confirmed = False  # a later survey has agreed with the map

    def check(
        self, frame: Frame, table: TableMap | None, piles: Sequence[Place], expected: int
    ) -> Finding | None:
        """Survey the picture if that is due. Gives the piles' places if they have changed."""
        self._note_play(piles)
        trusted = (pile.showing and (self._confirmed or pile.cards_lain > 1) for pile in piles)
        if self._proven and sum(trusted) >= expected:
            self.fans = FanWatch()
            return None
        if not self._is_due(frame):
            return None
        middle = np.array([frame.width, frame.height]) / 2
        lying = self._survey(frame, table, middle, piles)
        row = find_row(lying, middle, self._surveys.hidden())
        if table is None:
            return self._take(row) if row and self._is_convincing(row) else None
        left, right = table.in_picture([pile.centre for pile in piles])
        line = Line(left, right, table.card_length(0), lying)
        if line.is_laid_out_hand and not self._proven:
            if row and self._is_convincing(row):
                return self._take(row, mistaken=True)
            self._searching, self._on_starters = True, False
            return Finding(left, right, [], mistaken=True)
        self._searching = False
        own_score = line.score(middle) + sum(pile.top is not None for pile in piles)
        return self._reconsider(row, table, piles, own_score) if row else None

    def _note_play(self, piles: Sequence[Place]) -> None:
        turned = self._on_starters and all(pile.top for pile in piles)
        self._proven |= turned or sum(max(pile.cards_lain - 1, 0) for pile in piles) >= _PLAYED_ON
        if turned or any(pile.cards_lain > 1 or pile.bare_for > _TAKEN_AWAY for pile in piles):
            self._on_starters = False

    def _reconsider(
        self, row: Row, table: TableMap, piles: Sequence[Place], own_score: float
    ) -> Finding | None:
        ends = _in_order(row, table, piles)
        cards = [Placed.of(card.quad, table) for card in ends]
        there = all(map(_lies_on, cards, piles))
        if there and not any(map(_shows_wrong_map, cards)):
            self._confirmed, self._proven = True, self._proven or row.dealt
            return None
        dealt_elsewhere = row.dealt and not any(map(_lies_on, cards, piles))
        if self._on_starters and not (there or row.face_down or dealt_elsewhere):
            return None  # hands hide the starters as they turn them, and other cards still show
        moved = _has_moved(piles, cards, ends) if row.dealt else any(map(_is_top, ends, piles))
        better = row.score > own_score + _BETTER
        mistaken = better and not (self._proven or there or moved)
        self._searching = mistaken or (
            (there or moved or better) and _may_leave(piles, cards, ends)
        )
        if self._searching and self._lies_still(row):
            return self._take(row, () if mistaken else ends, mistaken)
        return None

    def _is_convincing(self, row: Row) -> bool:
        """A good row of free cards is taken at once, since play starts as soon as they are down."""
        ends = (row.left, row.right)
        no_fan = self._surveys.would_know_a_fan or row.face_down
        alike = 1 / _PLAINLY_ALIKE < row.left.length / row.right.length < _PLAINLY_ALIKE
        free = not any(card.is_held for card in ends)
        return (row.score > 0 and no_fan and alike and free) or self._lies_still(row)

    def _lies_still(self, row: Row) -> bool:
        """Fingers may still be on the cards of a good row."""
        ends = (row.left, row.right)
        free = row.score > 0 or not any(card.is_held for card in ends)
        return free and all(map(self._surveys.lies_still, ends))

    def _take(self, row: Row, ends: Sequence[Reading] = (), mistaken: bool = False) -> Finding:
        left, right = ends or (row.left, row.right)
        self._searching, self._confirmed, self._proven = False, False, self._proven or row.dealt
        self._on_starters = row.face_down
        return Finding(left.centre, right.centre, [card.quad for card in row.cards], mistaken)

    def _is_due(self, frame: Frame) -> bool:
        pause = _CHECKING if self._proven and not self._searching else _SEARCHING
        if frame.time - self._surveyed_at < pause:
            return False
        self._surveyed_at, now = frame.time, shrunk(frame.luma, _GLIMPSE)
        changes = None if self._glimpse is None else cv2.absdiff(now, self._glimpse)
        if changes is None or np.count_nonzero(changes > _GLIMPSE_CHANGE) > _GLIMPSE_PX:
            self._glimpse, self._unchanged = now, 0
        else:
            self._unchanged += 1
        if self._unchanged >= _SURVEYS_OF_A_VIEW:
            self.fans = FanWatch()  # none keeps so still
        return self._unchanged < _SURVEYS_OF_A_VIEW

    def _survey(
        self, frame: Frame, table: TableMap | None, middle: Vector, piles: Sequence[Place]
    ) -> list[Reading]:
        """The cards that are in nobody's hand."""
        cards = self._reader.survey(frame, self._next_side(frame, table))
        self._surveys.add(Survey(frame.time, cards))
        held = [card for card in cards if self._surveys.is_in_hand(card)]
        hidden = [pile.centre for pile in piles if not pile.showing]
        places = (table.in_picture(hidden) if hidden else []) if table else [middle]
        self.fans.note(frame.time, held, places)
        return [card for card in cards if card not in held and not self.fans.holds(card)]

    def _next_side(self, frame: Frame, table: TableMap | None) -> int:
        """The map gives the best size, but now and then it is doubted: often, until confirmed."""
        self._count += 1
        if table and (self._count % (4 if self._confirmed else 2) or self._searching):
            best = _BEST_LENGTH * max(frame.width, frame.height) / table.card_length(0)
            return min(int(best), _LARGEST)
        return _SIDES[self._count % 2 == 0]


def _lies_on(card: Placed, pile: Place) -> bool:
    return abs(card.place - pile.centre) < _ON_THE_PILE


def _shows_wrong_map(card: Placed) -> bool:
    return abs(math.log(card.size)) > _WRONG_SIZE or abs(card.narrowness - 0.7) > _WRONG_SIZE


def _is_top(card: Reading, pile: Place) -> bool:
    return pile.top is not None and pile.top.odds.agreement(card.odds) > _SAME_FACE


def _has_moved(piles: Sequence[Place], cards: Sequence[Placed], ends: Sequence[Reading]) -> bool:
    """A top card that lies where it lay shows no move: it was only paired with the wrong card."""
    return any(
        _is_top(end, pile) and not _lies_on(card, pile)
        for pile, card, end in zip(piles, cards, ends, strict=True)
    )


def _may_leave(piles: Sequence[Place], cards: Sequence[Placed], ends: Sequence[Reading]) -> bool:
    """Each pile is in the new row, or has left its place bare. One that is hidden may lie there."""
    return all(
        pile.top is None
        or any(_lies_on(card, pile) for card in cards)
        or any(_is_top(card, pile) for card in ends)
        for pile in piles
    )


def _in_order(row: Row, table: TableMap, piles: Sequence[Place]) -> list[Reading]:
    """Piles keep their names: by their top cards, or failing that by the row's direction."""

    def fit(order: list[Reading]) -> tuple[int, float]:
        left, right = table.on_map(np.array([card.centre for card in order]))
        return sum(map(_is_top, order, piles)), (right - left).real

    return max([row.left, row.right], [row.right, row.left], key=fit)
