"""How a card's print shows in the picture."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from statistics import median_low

import cv2
import numpy as np

from referee.events import Pile
from vision.frames import Frame
from vision.quads import Image, straighten
from vision.reading.readings import Reading

CLIPPED = 232  # luma at which a camera can show no more; its scale ends at 235
_INSIDE = np.s_[14:-14, 11:-11]  # of a straightened card: clear of its edges
_SPECKS = 0.003  # share of a card at each end of its brightness that may be noise
_STEEPEST = 0.998  # the same for the steps across it, as a quantile
_KEPT = 3  # prints of each pile's cards
_MEMORY = 15.0  # seconds without a card, after which the light may well have changed


@dataclass(frozen=True, slots=True)
class Print:
    lightest: float  # luma
    contrast: float  # of ink with paper, as a share of the lightest
    sharpness: float  # the steepest step across it, as a share of the contrast
    clipped: float  # the share of it that is as bright as the camera can show

    @classmethod
    def of(cls, frame: Frame, card: Reading) -> Print:
        inside = straighten(frame.luma, card.quad)[0][_INSIDE]
        darkest, lightest = _quantiles(inside, _SPECKS, 1 - _SPECKS)
        [step] = _quantiles(cv2.absdiff(inside[:, 2:], inside[:, :-2]), _STEEPEST)
        span, clipped = max(lightest - darkest, 1), np.count_nonzero(inside >= CLIPPED)
        return cls(lightest, span / max(lightest, 1), step / span, clipped / inside.size)

    @classmethod
    def usual(cls, prints: Sequence[Print]) -> Print:
        """One shadow, or one odd card, does not count."""
        return cls(*map(median_low, zip(*map(astuple, prints), strict=True)))


class RecentPrints:
    def __init__(self) -> None:
        self.measured_at = -math.inf
        self._piles: dict[Pile, deque[Print]] = {}

    def add(self, frame: Frame, pile: Pile, card: Reading) -> None:
        self._piles.setdefault(pile, deque(maxlen=_KEPT)).append(Print.of(frame, card))
        self.measured_at = frame.time

    def of_both_piles(self, time: float) -> Print | None:
        if time - self.measured_at > _MEMORY:
            self._piles.clear()
        prints = [each for kept in self._piles.values() for each in kept]
        return Print.usual(prints) if prints else None

    def of_each_pile(self) -> list[Print]:
        return [Print.usual(kept) for kept in self._piles.values()]


def _quantiles(levels: Image, *shares: float) -> list[int]:
    """By counting, which for bytes is several times quicker than sorting."""
    below = np.bincount(levels.ravel()).cumsum()
    return [int(below.searchsorted(share * levels.size)) for share in shares]
