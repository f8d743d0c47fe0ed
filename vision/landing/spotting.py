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
from vision.landing.piles import CentrePile
from vision.landing.scheduling import effort, needs_look, still_card_at, zoom
from vision.landing.still_cards import StillCard
from vision.layout.camera import Camera
from vision.layout.finding import Finder, Finding
from vision.layout.hands import HandFinder
from vision.layout.motion import Motion
from vision.layout.table_map import TableMap
from vision.quads import Image
from vision.reading.looking import CardReader
from vision.reading.networks import Effort

_OPENING = 1.5  # seconds; a card at rest this early was there before the picture began
_RETURNING = 0.1  # seconds; the same when the picture comes back
_SMALLEST = 0.6  # times the pile's cards; a smaller outline is no card of the game
_LARGEST = 1.6  # nor is a larger one
_MOST_READINGS = 2  # a look reads the top card and at most one more on its way
_ONE_CARD = 0.3  # card lengths between the centres of two outlines of one card
_ON_THE_OTHER = 0.5  # card lengths from the other pile, within which a card is left to its looks
_WHOLE = 0.6  # the reader's trust in an outline, above which its reading is used
_OVER_THE_PILE = 0.55  # card lengths from its centre, where an outline is worth a second look
_CLOSER = 0.8  # share of the usual view that such a look takes in
_RESCUED = 0.8  # the trust in its outline, and in its rank, that such a look must give
_FIRM = 0.4  # the detector's score above which an outline is followed without a reading
_SURELY_SAME = 0.9  # the agreement of a glance with a settled card that needs no second reading


class Spotter:
    """``piles`` is empty until the table is found."""

    def __init__(self, reader: CardReader, hands: HandFinder) -> None:
        self.reader, self.finder = reader, Finder(reader)
        self.piles: list[CentrePile] = []
        self.pinned = False  # a person has said where the piles are
        self.mistakes = 0  # times that something else was taken for the piles
        self._hands = hands
        self._camera, self._motion = Camera(TableMap(np.eye(3))), Motion()
        self._opening_until: float | None = None
        self._unmoved: dict[Spotted, Spotted] = {}

    @property
    def table(self) -> TableMap:
        return self._camera.table

    def lose_picture(self) -> None:
        self._motion, self._opening_until = Motion(), None
        for pile in self.piles:
            pile.cards, pile.looked = [], None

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
        picture = self._map_picture(frame, piles_expected)
        if picture is None or not self._camera.settled or not self._motion.add(time, picture):
            return None
        self._hands.keep(frame, self.table)
        self._unmoved = {}
        cards = self._look_at_piles(frame)
        return Look(
            time,
            self.table,
            self._motion.footage,
            self._hands,
            tuple(pile.look(time) for pile in self.piles),
            faces=[card for card in cards if not card.outline.face_down],
            backs=[card for card in cards if card.outline.face_down],
            unmoved=self._unmoved,
            opening=time < self._opening_until,
        )

    def _map_picture(self, frame: Frame, piles_expected: int) -> Image | None:
        picture = self._camera.follow(frame) if self.piles else None
        table, places = (
            self.table if self.piles else None,
            [p.place(frame.time) for p in self.piles],
        )
        finding = self.finder.check(frame, table, places, piles_expected)
        if finding is None or self.pinned:
            return picture
        self.place(finding, frame.time)
        return self._camera.follow(frame) if self.piles else None

    def _look_at_piles(self, frame: Frame) -> list[Spotted]:
        for pile in self.piles:
            pile.note_motion(self._motion, frame.time)
        due = [pile for pile in self.piles if needs_look(pile, self._motion.footage, frame.time)]
        for pile in due:
            cards = list(self._spot(frame, pile, due))
            pile.note_look(cards, self._motion, self._hands, frame.time)
        return [still.card for pile in due for still in pile.cards]

    def _spot(self, frame: Frame, pile: CentrePile, due: list[CentrePile]) -> Iterator[StillCard]:
        readings = 0
        for outline in self._outlines(frame, pile, due):
            card, still = outline, still_card_at(outline, pile)
            if (care := effort(outline, still, pile)) and readings < _MOST_READINGS:
                card, readings = self._read(frame, outline, still, care), readings + 1
                if not card.reading and (closer := self._look_closer(frame, card, pile)):
                    card, outline, still = closer, closer, still_card_at(closer, pile)
                elif not card.reading and _is_at_old_top(card, pile):
                    continue  # the reader doubts that card when a new one hides part of it
            elif still.reading and still in pile.cards:
                card = self._unread(outline, still)
            if card.reading or card in self._unmoved or outline.outline.score > _FIRM:
                still.add(outline, card)
                yield still

    def _look_closer(self, frame: Frame, outline: Spotted, pile: CentrePile) -> Spotted | None:
        """White on white, an outline often takes in the card beneath. A closer look may not."""
        if pile.distance(outline) > _OVER_THE_PILE or outline.outline.face_down:
            return None
        # Only once a look has found no other card is a new one likely to lie just there.
        if _is_at_old_top(outline, pile) and not pile.misses:
            return None
        length, slant = self.table.card_length(outline.place), self.table.slant(outline.place)
        for found in self.reader.look(frame, outline.outline.centre, _CLOSER * length, slant)[:1]:
            card = Spotted.at(frame.time, reading := self.reader.read(frame, found), self.table)
            plain = min(reading.whole, reading.odds.best_rank_chance) > _RESCUED
            if plain and abs(card.place - outline.place) < _ONE_CARD:
                return card
        return None

    def _unread(self, outline: Spotted, still: StillCard) -> Spotted:
        """A card that has not moved keeps the corners that the reader gave it."""
        before = still.card.outline
        seen = replace(outline.outline, quad=before.quad, face_down=before.face_down)
        card = replace(still.card, time=outline.time, outline=seen)
        self._unmoved[card] = still.card
        return card

    def _outlines(self, frame: Frame, pile: CentrePile, due: list[CentrePile]) -> list[Spotted]:
        """The cards around a pile. One that lies between the two is left to the nearer."""
        table, other, found = self.table, self.piles[pile is self.piles[0]], list[Spotted]()
        length = table.card_length(pile.centre) * pile.size * zoom(pile)
        centre, slant = table.in_picture([pile.centre])[0], table.slant(pile.centre)
        for outline in self.reader.look(frame, centre, length, slant):
            card = Spotted.at(frame.time, outline, table)
            away = other.distance(card)
            others = away < pile.distance(card) and (other in due or away < _ON_THE_OTHER)
            # Two top cards cannot share a place, so a second outline there is of the same card.
            again = any(abs(card.place - each.place) < _ONE_CARD for each in found)
            if _SMALLEST < card.size / pile.size < _LARGEST and not others and not again:
                found.append(card)
        return [card for card in found if not self.finder.fans.holds(card.outline)]

    def _read(self, frame: Frame, outline: Spotted, still: StillCard, care: Effort) -> Spotted:
        reading = self.reader.read(frame, outline.outline, care)
        known = still.reading.odds if still.reading and care is Effort.GLANCE else None
        if known and known.agreement(reading.odds) < _SURELY_SAME:
            reading = self.reader.read(frame, outline.outline, Effort.CAREFUL)
        return Spotted.at(frame.time, reading, self.table) if reading.whole > _WHOLE else outline


def _is_at_old_top(card: Spotted, pile: CentrePile) -> bool:
    return pile.lying is not None and card.gap(pile.lying.card) < 2 * SAME_PLACE
