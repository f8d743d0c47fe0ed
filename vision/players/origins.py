"""Where a card came from, and where a pile went: from how card and arm moved on the table map."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from vision import reports
from vision.fitted import Fitted
from vision.landing.looks import Look, PileLook, Spotted
from vision.landing.stacks import Stack
from vision.landing.tracks import TRAVELLED, Source, Track
from vision.layout.footage import Footage, Trace
from vision.layout.table_map import CELLS, TableMap, cell_of, square_at
from vision.players.seats import SEATS, Seats
from vision.quads import Image, Vector

# Distances are in card lengths, durations in seconds.
_BRINGING = 0.3  # before a landing, in which the arm that moves is the one that brings the card
_REACHING = 0.15  # after a pile is covered, by when the hand has arrived
_ARM = np.linspace(0.8, 2.6, 7)  # where, along the way to a seat, an arm is looked for
_SIDE_PILE = 1.2  # from a centre pile to the side pile at its end of the row
_FLIP_TIME = 0.8  # from taking a card off a side pile to its landing
_TAKING = 0.3  # before a pile's last motion, at which it began to leave
_CLEAR_PATH = 0.5  # a path this long may show by itself where the card came from
_FLIP_DOUBT = 0.08  # the doubt that such a path may leave
_PLAYER_DOUBT = {False: 0.03, True: 0.004}  # the same for the player: at first, and for good
_WITHDRAWING = 0.3  # after a landing, in which the arm that moves is the one that goes back
_NAMED, _SURE = 2, 0.9  # the readings, and the chance of its rank, that tell a card from a blur
_RUN = 0.4  # between the cards of one player's run
_MOST_BACKS = 60


@dataclass(frozen=True)
class Approach:
    """How something came to ``place``. Each direction leads away from there."""

    place: complex
    time: float
    path: complex  # to where the card was first seen
    activity: Image  # what moved meanwhile
    trace: Trace = field(default_factory=Trace)
    travel: complex = 0j  # the last, unbroken part of the path
    grip: complex = 0j  # toward the hand that held it
    leaving: complex = 0j  # the way that went whatever had hidden it
    rival: complex = 0j  # toward where another card came from, that was over the pile as well
    glimpsed: complex = 0j  # the same for a blur, which may have been this card
    run: Vector | None = None  # the bearings of the card before, times how closely this one follows
    unseen: bool = False  # it was found lying there
    withdrawal: Image | None = None  # what moved just afterward, once that has been seen


@dataclass
class _Scene:
    """The pile as a card came to it, and the card's approach once its flow has been traced."""

    covered_at: float | None  # None if the pile had no card
    others: Sequence[Track]
    run: Vector | None
    traced: Approach | None = None


def _pointing(cue: complex, ways: Vector) -> list[Vector]:
    """How well a measured direction agrees with each way, and how much that is worth."""
    cosine, length = (ways.conjugate() * cue).real / max(abs(cue), 1e-6), min(abs(cue), 1.5)
    return [cosine * length, np.exp(10 * (cosine - 1)) * length, np.full(len(ways), length)]


def _along(mask: Image, place: complex, ways: Vector) -> list[Vector]:
    """A mask's mean on the near and the far part of each way."""
    points = (complex(*cell_of(place)) + CELLS * ways[:, None] * _ARM).astype(np.complex64)
    found = cv2.remap(cv2.blur(mask, (7, 7)), points.real.copy(), points.imag.copy(), 0)
    parts = found[:, :3].mean(axis=1), found[:, 3:].mean(axis=1)
    return [*parts, *(part / (part.max() + 0.05) for part in parts)]


def _grip(track: Track, table: TableMap) -> complex:
    """Toward the hand that held the card, on average."""
    grips = [
        table.on_map((held.centre + held.grip * held.length)[None])[0] - step.place
        for step in track.steps
        if (held := step.reading) and held.is_held
    ]
    return sum(grips) / len(grips) if grips else 0j


def _company(track: Track, others: Sequence[Track]) -> tuple[complex, complex]:
    """The paths of the cards that were over the pile as well: a rival's, and a blur's."""
    rival = glimpsed = 0j
    for each in others:
        path, gone = each.start.place - track.last.place, each.last.time < track.first.time
        blurred = each.readings < _NAMED or not each.belief or each.belief.best_rank_chance < _SURE
        if gone and (blurred or each in track.earlier):
            glimpsed = max(glimpsed, path, key=abs)
        else:
            rival = max(rival, path, key=abs)
    return rival, glimpsed


