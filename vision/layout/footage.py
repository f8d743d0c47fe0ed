"""Which way things moved on the table map lately. It looks at no skin, sleeve or grip."""

from __future__ import annotations

import bisect
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from vision.layout.table_map import CELLS, HEIGHT, WIDTH, cell_of, ring, square_at
from vision.quads import Image, Vector

MOVING = 12  # px of the map that change when anything moves
_WINDOW = 56  # px of the map in which the flow is worked out
_TRACED, _FAR_ENOUGH = 0.3, 1.6  # seconds, and card lengths, for which points are carried
_MOVERS = 0.3  # the share of the points that moved furthest, which ride on the card or the hand
_BESIDE = (0.68, 1.05)  # card lengths from a card's centre, where a hand that holds it would be
_EARLIER = (0.35, 1.0, 2.0)  # seconds; another hand is seldom in one place at all of these
_DISC = np.array(
    [complex(x, y) for x in range(-9, 10, 2) for y in range(-9, 10, 2) if x * x + y * y <= 81]
)


class Still(NamedTuple):
    time: float
    picture: Image


class Trace(NamedTuple):
    """``shift`` is where a card's place was carried. ``dimmest`` compares its way with its end."""

    shift: complex = 0j
    dimmest: float = 1.0


class Footage(NamedTuple):
    """The map's latest pictures."""

    stills: tuple[Still, ...] = ()
    threshold: float = 10.0  # grey levels by which a px must differ, to beat noise
    frame_gap: float = 1 / 30  # seconds between frames that differ, whatever the clock says

    @property
    def now(self) -> Image:
        return self.stills[-1].picture

    def changed(self, one: Image, other: Image) -> Image:
        return cv2.threshold(cv2.absdiff(one, other), self.threshold, 1, cv2.THRESH_BINARY)[1]

    def between(self, start: float, end: float) -> list[Image]:
        """The pictures from the last one before ``start`` to the first at or after ``end``."""
        first, last = (
            bisect.bisect_left(self.stills, at, key=lambda s: s.time) for at in (start, end)
        )
        return [still.picture for still in self.stills[max(first - 1, 0) : last + 1]]

    def activity(self, start: float, end: float) -> Image:
        """For each px, the share of those frames in which it changed."""
        pictures = self.between(start, end)
        total = np.zeros((HEIGHT, WIDTH), np.uint8)
        for one, other in pairwise(pictures):
            total += self.changed(one, other)
        return total / np.float32(max(len(pictures) - 1, 1))

    def new_around(self, place: complex, before: float) -> float:
        """The share of the ring round a card that differs from all it was like before a time."""
        square = square_at(place, _BESIDE[1])
        now = self.now[square]
        if not now.size:
            return 0.0
        new = around = ring(*now.shape, _BESIDE[0])
        for ago in _EARLIER:
            then = self.between(before - ago, before)[0]
            new = new & self.changed(now, then[square])
        return cv2.countNonZero(new) / max(cv2.countNonZero(around), 1)

    def trace(self, place: complex, time: float, backward: bool) -> Trace:
        """Carry the points around a place along the optical flow, from ``time``."""
        pictures = (
            self.between(time - _TRACED, time)[::-1]
            if backward
            else self.between(time, time + _TRACED)
        )
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        finder.setFinestScale(0)
        start = complex(*cell_of(place)) + _DISC
        points, movers, shift = start.copy(), np.arange(len(start)), 0j
        seen: list[Vector] = []
        for one, other in pairwise(pictures):
            middle = points[movers].mean()
            left = min(max(int(middle.real - _WINDOW / 2), 0), WIDTH - _WINDOW)
            top = min(max(int(middle.imag - _WINDOW / 2), 0), HEIGHT - _WINDOW)
            one, other = (
                each[top : top + _WINDOW, left : left + _WINDOW].copy() for each in (one, other)
            )
            if cv2.countNonZero(self.changed(one, other)) <= MOVING:
                continue
            flow = finder.calc(one, other, None).view(np.complex64)[..., 0]  # type: ignore[call-overload]
            rows = np.rint(points.imag - top).astype(int).clip(0, _WINDOW - 1)
            columns = np.rint(points.real - left).astype(int).clip(0, _WINDOW - 1)
            seen.append(one[rows, columns])
            points = points + flow[rows, columns]
            movers = np.argsort(np.abs(points - start))[-int(_MOVERS * len(start)) :]
            if abs(shift := complex((points - start)[movers].mean() / CELLS)) > _FAR_ENOUGH:
                break
        light = [float(np.sort(each[movers])[len(movers) * 4 // 5]) + 1 for each in seen] or [1.0]
        return Trace(shift, min(light) / light[0])
