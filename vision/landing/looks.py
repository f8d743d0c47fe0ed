"""What the spotter hands to the tracker. Distances are in card lengths, times in seconds."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.events import Pile, View
from vision.layout.footage import Footage
from vision.layout.table_map import TableMap
from vision.reading.readings import Outline, Reading

SAME_PLACE = 0.05  # outlines of a card at rest agree this well, even under fingers
REACH = 0.8  # a card whose centre is further from the pile's is not on it
CORE = 0.5  # around a pile's centre, in which a change may be a card
SURE_READING = 0.985  # the chance of its rank at which a card needs no more reading


@dataclass(frozen=True, eq=False)
class Spotted:
    """A card in one frame. ``outline`` is in px of the picture, and is a Reading if it was read."""

    time: float
    outline: Outline
    corners: tuple[complex, ...]
    place: complex
    size: float

    @classmethod
    def at(cls, time: float, outline: Outline, corners: list[complex]) -> Spotted:
        a, b, c, d = corners
        area = abs(((c - a).conjugate() * (d - b)).imag) / 2
        return cls(time, outline, (a, b, c, d), (a + b + c + d) / 4, math.sqrt(area / 0.7) or 1e-3)

    @property
    def reading(self) -> Reading | None:
        return self.outline if isinstance(self.outline, Reading) else None

    @property
    def narrowness(self) -> float:
        """Its width over its length: 0.7 when it lies flat, and less while it is being turned."""
        a, b, c, _ = self.corners
        return min(abs(b - a), abs(c - b)) / max(abs(b - a), abs(c - b), 1e-6)

    def gap(self, other: Spotted) -> float:
        """The mean distance between matching corners."""
        (a, b, c, d), (e, f, g, h) = self.corners, other.corners
        return 0.25 * min(
            abs(a - e) + abs(b - f) + abs(c - g) + abs(d - h),
            abs(a - f) + abs(b - g) + abs(c - h) + abs(d - e),
            abs(a - g) + abs(b - h) + abs(c - e) + abs(d - f),
            abs(a - h) + abs(b - e) + abs(c - f) + abs(d - g),
        )

    def hides(self, other: Spotted) -> float:
        """Roughly the share of either card that the other would cover."""
        return max(1 - abs(self.place - other.place) / REACH, 0.0)


class Gone(NamedTuple):
    """A pile shows a back or the bare table, and has since that time."""

    view: View
    since: float


class PileLook(NamedTuple):
    """A centre pile in one frame. ``size`` is that of a card which lies there."""

    name: Pile
    centre: complex
    size: float
    spread: float  # how far from the centre its cards land
    moved_at: float
    reached_at: float  # when a hand last moved beside it
    looked: bool  # the networks ran on it in this frame
    down: Spotted | None  # a card of this frame that cannot be in a hand
    gone: Gone | None

    @property
    def outward(self) -> float:
        """The direction of its end of the row."""
        return -1.0 if self.name is Pile.LEFT else 1.0

    def distance(self, card: Spotted) -> float:
        return abs(card.place - self.centre)


class Look(NamedTuple):
    """One frame. ``unmoved`` pairs each face that was not read with its last outline."""

    time: float
    table: TableMap
    footage: Footage
    piles: tuple[PileLook, ...]
    faces: Sequence[Spotted]
    backs: Sequence[Spotted]
    unmoved: Mapping[Spotted, Spotted]
    opening: bool  # a card at rest now was there before the picture began, or came back
