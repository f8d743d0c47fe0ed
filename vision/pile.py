"""Follows one pile over time, and turns readings into sightings.

A card has landed when it rests on the pile, or is covered as it arrives. It is reported at once,
as doubtful, and confirmed when it has been read well and let go. One that leaves again in the
same hand only hovered, and is retracted.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from referee.events import PLAYERS, Origin, Pile, Sighting, View
from vision.frames import Frame
from vision.motion import Patch
from vision.origins import Source, source_of, taker_of
from vision.quads import Vector
from vision.readings import BACK, FACES, JOKER_FACE, Outline, Reading
from vision.tracks import SAME_PLACE, Track, follow

# Distances are in card lengths, durations in seconds.
REACH = 0.8  # a card whose centre is further from the pile's than this is not on it
_AT_REST = 0.055  # this long in one place is a landing: three frames at 30 fps, two at 15
_SURELY_ON = 0.42  # a held card further out than this may only be hovering
_LIFTED = 1.13  # so may one that looks this much bigger than the cards on the table
_TRAVELLED = 0.2  # a card seen this far from where it lies was seen arriving
_LET_GO = 0.06  # share of a card under a hand, above which somebody may hold it
_LONG_REST = 1.0  # nobody holds a card this still for this long in the air
_HOVER = 0.75  # nobody lets a card go and takes it back within this
_UNCOVERED = 0.12  # a buried card must show this long before the top is believed gone
_FORGOTTEN = 0.7  # a loose card that has not been seen this long is given up
_READABLE, _SURE = 0.6, 0.985  # the chance of the rank needed to report a card, and to confirm it
_HIDDEN = 0.25  # a shorter loss of sight can hide no card, so it is not reported
_EMPTY, _EMPTY_BESIDE_ARM = 0.35, 3.0  # stillness with no card in sight before a pile is empty
_ARM = 0.15  # share of a lane that an arm fills
_RECHECK, _HURRIED = 1.0, 0.09  # a still pile is read again this often; sooner while in doubt
_DRIFT = 0.15  # the motion patch moves once the pile is this far from its middle
_SPARSE = 0.09  # with frames this far apart, a hand that brings looks like one that takes
_DEEPEST = 60


class PileTracker:
    def __init__(
        self, pile: Pile, centre: Vector, length: float, axes: Vector, time: float
    ) -> None:
        """``axes`` has two rows: inward from this pile's side pile, and toward player 1."""
        self.pile = pile
        self.stack: list[Track] = []
        self.view = View.CLEAR
        self.seen_at = time  # when the pile's state was last certain
        self.found_until = 0.0  # a card at rest before this time was there when the picture began
        self.frame_gap = 1 / 30
        self._tracks: list[Track] = []
        self._passed: list[Track] = []  # given up since the top was last seen
        self._looked_at = self._card_seen_at = time
        self._in_view = self._gone = False
        self._back: Reading | None = None
        self.place(centre, length, axes)

    @property
    def top(self) -> Track | None:
        return self.stack[-1] if self.stack and not self._gone else None

    @property
    def showing(self) -> Reading | None:
        """The card on top, face up or face down, while it is in view."""
        card = self.top.reading if self.top else self._back if self.view is View.BACK else None
        return card if self._in_view else None

    def place(self, centre: Vector, length: float, axes: Vector) -> None:
        self.centre, self.home, self.length, self.axes = centre, centre, length, axes
        self.patch = Patch(centre, length, axes)

    def distance(self, outline: Outline) -> float:
        return float(np.hypot(*(outline.centre - self.centre))) / self.length

    def lies_at(self, outline: Outline) -> bool:
        """Whether the outline is where this pile's top card lies."""
        return self.top is not None and self.top.gap(outline) < 2 * SAME_PLACE

    def is_slow(self, outline: Outline) -> bool:
        """Whether a card was in about this place a moment ago, and so is worth reading well."""
        return any(
            track.gap(outline) < 3 * SAME_PLACE for track in (*self._tracks, *self.stack[-1:])
        )

    def update(self, frame: Frame) -> None:
        drifted = np.hypot(*(self.patch.centre - self.centre)) > _DRIFT * self.length
        if drifted and self.patch.is_calm(frame.time):
            self.patch = Patch(self.centre, self.length, self.axes)
        self.patch.update(frame)

    def needs_look(self, time: float) -> bool:
        top = self.top
        arriving = any(
            t.is_read and t.seen_at == self._looked_at and t.rest < _EMPTY + 0.1
            for t in self._tracks
        )
        if arriving or self.patch.change_since_look() > 0.04:
            return True
        doubt = (
            top and top.sighting and top.sighting.doubtful and time - top.since < _LONG_REST + 0.2
        )
        hurried = doubt or (not self._in_view and time - self.patch.moved_at < _LONG_REST + 0.2)
        return time - self._looked_at >= (
            _HURRIED if hurried else _RECHECK if self._in_view else _HIDDEN
        )

    def rest(self, time: float) -> Iterator[Sighting]:
        """Nothing has changed since the last look."""
        if self._in_view:
            self.seen_at = time
        yield from self._notice_hidden(time)

    def lose_picture(self) -> Sighting:
        self.view, self._in_view, self._tracks = View.LOST, False, []
        return Sighting(self.seen_at, self.pile, View.LOST)

    def observe(
        self, time: float, readings: list[Reading], passing: list[Outline], taken: set[int]
    ) -> Iterator[Sighting]:
        """Take one look's cards: ``readings`` on the pile and ``passing`` near it.

        ``taken`` holds the faces that lie on the other pile.
        """
        self._passed = [
            *self._passed[-8:],
            *(t for t in self._tracks if t.seen_at < self._looked_at - _FORGOTTEN),
        ]
        self._tracks = [
            track for track in self._tracks if track.seen_at >= self._looked_at - _FORGOTTEN
        ]
        self._looked_at, self._in_view = time, False
        loose = [outline for outline in passing if not outline.face_down]
        for reading in readings:
            self._card_seen_at = time
            if self.top and not self._in_view and self._is_top(self.top, reading):
                self.top.add(time, reading)
                self._in_view = True
            elif reading.face_down and self.view is View.BACK:
                self._in_view = True
            else:
                loose.append(reading)
        self._tracks += follow(self._tracks, time, loose)
        if self.top and self._in_view:
            yield from self._top_seen(self.top)
        for track in sorted(self._tracks, key=lambda track: track.seen_at):
            if track.is_read and track in self._tracks:
                yield from self._consider(time, track, taken)
        if not readings:
            yield from self._notice_empty(time)
        if self._in_view:
            self.seen_at, self._passed = time, []
        self.patch.note_look(
            time, self._in_view and all(reading.handled < 0.1 for reading in readings)
        )
        yield from self._notice_hidden(time)

    @staticmethod
    def _is_top(top: Track, reading: Reading) -> bool:
        """One place means one card, unless the readings clearly differ."""
        gap, agreement = top.gap(reading), top.belief.agreement(reading.belief)
        blurred = reading.handled > 0.3 or reading.whole < 0.8
        return (gap < SAME_PLACE and (agreement > 0.003 or blurred)) or (
            gap < 2 * SAME_PLACE and agreement > 0.5
        )

    def _is_released(self, track: Track) -> bool:
        arms = [self.patch.arm(player) for player in ([track.player] if track.player else PLAYERS)]
        free = track.reading is not None and track.reading.handled < _LET_GO and max(arms) < _ARM
        return track.rest > _LONG_REST or (free and track.rest >= _AT_REST)

    @staticmethod
    def _only_hovered(top: Track, left_at: float) -> bool:
        return not top.released or left_at - top.landed_at < _HOVER

    @staticmethod
    def _is_sure(track: Track, face: int) -> bool:
        return track.released and not track.unexplained and track.belief.rank_chance(face) >= _SURE

    def _retract(self, time: float) -> Sighting:
        self.stack.pop()
        self._gone, self.view = not self.stack, View.CLEAR
        return Sighting(time, self.pile, View.CLEAR, revises=True)

    def _top_seen(self, top: Track) -> Iterator[Sighting]:
        top.released, top.presumed = top.released or self._is_released(top), False
        if self.view in (View.COVERED, View.LOST):
            self.view = View.CLEAR
            yield Sighting(top.seen_at, self.pile, View.CLEAR)
        if top.sighting is None or top.face is None:
            return
        face = self._name(top, set())
        if face == BACK or top.belief.chances[face] < 4 * top.belief.chances[top.face]:
            face = top.face
        sure = self._is_sure(top, face)
        if face != top.face or (sure and top.sighting.doubtful):
            top.face, top.sighting = (
                face,
                replace(top.sighting, card=FACES[face], doubtful=not sure),
            )
            yield replace(top.sighting, revises=True)

    def _name(self, track: Track, taken: set[int]) -> int:
        """The likeliest face, counting against those that lie elsewhere: a deck has one of each."""
        buried = {
            other.face for other in self.stack if other is not track and other.face is not None
        }
        chances = track.belief.chances.copy()
        chances[[face for face in taken | buried if face < JOKER_FACE]] *= 0.02
        return int(chances.argmax())

    def _consider(self, time: float, track: Track, taken: set[int]) -> Iterator[Sighting]:
        """Decide whether a loose card is a back, a card already on the pile, or a new one."""
        present = track.seen_at == time and track.latest is track.reading
        resting = present and track.rest >= _AT_REST
        if track.belief.best == BACK:
            if resting and track.rest >= _EMPTY and track.belief.chances[BACK] > 0.9:
                self._tracks.remove(track)
                self._back = track.reading
                yield from self._go(View.BACK, track.since)
            return
        known, top = self._known_as(track), self.top
        if known is None:
            if (
                self._has_landed(track, taken)
                if resting
                else self._was_covered_arriving(time, track)
            ):
                if top and top.sighting and self._was_held_above(top, track):
                    yield self._retract(time)
                yield from self._notice_hidden(track.arrived_at())
                yield self._land(track, taken, presumed=not resting)
        elif known is top and track.seen_at == time:
            named = present and track.reading and top.belief.agreement(track.reading.belief) > 0.5
            start = max(self.distance(top.latest), self._distances(track)[0])
            outward = self.distance(track.latest) > max(
                start + 0.1, self.distance(top.latest) + _TRAVELLED, _SURELY_ON
            )
            if (
                named
                and outward
                and top.sighting
                and self._only_hovered(top, track.path[0].time)
                and not self._in_view
            ):
                yield self._retract(time)
            elif resting and not self._in_view:
                self._tracks.remove(track)
                if top.released:
                    self.centre = self.centre + (track.latest.centre - self.centre) * 0.5
                top.become(track)
                self._in_view = True
                yield from self._top_seen(top)
        elif resting and track.rest >= _UNCOVERED and not self._top_shows(track):
            assert track.reading is not None
            if track.reading.handled < 0.3 and track.reading.whole > 0.8:
                yield from self._uncovered(known, track)

    def _was_held_above(self, top: Track, track: Track) -> bool:
        """Whether the top, held off the middle, has gone and shown a card beneath it."""
        return (
            not top.released
            and track.travel < _TRAVELLED
            and self.distance(top.latest) > 0.7 * _SURELY_ON
        )

    def _top_shows(self, track: Track) -> bool:
        """Whether the top card has been seen lying there since this one stopped."""
        return self.top is not None and self.top.seen_at >= max(
            track.since, track.seen_at - 2.5 * self.frame_gap
        )

    def _known_as(self, track: Track) -> Track | None:
        """The card of this pile that the track shows, if it is not a new one."""
        arrived = track.travel > _TRAVELLED
        for depth, known in enumerate(reversed(self.stack[-1:] if self._gone else self.stack)):
            agreement, gap = known.belief.agreement(track.belief), known.gap(track.latest)
            # Jokers look alike, and a card that flew in is no buried one, whatever it is read as.
            by_face = (
                agreement > 0.3
                if depth == 0
                else agreement > 0.9 and (gap < 2 * SAME_PLACE or not arrived)
            )
            twin = known.face == JOKER_FACE and known.released
            by_face = by_face and not (arrived and (twin or self._flew_in_over(known, track)))
            by_place = (
                gap < (0.25 if known.presumed else (1.5 if known.released else 3) * SAME_PLACE)
                and not arrived
            )
            if by_face or (by_place and (agreement > 0.02 or (not known.released and depth == 0))):
                return known
        return None

    def _flew_in_over(self, known: Track, track: Track) -> bool:
        """Whether the track was already far out when the known card was still lying there."""
        away = self._distances(track)
        return (
            away[0] > max(REACH / 2 + 0.15, away[-1] + 0.3)
            and track.path[0].time - known.seen_at < _HIDDEN / 2
        )

    def _is_readable(self, track: Track, weight: float) -> bool:
        return (
            track.belief.weight > weight and track.belief.rank_chance(track.belief.best) > _READABLE
        )

    def _has_landed(self, track: Track, taken: set[int]) -> bool:
        belief, near = track.belief, self.distance(track.latest) < _SURELY_ON
        from_other_pile = (
            belief.best in taken and belief.best < JOKER_FACE and belief.chances[belief.best] > 0.98
        )
        if from_other_pile and track.travel < _TRAVELLED and track.rest < _LONG_REST:
            return False
        released = self._is_released(track)
        if self._top_shows(track) and not (released and near):
            return False
        if released and (near or not self.top or track.rest > _HOVER / 2):
            return self._is_readable(track, 0.5) or belief.weight > 3
        return self._is_readable(track, 0.5) and (
            not self.top or (near and track.latest.length < _LIFTED * self.length)
        )

    def _was_covered_arriving(self, time: float, track: Track) -> bool:
        """Whether a card flew onto the pile and was hidden there by the next hand."""
        if (
            self.top is None
            or max(self.seen_at, self.top.seen_at) >= track.seen_at
            or time - track.seen_at < _AT_REST
        ):
            return False
        away, latest = self._distances(track), track.latest
        # What still shows of a half-covered top card can pass for a small card, but never travels.
        solid = latest.score > 0.45 and abs(latest.length / self.length - 1) < _LIFTED - 1
        there = away[-1] < min(min(away) + 0.1, _SURELY_ON)
        return there and (solid or track.travel > _TRAVELLED) and self._is_readable(track, 0.15)

    def _distances(self, track: Track) -> list[float]:
        return [float(np.hypot(*(step.centre - self.centre))) / self.length for step in track.path]

    def _land(self, track: Track, taken: set[int], presumed: bool) -> Sighting:
        if self._gone:
            self.stack = []
        found = track.since < self.found_until
        source = Source() if found else source_of(track, self.patch)
        track.face, track.player = self._name(track, taken), source.player
        track.landed_at, track.presumed, track.released = (
            max(track.arrived_at(), self.top.landed_at + 0.001 if self.top else 0),
            presumed,
            not presumed and self._is_released(track),
        )
        # A card that shows up with no sign of arriving may be a missed one, uncovered again.
        brought = track.grip.any() and self.frame_gap < _SPARSE
        track.unexplained = bool(self.top) and track.travel < _TRAVELLED and not brought
        sure = self._is_sure(track, track.face)
        followed = (
            source.origin is Origin.HAND
            and track.path[0].time <= self.seen_at + 2.5 * self.frame_gap
        )
        track.sighting = Sighting(
            track.landed_at,
            self.pile,
            View.CARD,
            FACES[track.face],
            source.player,
            source.origin,
            not sure,
            followed,
            found,
            frame=round(self.frame_gap, 3),
        )
        self.stack = [*self.stack[-_DEEPEST:], track]
        self._shown(track)
        self.seen_at, self._in_view = track.seen_at, not presumed
        self.length += 0.15 * (track.latest.length - self.length)
        self.centre = self.centre + (track.latest.centre - self.centre) * (
            0.2 if len(self.stack) > 1 else 0.8
        )
        return track.sighting

    def _uncovered(self, known: Track, track: Track) -> Iterator[Sighting]:
        while (
            (top := self.top)
            and top is not known
            and top.sighting
            and self._only_hovered(top, track.since)
        ):
            top.sighting = None
            self._tracks.append(top)
            yield self._retract(track.since)
        if self.top is not known:
            del self.stack[self.stack.index(known) + 1 :]
            # The referee takes this as the card it knows, so nothing more is said about it.
            known.sighting, known.released = None, True
            yield Sighting(track.since, self.pile, View.CARD, FACES[known.face or 0])
        known.become(track)
        self._shown(track)

    def _shown(self, track: Track) -> None:
        self._tracks = [other for other in self._tracks if other is not track]
        self.view, self._gone, self._in_view = View.CARD, False, True

    def _notice_hidden(self, time: float) -> Iterator[Sighting]:
        if self.top and time - self.seen_at >= _HIDDEN and self.view in (View.CARD, View.CLEAR):
            self.view = View.COVERED
            yield Sighting(self.seen_at, self.pile, View.COVERED)

    def _notice_empty(self, time: float) -> Iterator[Sighting]:
        """No card is in sight. That is an empty pile only if no arm could be hiding one."""
        arm = max(self.patch.arm(player) for player in PLAYERS) > _ARM
        still = time - max(self.patch.moved_at, self._card_seen_at)
        if still >= (_EMPTY_BESIDE_ARM if arm else _EMPTY) or (self.view is View.EMPTY and not arm):
            yield from self._go(View.EMPTY, time - still)

    def _go(self, view: View, time: float) -> Iterator[Sighting]:
        top, self._gone, self._in_view = self.top, True, True
        if self.view is not view:
            self.view = view
            taker = taker_of(top, self._passed + self._tracks, self.patch) if top else None
            if view is View.EMPTY:
                self.centre = self.home
            yield Sighting(time, self.pile, view, player=taker)
