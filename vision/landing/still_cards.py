"""A card that keeps its place from look to look, and whether it has been let go.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vision.landing.looks import SURE_READING, Spotted
from vision.layout.hands import Hand
from vision.reading.readings import Reading

_UNCOVERED = 0.09  # with no fingers on its face, before it is taken to lie there
_UNSHAKEN = 0.8  # no hand keeps a card, and all around it, quite still for this long
_MOTIONLESS = 1.0  # the same for a card that seems to have fingers on it
_WITHDRAWN = 0.3  # by when the arm that laid a card is usually gone, and hands need not be sought
_AGAIN = 0.5  # between looks at a hand that stays on a card
_TOUCHING = 0.06  # from a fingertip to the edge of a card that it may be pinching


@dataclass(frozen=True)
class Surroundings:
    """Of a card that shows no fingers on its face."""

    flat: bool  # it is no bigger than the pile's cards, so it is not in the air
    arm_near: bool  # or might be, unseen
    moved_at: float  # when anything last did on the pile
    hands: Callable[[], Sequence[Hand]]  # looks for those near it


@dataclass(eq=False)
class StillCard:
    outline: Spotted  # as the detector last gave it
    card: Spotted  # as the tracker was last given it
    since: float
    coming: bool  # it is over the pile, or on its way there
    looks: int = 0
    reading: Reading | None = None
    read_at: float = -math.inf
    uncovered_since: float = math.inf  # read as the same card, with no hand on its face
    pinched_at: float = -math.inf  # when a fingertip was last found at its edge
    let_go: bool = False

    @property
    def lies(self) -> bool:
        return self.read_at - self.uncovered_since >= _UNCOVERED

    @property
    def is_pinched(self) -> bool:
        return self.pinched_at > -math.inf and not self.let_go

    @property
    def is_settled(self) -> bool:
        """Whether it lies there and is read for sure."""
        reading = self.reading
        return self.lies and reading is not None and reading.odds.best_rank_chance > SURE_READING

    def add(self, outline: Spotted, card: Spotted) -> None:
        self.outline, self.card, self.looks = outline, card, self.looks + 1
        if (reading := card.reading) is None:
            return
        if self.reading and self.reading.odds.best != reading.odds.best:
            self.uncovered_since, self.let_go = math.inf, False
        if reading.is_plain and not reading.is_held:
            self.uncovered_since = min(self.uncovered_since, card.time)
        elif not self.lies:
            self.uncovered_since = math.inf
        self.reading, self.read_at = reading, card.time

    def note_stillness(self, moved_at: float) -> None:
        """A hard shadow can pass for fingers, but no hand keeps a card so still."""
        motionless = self.card.time - max(self.since, moved_at) > _MOTIONLESS
        self.let_go |= motionless and self.reading is not None

    def note_release(self, around: Surroundings) -> None:
        """A card that is pinched at its edge shows no fingers either, so hands are looked for."""
        time = self.card.time
        unshaken = time - max(self.uncovered_since, around.moved_at) > _UNSHAKEN
        if unshaken or (around.flat and not around.arm_near):
            self.let_go = True
        elif around.flat and time > max(
            self.uncovered_since + _WITHDRAWN, self.pinched_at + _AGAIN
        ):
            self._look_for_fingers(around.hands(), time)

    def _look_for_fingers(self, hands: Sequence[Hand], time: float) -> None:
        tips = (tip for hand in hands for tip in hand.fingertips)
        self.let_go = all(self.card.distance_to(tip) > _TOUCHING for tip in tips)
        self.pinched_at = self.pinched_at if self.let_go else time
