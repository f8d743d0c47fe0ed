"""Whether there is a picture to judge at all."""

from __future__ import annotations

from enum import StrEnum

import cv2
import numpy as np

from vision.frames import Frame
from vision.quads import Image

_TOO_DARK = 34  # the brightest spots' luma, on a scale on which black is 16
_LIT = 0.005  # share of the picture that must be brighter than that
_FROZEN = 1.2  # seconds of identical frames; a working sensor is never free of noise


class Loss(StrEnum):
    DARK = "dark"
    FROZEN = "frozen"
    NO_FRAMES = "no_frames"
    FAN = "fan"  # a player's cards are between the camera and the piles


class LossWatch:
    """Tells a dark or frozen picture from a live one."""

    def __init__(self, may_freeze: bool) -> None:
        self._may_freeze = may_freeze
        self._last: Image | None = None
        self._changed_at = 0.0

    def check(self, frame: Frame) -> Loss | None:
        if _is_dark(frame.luma):
            return Loss.DARK
        if self._may_freeze:
            if (
                self._last is None
                or self._last.shape != frame.luma.shape
                or cv2.norm(self._last, frame.luma, cv2.NORM_INF)
            ):
                self._changed_at = frame.time
            self._last = frame.luma
            if frame.time - self._changed_at > _FROZEN:
                return Loss.FROZEN
        return None


def _is_dark(luma: Image) -> bool:
    """Nearly always the middle row settles it, which spares a walk through the whole frame."""
    sample = luma[4::32, 4::24]
    least = _LIT * sample.size
    if sum(level > _TOO_DARK for level in sample[len(sample) // 2].tolist()) >= least:
        return False
    return bool(np.count_nonzero(sample > _TOO_DARK) < least)
