"""One card followed over the table map, until it stops. If it moves on, that is a new track.

So the card that lands on it can never take its track over. Distances are in card lengths,
durations in seconds.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from referee.events import Sighting
from vision.landing.looks import SAME_PLACE, Spotted
from vision.quads import Vector
from vision.reading.readings import Belief, Reading

TRAVELLED = 0.2  # a card seen this far from where it lies was seen arriving
LIKELY = 0.5
_SETTLING, _SETTLES, _STAYS = 0.25, 0.3, 0.12  # a card shifts so far just after it stops, and later
_COASTING = 0.25  # for which a moving card is followed out of sight
_ARRIVED, _SINKING = 0.15, 0.03  # a card this near its place is down this much later
_IN_FLIGHT = 0.3  # what a reading counts for while the card moves, and blurs
_ENOUGH = 4.0  # a belief's weight beyond which old readings fade
_STEPS = 40


@dataclass
class Rest:
    """A card's time in one place. A card that is moving begins a new one in every frame."""

    first: Spotted
    arrived: float
    looks: int = 1
    free_looks: int = 0  # with no hand on it
    free_since: float = math.inf
    least_handled: float = 1.0
    whole: float = 0.0


@dataclass(frozen=True)
class Source:
    """Where a card came from: a chance for each bearing, and the chance of a side pile."""

    bearings: Vector
    flipped: float
    brought: bool  # it was seen to come, or in a hand


@dataclass(eq=False)
class Claim:
    """That a card landed, as last reported."""

    sighting: Sighting
    source: Source | None
    hidden_since: float  # when the pile was last seen before it
    face: int = 0
    down: bool = False  # it has been seen to lie there, where no hand could be holding it


@dataclass(eq=False)
class Track:
    """``earlier`` has the chance, for some tracks before it, that they are of the same card."""

    first: Spotted
    opening: bool = False  # it was first seen as the picture began, or came back
    steps: deque[Spotted] = field(default_factory=lambda: deque(maxlen=_STEPS))
    earlier: dict[Track, float] = field(default_factory=dict)
    belief: Belief | None = None
    reading: Reading | None = None
    readings: int = 0
    score: float = 0.0  # the detector's best
    longest_gap: float = 0.0  # the longest time for which it was out of sight while moving
    landed: float = 0.0  # the chance, as last worked out
    claim: Claim | None = None
    stopped_at: float = math.inf
    left: bool = False  # it was taken away without having landed

    def __post_init__(self) -> None:
        self.rest = Rest(self.first, self.first.time, looks=0)
        self.start = self.last = self._stop = self.first  # ``start`` may be an earlier track's
        self.add(self.first)

    @property
    def rested(self) -> float:
        return self.last.time - self.rest.first.time

    @property
    def free_for(self) -> float:
        return max(self.last.time - self.rest.free_since, 0)

    @property
    def travel(self) -> complex:
        """From where it is to where this track began."""
        return self.first.place - self.last.place

    @property
    def is_down(self) -> bool:
        return self.claim is not None and self.claim.down

    @property
    def before(self) -> Track | None:
        """The latest of the earlier tracks that are likely of this card."""
        likely = (track for track, chance in self.earlier.items() if chance > LIKELY)
        return max(likely, key=lambda track: track.last.time, default=None)

    def velocity(self, back: int = 0) -> complex:
        """Over its last step, or an earlier one."""
        if len(self.steps) < back + 2:
            return 0j
        before, after = self.steps[-2 - back], self.steps[-1 - back]
        return (after.place - before.place) / max(after.time - before.time, 1e-3)

    def may_reach(self, spotted: Spotted) -> bool:
        """Whether the card, if this is it, has not moved on."""
        if self.left:
            return False
        away = abs(spotted.place - self._stop.place)
        if self.stopped_at > spotted.time:
            return away < _SETTLES or spotted.time - self.last.time < _COASTING
        return away < (_SETTLES if spotted.time - self.stopped_at < _SETTLING else _STAYS)

    def stop(self) -> None:
        self.stopped_at = min(self.stopped_at, self.last.time)

    def add(self, spotted: Spotted) -> None:
        rest, first = self.rest, self.rest.first
        moved = max(abs(spotted.place - first.place), spotted.gap(first) / 2) > SAME_PLACE
        if moved:
            self.longest_gap = max(self.longest_gap, spotted.time - self.last.time)
            rest = self.rest = Rest(spotted, self._arrival(spotted))
        else:
            rest.looks += 1
        self.steps.append(spotted)
        self.last, self.score = spotted, max(self.score, spotted.outline.score)
        if spotted.time - self.stopped_at < _SETTLING:
            self._stop = spotted
        if rest.looks > 1:
            self.stop()
        if reading := spotted.reading:
            self._note(reading, _IN_FLIGHT if moved else 1)
            rest.whole = max(rest.whole, reading.whole)
            rest.least_handled = min(rest.least_handled, reading.handled)
            if not reading.is_held and reading.is_plain:
                rest.free_looks += 1
                rest.free_since = min(rest.free_since, spotted.time)

    def absorb(self, later: Track) -> None:
        """The card has been found again where it was, or pushed a little."""
        for step in later.steps:
            if step.time > self.last.time:
                self.add(step)
        self._stop = self.last

    def _arrival(self, spotted: Spotted) -> float:
        """When it reached about this place, allowing for outlines that wobble under hands."""
        time = spotted.time
        for step in reversed(self.steps):
            if abs(step.place - spotted.place) > _ARRIVED:
                break
            time = min(time, step.time + _SINKING)
        return time

    def _note(self, reading: Reading, weight: float) -> None:
        self.reading, self.readings = reading, self.readings + 1
        if self.belief is None:
            self.belief = reading.belief.scaled(weight)
        elif not self.claim or self.claim.sighting.doubtful:
            # A first look at rest outweighs all that was read in flight.
            kept = _IN_FLIGHT if self.rest.looks == 2 else min(1, _ENOUGH / self.belief.weight)
            self.belief = self.belief.scaled(kept) + reading.belief.scaled(weight)
