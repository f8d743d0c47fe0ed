"""One card followed over the table map, until it stops. If it moves on, that is a new track.

So the card that lands on it can never take its track over. Distances are in card lengths,
durations in seconds.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field

from referee.events import Sighting
from vision.landing.looks import SAME_PLACE, SURE_READING, Spotted
from vision.reading.readings import FaceOdds, Reading

TRAVELLED = 0.2  # a card seen this far from where it lies was seen arriving
LIKELY = 0.5
_SETTLING = 0.25  # for which a card that has stopped may still slide
_SLIDE = 0.3  # how far it may in that time
_NUDGE = 0.12  # how far a later card may push it
_COASTING = 0.25  # for which a moving card is followed out of sight
_ARRIVED = 0.15  # a card this near its place is as good as down
_SINKING = 0.03  # from then until it is
_IN_FLIGHT = 0.3  # what a reading counts for while the card moves, and blurs
_IN_A_BLUR = 0.1  # and once the next look has shown that it was only a blur
_ENOUGH = 4.0  # the weight of readings beyond which old ones fade
_CLEAR_LOOKS = 2  # with no hand on a card, after which a sure reading of it is final
_ANOTHER_CARD = 0.02  # the chance of its rank, below which a plain reading is not of that card
_GARBLED = 0.7  # the chance of its likeliest rank, below which a reading undoes no sure one
_STEPS = 40


def _is_too_poor(reading: Reading, so_far: FaceOdds) -> bool:
    """Stripes of sun or a bad outline can garble every later look at a card."""
    return reading.odds.best_rank_chance < _GARBLED and so_far.best_rank_chance > SURE_READING


@dataclass
class Standstill:
    """A card's time in one place. A card that is moving begins a new one in every frame."""

    first: Spotted
    arrived: float
    looks: int = 1
    free_looks: int = 0  # with no hand on its face
    free_since: float = math.inf
    least_handled: float = 1.0
    whole: float = 0.0
    let_go: bool = False


@dataclass(frozen=True)
class Landing:
    """The chance that a card has landed. It is ``certain`` once it has been seen to lie free."""

    chance: float = 0.0
    certain: bool = False
    lay: bool = False  # it was all but certain, at some time


@dataclass(eq=False)
class Report:
    """That a card landed, as last told to the referee."""

    sighting: Sighting
    hidden_since: float  # when the pile was last seen before it
    face: int = 0
    read_since: float = -math.inf  # earlier readings of its track were of another card