def _run(track: Track, stack: Stack) -> Vector | None:
    top = stack.top
    if not (top and top.claim and top.claim.source):
        return None
    since = max(track.rest.arrived - top.claim.sighting.time, 0)
    return top.claim.source.bearings * top.landed * math.exp(-since / _RUN)


def _approach(track: Track, scene: _Scene, look: Look, final: bool) -> tuple[Approach, complex]:
    """Also gives the place from which the flow would be traced."""
    footage, start, place, arrived = look.footage, track.start, track.last.place, track.rest.arrived
    time, origin, path, unseen = arrived, place, start.place - place, False
    # A card that waited in the air, or came under a hand, shows its way before it lands.
    if abs(path) < TRAVELLED and scene.covered_at is not None:
        time, unseen = min(time, scene.covered_at + _REACHING + footage.frame_gap), True
    elif time - start.time > _BRINGING or start is not track.first:
        time, origin = start.time + footage.frame_gap, start.place
    rival, glimpsed = _company(track, scene.others)
    withdrawn = min(arrived + _WITHDRAWING, look.time)
    way = Approach(
        place,
        time,
        path,
        footage.activity(time - _BRINGING, time),
        travel=track.travel,
        grip=_grip(track, look.table),
        rival=rival,
        glimpsed=glimpsed,
        run=scene.run,
        unseen=unseen,
        withdrawal=footage.activity(arrived + footage.frame_gap, withdrawn) if final else None,
    )
    return way, origin


def _traced(way: Approach, origin: complex, track: Track, footage: Footage) -> Approach:
    trace = footage.trace(origin, way.time, backward=True)
    way = replace(way, trace=trace._replace(shift=trace.shift + origin - way.place))
    if way.unseen and track.first.time > way.time:
        uncovered = track.first.time - _REACHING
        return replace(way, leaving=footage.trace(way.place, uncovered, backward=False).shift)
    return way


def _has_withdrawn(track: Track, look: Look) -> bool:
    return look.time >= track.rest.arrived + _WITHDRAWING or track.is_down


