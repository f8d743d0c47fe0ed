"""What is wrong with the picture, and by how much.

Each fault is a *strain*: from 0, which costs nothing, to 1, at which cards are missed without any
sign of doubt. The limits are where that begins in ``python -m benchmarks verdict``.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from referee.events import Pile
from vision.frames import Frame
from vision.quads import overlap
from vision.quality.advice import Advice
from vision.quality.blur import BlurWatch
from vision.quality.prints import CLIPPED, RecentPrints
from vision.quality.sharpness import ExposureMeter, FocusMeter
from vision.reading.readings import Reading


@dataclass(frozen=True)
class Range:
    harmless: float
    limit: float

    def strain(self, value: float) -> float:
        return max((value - self.harmless) / (self.limit - self.harmless), 0)


NOTABLE = 0.25  # a lesser strain is not what makes cards hard to read
_LENGTH = Range(80, 42)  # px along a card
_RATE = Range(15, 6)  # frames a second that differ
_EXPOSURE = Range(0.05, 0.15)  # seconds
_LIGHTEST = Range(105, 52)  # luma of a card
_SHARPNESS = Range(0.45, 0.25)  # of a card's print
_CONTRAST = Range(0.4, 0.22)  # likewise
_CLIPPED = Range(0.3, 0.8)  # share of a card
_TOUCHING = 0.3  # the strain of piles whose cards overlap
_OVERLAP = 0.01  # share of a card
_ALL_BURNT = 0.2  # share of the picture, above which its clipping may be what hides the cards
_UNREAD = 2.0  # seconds without a card at rest, after which the whole picture is looked at
_RATES = 8  # measures of which the best counts, since slow motion passes for a slow rate


@dataclass(frozen=True)
class TableView:
    """The piles, as the looks at them have left them."""

    card_length: float | None  # px; None until they are found
    faces: Mapping[Pile, Reading]  # those that lie free and still
    behind_a_fan: bool
    frame_rate: float  # by the frames' times
    moving_rate: float | None  # of the frames that differ; None unless something has just moved
    other_letters: bool = False  # the court cards do not have the letters that were chosen


class Faults:
    def __init__(self) -> None:
        self.exposure = ExposureMeter()
        self._focus, self._prints, self._blur = FocusMeter(), RecentPrints(), BlurWatch()
        self._rates = deque([math.inf], maxlen=_RATES)

    def see(self, frame: Frame) -> None:
        self.exposure.see(frame)
        self._focus.see(frame)

    def forget_the_light(self) -> None:
        self._prints = RecentPrints()

    def measure(self, frame: Frame, table: TableView) -> dict[Advice, float]:
        """Each strain, by the advice that would lift it."""
        if table.moving_rate:
            self._rates.append(table.moving_rate)
        for pile, card in table.faces.items():
            self._prints.add(frame, pile, card)
        quads = [card.quad for card in table.faces.values()]
        touching = len(quads) == len(Pile) and overlap(*quads) > _OVERLAP
        return {
            **self._of_the_light(frame),
            **self._of_blur(frame),
            Advice.HUNTING: float(self._focus.hunting),
            Advice.SMALL: _LENGTH.strain(table.card_length or math.inf),
            Advice.SLOW: _RATE.strain(min(table.frame_rate, max(self._rates))),
            Advice.SMEARED: _EXPOSURE.strain(self.exposure.exposure or 0),
            Advice.CLOSE: _TOUCHING * touching,
        }

    def _is_unread(self, frame: Frame) -> bool:
        """The whole picture may show why. It is blamed only if it is past a limit."""
        return frame.time - self._prints.measured_at > _UNREAD

    def _of_the_light(self, frame: Frame) -> dict[Advice, float]:
        dim = burnt_out = glare = 0.0
        if cards := self._prints.of_both_piles(frame.time):
            dim, burnt_out = _LIGHTEST.strain(cards.lightest), _CLIPPED.strain(cards.clipped)
        if cards and max(dim, burnt_out) < 1:
            glare = max(_CONTRAST.strain(each.contrast) for each in self._prints.of_each_pile())
        if self._is_unread(frame):
            sample = frame.luma[::8, ::8]
            dim = max(dim, float(np.percentile(sample, 99.9) < _LIGHTEST.limit))
            burnt_out = max(burnt_out, float(np.mean(sample >= CLIPPED) > _ALL_BURNT))
        return {Advice.DIM: dim, Advice.BURNT_OUT: burnt_out, Advice.GLARE: glare}

    def _of_blur(self, frame: Frame) -> dict[Advice, float]:
        """Under a background blur, cards are sharp while hands are near, and prove nothing."""
        cards = self._prints.of_both_piles(frame.time)
        strain = _SHARPNESS.strain(cards.sharpness) if cards else 0.0
        unproven = self._is_unread(frame) or self._blur.advice is Advice.BACKGROUND_BLUR
        if strain <= NOTABLE and not unproven:
            self._blur = BlurWatch()
            return {Advice.BLURRED: strain}
        self._blur.see(frame)
        return {self._blur.advice: max(strain, float(unproven and self._blur.is_blurred))}