@dataclass(eq=False)
class Track:
    """``earlier`` has the chance, for some tracks before it, that they are of the same card."""

    first: Spotted
    opening: bool = False  # it was first seen as the picture began, or came back
    steps: deque[Spotted] = field(default_factory=lambda: deque(maxlen=_STEPS))
    earlier: dict[Track, float] = field(default_factory=dict)
    odds: FaceOdds | None = None
    reading: Reading | None = None
    readings: int = 0
    known: bool = False  # its face has been read so well that no later reading changes it
    score: float = 0.0  # the detector's best
    longest_gap: float = 0.0  # the longest time for which it was out of sight while moving
    landing: Landing = field(default_factory=Landing)  # as last worked out
    report: Report | None = None
    stopped_at: float = math.inf
    left: bool = False  # it was taken away without having landed

    def __post_init__(self) -> None:
        self.still = Standstill(self.first, self.first.time, looks=0)
        self.start = self.last = self._stop = self.first  # ``start`` may be an earlier track's
        self.add(self.first)

    @property
    def rested(self) -> float:
        return self.last.time - self.still.first.time

    @property
    def free_for(self) -> float:
        return max(self.last.time - self.still.free_since, 0)

    @property
    def travel(self) -> complex:
        """From where it is to where this track began."""
        return self.first.place - self.last.place

    @property
    def way_in(self) -> complex:
        """To the furthest place where this very card was read; 0 if it came as a blur."""
        face = self.odds.best if self.odds else 0
        read = (s for s in self.steps if s.reading and s.reading.odds.chances[face] > LIKELY)
        way = max((step.place - self.last.place for step in read), key=abs, default=0j)
        return way if abs(way) > TRAVELLED else 0j

    @property
    def before(self) -> Track | None:
        """The latest of the earlier tracks that are likely of this card."""
        likely = (track for track, chance in self.earlier.items() if chance > LIKELY)
        return max(likely, key=lambda track: track.last.time, default=None)

    @property
    def reported_twin(self) -> Track | None:
        """The earlier track that is likeliest to have reported this card's landing."""
        twins = (track for track in self.earlier if track.report)
        return max(twins, key=lambda old: self.earlier[old] * old.landing.chance, default=None)

    def velocity(self, back: int = 0) -> complex:
        """Over its last step, or an earlier one."""
        if len(self.steps) < back + 2:
            return 0j
        before, after = self.steps[-2 - back], self.steps[-1 - back]
        return (after.place - before.place) / max(after.time - before.time, 1e-3)

    def may_go_on_with(self, spotted: Spotted) -> bool:
        """Not if the card has moved on, or another lies in its place."""
        if self.left or self._is_other_face(spotted.reading):
            return False
        away = abs(spotted.place - self._stop.place)
        if self.stopped_at > spotted.time:
            return away < _SLIDE or spotted.time - self.last.time < _COASTING
        return away < (_SLIDE if spotted.time - self.stopped_at < _SETTLING else _NUDGE)

    def is_plainly_not(self, later: Track) -> bool:
        """Whether both were read surely with no hand on them, and as different ranks."""
        reading = later.reading
        sure = reading and not reading.is_held and reading.odds.best_rank_chance > SURE_READING
        return bool(sure) and self._is_other_face(reading)

    def stop(self) -> None:
        self.stopped_at = min(self.stopped_at, self.last.time)

    def add(self, spotted: Spotted) -> None:
        first = self.still.first
        moved = max(abs(spotted.place - first.place), spotted.gap(first) / 2) > SAME_PLACE
        if moved:
            self.longest_gap = max(self.longest_gap, spotted.time - self.last.time)
            self.still = Standstill(spotted, self._arrival(spotted))
        else:
            self.still.looks += 1
        self.steps.append(spotted)
        self.last, self.score = spotted, max(self.score, spotted.outline.score)
        if spotted.time - self.stopped_at < _SETTLING:
            self._stop = spotted
        if self.still.looks > 1:
            self.stop()
        if reading := spotted.reading:
            self._note_face(reading, _IN_FLIGHT if moved else 1)
            self._note_hand(reading, spotted.time)

    def come_into_focus(self, spotted: Spotted) -> None:
        """All that was seen of it so far was a blur, which had not stopped and says little."""
        self.odds = self.odds and self.odds.scaled(_IN_A_BLUR)
        self.stopped_at = spotted.time if self.report else math.inf
        self.add(spotted)

    def absorb(self, later: Track) -> None:
        """The card has been found again where it was, or pushed a little."""
        for step in later.steps:
            if step.time > self.last.time:
                self.add(step)
        self._stop = self.last

    def _is_other_face(self, reading: Reading | None) -> bool:
        if not (self.known and self.odds and reading and reading.is_plain):
            return False
        return reading.odds.rank_chance(self.odds.best) < _ANOTHER_CARD

    def _arrival(self, spotted: Spotted) -> float:
        """When it reached about this place, allowing for outlines that wobble under hands."""
        time = spotted.time
        for step in reversed(self.steps):
            if abs(step.place - spotted.place) > _ARRIVED:
                break
            time = min(time, step.time + _SINKING)
        return time

    def _note_face(self, reading: Reading, weight: float) -> None:
        self.reading, self.readings = reading, self.readings + 1
        if self.odds is None:
            self.odds = reading.odds.scaled(weight)
        elif not (self.known or _is_too_poor(reading, self.odds)):
            # A first look at rest outweighs all that was read in flight.
            kept = _IN_FLIGHT if self.still.looks == 2 else min(1, _ENOUGH / self.odds.weight)
            self.odds = self.odds.scaled(kept) + reading.odds.scaled(weight)

    def _note_hand(self, reading: Reading, time: float) -> None:
        still = self.still
        still.whole = max(still.whole, reading.whole)
        still.least_handled = min(still.least_handled, reading.handled)
        if reading.is_plain and not reading.is_held:
            still.free_looks += 1
            still.free_since = min(still.free_since, time)
        sure = self.odds is not None and self.odds.best_rank_chance > SURE_READING
        self.known |= sure and still.free_looks >= _CLEAR_LOOKS
