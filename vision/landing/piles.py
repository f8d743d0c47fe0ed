"""A centre pile on the table map: where it lies, and what was there at the last look.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import cv2

from referee.events import Pile, View
from vision.landing.looks import CORE, REACH, SAME_PLACE, Gone, PileLook, Spotted
from vision.landing.still_cards import StillCard, Surroundings
from vision.layout.finding import Place
from vision.layout.footage import share
from vision.layout.hands import Hands
from vision.layout.motion import Motion
from vision.layout.table_map import ring, square_at
from vision.quads import Image
from vision.reading.readings import Reading

# An arm that holds or hides a card on the pile has to cross the ring between these.
_RING_INSIDE = 0.95
_RING_OUTSIDE = 1.4
_ARM = 0.06  # share of the ring that an arm fills
_REACHING = 0.05  # share of the ring that a moving one changes in a frame
_MOVING = 0.02  # share of the core that changes when something moves on the pile
_CALM = 0.4  # without motion, after which the map shows the bare table
_FIRST_PULL = 0.8  # how far the pile follows its first card
_PULL = 0.2  # and a later one, which says little of where the pile is
_SPREAD = 0.12  # from the centre at which cards land, until some have
_FLAT = 1.05  # times the size of the pile's cards, above which one may be in the air
_EMPTY = 0.35  # of stillness with no card in sight, before a pile is empty
_EMPTY_BESIDE_ARM = 3.0  # the same where an arm may be hiding it
_LEGIBLE = 0.9  # the chance of its rank that shows an outline to be of a card
_ASTRAY = 0.7  # without a reading, after which a pile may have moved


@dataclass(eq=False)
class CentrePile:
    name: Pile
    centre: complex
    size: float = 1.0  # of a card that lies here, on the map
    spread: float = _SPREAD
    cards: list[StillCard] = field(default_factory=list)  # at the last look
    lying: StillCard | None = None  # the last card that was seen to lie here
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
    def top(self) -> StillCard | None:
        """The card that lies here, if the last look found it."""
        return self.lying if self.lying in self.cards else None

    @property
    def showing(self) -> Reading | None:
        """The same, or else the back that lies here."""
        shown = self.top or self._back
        return shown.reading if shown else None

    def look(self, time: float) -> PileLook:
        looked, top = self.looked_at == time, self.top
        return PileLook(
            self.name,
            self.centre,
            self.size,
            self.spread,
            self.moved_at,
            self.reached_at,
            looked,
            free=top.card if looked and top and top.let_go else None,
            pinched=top.card if looked and top and top.is_pinched else None,
            gone=self.gone,
        )

    def place(self, time: float) -> Place:
        showing = not self.misses or time - self.read_at < _ASTRAY
        top = self.lying.reading if self.lying else None
        bare_for = time - self.gone.since if self.gone and self.gone.view is View.EMPTY else 0
        return Place(self.centre, top, showing, self.cards_lain, bare_for)

    def distance(self, card: Spotted) -> float:
        return abs(card.place - self.centre)

    def move_to(self, centre: complex, time: float) -> None:
        """The map has been laid anew."""
        self.centre = self._home = centre
        self.size, self.cards, self.moved_at = 1.0, [], time
        self.looked = self._bare = None

    def note_motion(self, motion: Motion, time: float) -> None:
        if motion.moved_at == time:
            if share(motion.moving[square_at(self.centre, CORE)]) > _MOVING:
                self.moved_at = time
            if self._ring_share(motion.moving) > _REACHING:
                self.reached_at = time

    def note_look(
        self, cards: Sequence[StillCard], motion: Motion, hands: Hands, time: float
    ) -> None:
        self.cards, self.looked_at, self.looked = list(cards), time, motion.footage.now
        near = sorted(
            (still for still in cards if self.distance(still.card) < REACH),
            key=lambda still: self.distance(still.card),
        )
        self.misses = 0 if any(still.reading for still in near) else self.misses + 1
        self.read_at = self.read_at if self.misses else time
        if faces := [still for still in near if not still.card.outline.face_down]:
            self.gone, self._back, self._card_seen_at = None, None, time
            if faces[0].card.size < _FLAT * self.size:
                faces[0].note_stillness(self.moved_at)
            if (faces[0].lies or faces[0].let_go) and not self._may_be_glare(faces[0]):
                self._follow(faces[0])
                self._note_lying(faces[0], motion, hands, time)
        elif near and (reading := near[0].reading) and not reading.is_held:
            self._note_back(near[0].card, time)
        else:
            self._note_no_card(motion, time)

    def _may_be_glare(self, still: StillCard) -> bool:
        """A bright patch beside the pile keeps as still as a card, but reads as none for sure."""
        legible = still.reading is not None and still.reading.odds.best_rank_chance > _LEGIBLE
        return self.distance(still.card) > CORE and not legible

    def _follow(self, still: StillCard) -> None:
        """A pile drifts with the cards that are laid on it."""
        card, before, self.lying = still.card, self.lying, still
        if before is None or card.gap(before.card) > SAME_PLACE:
            pull = _PULL if self.cards_lain else _FIRST_PULL
            self.spread += _PULL * (self.distance(card) - self.spread)
            self.centre += pull * (card.place - self.centre)
            self.size += pull * (card.size - self.size)
            self.cards_lain += 1

    def _note_lying(self, still: StillCard, motion: Motion, hands: Hands, time: float) -> None:
        card = still.card
        if still.reading is None or still.reading.is_held:
            return
        motion.note_card(card.place)
        if not still.let_go:
            # The arm that holds a card at the pile's edge need not cross the ring.
            arm_near = self.distance(card) >= CORE or self._has_arm(motion)
            find_hands = partial(hands.near, self.centre, card.place, time)
            flat = card.size < _FLAT * self.size
            still.note_release(Surroundings(flat, arm_near, self.moved_at, find_hands))
        if self._bare is None or time - max(self.moved_at, self.reached_at) > _CALM:
            self._bare = motion.footage.now

    def _note_back(self, back: Spotted, time: float) -> None:
        self._card_seen_at = time
        if self._back is None or back.gap(self._back) > 2 * SAME_PLACE:
            self._back = back
        elif time - self._back.time >= _EMPTY:
            self._clear(Gone(View.BACK, self._back.time))

    def _note_no_card(self, motion: Motion, time: float) -> None:
        """The pile is empty only if no arm could be hiding a card."""
        self._back, still = None, time - max(self.moved_at, self._card_seen_at)
        if still >= _EMPTY and (still >= _EMPTY_BESIDE_ARM or not self._has_arm(motion)):
            self._clear(Gone(View.EMPTY, max(time - still, 0)))
            self.centre = self._home

    def _clear(self, gone: Gone) -> None:
        self.gone, self.lying, self.cards_lain = gone, None, 0

    def _ring_share(self, mask: Image) -> float:
        """The share of the ring around the pile that is set in a mask of the map."""
        around = mask[square_at(self.centre, _RING_OUTSIDE)]
        if not around.size:
            return 0.0
        outer = ring(*around.shape, _RING_INSIDE)
        return cv2.countNonZero(cv2.bitwise_and(around, outer)) / max(cv2.countNonZero(outer), 1)

    def _has_arm(self, motion: Motion) -> bool:
        footage, bare = motion.footage, self._bare
        return bare is not None and self._ring_share(footage.changed(footage.now, bare)) > _ARM
