"""Whether a card was turned up from a side pile, and not played from a hand.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from referee.events import Pile
from vision.fitted import Features, Judge
from vision.landing.looks import Look, PileLook, Spotted
from vision.landing.tracks import Track
from vision.layout.table_map import square_at
from vision.players.bearings import BEARINGS, bump
from vision.players.paths import REACHING
from vision.players.seats import Seats
from vision.quads import Vector

_SIDE_PILE = 1.2  # from a centre pile to the side pile at its end of the row
_FLIP_TIME = 0.8  # from taking a card off a side pile to its landing
_COUNT_IN = 2.4  # the same for one that is held ready while the players count
_UNMOVED = 0.1  # a back that is seen this near another, much later, lies on the table
_MOST_BACKS = 60
_STRAY = 0.05  # the share of flips that come from nowhere near their side pile


class Flips:
    """Learns where each pile's flips come from."""

    def __init__(self, model: Judge) -> None:
        self.backs = deque[Spotted](maxlen=_MOST_BACKS)  # that were spotted lately
        self._model = model
        ends = {Pile.LEFT: 180, Pile.RIGHT: 0}
        self._ways = {pile: bump(BEARINGS, end, 15) / 4 + 0.01 for pile, end in ends.items()}

    def note(self, pile: Pile, bearings: Vector, flipped: float) -> None:
        self._ways[pile] = self._ways[pile] + flipped * bearings

    def chance(
        self, track: Track, bearings: Vector, pile: PileLook, seats: Seats, look: Look
    ) -> float:
        ways = self._ways[pile.name]
        features = {
            "from the side pile": math.log(ways @ bearings / ways.mean() + _STRAY),
            "from a seat": math.log(seats.odds_of_path(bearings) + _STRAY),
            **_flight(track, pile),
            **_backs_carried(track, pile, self.backs),
            **_side_pile_touched(track, pile, look),
            **_brightening(track, look),
        }
        return self._model.chances([features], [track])[0]


def _flight(track: Track, pile: PileLook) -> Features:
    path = (track.start.place - track.last.place) * pile.outward
    first_steps = (track.start, *list(track.steps)[:3])
    return {
        "path along the row": path.real,
        "path across the row": abs(path.imag),
        "path": abs(path),
        "path's angle": abs(cmath.phase(path)) * min(abs(path), 0.5),
        "narrowest": min(step.narrowness for step in first_steps),
        "first seen at": pile.distance(track.start),
        "in flight for": math.log(min(max(track.still.arrived - track.start.time, 0), 1) + 0.05),
    }


def _backs_carried(track: Track, pile: PileLook, backs: Sequence[Spotted]) -> Features:
    """A side pile lies still, so a back that is elsewhere a moment later is being carried."""

    def lies(back: Spotted) -> bool:
        there = (each for each in backs if abs(back.place - each.place) < _UNMOVED)
        return any(abs(back.time - each.time) > _COUNT_IN for each in there)

    lately = (back for back in backs if 0 <= track.still.arrived - back.time < _FLIP_TIME)
    carried = [
        back for back in lately if abs(back.place - track.start.place) < 1 and not lies(back)
    ]
    return {
        "backs carried": min(len(carried), 3),
        "nearest back": min((pile.distance(back) for back in carried), default=1.5),
    }


def _side_pile_touched(track: Track, pile: PileLook, look: Look) -> Features:
    place, arrived = pile.centre + _SIDE_PILE * pile.outward, track.still.arrived

    def touched(since: float, until: float) -> float:
        moments = np.linspace(arrived - since, arrived - until, 6).tolist()
        return max(look.footage.change_at(place, 0.3, moments[0], then) for then in moments[1:])

    return {
        "side pile touched": touched(_FLIP_TIME, REACHING),
        "side pile touched before": touched(_COUNT_IN, _FLIP_TIME),
    }


def _brightening(track: Track, look: Look) -> Features:
    """A face is the brightest thing about, so a flip's way is darker until it has been turned."""
    start, footage = track.start, look.footage
    square = square_at(start.place, 0.9)
    face = footage.at(start.time)[square_at(start.place, 0.4)]
    if not face.size:
        return {}
    paper, long_ago = float(np.percentile(face, 80)) + 1, footage.at(start.time - _COUNT_IN)[square]

    def new_paper(ago: float) -> float:
        then = footage.at(start.time - ago)[square]
        return float(np.mean((then > 0.85 * paper) & (footage.changed(then, long_ago) > 0)))

    return {f"paper {ago} s before": new_paper(ago) for ago in (0.05, 0.1, 0.2)}
