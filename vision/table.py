"""The whole of vision for a run of frames: finds the table, then tracks both piles."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from referee.events import Pile, Sighting, View
from vision.fitted import Fitted
from vision.frames import LEAST_SIDE, Box, Frame
from vision.health import Loss, LossWatch
from vision.landing.looks import CORE
from vision.landing.piles import CentrePile
from vision.landing.spotting import Spotter
from vision.layout.finding import Finder, Finding
from vision.layout.hands import HandFinder
from vision.layout.rows import left_to_right
from vision.layout.table_map import TableMap
from vision.quads import Vector
from vision.quality.advice import Advice
from vision.quality.faults import TableView
from vision.quality.inspector import Inspector
from vision.reading.looking import CardReader
from vision.reading.networks import Networks
from vision.reading.readings import Reading
from vision.reading.signs import DeckLetters
from vision.state import PileState, Point, TableState, share_of
from vision.tracker import Tracker

_GAP = 1.0  # seconds between frames that count as a lost picture
_SMOOTHING = 0.1  # share of each gap between frames that goes into the usual one
_APPROACHING = 0.2  # seconds for which a hand that moved near a pile is taken to be coming
_JUST_NOW = 0.5  # seconds since a hand moved, for which the frames that differ show the true rate
_NAME_MARGIN = 0.08  # share of the picture between its edge and a seat's place
_UPRIGHT = np.array([[-0.35, -0.5], [0.35, -0.5], [0.35, 0.5], [-0.35, 0.5]], np.float32)


class TableWatcher:
    """Frames in, sightings out. Frames must come in order of time.

    With an ``inspector`` it also judges how well the table is seen.
    """

    def __init__(
        self,
        networks: Networks,
        may_freeze: bool = False,
        letters: DeckLetters | None = None,
        inspector: Inspector | None = None,
    ) -> None:
        self.inspector = inspector
        self.letters = letters or DeckLetters()
        self.loss: Loss | None = None
        self.piles_expected = 2
        self._spotter = Spotter(CardReader(networks, self.letters), HandFinder(networks.hands))
        self._fitted = Fitted.load(networks.weights.tracker)
        self._losses = LossWatch(may_freeze)
        self._tracker: Tracker | None = None
        self._last: Frame | None = None
        self._frame_gap = self._moving_gap = 1 / 30

    def see(self, frame: Frame) -> list[Sighting]:
        sightings = list(self._see(frame))
        if self.inspector:
            self.inspector.see(frame, sightings)
            if self.inspector.is_due(frame.time):
                self.inspector.check(frame, self._view())
        return [replace(s, time=round(s.time, 3), seen_at=round(frame.time, 3)) for s in sightings]

    def state(self) -> TableState:
        tracker, last = self._tracker, self._last
        size = np.array([last.width, last.height] if last else [1, 1])
        piles = {pile.name: self._pile_state(pile, size) for pile in self._spotter.piles}
        seats = None
        if tracker:
            one, two = (self._name_place(seat, size) for seat in tracker.origins.seats.places)
            seats = (one, two)
        mirrored = self._spotter.reader.mirrored
        return TableState(piles, seats, mirrored, self.loss, 1 / self._frame_gap)

    def lose_picture(self, loss: Loss = Loss.NO_FRAMES) -> list[Sighting]:
        """Say once that the picture has gone."""
        already, self.loss = self.loss, loss
        self._spotter.lose_picture()
        return self._tracker.lose_picture() if self._tracker and not already else []

    def begin_a_game(self) -> None:
        """Another has followed the last, perhaps with other players."""
        if self._tracker:
            self._tracker.origins.seats.begin_a_game()

    def pin(self, left: Vector, right: Vector) -> None:
        """Put the piles where a person says, in px, and stop searching for them."""
        spotter = self._spotter
        left, right = (left, right) if left_to_right(left, right) else (right, left)
        length = max(math.dist(left, right) / 1.2, 40)
        length = spotter.table.card_length(0) if spotter.piles else length
        spotter.place(Finding(left, right, [_UPRIGHT * length]), self._time)
        spotter.pinned = True

    def unpin(self) -> None:
        self._spotter.pinned, self._spotter.finder = False, Finder(self._spotter.reader)

    def box_around(self, frame: Frame, piles: Iterable[Pile], margin: float) -> Box | None:
        """The piles, with ``margin`` card lengths around their centres; None if not found."""
        if not (found := self._spotter.piles):
            return None
        places = tuple(found[pile is Pile.RIGHT].centre for pile in piles)
        return _box_around(self._spotter.table, places, margin, (frame.width, frame.height))

    def advice(self) -> Advice | None:
        """The one thing that would help most, if a game would not be refereed well."""
        if self.loss or self._last is None:
            return Advice(self.loss or Loss.NO_FRAMES)
        return self.inspector.advice if self.inspector else None

    def _view(self) -> TableView:
        spotter, table = self._spotter, self._spotter.table
        lengths = (table.card_length(pile.centre) * pile.size for pile in spotter.piles)
        moved_at = max((pile.reached_at for pile in spotter.piles), default=-math.inf)
        return TableView(
            min(lengths, default=None),
            {pile.name: card for pile in spotter.piles if (card := _resting_face(pile))},
            spotter.finder.fans.in_the_way,
            1 / self._frame_gap,
            1 / self._moving_gap if self._time - moved_at < _JUST_NOW else None,
            self.letters.are_not_as_chosen,
        )

    @property
    def _time(self) -> float:
        return self._last.time if self._last else 0

    def _pile_state(self, pile: CentrePile, size: Vector) -> PileState:
        table, card = self._spotter.table, pile.showing
        view = self._tracker.stack(pile.name).view if self._tracker else View.CLEAR
        return PileState(
            view,
            share_of(table.in_picture([pile.centre])[0], size),
            tuple(share_of(corner, size) for corner in card.quad) if card else None,
            table.card_length(pile.centre) * pile.size,
            approaching=view is View.COVERED or self._time - pile.reached_at < _APPROACHING,
        )

    def _name_place(self, seat: complex, size: Vector) -> Point:
        place = self._spotter.table.in_picture([seat])[0]
        return share_of(np.clip(place, _NAME_MARGIN * size, (1 - _NAME_MARGIN) * size), size)

    def _see(self, frame: Frame) -> Iterator[Sighting]:
        last, self._last, time = self._last, frame, frame.time
        if last and time - last.time > _GAP:
            yield from self.lose_picture()
        elif last and time > last.time:
            self._frame_gap += _SMOOTHING * (time - last.time - self._frame_gap)
        if loss := self._losses.check(frame):
            yield from self.lose_picture(loss)
            return
        mistakes = self._spotter.mistakes
        look = self._spotter.look(frame, self.piles_expected)
        if self._spotter.finder.fans.blinds:
            yield from self.lose_picture(Loss.FAN) if self.loss is not Loss.FAN else ()
            return
        self.loss = None
        if self._tracker and self._spotter.mistakes > mistakes:
            yield from self._tracker.retract_all()
            self._tracker = None
        if look:
            self._moving_gap = look.footage.frame_gap
            self._tracker = self._tracker or Tracker(self._fitted, look)
            self._tracker.one_pile = self.piles_expected == 1
            yield from self._tracker.observe(look)


@lru_cache(8)  # asked for with every frame, while the piles seldom move
def _box_around(
    table: TableMap, places: tuple[complex, ...], margin: float, size: tuple[int, int]
) -> Box | None:
    reach = margin * max(table.card_length(place) for place in places)
    centres = table.in_picture(places)
    low, high = centres.min(axis=0) - reach, centres.max(axis=0) + reach
    box = Box(*(int(edge) & ~1 for corner in (low, high) for edge in np.clip(corner, 0, size)))
    return box if min(box.right - box.left, box.bottom - box.top) >= LEAST_SIDE else None


def _resting_face(pile: CentrePile) -> Reading | None:
    """The face that has kept its place on a pile, with no hand on it, however badly it is read."""
    on_it = (each for each in pile.cards if each.looks > 1 and pile.distance(each.card) < CORE)
    readings = (each.reading for each in on_it if each.reading and not each.reading.is_held)
    return next((each for each in readings if not each.face_down), None)
