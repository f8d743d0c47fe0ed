"""The table map's latest pictures, in grey, and what changed between them."""

from __future__ import annotations

import bisect
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vision.layout.table_map import HEIGHT, WIDTH, ring, square_at
from vision.quads import Image

# Card lengths from a card's centre, between which a hand that holds it would be.
_NEAREST_HAND = 0.68
_FURTHEST_HAND = 1.05
_EARLIER = (0.35, 1.0, 2.0)  # seconds; another hand is seldom in one place at all of these


@dataclass(frozen=True)
class MapPicture:
    time: float
    picture: Image


@dataclass(frozen=True)
class Footage:
    pictures: tuple[MapPicture, ...] = ()
    threshold: float = 10.0  # grey levels by which a px must differ, to beat noise
    frame_gap: float = 1 / 30  # seconds between frames that differ, whatever the clock says

    @property
    def now(self) -> Image:
        return self.pictures[-1].picture

    def changed(self, one: Image, other: Image) -> Image:
        return cv2.threshold(cv2.absdiff(one, other), self.threshold, 1, cv2.THRESH_BINARY)[1]

    def at(self, time: float) -> Image:
        """The last picture that is no later than ``time``, or else the first."""
        return self.pictures[max(self._count_until(time) - 1, 0)].picture

    def activity(self, start: float, end: float) -> Image:
        """For each px, the share of the frames between two times in which it changed."""
        first, last = max(self._count_until(start) - 1, 0), self._count_until(end)
        pictures = self.pictures[first : max(last, first + 2)]
        total = np.zeros((HEIGHT, WIDTH), np.uint8)
        for one, other in pairwise(pictures):
            total += self.changed(one.picture, other.picture)
        return total / np.float32(max(len(pictures) - 1, 1))

    def change_at(self, place: complex, reach: float, start: float, end: float) -> float:
        """The share of a square of the map that differs between two times."""
        square = square_at(place, reach)
        before, after = self.at(start)[square], self.at(end)[square]
        return share(self.changed(before, after)) if before.size else 0.0

    def new_around(self, place: complex, before: float) -> float:
        """The share of the ring round a card that differs from all it was like before a time."""
        square = square_at(place, _FURTHEST_HAND)
        now = self.now[square]
        if not now.size:
            return 0.0
        new = around = ring(*now.shape, _NEAREST_HAND)
        for ago in _EARLIER:
            new = new & self.changed(now, self.at(before - ago)[square])
        return cv2.countNonZero(new) / max(cv2.countNonZero(around), 1)

    def _count_until(self, time: float) -> int:
        return bisect.bisect_right(self.pictures, time + 1e-3, key=lambda each: each.time)


def share(mask: Image) -> float:
    """Of a mask that is set."""
    return cv2.countNonZero(mask) / mask.size if mask.size else 0.0
