"""Frames in, looks out: keeps the map on the table, and runs the networks where scheduling says.

Nothing here depends on what the tracker makes of the cards, so a film's looks can be kept and
tracked again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from referee.events import Pile
from vision.frames import Frame
from vision.landing.looks import SAME_PLACE, Look, Spotted
from vision.landing.scheduling import Effort, effort, needs_look, stay_of, zoom
from vision.layout.camera import Camera
from vision.layout.finding import Finder, Finding
from vision.layout.motion import Motion
from vision.layout.piles import CentrePile, Stay
from vision.layout.table_map import TableMap
from vision.reading.looking import CardReader

_OPENING, _RETURNING = 1.5, 0.1  # seconds; a card at rest this early was there before the picture
_SIZES = (0.6, 1.6)  # an outline outside these multiples of the pile's cards is no card of the game
_MOST_READINGS = 2  # a look reads the top card and at most one more on its way
_ONE_CARD = 0.3  # card lengths between the centres of two outlines of one card
_ON_THE_OTHER = 0.5  # card lengths from the other pile, within which a card is left to its looks
_WHOLE = 0.6  # the reader's trust in an outline, above which its reading is used
_FIRM = 0.4  # the detector's score above which an outline is followed without a reading
_SURELY_SAME = 0.9  # the agreement of a glance with a settled card that needs no second reading


class Spotter:
    """``piles`` is empty until the table is found. ``finder`` is None while they are pinned."""

    def __init__(self, reader: CardReader) -> None:
        self.reader = reader
        self.finder: Finder | None = Finder(reader)
        self.piles: list[CentrePile] = []
        self.mistakes = 0  # times that something else was taken for the piles
        self._camera, self._motion = Camera(TableMap(np.eye(3))), Motion()
        self._opening_until: float | None = None

    @property
    def table(self) -> TableMap:
        return self._camera.table

    def lose_picture(self) -> None:
        self._motion, self._opening_until = Motion(), None
        for pile in self.piles:
            pile.stays, pile.looked = [], None

    def place(self, finding: Finding, time: float) -> None:
        """Lay a new map on the row. With no cards in it, the table is given up."""
        if finding.mistaken:
            self.piles, self.mistakes = [], self.mistakes + 1
        if not finding.cards:
            return
        table = TableMap.of_row(finding.left, finding.right, finding.cards)
        self._camera, self._motion = Camera(table), Motion()
        self.piles = self.piles or [CentrePile(name, 0j) for name in Pile]
        centres = table.on_map(np.array([finding.left, finding.right]))
        for pile, centre in zip(self.piles, centres, strict=True):
            pile.move_to(centre, time)

    def look(self, frame: Frame, piles_expected: int = 2) -> Look | None:
        """None for a frame that has no table in it, or nothing new."""
        time = frame.time
        if self._opening_until is None:
            self._opening_until = time + (_RETURNING if self.piles else _OPENING)
        if self.piles and self._motion.may_skip(time):
            return None
        picture = self._camera.follow(frame) if self.piles else None
        table = self.table if self.piles else None
        if self.finder and (finding := self.finder.check(frame, table, self.piles, piles_expected)):
            self.place(finding, time)
            picture = self._camera.follow(frame) if self.piles else None
        if picture is None or not self._camera.settled or not self._motion.add(time, picture):
            return None
        for pile in self.piles:
            pile.note_motion(self._motion, time)
        due = [pile for pile in self.piles if needs_look(pile, self._motion.footage, time)]
        cards: list[Spotted] = []
        unmoved: dict[Spotted, Spotted] = {}
        for pile in due:
            stays = list(self._spot(frame, pile, due, unmoved))
            pile.note_look(stays, self._motion, time)
            cards += [stay.card for stay in stays]
        return Look(
            time,
            self.table,
            self._motion.footage,
            tuple(pile.look(time) for pile in self.piles),
            [card for card in cards if not card.outline.face_down],
            [card for card in cards if card.outline.face_down],
            unmoved,
            time < self._opening_until,
        )

    def _spot(
        self, frame: Frame, pile: CentrePile, due: list[CentrePile], unmoved: dict[Spotted, Spotted]
    ) -> Iterator[Stay]:
        readings = 0
        for outline in self._outlines(frame, pile, due):
            card, stay = outline, stay_of(outline, pile)
            if (cuts := effort(outline, stay, pile)) and readings < _MOST_READINGS:
                card, readings = self._read(frame, outline, stay, cuts), readings + 1
                # The reader doubts an outline of the old top card when a new one hides part of it.
                if not card.reading and pile.lying and card.gap(pile.lying.card) < 2 * SAME_PLACE:
                    continue
            elif stay.reading and stay in pile.stays:
                face_down = stay.card.outline.face_down
                seen = replace(outline.outline, quad=stay.card.outline.quad, face_down=face_down)
                card = replace(stay.card, time=frame.time, outline=seen)
                unmoved[card] = stay.card
            if card.reading or card in unmoved or outline.outline.score > _FIRM:
                stay.add(outline, card)
                yield stay

    def _outlines(self, frame: Frame, pile: CentrePile, due: list[CentrePile]) -> list[Spotted]:
        """The cards around a pile. One that lies between the two is left to the nearer."""
        table, other, found = self.table, self.piles[pile is self.piles[0]], list[Spotted]()
        length = table.card_length(pile.centre) * pile.size * zoom(pile)
        centre, slant = table.in_picture([pile.centre])[0], table.slant(pile.centre)
        for outline in self.reader.look(frame, centre, length, slant):
            card = Spotted.at(frame.time, outline, table.on_map(outline.quad))
            away = other.distance(card)
            others = away < pile.distance(card) and (other in due or away < _ON_THE_OTHER)
            # Two top cards cannot share a place, so a second outline there is of the same card.
            again = any(abs(card.place - each.place) < _ONE_CARD for each in found)
            if _SIZES[0] < card.size / pile.size < _SIZES[1] and not others and not again:
                found.append(card)
        return found

    def _read(self, frame: Frame, outline: Spotted, stay: Stay, cuts: Effort) -> Spotted:
        reading = self.reader.read(frame, outline.outline, cuts)
        known = stay.reading.belief if stay.reading and cuts is Effort.GLANCE else None
        if known and known.agreement(reading.belief) < _SURELY_SAME:
            reading = self.reader.read(frame, outline.outline, Effort.CAREFUL)
        if reading.whole <= _WHOLE:
            return outline
        return Spotted.at(frame.time, reading, self.table.on_map(reading.quad))
