"""Whether anything on the table map has moved since the frame before."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from vision.layout.footage import Footage, MapPicture
from vision.layout.table_map import HEIGHT, WIDTH, square_at
from vision.quads import Image

_KEPT = 120  # pictures: at least four seconds
_MOVING = 12  # px of the map that change when anything moves
_CHANGE = 0.07  # share of a card's brightness by which a px must differ, to beat noise
_LEAST_CHANGE = 5.0  # grey levels; the same in the dimmest light
_GAPS = 15  # between moving frames; their median gives the true frame rate
_LONGEST_GAP = 0.35  # seconds between two frames of one movement
_REPEATED = 0.8  # share of the usual gap, within which a still frame only repeats the one before
_IDLE = 0.05  # seconds between pictures of a still table


class Motion:
    def __init__(self) -> None:
        self.footage = Footage()
        self.moved_at = -math.inf
        self.moving: Image = np.zeros((HEIGHT, WIDTH), np.uint8)  # since the frame before
        self._gaps: deque[float] = deque(maxlen=_GAPS)

    def may_skip(self, time: float) -> bool:
        """While nothing moves, every other frame will do: a hand shows well before it arrives."""
        pictures, still = self.footage.pictures, time - self.moved_at > _LONGEST_GAP
        return bool(pictures) and still and time - pictures[-1].time < _IDLE

    def add(self, time: float, picture: Image) -> bool:
        """Returns False, and forgets it, for a frame that only repeats the one before."""
        footage, frame_gap = self.footage, self.footage.frame_gap
        if footage.pictures:
            moving, gap = footage.changed(picture, footage.now), time - self.moved_at
            if cv2.countNonZero(moving) > _MOVING:
                if 0 < gap < _LONGEST_GAP:
                    self._gaps.append(gap)
                    frame_gap = median(self._gaps)
                self.moved_at = time
            elif gap < _REPEATED * frame_gap:
                return False
            self.moving = moving
        pictures = (*footage.pictures[-_KEPT:], MapPicture(time, picture))
        self.footage = Footage(pictures, footage.threshold, frame_gap)
        return True

    def note_card(self, place: complex) -> None:
        """A card lies there in plain view, which shows how bright the light is."""
        brightest = float(self.footage.now[square_at(place, 0.3)].max(initial=0))
        self.footage = replace(self.footage, threshold=max(_LEAST_CHANGE, _CHANGE * brightest))