class Origins:
    """Names each card's source, and learns the seats from them. ``backs`` were spotted lately.

    A card is often reported while it still moves, so its source is weighed once more when its
    whole path and the hand's way back have been seen.
    """

    def __init__(self, fitted: Fitted, table: TableMap) -> None:
        self.seats, self.backs = Seats(table), deque[Spotted](maxlen=_MOST_BACKS)
        self._fitted = fitted
        self._open = WeakKeyDictionary[Track, _Scene]()

    def source(self, track: Track, stack: Stack, others: Sequence[Track], look: Look) -> Source:
        """For a card that is about to go on the stack."""
        covered_at = stack.seen_at if stack.top else None
        self._open[track] = _Scene(covered_at, others, _run(track, stack))
        return self._source(track, stack.pile, look)

    def final_source(self, track: Track, pile: PileLook, look: Look) -> Source | None:
        """None until it is due, and after it has been given."""
        due = track in self._open and _has_withdrawn(track, look)
        return self._source(track, pile, look) if due else None

    def _source(self, track: Track, pile: PileLook, look: Look) -> Source:
        """The card's own path may settle where it came from. If not, the flow is traced too."""
        scene, final = self._open[track], _has_withdrawn(track, look)
        way, origin = _approach(track, scene, look, final)
        clear = abs(way.path) > _CLEAR_PATH and not scene.traced
        source = self._weigh(way, track, pile, look) if clear else None
        if source is None or not self._is_plain(source, final):
            traced = scene.traced = scene.traced or _traced(way, origin, track, look.footage)
            trace = traced.trace._replace(shift=traced.trace.shift + traced.place - way.place)
            way = replace(way, trace=trace, leaving=traced.leaving)
            source = self._weigh(way, track, pile, look)
        if final:
            del self._open[track]
            starter = scene.covered_at is None
            self.seats.note(pile.name, source.bearings, 1 if starter else source.flipped)
        return source

    def taker(self, stack: Stack, loose: Sequence[Track], look: Look) -> int | None:
        """The player toward whom a pile has left: a card's approach, run backward."""
        if (top := stack.top) is None:
            return None
        pile, footage = stack.pile, look.footage
        time = max(pile.moved_at, stack.seen_at) - _TAKING
        ends = (each.last.place - pile.centre for each in loose if each.before is top)
        way = Approach(
            pile.centre,
            time + _TAKING,
            max(ends, key=abs, default=0j),
            footage.activity(time, time + _TAKING),
            footage.trace(pile.centre, time, backward=False),
        )
        return reports.named(self.seats.first_player(self._bearings(way, None)))

    def _is_plain(self, source: Source, final: bool) -> bool:
        first = self.seats.first_player(source.bearings)
        played = source.flipped < _FLIP_DOUBT and min(first, 1 - first) < _PLAYER_DOUBT[final]
        return source.flipped > 1 - _FLIP_DOUBT or (played and self.seats.are_apart)

    def _weigh(self, way: Approach, track: Track, pile: PileLook, look: Look) -> Source:
        bearings = self._bearings(way, track)
        flipped = self._flipped(way, bearings, track, pile, look)
        return Source(bearings, flipped, abs(way.path) > TRAVELLED or bool(way.grip))

    def _bearings(self, way: Approach, about: Track | None) -> Vector:
        """For each of ``SEATS``, the chance that the approach began there."""
        ways = (SEATS - way.place) / np.abs(SEATS - way.place)
        end = way.place + way.trace.shift
        withdrawal = np.zeros_like(way.activity) if way.withdrawal is None else way.withdrawal
        columns = [
            *_pointing(way.trace.shift, ways),
            *_pointing(way.path, ways),
            *_pointing(way.leaving, ways),
            *_pointing(way.rival, ways),
            *_pointing(way.glimpsed, ways),
            *_pointing(way.travel, ways),
            *_pointing(3 * way.grip, ways),
            np.zeros(len(ways)) if way.run is None else way.run,
            _pointing(end, SEATS / np.abs(SEATS))[1] * min(abs(way.trace.shift), 1.5),
            *_along(way.activity, way.place, ways),
            np.full(len(ways), way.unseen),
            *_along(withdrawal, way.place, ways),
            np.full(len(ways), way.withdrawal is not None),
        ]
        logits = self._fitted.bearing.logits(np.stack(columns, axis=1), about)
        chances = np.exp(logits - logits.max())
        return np.asarray(chances / chances.sum())

    def _flipped(
        self, way: Approach, bearings: Vector, track: Track, pile: PileLook, look: Look
    ) -> float:
        """The chance that the card was turned up from a side pile."""
        side_pile, landing = pile.centre + _SIDE_PILE * pile.outward, track.rest.arrived
        # A side pile lies still, so a back that is elsewhere a moment later is being carried.
        carried = [
            one
            for one in self.backs
            if landing - _FLIP_TIME < one.time <= landing
            and abs(one.place - track.start.place) < 1
            and not any(
                abs(one.place - each.place) < 0.1 and abs(one.time - each.time) > _FLIP_TIME
                for each in self.backs
            )
        ]
        fetching = look.footage.activity(landing - _FLIP_TIME, landing - _REACHING)
        touched = fetching[square_at(side_pile, 0.3)]
        shift, path = way.trace.shift * pile.outward, way.path * pile.outward
        row = [
            math.log(self.seats.side_odds(pile.name, bearings)),
            math.log(self.seats.player_odds(bearings)),
            *(part for cue in (shift, path) for part in (cue.real, abs(cue.imag), abs(cue))),
            abs(cmath.phase(shift)),
            min(abs(way.place + way.trace.shift - side_pile), 2),
            way.trace.dimmest,
            min(step.narrowness for step in (track.start, *list(track.steps)[:3])),
            pile.distance(track.start),
            math.log(min(max(landing - track.start.time, 0), 1) + 0.05),
            min(len(carried), 3),
            min((pile.distance(back) for back in carried), default=1.5),
            float(touched.mean()) if touched.size else 0,
            way.unseen,
        ]
        return self._fitted.flipped.chance(row, track)
