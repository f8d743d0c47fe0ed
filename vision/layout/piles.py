"""A centre pile on the table map: where it lies, and what was there at the last look.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2

from referee.events import Pile, View
from vision.landing.looks import CORE, REACH, SAME_PLACE, SURE_READING, Gone, PileLook, Spotted
from vision.layout.motion import Motion, share
from vision.layout.table_map import ring, square_at
from vision.quads import Image
from vision.reading.readings import Reading

_RING = (0.95, 1.4)  # an arm that hides the pile has to cross this ring
_ARM, _REACHING = 0.06, 0.05  # shares of the ring that an arm fills, and changes in a frame
_MOVING = 0.02  # the share of the core that changes when something moves on the pile
_CALM = 0.4  # without motion, after which the map shows the bare table
_FIRST_PULL, _PULL = 0.8, 0.2  # how far the pile follows a card: one card says little of it
_SPREAD = 0.12  # from the centre at which cards land, until some have
_LET_GO, _LYING = 0.09, 0.8  # free of hands: to be taken to lie, and to be sure of it beside an arm
_FLAT = 1.05  # times the size of the pile's cards, above which one may be in the air
_EMPTY, _EMPTY_BESIDE_ARM = 0.35, 3.0  # stillness with no card in sight before a pile is empty


@dataclass(eq=False)
class Stay:
    """An outline that has kept its place from look to look."""

    outline: Spotted  # as the detector last gave it
    card: Spotted  # as the tracker was last given it
    since: float
    coming: bool  # it is over the pile, or on its way there
    looks: int = 0
    reading: Reading | None = None
    read_at: float = -math.inf
    free_since: float = math.inf  # read as the same card, with no hand on it
    down: bool = False  # it cannot be held, even by its edge

    @property
    def lies(self) -> bool:
        return self.read_at - self.free_since >= _LET_GO

    @property
    def is_settled(self) -> bool:
        """Whether it lies there and is read for sure."""
        reading = self.reading
        return self.lies and reading is not None and reading.belief.best_rank_chance > SURE_READING

    def add(self, outline: Spotted, card: Spotted) -> None:
        self.outline, self.card, self.looks = outline, card, self.looks + 1
        if (reading := card.reading) is None:
            return
        if self.reading and self.reading.belief.best != reading.belief.best:
            self.free_since, self.down = math.inf, False
        if reading.is_plain and not reading.is_held:
            self.free_since = min(self.free_since, card.time)
        elif not self.lies:
            self.free_since = math.inf
        self.reading, self.read_at = reading, card.time


@dataclass(eq=False)
class CentrePile:
    name: Pile
    centre: complex
    size: float = 1.0  # of a card that lies here, on the map
    spread: float = _SPREAD
    stays: list[Stay] = field(default_factory=list)  # at the last look
    lying: Stay | None = None  # the last card that was seen to lie here
    cards_lain: int = 0
    misses: int = 0  # looks in a row that have read no card
    read_at: float = -math.inf  # the last look that did
    gone: Gone | None = None
    moved_at: float = -math.inf
    reached_at: float = -math.inf
    looked_at: float = -math.inf
    looked: Image | None = None  # the map at that time
    _card_seen_at: float = -math.inf
    _back: Spotted | None = None  # a face-down card lying here, as first seen
    _bare: Image | None = None  # the map when last no hand was near

    def __post_init__(self) -> None:
        self._home = self.centre

    @property
    def top(self) -> Stay | None:
        """The card that lies here, if the last look found it."""
        return self.lying if self.lying in self.stays else None

    @property
    def showing(self) -> Reading | None:
        """The same, or else the back that lies here."""
        shown = self.top or self._back
        return shown.reading if shown else None

    def look(self, time: float) -> PileLook:
        looked, top = self.looked_at == time, self.top
        down = top.card if looked and top and top.down else None
        times = (self.moved_at, self.reached_at)
        return PileLook(
            self.name, self.centre, self.size, self.spread, *times, looked, down, self.gone
        )

    def distance(self, card: Spotted) -> float:
        return abs(card.place - self.centre)

    def move_to(self, centre: complex, time: float) -> None:
        """The map has been laid anew."""
        self.centre = self._home = centre
        self.size, self.stays, self.moved_at = 1.0, [], time
        self.looked = self._bare = None

    def note_motion(self, motion: Motion, time: float) -> None:
        if motion.moved_at == time:
            if share(motion.moving[square_at(self.centre, CORE)]) > _MOVING:
                self.moved_at = time
            if self._ring_share(motion.moving) > _REACHING:
                self.reached_at = time

    def note_look(self, stays: Sequence[Stay], motion: Motion, time: float) -> None:
        self.stays, self.looked_at, self.looked = list(stays), time, motion.footage.now
        near = sorted(
            (stay for stay in stays if self.distance(stay.card) < REACH),
            key=lambda stay: self.distance(stay.card),
        )
        self.misses = 0 if any(stay.reading for stay in near) else self.misses + 1
        self.read_at = self.read_at if self.misses else time
        if faces := [stay for stay in near if not stay.card.outline.face_down]:
            self.gone, self._back, self._card_seen_at = None, None, time
            if faces[0].lies:
                self._note_lying(faces[0], motion, time)
        elif near and (reading := near[0].reading) and not reading.is_held:
            self._note_back(near[0].card, time)
        else:
            self._back = None
            # With no card in sight, the pile is empty only if no arm could be hiding one.
            still = time - max(self.moved_at, self._card_seen_at)
            if still >= _EMPTY and (still >= _EMPTY_BESIDE_ARM or not self._has_arm(motion)):
                self._clear(Gone(View.EMPTY, max(time - still, 0)))
                self.centre = self._home

    def _note_lying(self, stay: Stay, motion: Motion, time: float) -> None:
        card, before, self.lying = stay.card, self.lying, stay
        central = self.distance(card) < CORE  # an arm that held it would cross the ring
        if before is None or card.gap(before.card) > SAME_PLACE:
            pull = _PULL if self.cards_lain else _FIRST_PULL
            self.spread += _PULL * (self.distance(card) - self.spread)
            self.centre += pull * (card.place - self.centre)
            self.size += pull * (card.size - self.size)
            self.cards_lain += 1
        if stay.reading is None or stay.reading.is_held:
            return
        motion.note_card(card.place)
        # A card pinched at its edge looks free, but then an arm is near and the card looks bigger.
        free, flat = time - stay.free_since, card.size < _FLAT * self.size
        stay.down = (
            stay.down
            or (flat and free > _LYING / 2)
            or min(free, time - self.moved_at) > _LYING
            or (flat and central and not self._has_arm(motion))
        )
        if self._bare is None or time - max(self.moved_at, self.reached_at) > _CALM:
            self._bare = motion.footage.now

    def _note_back(self, back: Spotted, time: float) -> None:
        self._card_seen_at = time
        if self._back is None or back.gap(self._back) > 2 * SAME_PLACE:
            self._back = back
        elif time - self._back.time >= _EMPTY:
            self._clear(Gone(View.BACK, self._back.time))

    def _clear(self, gone: Gone) -> None:
        self.gone, self.lying, self.cards_lain = gone, None, 0

    def _ring_share(self, mask: Image) -> float:
        """The share of the ring around the pile that is set in a mask of the map."""
        around = mask[square_at(self.centre, _RING[1])]
        if not around.size:
            return 0.0
        outer = ring(*around.shape, _RING[0])
        return cv2.countNonZero(cv2.bitwise_and(around, outer)) / max(cv2.countNonZero(outer), 1)

    def _has_arm(self, motion: Motion) -> bool:
        footage, bare = motion.footage, self._bare
        return bare is not None and self._ring_share(footage.changed(footage.now, bare)) > _ARM
