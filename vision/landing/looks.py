"""What the spotter hands to the tracker. Distances are in card lengths, times in seconds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.events import Pile, View
from vision.layout.footage import Footage
from vision.layout.hands import Hands
from vision.layout.placed import Placed
from vision.layout.table_map import TableMap
from vision.reading.readings import Outline, Reading

SAME_PLACE = 0.05  # outlines of a card at rest agree this well, even under fingers
REACH = 0.8  # a card whose centre is further from the pile's is not on it
CORE = 0.5  # around a pile's centre, in which a change may be a card
SURE_READING = 0.985  # the chance of its rank at which a card needs no more reading


@dataclass(frozen=True, eq=False)
class Spotted(Placed):
    """A card in one frame. ``outline`` is in px of the picture, and is a Reading if it was read."""

    time: float
    outline: Outline

    @classmethod
    def at(cls, time: float, outline: Outline, table: TableMap) -> Spotted:
        placed = Placed.of(outline.quad, table)
        return cls(placed.corners, placed.place, placed.size, time, outline)

    @property
    def reading(self) -> Reading | None:
        return self.outline if isinstance(self.outline, Reading) else None

    def hides(self, other: Spotted) -> float:
        """Roughly the share of either card that the other would cover."""
        return max(1 - abs(self.place - other.place) / REACH, 0.0)


@dataclass(frozen=True, slots=True)
class Gone:
    """A pile shows a back or the bare table, and has since that time."""

    view: View
    since: float


@dataclass(frozen=True, slots=True)
class PileLook:
    """A centre pile in one frame. ``size`` is that of a card which lies there."""

    name: Pile
    centre: complex
    size: float
    spread: float  # how far from the centre its cards land
    moved_at: float
    reached_at: float  # when a hand last moved beside it
    looked: bool  # the networks ran on it in this frame
    free: Spotted | None  # a card of this frame that has been let go
    pinched: Spotted | None  # one that has a fingertip at its edge
    gone: Gone | None

    @property
    def outward(self) -> float:
        """The direction of its end of the row."""
        return -1.0 if self.name is Pile.LEFT else 1.0

    def distance(self, card: Spotted) -> float:
        return abs(card.place - self.centre)


@dataclass(frozen=True, slots=True)
class Look:
    """One frame. ``unmoved`` pairs each face that was not read with its last outline."""

    time: float
    table: TableMap
    footage: Footage
    hands: Hands
    piles: tuple[PileLook, ...]
    faces: Sequence[Spotted]
    backs: Sequence[Spotted]
    unmoved: Mapping[Spotted, Spotted]
    opening: bool  # a card at rest now was there before the picture began, or came back
