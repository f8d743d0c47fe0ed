"""How a card's print shows in the picture."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from statistics import median_low

import numpy as np

from referee.events import Pile
from vision.frames import Frame
from vision.quads import straighten
from vision.reading.readings import Reading

CLIPPED = 232  # luma at which a camera can show no more; its scale ends at 235
_INSIDE = np.s_[14:-14, 11:-11]  # of a straightened card: clear of its edges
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
        inside = straighten(frame.luma, card.quad)[0][_INSIDE].astype(np.int16)
        darkest, lightest = (float(level) for level in np.percentile(inside, [0.3, 99.7]))
        span = max(lightest - darkest, 1)
        step = float(np.percentile(np.abs(inside[:, 2:] - inside[:, :-2]), 99.8))
        return cls(
            lightest, span / max(lightest, 1), step / span, float(np.mean(inside >= CLIPPED))
        )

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
