"""Whether anything on the table map has moved since the frame before."""

from __future__ import annotations

import math
from collections import deque
from statistics import median

import cv2
import numpy as np

from vision.layout.footage import MOVING, Footage, Still
from vision.layout.table_map import HEIGHT, WIDTH, square_at
from vision.quads import Image

_KEPT = 120  # pictures: at least four seconds
_CHANGE = 0.07  # share of a card's brightness by which a px must differ, to beat noise
_GAPS, _LONGEST_GAP = 15, 0.35  # the gaps between moving frames that give the true frame rate
_IDLE = 0.05  # seconds between pictures of a still table


class Motion:
    def __init__(self) -> None:
        self.footage = Footage()
        self.moved_at = -math.inf
        self.moving: Image = np.zeros((HEIGHT, WIDTH), np.uint8)  # since the frame before
        self._gaps: deque[float] = deque(maxlen=_GAPS)

    def may_skip(self, time: float) -> bool:
        """While nothing moves, every other frame will do: a hand shows well before it arrives."""
        stills = self.footage.stills
        return (
            bool(stills) and time - self.moved_at > _LONGEST_GAP and time - stills[-1].time < _IDLE
        )

    def add(self, time: float, picture: Image) -> bool:
        """Returns False, and forgets it, for a frame that only repeats the one before."""
        stills, threshold, frame_gap = self.footage
        if stills:
            moving, gap = self.footage.changed(picture, self.footage.now), time - self.moved_at
            if cv2.countNonZero(moving) > MOVING:
                if 0 < gap < _LONGEST_GAP:
                    self._gaps.append(gap)
                    frame_gap = median(self._gaps)
                self.moved_at = time
            elif gap < 0.8 * frame_gap:
                return False
            self.moving = moving
        self.footage = Footage((*stills[-_KEPT:], Still(time, picture)), threshold, frame_gap)
        return True

    def note_card(self, place: complex) -> None:
        """A card lies there in plain view, which shows how bright the light is."""
        brightest = float(self.footage.now[square_at(place, 0.3)].max(initial=0))
        self.footage = self.footage._replace(threshold=max(5.0, _CHANGE * brightest))


def share(mask: Image) -> float:
    return cv2.countNonZero(mask) / mask.size if mask.size else 0.0
